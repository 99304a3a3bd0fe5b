#include "ui/editors/waveform/waveform_views.hpp"

#include "ui/editors/waveform/pages.hpp"
#include "ui/text.hpp"
#include "ui/widgets.hpp"

#include <QAction>
#include <QBoxLayout>
#include <QCheckBox>
#include <QStackedWidget>
#include <QTabBar>

namespace cw::ui {
namespace {

struct View {
    const char* tab;
    const char* title;
    Qt::Key key;
    WaveformPage* (*make)();
};

constexpr std::array<View, 6> views{
    {{"Samples", "&Samples", Qt::Key_S, makeSamplesPage},
     {"Spectrum", "Spectr&um", Qt::Key_U, makeSpectrumPage},
     {"Spectrogram", "Spectro&gram", Qt::Key_G, makeSpectrogramPage},
     {"Compressed", "&Compressed Pulse", Qt::Key_C, makeCompressionPage},
     {"Ambiguity", "&Ambiguity Surface", Qt::Key_A, makeAmbiguityPage},
     {"Pairs", "Cross-Correlation of &Pairs", Qt::Key_X, makeIsolationPage}}};

} // namespace

QAction* addKey(QWidget& owner, const QString& name, const QString& text, Qt::Key key) {
    QAction* action = owner.addAction(text, key);
    action->setObjectName("waveform." + name);
    action->setShortcutContext(Qt::WidgetWithChildrenShortcut);
    return action;
}

WaveformViews::WaveformViews()
    : tabs_(new QTabBar), stack_(new QStackedWidget), problem_(plainLabel()), pages_(views.size()) {
    tabs_->setObjectName("waveformTabs");
    tabs_->setDocumentMode(true);
    tabs_->setExpanding(false);
    tabs_->setElideMode(Qt::ElideRight);
    problem_->setObjectName("waveformProblem");
    problem_->setAlignment(Qt::AlignCenter);
    problem_->setMargin(2 * fontMetrics().height());
    problem_->setForegroundRole(QPalette::PlaceholderText);
    stack_->addWidget(problem_);
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins({});
    layout->setSpacing(fontMetrics().height() / 4);
    layout->addWidget(tabs_);
    layout->addWidget(stack_, 1);

    for (const View& view : views) {
        const int index = tabs_->addTab(view.tab);
        const QAction* action = addKey(*this, QString("show") + view.tab, view.title, view.key);
        tabs_->setTabToolTip(index,
                             action->iconText() + " (" + action->shortcut().toString() + ")");
        connect(action, &QAction::triggered, this, [this, index] {
            tabs_->setCurrentIndex(index);
            tabs_->setFocus(); // or it would go with the page, and the keys with it
        });
    }
    closeUp_ = addKey(*this, "toggleCloseUp", "Mai&n Lobe or Whole", Qt::Key_N);
    centreCuts_ = addKey(*this, "centreTheCuts", "Cuts through the &Origin", Qt::Key_O);
    connect(closeUp_, &QAction::triggered, this, [this] { page()->closeUp()->toggle(); });
    connect(centreCuts_, &QAction::triggered, this,
            [this] { page()->findChild<QAbstractButton*>("centreCuts")->click(); });
    connect(tabs_, &QTabBar::currentChanged, this, &WaveformViews::showPage);
    showPage();
}

void WaveformViews::showWaveforms(std::vector<NamedWaveform> waveforms, std::size_t chosen,
                                  Taper window) {
    if (!subject_.bank || subject_.bank->waveforms() != waveforms) {
        subject_.bank = std::make_shared<PulseBank>(std::move(waveforms));
    }
    subject_.chosen = chosen;
    subject_.window = window;
    showPage();
}

void WaveformViews::showProblem(const QString& problem) {
    problem_->setText(sentence(problem));
    subject_ = {};
    showPage();
}

WaveformPage* WaveformViews::page() const {
    return qobject_cast<WaveformPage*>(stack_->currentWidget());
}

bool WaveformViews::isBusy() const {
    return page() != nullptr && page()->isBusy();
}

void WaveformViews::showPage() {
    if (subject_.bank) {
        WaveformPage*& wanted = pages_[tabs_->currentIndex()];
        if (wanted == nullptr) {
            wanted = views.at(tabs_->currentIndex()).make();
            stack_->addWidget(wanted);
            connect(wanted, &WaveformPage::failed, this, &WaveformViews::showProblem);
        }
        wanted->setSubject(subject_);
        stack_->setCurrentWidget(wanted);
    } else {
        stack_->setCurrentWidget(problem_);
    }
    closeUp_->setEnabled(page() != nullptr && page()->closeUp() != nullptr);
    centreCuts_->setEnabled(stack_->currentWidget()->findChild<QAbstractButton*>("centreCuts") !=
                            nullptr);
}

} // namespace cw::ui
