#include "ui/editors/targets/target_chart.hpp"

#include "core/radar/fields.hpp"
#include "core/scenario/keys.hpp"
#include "ui/edit/document.hpp"
#include "ui/edit/place.hpp"
#include "ui/editors/parts.hpp"

#include <QMouseEvent>

namespace cw::ui::targets {
namespace {

using radar::fields;

/// With a share of its size more on each side, but no range below 0.
QRectF padded(const QRectF& extent, double share) {
    const double x = share * extent.width();
    const double y = share * extent.height();
    return extent.adjusted(-std::min(x, extent.left()), -y, x, y);
}

/// The axes stay put while they can, so that a target that was moved is seen to have moved.
bool suits(const QRectF& extent, const QRectF& needed) {
    return extent.contains(padded(needed, 0.02)) && extent.width() < 2 * needed.width() &&
           extent.height() < 2 * needed.height();
}

} // namespace

TargetChart::TargetChart(Document& document)
    : document_(document), list_(*findSection(fields().schema, radar::targetSection)) {
    setObjectName("targets.chart");
    connect(this, &PlotView::markerDragged, this, &TargetChart::moveTo);
    connect(this, &PlotView::markerGrabbed, this, [this] {
        dragging_ = true;
        document_.beginGesture();
    });
    connect(this, &PlotView::markerReleased, this, [this] {
        dragging_ = false;
        document_.endGesture();
        redraw();
    });
}

// Another kind of scenario may take the document's place in the middle of a drag.
TargetChart::~TargetChart() {
    disconnect(this);
}

void TargetChart::setSurvey(std::shared_ptr<const Survey> survey) {
    survey_ = std::move(survey);
    redraw();
}

void TargetChart::setOrdinate(Ordinate ordinate) {
    ordinate_ = ordinate;
    extent_ = {};
    redraw();
    mark(marked_);
}

void TargetChart::mark(std::optional<std::size_t> target) {
    marked_ = target && *target < document_.scenario().items(list_.key) ? target : std::nullopt;
    setMarker(marked_ ? std::optional(placeOf(*marked_)) : std::nullopt);
}

const Field& TargetChart::ordinateField() const {
    return ordinate_ == Ordinate::velocity ? fields().target.velocity : fields().target.azimuth;
}

QPointF TargetChart::placeOf(std::size_t target) const {
    return {document_.scenario().quantity(fields().target.range, target),
            document_.scenario().quantity(ordinateField(), target)};
}

void TargetChart::redraw() {
    if (!survey_) {
        extent_ = {};
        setPlot({});
        return;
    }
    if (const QRectF needed = extentOf(*survey_, ordinate_);
        !dragging_ && !suits(extent_, needed)) {
        extent_ = padded(needed, 0.125);
        setFittedRange(extent_);
        fit();
    }
    setPlot(pictureOf(*survey_, ordinate_, extent_));
    setAccessibleName("Picture of the targets");
}

bool TargetChart::event(QEvent* event) {
    // The view then finds the marker under the pointer, and drags it.
    if (event->type() == QEvent::MouseButtonPress && survey_ && !dragging_) {
        if (const auto& press = dynamic_cast<QMouseEvent&>(*event);
            press.button() == Qt::LeftButton) {
            selectNear(press.position());
        }
    }
    return PlotView::event(event);
}

void TargetChart::selectNear(QPointF pixel) {
    const auto distanceTo = [&](std::size_t target) {
        return QLineF(toPixel(placeOf(target)), pixel).length();
    };
    double nearest = 0.6 * fontMetrics().height();
    // The marked one wins a tie, so that a duplicate can be dragged off its original.
    nearest = marked_ ? std::min(nearest, distanceTo(*marked_)) : nearest;
    std::optional<std::size_t> found;
    for (std::size_t target = 0; target < document_.scenario().items(list_.key); ++target) {
        if (const double distance = distanceTo(target); distance < nearest) {
            nearest = distance;
            found = target;
        }
    }
    if (found) {
        document_.select(list_, *found);
    }
}

void TargetChart::moveTo(QPointF position) {
    if (!marked_) {
        return;
    }
    const Field& range = fields().target.range;
    const QRectF seen = visibleRange();
    Scenario next = document_.scenario();
    next.set(range, pointedValue(position.x(), seen.width(), range), *marked_);
    next.set(ordinateField(), pointedValue(position.y(), seen.height(), ordinateField()), *marked_);
    document_.change(std::move(next), "Move " + Place{&list_, marked_}.label());
}

} // namespace cw::ui::targets
