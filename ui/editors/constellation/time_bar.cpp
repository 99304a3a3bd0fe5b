#include "ui/editors/constellation/time_bar.hpp"

#include "ui/editors/constellation/tracks.hpp"
#include "ui/figure/ticks.hpp"
#include "ui/widgets.hpp"

#include <QAction>
#include <QBoxLayout>
#include <QComboBox>
#include <QSlider>
#include <QToolButton>

namespace cw::ui {
namespace {

/// The slider runs from minus this to this, with the middle pulse at 0.
constexpr int reach = 10000;

} // namespace

TimeBar::TimeBar()
    : play_(new QAction("&Play Slow Time", this)), slider_(new QSlider(Qt::Horizontal)),
      readout_(new QLabel), span_(new QComboBox) {
    play_->setObjectName("play");
    play_->setCheckable(true);
    QToolButton* button = textButton("Pause", "time.play");
    button->setMinimumWidth(button->sizeHint().width());
    button->setText("Play");
    button->setToolTip("Play slow time (Space)");
    slider_->setObjectName("time.slider");
    slider_->setAccessibleName("Slow time");
    slider_->setRange(-reach, reach);
    slider_->setSingleStep(reach / 100);
    slider_->setPageStep(reach / 10);
    readout_->setObjectName("time.readout");
    readout_->setToolTip("The time since the middle pulse");
    readout_->setAlignment(Qt::AlignRight | Qt::AlignVCenter);
    readout_->setMinimumWidth(fontMetrics().horizontalAdvance("−0.0000 s"));
    span_->setObjectName("time.span");
    span_->setAccessibleName("Span of slow time");
    span_->addItems({"Aperture", "Orbit"});
    auto* layout = new QHBoxLayout(this);
    layout->setContentsMargins({});
    layout->addWidget(button);
    layout->addWidget(slider_, 1);
    layout->addWidget(readout_);
    layout->addWidget(span_);

    ticker_.setInterval(16);
    ticker_.setTimerType(Qt::PreciseTimer);
    connect(&ticker_, &QTimer::timeout, this, &TimeBar::advance);
    connect(button, &QToolButton::clicked, play_, &QAction::trigger);
    connect(play_, &QAction::toggled, this, [this, button](bool on) {
        button->setText(on ? "Pause" : "Play");
        play(on);
    });
    connect(slider_, &QSlider::valueChanged, this, &TimeBar::showTime);
    connect(span_, &QComboBox::currentIndexChanged, this, &TimeBar::rewind);
    showTime();
}

void TimeBar::showTracks(const Tracks& tracks) {
    aperture_ = tracks.aperture;
    whole_ = tracks.whole;
    span_->setItemText(1, tracks.inOrbit ? "Orbit" : "Path");
    showTime();
}

double TimeBar::time() const {
    const Span span = span_->currentIndex() == 0 ? aperture_ : whole_;
    const double fraction = 1.0 * slider_->value() / reach;
    return fraction < 0 ? -fraction * span.minimum : fraction * span.maximum;
}

void TimeBar::switchSpan() {
    span_->setCurrentIndex(1 - span_->currentIndex());
}

void TimeBar::rewind() {
    slider_->setValue(0);
    showTime();
}

void TimeBar::showTime() {
    const Span span = span_->currentIndex() == 0 ? aperture_ : whole_;
    const double seconds = span.maximum - span.minimum;
    const double step = seconds > 0 ? roundStep(seconds / 1000) : 1;
    readout_->setText(numberText(time(), std::min(step, 1.0)) + " s");
    emit moved();
}

void TimeBar::play(bool on) {
    if (on && !isVisible()) {
        play_->setChecked(false);
    } else if (on) {
        clock_.start();
        ticker_.start();
    } else {
        ticker_.stop();
    }
}

void TimeBar::advance() {
    const qint64 milliseconds = span_->currentIndex() == 0 ? 4000 : 20000;
    const auto steps = static_cast<int>(clock_.restart() % milliseconds * 2 * reach / milliseconds);
    if (!slider_->isSliderDown()) {
        slider_->setValue((slider_->value() + reach + steps) % (2 * reach) - reach);
    }
}

void TimeBar::hideEvent(QHideEvent* /*event*/) {
    play_->setChecked(false);
}

} // namespace cw::ui
