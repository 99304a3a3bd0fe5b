#include "ui/editors/scope/scope_bars.hpp"

#include "core/burst/fields.hpp"
#include "core/burst/run/setup.hpp"
#include "core/scenario/units.hpp"
#include "ui/editors/scope/navigator.hpp"
#include "ui/playback/controls.hpp"
#include "ui/text.hpp"
#include "ui/window/shortcuts.hpp"

#include <QBoxLayout>
#include <QCheckBox>
#include <QDoubleSpinBox>
#include <QKeyEvent>
#include <QLabel>
#include <QToolButton>

namespace cw::ui {
namespace {

constexpr int sliderSteps = 1'000'000;

QAction* addKey(QWidget& owner, const QString& name, const QString& text, const QString& key,
                const std::function<void()>& effect) {
    QAction* action = makeAction(&owner, "scope." + name, text, {key}, effect);
    action->setToolTip(plainText(*action) + " (" + key + ')');
    owner.addAction(action);
    return action;
}

QComboBox* choiceBox(const QString& name, const QString& description) {
    auto* box = new QComboBox;
    box->setObjectName(name);
    box->setAccessibleName(description);
    box->setToolTip(description);
    box->setSizeAdjustPolicy(QComboBox::AdjustToContents);
    box->setMinimumWidth(4 * box->fontMetrics().height());
    box->setMaxVisibleItems(20);
    return box;
}

QCheckBox* switchFor(QAction* action) {
    auto* box = new QCheckBox(action->iconText());
    box->setToolTip(action->toolTip());
    box->setChecked(action->isChecked());
    box->setFocusPolicy(Qt::NoFocus);
    QObject::connect(box, &QCheckBox::clicked, action, &QAction::trigger);
    QObject::connect(action, &QAction::toggled, box, &QCheckBox::setChecked);
    return box;
}

} // namespace

DmBar::DmBar(Navigator& navigator)
    : navigator_(navigator), slider_(new Scrubber), number_(new QDoubleSpinBox) {
    slider_->setObjectName("scope.dmSlider");
    slider_->setToolTip("The DM of the pictures. The wheel, or < and >, make fine steps.");
    slider_->setFocusPolicy(Qt::NoFocus);
    slider_->setMinimumWidth(5 * fontMetrics().height());
    slider_->setRange(0, sliderSteps);
    number_->setObjectName("scope.dm");
    number_->setSuffix(" pc/cm³");
    number_->setMaximum(burst::fields().search.maxDm.maximum);
    number_->setLocale(QLocale::c());
    number_->setKeyboardTracking(false);
    number_->setAlignment(Qt::AlignRight);
    number_->installEventFilter(this);
    auto* row = new QHBoxLayout(this);
    row->setContentsMargins({});
    row->addWidget(new QLabel("DM"));
    for (QWidget* input : std::array<QWidget*, 2>{slider_, number_}) {
        input->setAccessibleName("Dispersion measure");
        row->addWidget(input, input == slider_ ? 1 : 0);
    }
    const auto step = [this](int by) {
        navigator_.setDm(navigator_.aim().dm + by * navigator_.dmStep());
    };
    addKey(*this, "lowerDm", "&Lower DM", "<", [step] { step(-1); });
    addKey(*this, "higherDm", "&Higher DM", ">", [step] { step(1); });
    addKey(*this, "typeDm", "Type a &DM", "D", [this] {
        number_->setFocus();
        number_->selectAll();
    });

    connect(slider_, &QSlider::valueChanged, this, [this](int value) {
        const auto [low, high] = range();
        navigator_.setDm(std::lerp(low, high, static_cast<double>(value) / sliderSteps));
    });
    connect(number_, &QDoubleSpinBox::valueChanged, &navigator, &Navigator::setDm);
    connect(&navigator, &Navigator::moved, this, &DmBar::refresh);
    refresh();
}

std::pair<double, double> DmBar::range() const {
    const auto& setup = navigator_.setup();
    const double low = setup ? setup->search.lowestDm : 0;
    const double high = setup ? setup->search.highestDm : 0;
    return high > low ? std::pair(low, high) : std::pair(0.0, std::max(1.0, 2 * high));
}

void DmBar::refresh() {
    const auto& setup = navigator_.setup();
    setEnabled(setup && setup->band().channels() > 1);
    const auto [low, high] = range();
    const auto steps = [span = high - low](double dm) {
        return qRound(sliderSteps * std::clamp(dm / span, 0.0, 1.0));
    };
    const double dm = navigator_.aim().dm;
    const QSignalBlocker sliderBlocker(slider_);
    const QSignalBlocker numberBlocker(number_);
    slider_->setValue(steps(dm - low));
    slider_->setSingleStep(std::max(1, steps(navigator_.dmStep())));
    slider_->setPageStep(slider_->singleStep()); // which limits a notch of the wheel to one step
    const double sweep = isEnabled() ? setup->band().sweep(1) : 1;
    const int decimals = std::clamp(static_cast<int>(std::ceil(std::log10(sweep))) + 1, 2, 6);
    if (std::exchange(shown_, dm) != dm || decimals != number_->decimals()) {
        number_->setDecimals(decimals);
        number_->setValue(dm);
    }
    number_->setSingleStep(navigator_.dmStep());
}

bool DmBar::eventFilter(QObject* /*watched*/, QEvent* event) {
    const auto* key = dynamic_cast<QKeyEvent*>(event);
    if (event->type() == QEvent::KeyPress &&
        (key->key() == Qt::Key_Return || key->key() == Qt::Key_Enter)) {
        number_->interpretText();
        emit entered();
        return true;
    }
    return false;
}

PlayBar::PlayBar(Navigator& navigator)
    : navigator_(navigator), speed_(new SpeedBox),
      width_(choiceBox("scope.width", "The boxcar of the series and of the DM-time plane")),
      rows_(choiceBox("scope.rows", "The most sub-bands of a spectrogram")) {
    speed_->setObjectName("scope.speed");
    makeActions();
    auto* row = new QHBoxLayout(this);
    row->setContentsMargins({});
    row->setSpacing(4);
    row->addWidget(flatButton(play_));
    row->addWidget(speed_);
    row->addStretch();
    for (QComboBox* box : {width_, rows_}) {
        row->addWidget(box);
    }
    for (QComboBox* box : std::array<QComboBox*, 3>{speed_, width_, rows_}) {
        box->setFocusPolicy(Qt::NoFocus);
    }
    for (QAction* action : actions()) {
        if (action->isCheckable()) {
            row->addWidget(switchFor(action));
        }
    }
    connect(speed_, &QComboBox::activated, this, [this] { speedIsChosen_ = true; });
    connect(speed_, &QComboBox::currentIndexChanged, this,
            [this] { navigator_.pace().setSpeed(speed_->speed()); });
    connect(width_, &QComboBox::currentIndexChanged, this,
            [this] { navigator_.setWidth(width_->currentData().toDouble()); });
    connect(rows_, &QComboBox::currentIndexChanged, this,
            [this] { navigator_.setRows(rows_->currentData().toInt()); });
    connect(&navigator, &Navigator::moved, this, &PlayBar::refresh);
    listChoices();
    refresh();
}

void PlayBar::makeActions() {
    play_ = makeAction(this, "play", {}, {},
                       [this] { navigator_.setPlaying(!navigator_.isPlaying()); });
    addAction(play_);
    const auto changeSpeed = [this](int by) {
        speedIsChosen_ = true;
        speed_->step(by);
    };
    addKey(*this, "slower", "&Slower", "{", [=] { changeSpeed(-1); });
    addKey(*this, "faster", "F&aster", "}", [=] { changeSpeed(1); });
    const auto addSwitch = [this](const char* name, const char* text, const char* key, auto set) {
        QAction* action = addKey(*this, name, text, key, [] {});
        action->setCheckable(true);
        action->setChecked(true);
        connect(action, &QAction::toggled, &navigator_, set);
        return action;
    };
    addSwitch("cleaned", "Show the Data as &Cleaned", "C", &Navigator::setCleaned)
        ->setIconText("Cleaned");
    addSwitch("wholeSweep", "Show the &Whole Sweep", "W", &Navigator::setWholeSweep)
        ->setIconText("Whole sweep");
}

void PlayBar::listChoices() {
    const auto [channels, sampleTime] = listed_;
    width_->clear();
    width_->addItem("Auto boxcar", 0.0);
    for (int samples = 1; samples <= 4096 && sampleTime > 0; samples *= 2) {
        width_->addItem(toQt(formatFigure(samples * sampleTime, "s")), samples * sampleTime);
    }
    rows_->clear();
    rows_->addItem("Auto sub-bands", 0);
    for (int rows = 8; rows < 2 * channels && rows <= 1024; rows *= 2) {
        rows_->addItem(QString("%1 sub-bands").arg(std::min(rows, channels)), rows);
    }
    rows_->setEnabled(channels > 1);
}

void PlayBar::refresh() {
    const auto& setup = navigator_.setup();
    setEnabled(setup != nullptr);
    showPlaying(*play_, navigator_.isPlaying());
    if (!setup) {
        return;
    }
    if (!speedIsChosen_) {
        speed_->suit(navigator_.aim().span);
    }
    const std::pair grid(setup->band().channels(), setup->band().sampleTime);
    if (std::exchange(listed_, grid) != grid) {
        listChoices();
    }
}

} // namespace cw::ui
