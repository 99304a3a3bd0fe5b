#include "ui/plot/plot_view.hpp"

#include "ui/plot/plot_canvas.hpp"
#include "ui/plot/plot_drawing.hpp"
#include "ui/text.hpp"

#include <QApplication>
#include <QMouseEvent>

namespace cw::ui {
namespace {

constexpr double zoomPerNotch = 1.25;
constexpr double samplesAtPeak = 80;
constexpr double lobesAtPeak = 4;

bool sameAxis(const PlotAxis& a, const PlotAxis& b) {
    return a.label == b.label && a.unit == b.unit;
}

} // namespace

/// What the pointer does to the canvas and its marks.
struct PlotView::Private {
    /// A press is `undecided` until the pointer has moved enough to make it a drag.
    enum class Drag { none, undecided, pan, box, ruler, marker, overview };

    explicit Private(PlotView& owner) : view(owner), canvas(owner) {}

    [[nodiscard]] const Viewport& viewport() const { return canvas.frame().viewport(); }

    [[nodiscard]] QPointF positionWithin(QPointF pixel) const {
        const QRectF& area = viewport().area;
        return viewport().toPosition({std::clamp(pixel.x(), area.left(), area.right()),
                                      std::clamp(pixel.y(), area.top(), area.bottom())});
    }

    [[nodiscard]] bool isNear(QPointF position, QPointF pixel) const {
        return QLineF(viewport().toPixel(position), pixel).length() <
               0.7 * canvas.frame().style().line();
    }

    [[nodiscard]] std::optional<PlotPoint> valueAt(QPointF position) const {
        return canvas.data()->nearest(position, viewport());
    }

    /// The ruler's ends hold on to values close by.
    [[nodiscard]] QPointF snapped(QPointF pixel) const {
        const auto value = valueAt(positionWithin(pixel));
        return value && isNear(value->position, pixel) && canvas.range().contains(value->position)
                   ? value->position
                   : positionWithin(pixel);
    }

    [[nodiscard]] bool isOnMarker(QPointF pixel) const {
        return marks.marker && isNear(*marks.marker, pixel);
    }

    void pointAt(std::optional<QPointF> pixel) {
        const bool inside = pixel && viewport().area.contains(*pixel);
        // Where there is a marker to place, the place matters and not the curves.
        hovered = inside && !marks.marker && drag == Drag::none
                      ? valueAt(viewport().toPosition(*pixel))
                      : std::nullopt;
        QString text;
        if (marks.ruler && tool == Tool::ruler) {
            text = canvas.frame().readout(*marks.ruler);
        } else if (const auto& point = marks.point ? marks.point : hovered) {
            text = canvas.frame().readout(*point);
        } else if (inside && marks.marker) {
            text = canvas.frame().readout(viewport().toPosition(*pixel));
        }
        if (std::exchange(readout, text) != text || !text.isEmpty()) {
            announceReadout(view, text);
        }
        view.setCursor(pixel && isOnMarker(*pixel) ? Qt::SizeAllCursor : Qt::CrossCursor);
        view.update();
    }

    void press(const QMouseEvent& event) {
        if (drag != Drag::none) {
            return;
        }
        pressed = pointer = event.position();
        grabbed = viewport().toPosition(pressed);
        const auto overview = canvas.overview();
        if (event.button() == Qt::MiddleButton) {
            drag = Drag::pan;
        } else if (event.button() != Qt::LeftButton) {
            marks.point.reset();
            marks.ruler.reset();
        } else if (isOnMarker(pressed)) {
            drag = Drag::marker;
            emit view.markerGrabbed();
        } else if (overview && overview->area.contains(pressed)) {
            drag = Drag::overview;
            move(pressed);
        } else {
            drag = Drag::undecided;
        }
        pointAt(pressed);
    }

    void move(QPointF pixel) {
        pointer = pixel;
        if (drag == Drag::undecided && (pixel - pressed).manhattanLength() > 4) {
            drag = tool == Tool::ruler ? Drag::ruler : Drag::pan;
            drag = tool == Tool::boxZoom ? Drag::box : drag;
        }
        QRectF range = canvas.range();
        if (drag == Drag::pan) {
            canvas.place(grabbed, pixel, range.size());
        } else if (drag == Drag::ruler) {
            marks.ruler = QLineF(snapped(pressed), snapped(pixel));
        } else if (drag == Drag::marker) {
            emit view.markerDragged(positionWithin(pixel));
        } else if (const auto overview = canvas.overview(); overview && drag == Drag::overview) {
            range.moveCenter(overview->toPosition(pixel));
            canvas.show(range);
        }
        pointAt(pixel);
    }

