#include "ui/editors/scene/scene_view.hpp"

#include "core/sar/fields.hpp"
#include "ui/edit/document.hpp"
#include "ui/editors/scene/scene_overlays.hpp"
#include "ui/text.hpp"

#include <QApplication>
#include <QMouseEvent>
#include <QPainter>

namespace cw::ui::scene {
namespace {

double distanceOf(QPointF a, QPointF b) {
    return QLineF(a, b).length();
}

QPointF placeOf(const sar::PointTarget& point) {
    return {point.place.x, point.place.y};
}

} // namespace

SceneView::SceneView(Document& document) : SceneCanvas(document) {
    setObjectName("scene.view");
    setAccessibleName("True scene");
    connect(&document, &Document::replaced, this, [this] {
        endDrag();
        select({});
    });
    connect(&document, &Document::selected, this, [this](const Section* section, std::size_t item) {
        const bool isOurs = section == pointItem(0).section || section == strokeItem(0).section;
        selection_ = isOurs ? std::optional(Item{section, item}) : std::nullopt;
        emit selectionChanged();
        update();
    });
}

void SceneView::setToolbox(const Toolbox& toolbox) {
    toolbox_ = toolbox;
    hover(pointer_);
}

std::optional<Item> SceneView::selection() const {
    const bool valid = selection_ && holdsScene() && exists(document().scenario(), *selection_);
    return valid ? selection_ : std::nullopt;
}

void SceneView::select(std::optional<Item> item) {
    if (item && item->index < document().scenario().items(item->section->key)) {
        document().select(*item->section, item->index);
    }
    selection_ = item;
    emit selectionChanged();
    update();
}

void SceneView::edit(Scenario scenario, const QString& description,
                     const std::function<void(Scenario&)>& change) {
    try {
        change(scenario);
    } catch (const InputError& error) {
        emit problemChanged(error.what());
        return;
    }
    document().change(std::move(scenario), description);
}

void SceneView::removeSelection() {
    if (const std::optional<Item> item = selection(); item && !drag_) {
        edit(document().scenario(), "Remove " + toQt(item->section->label),
             [&](Scenario& next) { remove(next, *item); });
        select({});
    }
}

double SceneView::precision() const {
    return 1 / viewport().scale;
}

QPointF SceneView::placeAt(QPointF pixel) const {
    const QPointF place = viewport().toPosition(pixel);
    return {tidy(place.x(), precision()), tidy(place.y(), precision())};
}

bool SceneView::lays() const {
    return toolbox_.mode != Mode::select && toolbox_.mode != Mode::point;
}

Brush SceneView::brush() const {
    Brush brush = toolbox_.brush;
    if (toolbox_.mode != Mode::stamp) {
        brush.shape = toolbox_.mode == Mode::erase ? "erase" : "paint";
    }
    return brush;
}

std::optional<SceneView::Hit> SceneView::pointAt(QPointF pixel) const {
    const double line = fontMetrics().height();
    const Viewport view = viewport();
    const std::vector<sar::PointTarget> points = sar::listedPoints(document().scenario());
    const bool haveArrows = !areCrowded(points, view, line);
    std::optional<Hit> nearest;
    double reach = line / 2;
    const auto offer = [&](Grip grip, std::size_t i, QPointF at) {
        if (distanceOf(at, pixel) <= reach) {
            reach = distanceOf(at, pixel);
            nearest = {grip, pointItem(i)};
        }
    };
    for (std::size_t i = 0; i < points.size(); ++i) {
        const QPointF at = view.toPixel(placeOf(points[i]));
        offer(Grip::item, i, at);
        if ((haveArrows && points[i].moves()) || selection_ == pointItem(i)) {
            offer(Grip::velocity, i, at + VelocityArrow{line}.tipOf(points[i].velocity));
        }
    }
    return nearest;
}

std::optional<SceneView::Hit> SceneView::gridAt(QPointF pixel) const {
    const std::optional<RasterInfo>& image = survey().image;
    if (!image) {
        return std::nullopt;
    }
    const double reach = fontMetrics().height() / 3.0;
    const QRectF outline = viewport().toPixels(extentOf(*image));
    const std::array corners = cornersOf(outline);
    for (std::size_t i = 0; i < corners.size(); ++i) {
        if (distanceOf(corners.at(i), pixel) < 1.5 * reach) {
            return Hit{Grip::corner, {}, viewport().toPosition(corners.at((i + 2) % 4))};
        }
    }
    const QMarginsF margins(reach, reach, reach, reach);
    const bool onEdge = (outline + margins).contains(pixel) && !(outline - margins).contains(pixel);
    return onEdge ? std::optional(Hit{Grip::grid}) : std::nullopt;
}

std::optional<SceneView::Hit> SceneView::strokeAt(QPointF pixel) const {
    const Scenario& scenario = document().scenario();
    const QPointF place = viewport().toPosition(pixel);
    for (std::size_t i = scenario.items(sar::strokeSection); i-- > 0;) {
        const std::optional<sar::Stroke> stroke = strokeOf(scenario, i);
        if (stroke && stroke->covers({place.x(), place.y()}, 3 * precision())) {
            return Hit{Grip::item, strokeItem(i)};
        }
    }
    return std::nullopt;
}

SceneView::Hit SceneView::hitAt(QPointF pixel) const {
    if (lays()) {
        return {toolbox_.mode == Mode::stamp ? Grip::stamp : Grip::line};
    }
    if (const std::optional<Hit> hit = pointAt(pixel)) {
        return *hit;
    }
    if (toolbox_.mode == Mode::point) {
        return {};
    }
    if (viewTool() == Tool::boxZoom || viewTool() == Tool::ruler) {
        return {viewTool() == Tool::ruler ? Grip::ruler : Grip::box};
    }
    return gridAt(pixel).value_or(Hit{});
}

void SceneView::mousePressEvent(QMouseEvent* event) {
    const QPointF pixel = event->position();
    const bool isLeft = event->button() == Qt::LeftButton;
    if (drag_ || !viewport().area.contains(pixel) ||
        (!isLeft && event->button() != Qt::MiddleButton)) {
        return;
    }
    Hit hit = isLeft ? hitAt(pixel) : Hit{};
    document().beginGesture();
    if (isLeft && hit.grip == Grip::map && toolbox_.mode == Mode::point) {
        edit(document().scenario(), "Add Point", [&](Scenario& next) {
            hit = {Grip::item, addPoint(next, placeAt(pixel), toolbox_.crossSection)};
        });
    } else if (isLeft && hit.grip == Grip::map) {
        hit = strokeAt(pixel).value_or(hit);
    }
    if (isLeft) {
        setMarks({});
        select(hit.item.section != nullptr ? std::optional(hit.item) : std::nullopt);
    }
    Drag& drag = drag_.emplace(Drag{hit, event->button(), document().scenario(), survey().image,
                                    pixel, viewport().toPosition(pixel)});
    if (hit.grip == Grip::line || hit.grip == Grip::stamp) {
        dragBrush(drag, pixel, false);
    }
}

void SceneView::mouseMoveEvent(QMouseEvent* event) {
    const QPointF pixel = event->position();
    if (drag_ && !event->buttons().testFlag(drag_->button)) {
        endDrag(); // a dialog took the release
    }
    if (drag_) {
        drag_->hasMoved |= distanceOf(pixel, drag_->pressed) >= 3;
        if (drag_->hasMoved) {
            dragTo(*drag_, pixel, event->modifiers().testFlag(Qt::ShiftModifier));
        }
    }
    hover(pixel);
}

void SceneView::mouseReleaseEvent(QMouseEvent* event) {
    if (!drag_ || event->button() != drag_->button) {
        return;
    }
    if (drag_->hit.grip == Grip::box && drag_->hasMoved) {
        const QRectF box = QRectF(drag_->pressed, event->position()).normalized();
        showRegion(viewport().toRegion(box.adjusted(-1, -1, 1, 1)));
    }
    endDrag();
    hover(event->position());
}

void SceneView::dragTo(Drag& drag, QPointF pixel, bool straight) {
    const Viewport view = viewport();
    const Item item = drag.hit.item;
    switch (drag.hit.grip) {
    case Grip::map:
        showRegion(view.toRegion(view.area).translated(drag.anchor - view.toPosition(pixel)));
        break;
    case Grip::box:
        break;
    case Grip::ruler:
        setMarks({.ruler = QLineF(drag.anchor, view.toPosition(pixel))});
        break;
    case Grip::item:
        edit(drag.before, "Move " + toQt(item.section->label), [&](Scenario& next) {
            shift(next, item, view.toPosition(pixel) - drag.anchor, precision());
        });
        break;
    case Grip::velocity:
        edit(drag.before, "Change Velocity", [&](Scenario& next) {
            const QPointF from = view.toPixel(placeOf(sar::listedPoints(next).at(item.index)));
            const VelocityArrow arrow{static_cast<double>(fontMetrics().height())};
            setVelocity(next, item.index, arrow.velocityAt(pixel - from));
        });
        break;
    case Grip::grid:
    case Grip::corner:
        dragGrid(drag, pixel);
        break;
    case Grip::line:
    case Grip::stamp:
        dragBrush(drag, pixel, straight);
        break;
    }
}

void SceneView::dragGrid(Drag& drag, QPointF pixel) {
    if (!drag.image) {
        return;
    }
    const RasterInfo& image = *drag.image;
    const QPointF place = viewport().toPosition(pixel);
    const QPointF fixed = drag.hit.fixed;
    const bool moves = drag.hit.grip == Grip::grid;
    const QRectF region =
        moves ? extentOf(image).translated(place - drag.anchor) : QRectF(fixed, place).normalized();
    drag.grid = region;
    edit(drag.before, moves ? "Move Image Grid" : "Resize Image Grid",
         [&](Scenario& next) { setGrid(next, image, region); });
}

void SceneView::dragBrush(Drag& drag, QPointF pixel, bool straight) {
    Brush brush = this->brush();
    const QPointF place = placeAt(pixel);
    if (drag.path.empty()) {
        drag.path.append(place);
    } else if (drag.hit.grip == Grip::stamp) {
        const QLineF radius(drag.pressed, pixel);
        const double step = straight ? 15 : 1;
        brush.angle = step * std::round(radius.angle() / step);
        if (radius.length() >= QApplication::startDragDistance()) {
            brush.size = tidy(2 * radius.length() * precision(), precision());
        }
    } else if (straight) {
        drag.path = QPolygonF({drag.path.first(), place});
    } else {
        // The last place follows the pointer until it is far enough from the one before.
        const double least = std::max(2 * precision(), brush.size / 8);
        const qsizetype count = drag.path.size();
        if (count > 1 && distanceOf(drag.path[count - 2], drag.path.last()) < least) {
            drag.path.removeLast();
        }
        drag.path.append(place);
    }
    const QString name = drag.hit.grip == Grip::stamp ? "Stamp" : sentence(toQt(brush.shape));
    edit(drag.before, name, [&](Scenario& next) { addStroke(next, brush, drag.path); });
}

void SceneView::endDrag() {
    if (drag_) {
        drag_.reset();
        document().endGesture();
        update();
    }
}

void SceneView::hover(std::optional<QPointF> pixel) {
    pointer_ = pixel;
    readOut(pixel);
    update();
    if (!pixel || drag_ || !holdsScene()) {
        return;
    }
    const Grip grip = hitAt(*pixel).grip;
    if (!viewport().area.contains(*pixel)) {
        unsetCursor();
    } else if (grip == Grip::item || grip == Grip::grid) {
        setCursor(Qt::SizeAllCursor);
    } else if (grip == Grip::velocity || grip == Grip::corner) {
        setCursor(Qt::PointingHandCursor);
    } else {
        const bool pans = grip == Grip::map && toolbox_.mode == Mode::select;
        setCursor(pans ? Qt::ArrowCursor : Qt::CrossCursor);
    }
}

void SceneView::keyPressEvent(QKeyEvent* event) {
    const auto along = [key = event->key()](Qt::Key less, Qt::Key more) {
        return static_cast<int>(key == more) - static_cast<int>(key == less);
    };
    const QPoint step(along(Qt::Key_Left, Qt::Key_Right), along(Qt::Key_Down, Qt::Key_Up));
    if (step.isNull() || drag_) {
        SceneCanvas::keyPressEvent(event);
        return;
    }
    const QPointF by =
        QPointF(step) * precision() * (event->modifiers().testFlag(Qt::ShiftModifier) ? 10 : 1);
    if (const std::optional<Item> item = selection()) {
        edit(document().scenario(), "Move " + toQt(item->section->label),
             [&](Scenario& next) { shift(next, *item, by, precision()); });
    } else {
        showRegion(viewport().toRegion(viewport().area).translated(10 * by));
    }
}

void SceneView::leaveEvent(QEvent* /*event*/) {
    hover({});
}

void SceneView::hideEvent(QHideEvent* /*event*/) {
    endDrag();
}

void SceneView::paintOverlays(QPainter& painter) const {
    const Scenario& scenario = document().scenario();
    const Geometry& geometry = survey();
    const std::optional<Item> selected = selection();
    Overlays overlays(painter, viewport());
    const std::optional<QRectF> dragged = drag_ ? drag_->grid : std::nullopt;
    overlays.scene(geometry, sar::listedPoints(scenario),
                   selected && selected->isPoint() ? std::optional(selected->index) : std::nullopt,
                   dragged);
    if (geometry.image && toolbox_.mode == Mode::select) {
        overlays.handles(dragged.value_or(extentOf(*geometry.image)));
    }
    overlays.beamInset(geometry, pointer_);
    if (selected && !selected->isPoint()) {
        if (const std::optional<sar::Stroke> stroke = strokeOf(scenario, selected->index)) {
            overlays.selection(*stroke);
        }
    }
    if (pointer_ && drag_ && drag_->hit.grip == Grip::box) {
        overlays.band(QRectF(drag_->pressed, *pointer_).normalized());
    }
    if (pointer_ && lays() && (!drag_ || drag_->hit.grip == Grip::line)) {
        const sar::Stroke stroke = dabOf(brush(), viewport().toPosition(*pointer_));
        const int level =
            ground().stretch.colourIndex(static_cast<float>(std::sqrt(stroke.sigmaZero)));
        overlays.brush(stroke, groundColours().pixelColor(level, 0));
    }
}

void SceneView::paintLegend(QPainter& painter, const QRectF& line) const {
    Overlays(painter, viewport()).legend(line, survey(), sar::listedPoints(document().scenario()));
}

} // namespace cw::ui::scene
