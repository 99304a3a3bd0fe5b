#include "ui/editors/constellation/flight_view.hpp"

#include "core/sar/fields.hpp"
#include "core/scenario/keys.hpp"
#include "ui/edit/document.hpp"
#include "ui/editors/constellation/sketch.hpp"

#include <QMouseEvent>
#include <QScopedValueRollback>

#include <numeric>
#include <utility>

namespace cw::ui {
namespace {

bool samePlaces(const Tracks& a, const Tracks& b) {
    return a.constellation.target() == b.constellation.target() &&
           std::ranges::equal(a.middle.beams, b.middle.beams, [](const Beam& x, const Beam& y) {
               return x.origin == y.origin && x.length == y.length && x.height == y.height;
           });
}

} // namespace

FlightView::FlightView(Document& document) : document_(document) {
    setMouseTracking(true);
    setFocusPolicy(Qt::StrongFocus);
    setContextMenuPolicy(Qt::PreventContextMenu);
    setAttribute(Qt::WA_OpaquePaintEvent);
    setMinimumSize(12 * fontMetrics().height(), 9 * fontMetrics().height());
    connect(&document, &Document::changed, this, [this] {
        editedLast_ = editing_;
        if (!editing_ && drag_) {
            endDrag(); // it began from a scenario that an undo has just taken away
        }
        update();
    });
    connect(&document, &Document::replaced, this, [this] {
        tracks_.reset();
        moment_ = {};
        keepsToPreset_ = true;
    });
}

void FlightView::showTracks(std::shared_ptr<const Tracks> tracks, double time) {
    const bool moved = !tracks_ || !samePlaces(*tracks_, *tracks);
    tracks_ = std::move(tracks);
    moment_ = tracks_->middle;
    showTime(time);
    if (moved && !editedLast_) {
        follow(keepsToPreset_ ? std::optional(preset_) : std::nullopt);
    }
}

void FlightView::showTime(double time) {
    try {
        moment_ = tracks_ ? tracks_->at(time) : Moment{};
    } catch (const InputError&) {
        return; // a falling satellite stays where it was last seen
    }
    update();
}

void FlightView::showSelection(std::optional<std::size_t> satellite) {
    selected_ = satellite;
    update();
}

std::optional<std::size_t> FlightView::selected() const {
    return selected_ && *selected_ < moment_.satellites.size() ? selected_ : std::nullopt;
}

void FlightView::showPreset(int preset) {
    preset_ = preset;
    keepsToPreset_ = true;
    applyPreset(preset);
    update();
}

void FlightView::showNextPreset() {
    showPreset((preset_ + 1) % static_cast<int>(presets().size()));
}

FlightView::Handle FlightView::handleAt(QPointF pixel) const {
    Handle handle;
    double nearest = reach();
    const std::size_t count =
        std::min(moment_.satellites.size(), document_.scenario().items(sar::satelliteSection));
    for (std::size_t i = 0; i < count; ++i) {
        const std::optional<QPointF> at = pixelOf(i);
        // Of several in one spot, the selected one is on top.
        const double gap = at ? QLineF(*at, pixel).length() - (i == selected_ ? 2 : 0) : nearest;
        if (gap < nearest) {
            nearest = gap;
            handle.satellite = i;
        }
    }
    return handle;
}

AxisDrag FlightView::axisDrag(const Motion& motion, const std::function<Vec3(Vec3)>& toCamera,
                              Qt::KeyboardModifiers modifiers) const {
    const Camera eye = camera();
    const auto seen = [&](TrackVector axis) {
        return eye.shift(toCamera(TrackFrame(motion).toWorld(axis)));
    };
    return {{seen({1, 0, 0}), seen({0, 1, 0}), seen({0, 0, 1})},
            eye.scale(),
            modifiers.testFlag(Qt::ShiftModifier)};
}

FlightView::Drag FlightView::dragSatellite(std::size_t satellite, const AxisDrag& axes) {
    return [this, satellite, axes, start = document_.scenario()](QPointF travel) {
        Scenario next = start;
        moveSatellite(next, satellite, axes(travel), axes.step());
        edit(std::move(next), QString("Move Satellite %1").arg(satellite + 1));
    };
}

void FlightView::edit(Scenario next, const QString& description) {
    const QScopedValueRollback guard(editing_, true);
    document_.change(std::move(next), description);
}

void FlightView::paintSatellites(Sketch& sketch) const {
    std::vector<std::size_t> order(moment_.satellites.size());
    std::iota(order.rbegin(), order.rend(), 0);
    if (const std::optional<std::size_t> top = selected()) {
        std::erase(order, *top);
        order.push_back(*top);
    }
    QPolygonF spots;
    for (const std::size_t i : order) {
        if (const std::optional<QPointF> at = pixelOf(i)) {
            sketch.satellite(*at, tracks_->transmits(i), i == selected_);
            spots << *at;
        }
    }
    const QRectF spread = spots.boundingRect();
    if (spots.size() > 1 && std::cmp_equal(spots.size(), order.size()) &&
        spread.width() + spread.height() < 0.5 * sketch.line()) {
        sketch.label(spread.center(), QString("1–%1").arg(spots.size()), sketch.ink, 0.6);
        return;
    }
    std::ranges::reverse(order); // the one on top has the first choice of places
    for (const std::size_t i : order) {
        if (const std::optional<QPointF> at = pixelOf(i)) {
            sketch.label(*at, QString::number(i + 1), sketch.ink, 0.6);
        }
    }
}

void FlightView::paintEvent(QPaintEvent* /*event*/) {
    Sketch sketch(*this);
    paint(sketch);
}

void FlightView::mousePressEvent(QMouseEvent* event) {
    if (anchor_) {
        return;
    }
    anchor_ = pointer_ = event->position();
    handle_ = event->button() == Qt::LeftButton ? handleAt(*anchor_) : Handle{};
    if (handle_.satellite) {
        document_.select(*findSection(document_.scenario().schema(), sar::satelliteSection),
                         *handle_.satellite);
    }
}

void FlightView::mouseMoveEvent(QMouseEvent* event) {
    if (anchor_ && event->buttons() != Qt::NoButton) {
        continueDrag(*event);
    } else {
        endDrag();
        handle_ = handleAt(event->position());
        setCursor(handle_.edits() ? Qt::SizeAllCursor : Qt::ArrowCursor);
    }
    pointer_ = event->position();
    update();
}

void FlightView::continueDrag(const QMouseEvent& event) {
    const QPointF at = event.position();
    if (!drag_ && (at - anchor_.value_or(at)).manhattanLength() < 3) {
        return; // still a click
    }
    const std::size_t count =
        std::min(moment_.satellites.size(), document_.scenario().items(sar::satelliteSection));
    if (handle_.satellite >= count) {
        endDrag();
        return;
    }
    if (!drag_ || event.modifiers() != modifiers_) {
        if (drag_) {
            anchor_ = pointer_; // a key changes the axes from here on
        } else if (handle_.edits()) {
            document_.beginGesture();
        }
        modifiers_ = event.modifiers();
        const bool other = event.buttons() != Qt::LeftButton || modifiers_ != Qt::NoModifier;
        drag_ = handle_.edits() ? dragHandle(handle_, modifiers_) : dragView(other);
        keepsToPreset_ = keepsToPreset_ && handle_.edits();
    }
    drag_(at - anchor_.value_or(at));
}

void FlightView::endDrag() {
    const bool edited = drag_ && handle_.edits();
    drag_ = {};
    anchor_.reset();
    if (edited) {
        document_.endGesture();
    }
}

void FlightView::mouseReleaseEvent(QMouseEvent* event) {
    if (event->buttons() == Qt::NoButton) {
        endDrag();
    }
}

void FlightView::wheelEvent(QWheelEvent* event) {
    if (!anchor_) {
        keepsToPreset_ = false;
        zoom(event->position(), std::exp2(event->angleDelta().y() / 240.0));
        update();
    }
}

void FlightView::leaveEvent(QEvent* /*event*/) {
    if (!anchor_) {
        pointer_.reset();
        handle_ = {};
        update();
    }
}

void FlightView::hideEvent(QHideEvent* /*event*/) {
    endDrag();
}

} // namespace cw::ui