    /// A thin box spans the whole of the other axis.
    [[nodiscard]] QRectF box() const {
        const QRectF& area = viewport().area;
        const double thin = 0.6 * canvas.frame().style().line();
        QRectF box = QRectF(pressed, pointer).normalized();
        if (box.height() < thin) {
            box = {box.left(), area.top(), box.width(), area.height()};
        }
        if (box.width() < thin) {
            box = {area.left(), box.top(), area.width(), box.height()};
        }
        return box & area;
    }

    void endDrag() {
        if (std::exchange(drag, Drag::none) == Drag::marker) {
            emit view.markerReleased();
        }
    }

    void release(const QMouseEvent& event) {
        if (event.buttons().testAnyFlags(Qt::LeftButton | Qt::MiddleButton)) {
            return;
        }
        const Drag done = drag;
        endDrag();
        if (done == Drag::box && box().isValid()) {
            canvas.show(viewport().toRegion(box()));
        } else if (done == Drag::undecided) {
            click();
        }
        pointAt(event.position());
    }

    void click() {
        const bool inside = viewport().area.contains(pressed);
        const auto value = inside && !marks.marker ? valueAt(grabbed) : std::nullopt;
        const bool again = value && marks.point &&
                           isNear(marks.point->position, viewport().toPixel(value->position));
        marks.point = again ? std::nullopt : value;
        marks.ruler.reset();
        if (inside) {
            emit view.clicked(grabbed);
        }
    }

    void turn(const QWheelEvent& event) {
        const QPointF pixel = event.position();
        const double factor = std::pow(zoomPerNotch, event.angleDelta().y() / 120.0);
        const bool onlyX =
            pixel.y() > viewport().area.bottom() || event.modifiers() == Qt::ShiftModifier;
        const bool onlyY =
            pixel.x() < viewport().area.left() || event.modifiers() == Qt::ControlModifier;
        zoomAt(pixel, onlyY ? 1 : factor, onlyX ? 1 : factor);
        pointAt(pixel);
    }

    void zoomAt(QPointF pixel, double xFactor, double yFactor) {
        const QSizeF whole = canvas.fitted().size();
        const QSizeF spans(canvas.range().width() / xFactor, canvas.range().height() / yFactor);
        if (spans.width() >= whole.width() * 0.999 && spans.height() >= whole.height() * 0.999) {
            canvas.fit();
        } else {
            canvas.place(viewport().toPosition(pixel), pixel, spans);
        }
    }

    void paint() {
        QPainter painter(&view);
        if (canvas.data()->isEmpty()) {
            painter.fillRect(view.rect(), view.palette().base());
            painter.setPen(view.palette().color(QPalette::PlaceholderText));
            painter.drawText(view.rect().adjusted(12, 0, -12, 0),
                             Qt::AlignCenter | Qt::TextWordWrap, placeholder);
            return;
        }
        canvas.paint(painter);
        canvas.frame().paintMarks(painter, marks);
        if (drag == Drag::box) {
            QColor colour = view.palette().color(QPalette::Highlight);
            painter.setPen(colour);
            colour.setAlphaF(0.2F);
            painter.setBrush(colour);
            painter.drawRect(box());
        } else if (hovered) {
            painter.setRenderHint(QPainter::Antialiasing);
            canvas.frame().paintRing(painter, *hovered);
        }
    }

    /// False for an event that is not the pointer's.
    bool follow(QEvent& event) {
        const auto* mouse = dynamic_cast<QMouseEvent*>(&event);
        switch (event.type()) {
        case QEvent::MouseButtonPress:
            press(*mouse);
            return true;
        case QEvent::MouseMove:
            move(mouse->position());
            return true;
        case QEvent::MouseButtonRelease:
            release(*mouse);
            return true;
        case QEvent::MouseButtonDblClick:
            // A click may have just put the marker here.
            if (isOnMarker(mouse->position())) {
                press(*mouse);
            } else {
                marks.point.reset();
                canvas.fit();
            }
            return true;
        case QEvent::Wheel:
            turn(dynamic_cast<QWheelEvent&>(event));
            return true;
        default:
            return false;
        }
    }

