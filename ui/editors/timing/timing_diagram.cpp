#include "ui/editors/timing/timing_diagram.hpp"

#include "core/sar/fields.hpp"
#include "core/sar/model/timing.hpp"
#include "ui/edit/document.hpp"
#include "ui/editors/parts.hpp"
#include "ui/plot/plot_view.hpp"
#include "ui/run/hand_over.hpp"
#include "ui/run/worker.hpp"
#include "ui/text.hpp"
#include "ui/widgets.hpp"

#include <QBoxLayout>

namespace cw::ui {
namespace {

bool isWellWithin(double value, Span span) {
    const double margin = 0.03 * (span.maximum - span.minimum);
    return value > span.minimum + margin && value < span.maximum - margin;
}

QString verdictOf(const sar::Timing& timing) {
    const double delay = timing.delayAt(timing.look);
    QStringList met;
    if (timing.meetsTransmit({delay, delay})) {
        met << "a transmit pulse";
    }
    if (timing.meetsNadir({delay, delay})) {
        met << "the nadir echo";
    }
    return QString("The scene's centre %1. %2 % of the swath is clear.")
        .arg(met.isEmpty() ? "is clear" : "meets " + met.join(" and "))
        .arg(std::floor(100 * timing.clearShare()));
}

} // namespace

struct TimingDiagram::Private {
    Private(TimingDiagram& owner, Document& edited) : widget(owner), document(edited) {}

    [[nodiscard]] bool setsLook() const {
        return document.scenario().applies(sar::fields().platform.lookAngle);
    }

    void placeMarker() const {
        const Scenario& scenario = document.scenario();
        view->setMarker(QPointF(setsLook() ? scenario.quantity(sar::fields().platform.lookAngle)
                                           : timing.look / degree,
                                scenario.quantity(sar::fields().radar.prf)));
    }

    void refresh() {
        if (!widget.isVisible()) {
            return;
        }
        placeMarker();
        worker.submit([this, scenario = document.scenario()](const std::stop_token& /*stop*/) {
            // Even an overtaken result is shown, so that the swath follows a fast drag.
            try {
                handOver(&widget, [this, found = sar::timingOf(scenario)] { show(found); });
            } catch (const std::exception& error) {
                handOver(&widget, [this, text = problemOf(error, scenario)] { showProblem(text); });
            }
        });
    }

    void show(const sar::Timing& found) {
        // The axes stay put while they can, lest the diagram slide from under the pointer.
        const bool fits = range && isWellWithin(found.look / degree, range->look) &&
                          isWellWithin(found.prf, range->prf) &&
                          std::abs(found.height - timing.height) < 0.05 * found.height;
        timing = found;
        if (!range || (!fits && !dragging)) {
            range = sar::timingRange(timing);
            view->setFittedRange(QRectF(QPointF(range->look.minimum, range->prf.minimum),
                                        QPointF(range->look.maximum, range->prf.maximum)));
            view->fit();
        }
        view->setPlot(sar::timingPlot(timing, *range));
        placeMarker();
        verdict->setLine(verdictOf(timing));
        hint->setLine(setsLook() ? "Click, or drag the dot, to set pulse rate and look angle."
                                 : "Click, or drag the dot, to set the pulse rate.");
    }

    /// The last diagram stays, so that the marker can be dragged back.
    void showProblem(const QString& text) const {
        view->setPlaceholder(text);
        verdict->setLine(range ? text : QString());
    }

    void choose(QPointF position) const {
        const sar::Fields& f = sar::fields();
        const QRectF seen = view->visibleRange();
        Scenario next = document.scenario();
        next.set(f.radar.prf, pointedValue(position.y(), seen.height(), f.radar.prf));
        if (setsLook()) {
            next.set(f.platform.lookAngle,
                     pointedValue(position.x(), seen.width(), f.platform.lookAngle));
        }
        document.change(std::move(next),
                        setsLook() ? "Set Pulse Rate and Look Angle" : "Set Pulse Rate");
    }

    TimingDiagram& widget;
    Document& document;
    PlotView* view = new PlotView;
    ElidedLabel* verdict = new ElidedLabel("timingVerdict", 8);
    ElidedLabel* hint = new ElidedLabel("timingHint", 8);
    sar::Timing timing;
    std::optional<sar::TimingRange> range;
    bool dragging = false;
    /// Last, so that its thread ends before anything that it uses.
    Worker worker;
};

TimingDiagram::TimingDiagram(Document& document, QWidget* parent)
    : QWidget(parent), d_(std::make_unique<Private>(*this, document)) {
    setObjectName("timingDiagram");
    d_->view->setObjectName("timingPlot");
    d_->hint->setForegroundRole(QPalette::PlaceholderText);
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins(0, 0, 0, 4);
    layout->setSpacing(2);
    layout->addWidget(d_->view, 1);
    layout->addWidget(d_->verdict);
    layout->addWidget(d_->hint);

    connect(&document, &Document::replaced, this, [this] {
        d_->range.reset();
        d_->view->setPlaceholder({});
        d_->view->setPlot({});
    });
    connect(&document, &Document::changed, this, [this] { d_->refresh(); });
    connect(d_->view, &PlotView::clicked, this, [this](QPointF at) { d_->choose(at); });
    connect(d_->view, &PlotView::markerDragged, this, [this](QPointF at) { d_->choose(at); });
    connect(d_->view, &PlotView::markerGrabbed, this, [this] {
        d_->dragging = true;
        d_->document.beginGesture();
    });
    connect(d_->view, &PlotView::markerReleased, this, [this] {
        d_->dragging = false;
        d_->document.endGesture();
        d_->refresh();
    });
}

// The view outlives d_, and ends a drag when it is hidden.
TimingDiagram::~TimingDiagram() {
    d_->view->disconnect(this);
}

void TimingDiagram::showEvent(QShowEvent* /*event*/) {
    d_->refresh();
}

} // namespace cw::ui
