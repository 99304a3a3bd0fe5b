#include "ui/editors/waveform/waveform_views.hpp"

#include "ui/editors/editor.hpp"
#include "ui/editors/parts.hpp"
#include "ui/editors/waveform/pages.hpp"
#include "ui/text.hpp"
#include "ui/widgets.hpp"

#include <QAbstractButton>
#include <QAction>
#include <QBoxLayout>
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

/// Here and among the controls, the last is for several transmitters.
constexpr std::array<View, 6> views{
    {{"I/Q", "&Samples", Qt::Key_S, makeSamplesPage},
     {"Spectrum", "Spectr&um", Qt::Key_U, makeSpectrumPage},
     {"Spectrogram", "Spectro&gram", Qt::Key_G, makeSpectrogramPage},
     {"Compressed", "&Compressed Pulse", Qt::Key_C, makeCompressionPage},
     {"Ambiguity", "&Ambiguity Surface", Qt::Key_A, makeAmbiguityPage},
     {"Pairs", "Cross-Correlation of &Pairs", Qt::Key_X, makeIsolationPage}}};

/// An action that presses the button of that name, on a page that has one.
struct Control {
    const char* button;
    const char* title;
    Qt::Key key;
};

constexpr std::array<Control, 3> controls{
    {{"closeUp", "Mai&n Lobe or Whole", Qt::Key_N},
     {"centreCuts", "Cuts through the &Origin", Qt::Key_O},
     {"together", "One Transmitter or &Every One", Qt::Key_E}}};

} // namespace

WaveformViews::WaveformViews(bool several)
    : tabs_(compactTabs("waveformTabs")), stack_(new QStackedWidget), problem_(plainLabel()),
      pages_(views.size()) {
    tabs_->setDocumentMode(true);
    setFocusProxy(tabs_);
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

    const QString prefix = "waveform.";
    const std::size_t leftOut = several ? 0 : 1;
    for (const View& view : std::span(views).first(views.size() - leftOut)) {
        const int index = tabs_->addTab(view.tab);
        const QAction* action =
            addCommand(*this, view.title, prefix + view.tab, view.key, [this, index] {
                tabs_->setCurrentIndex(index);
                tabs_->setFocus(); // or it would go with the page, and the keys with it
            });
        tabs_->setTabToolTip(index,
                             action->iconText() + " (" + action->shortcut().toString() + ")");
    }
    for (const Control& control : std::span(controls).first(controls.size() - leftOut)) {
        const auto click = [this, name = control.button] { button(name)->click(); };
        controls_.emplace_back(
            addCommand(*this, control.title, prefix + control.button, control.key, click),
            control.button);
    }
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

QAbstractButton* WaveformViews::button(const char* name) const {
    return stack_->currentWidget()->findChild<QAbstractButton*>(name);
}

bool WaveformViews::isBusy() const {
    const auto* page = qobject_cast<WaveformPage*>(stack_->currentWidget());
    return page != nullptr && page->isBusy();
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
    for (const auto& [action, name] : controls_) {
        action->setEnabled(button(name) != nullptr);
    }
}

} // namespace cw::ui