    PlotView& view;
    PlotCanvas canvas;
    PlotMarks marks;
    std::optional<PlotPoint> hovered;
    QString placeholder;
    QString readout;
    Tool tool = Tool::pan;
    Drag drag = Drag::none;
    /// In pixels.
    QPointF pressed;
    QPointF pointer;
    /// The position that was pressed.
    QPointF grabbed;
};

PlotView::PlotView(QWidget* parent) : QWidget(parent), d_(std::make_unique<Private>(*this)) {
    setMouseTracking(true);
    setFocusPolicy(Qt::StrongFocus);
    setAttribute(Qt::WA_OpaquePaintEvent);
    setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Expanding);
}

PlotView::~PlotView() = default;

void PlotView::setPlot(Plot plot, bool isLive) {
    const bool sameAxes = sameAxis(plot.x, this->plot().x) && sameAxis(plot.y, this->plot().y);
    setAccessibleName(toQt(plot.title));
    d_->canvas.setData(std::make_shared<PlotData>(std::move(plot)));
    d_->canvas.setLive(isLive);
    d_->hovered.reset();
    PlotMarks& marks = d_->marks;
    if (!sameAxes) {
        marks.ruler.reset();
        fit();
    }
    if (marks.point) {
        marks.point = sameAxes ? d_->valueAt(marks.point->position) : std::nullopt;
        if (hasFocus()) {
            d_->pointAt({});
        }
    }
    if (d_->canvas.data()->isEmpty()) {
        d_->endDrag();
    }
}

const Plot& PlotView::plot() const {
    return d_->canvas.data()->plot();
}

void PlotView::setPlaceholder(const QString& text) {
    d_->placeholder = text;
    update();
}

void PlotView::setMarker(std::optional<QPointF> position) {
    d_->marks.marker = position;
    update();
}

void PlotView::setFittedRange(std::optional<QRectF> range) {
    d_->canvas.setFittedRange(range);
}

QRectF PlotView::visibleRange() const {
    return d_->canvas.range();
}

QPointF PlotView::toPixel(QPointF position) const {
    return d_->viewport().toPixel(position);
}

QPointF PlotView::toPosition(QPointF pixel) const {
    return d_->viewport().toPosition(pixel);
}

void PlotView::fit() {
    d_->canvas.fit();
}

void PlotView::zoomBy(double factor) {
    // Towards what matters, since the middle of a plot is often empty.
    const QRectF seen = visibleRange();
    std::optional<QPointF> aim = d_->marks.marker;
    if (const auto& point = d_->marks.point ? d_->marks.point : d_->canvas.data()->peak();
        point && !aim) {
        aim = point->position;
    }
    d_->zoomAt(toPixel(aim && seen.contains(*aim) ? *aim : seen.center()), factor, factor);
}

void PlotView::showActualSize() {
    const QRectF& area = d_->viewport().area;
    if (const double step = d_->canvas.data()->step(); step > 0) {
        const double width = step * area.width() * devicePixelRatioF();
        d_->zoomAt(area.center(), visibleRange().width() / width, 1);
    }
}

void PlotView::showPeak() {
    const PlotData& shown = *d_->canvas.data();
    if (const auto& peak = shown.peak()) {
        const QRectF whole = d_->canvas.fitted();
        const double close =
            std::max(samplesAtPeak * shown.step(), lobesAtPeak * shown.peakWidth());
        const double width = std::min(visibleRange().width(), shown.step() > 0 ? close : INFINITY);
        d_->canvas.show({peak->position.x() - width / 2, whole.top(), width, whole.height()});
        d_->marks.point = peak;
        d_->pointAt({});
    }
}

void PlotView::setTool(Tool tool) {
    d_->tool = tool;
}

std::shared_ptr<const Drawing> PlotView::drawing() const {
    const auto& shown = d_->canvas.data();
    return shown->isEmpty() ? nullptr : drawingOf(shown, visibleRange(), d_->marks);
}

QSize PlotView::sizeHint() const {
    return QSize(22, 13) * fontMetrics().height();
}

QSize PlotView::minimumSizeHint() const {
    return QSize(12, 7) * fontMetrics().height();
}

bool PlotView::event(QEvent* event) {
    switch (event->type()) {
    case QEvent::Paint:
        d_->paint();
        return true;
    case QEvent::Resize:
    case QEvent::PaletteChange:
    case QEvent::FontChange:
        d_->canvas.restyle();
        break;
    case QEvent::Leave:
        d_->pointAt({});
        break;
    case QEvent::Hide:
        d_->endDrag();
        break;
    default:
        break;
    }
    return (isEnabled() && !d_->canvas.data()->isEmpty() && d_->follow(*event)) ||
           QWidget::event(event);
}

} // namespace cw::ui
