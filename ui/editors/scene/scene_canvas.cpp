#include "ui/editors/scene/scene_canvas.hpp"

#include "core/sar/fields.hpp"
#include "core/sar/model/scene.hpp"
#include "ui/edit/document.hpp"
#include "ui/editors/scene/scene_overlays.hpp"
#include "ui/figure/annotations.hpp"
#include "ui/figure/figure.hpp"
#include "ui/figure/marks.hpp"
#include "ui/figure/ticks.hpp"

#include <QWheelEvent>

namespace cw::ui::scene {
namespace {

constexpr double narrowestView = 1e-3;
constexpr double widestView = 2e7;
/// More would make the ground lag behind the brush.
constexpr double mostCells = 1 << 20;

/// Only the axes of the view, for the annotations.
class AxesOnly final : public Raster {
public:
    using Raster::Raster;

    [[nodiscard]] float peak() const override { return 0; }
    void read(const PixelRect& /*rect*/, std::span<Complex> out) const override {
        std::ranges::fill(out, Complex());
    }
    [[nodiscard]] std::unique_ptr<TextureLink> linkTexture(unsigned /*texture*/) const override {
        return nullptr;
    }
};

QRectF scaledAbout(const QRectF& rect, QPointF anchor, double factor) {
    return {anchor + (rect.topLeft() - anchor) * factor, rect.size() * factor};
}

QRectF withMargin(const QRectF& rect) {
    return scaledAbout(rect, rect.center(), 1.08);
}

} // namespace

SceneCanvas::SceneCanvas(Document& document) : document_(document) {
    setFocusPolicy(Qt::StrongFocus);
    setMouseTracking(true);
    connect(&document, &Document::replaced, this, [this] {
        surveyor_.cancel();
        painter_.cancel();
        geometry_ = {};
        ground_ = {};
        marks_ = {};
        needsFit_ = true;
    });
    connect(&document, &Document::changed, this, &SceneCanvas::refresh);
    connect(&surveyor_, &Errand::failed, this, &SceneCanvas::problemChanged);
    // The surveyor names the cause.
    connect(&painter_, &Errand::failed, this, [this] {
        ground_ = {};
        update();
    });
}

bool SceneCanvas::holdsScene() const {
    return &document_.scenario().schema() == &sar::fields().schema;
}

QSize SceneCanvas::minimumSizeHint() const {
    return QSize(19, 11) * fontMetrics().height();
}

// The margins do not follow the labels, which would shift the map during a zoom.
Viewport SceneCanvas::viewport() const {
    const QMarginsF margins = QMarginsF(4.8, 1.8, 6.8, 3.2) * fontMetrics().height();
    QRect area = rect() - margins.toMargins();
    area.setSize(area.size().expandedTo({8, 8}));
    return Viewport::fitting({}, region_, area);
}

RasterInfo SceneCanvas::cellsInView() const {
    const Viewport view = viewport();
    const QRectF seen = view.toRegion(view.area);
    const double density = std::min(
        devicePixelRatioF(), std::sqrt(mostCells / (view.area.width() * view.area.height())));
    const auto axis = [&](double low, double extent) {
        const double count = std::max(std::round(extent * view.scale * density), 1.0);
        return Axis{low + extent / count / 2, extent / count, static_cast<std::size_t>(count)};
    };
    RasterInfo info =
        geometry_.image.value_or(RasterInfo{{}, {"x", "m", {}}, {"y", "m", {}}, {}, {}});
    info.title = "True scene";
    info.reference = "σ⁰ of 1 m²/m²";
    info.hasPhase = false;
    info.x.values = axis(seen.left(), seen.width());
    info.y.values = axis(seen.top(), seen.height());
    return info;
}

void SceneCanvas::refresh() {
    if (!isVisible() || !holdsScene()) {
        return;
    }
    surveyor_.submit([this, scenario = document_.scenario()](const std::stop_token&) {
        return [this, geometry = surveyGeometry(scenario)] { take(geometry); };
    });
    requestGround();
}

void SceneCanvas::take(Geometry geometry) {
    const bool resized = geometry.pattern != geometry_.pattern && !geometry.pattern.isEmpty();
    geometry_ = std::move(geometry);
    emit problemChanged(geometry_.problem);
    if ((needsFit_ || resized) && !geometry_.everything.isEmpty()) {
        needsFit_ = false;
        fit();
        emit sceneFitted(std::max(region_.width(), region_.height()));
    }
    update();
}

void SceneCanvas::requestGround() {
    update();
    if (!isVisible() || !holdsScene() || needsFit_) {
        return;
    }
    painter_.submit(
        [this, scenario = document_.scenario(), info = cellsInView()](const std::stop_token&) {
            return [this, ground = surveyGround(scenario, info)] {
                ground_ = ground;
                update();
            };
        });
}

void SceneCanvas::showRegion(const QRectF& region) {
    const double side = std::max(region.width(), region.height());
    if (side > 0 && std::abs(region.center().manhattanLength()) < widestView) {
        region_ = scaledAbout(region, region.center(),
                              std::clamp(side, narrowestView, widestView) / side);
        requestGround();
    }
}

void SceneCanvas::fit() {
    showRegion(withMargin(geometry_.everything));
}

void SceneCanvas::fitFootprints() {
    QRectF region = geometry_.everything;
    for (const QPolygonF& footprint : geometry_.footprints) {
        region |= footprint.boundingRect();
    }
    showRegion(withMargin(region));
}

void SceneCanvas::zoomAt(QPointF pixel, double factor) {
    const double side = std::max(region_.width(), region_.height());
    showRegion(scaledAbout(region_, viewport().toPosition(pixel),
                           std::clamp(1 / factor, narrowestView / side, widestView / side)));
}

void SceneCanvas::zoomBy(double factor) {
    zoomAt(viewport().area.center(), factor);
}

void SceneCanvas::showActualSize() {
    if (geometry_.image) {
        zoomBy(1 / (geometry_.image->x.values.step * devicePixelRatioF() * viewport().scale));
    }
}

void SceneCanvas::showPeak() {
    if (!ground_.raster) {
        return;
    }
    QPointF place;
    if (const auto points = sar::listedPoints(document_.scenario()); !points.empty()) {
        const Vec3 at = std::ranges::max(points, {}, &sar::PointTarget::crossSection).place;
        place = {at.x, at.y};
    } else {
        const RasterInfo& info = ground_.truth->info();
        const Survey peak = ground_.truth->survey();
        place = {info.x.values.at(peak.x), info.y.values.at(peak.y)};
    }
    QRectF region({}, region_.size().boundedTo(geometry_.everything.size() / 4));
    region.moveCenter(place);
    showRegion(region);
    readOut(viewport().toPixel(place));
}

std::shared_ptr<const Drawing> SceneCanvas::drawing() const {
    if (!ground_.truth) {
        return nullptr;
    }
    const auto marks = [geometry = geometry_, points = sar::listedPoints(document_.scenario())](
                           QPainter& painter, const Viewport& view) {
        paintForFigure(painter, view, geometry, points);
    };
    return drawingOf({.raster = ground_.truth,
                      .look = {.limits = Interval{ground_.stretch.low, ground_.stretch.high}},
                      .overlay = marks});
}

void SceneCanvas::readOut(std::optional<QPointF> pixel) {
    const Viewport view = viewport();
    QString text;
    if (pixel && view.area.contains(*pixel)) {
        const QPointF at = view.toPosition(*pixel);
        text = QString("x %1 m   y %2 m")
                   .arg(numberText(at.x(), 1 / view.scale), numberText(at.y(), 1 / view.scale));
        if (const auto value = ground_.raster ? valueAt(*ground_.raster, at) : std::nullopt) {
            text += *value == Complex() ? "   no reflection"
                                        : "   σ⁰ " + numberText(decibels(*value), 0.1) + " dB";
        }
    }
    emit readoutChanged(text);
    announceReadout(*this, text);
}

void SceneCanvas::setMarks(const Marks& marks) {
    marks_ = marks;
    update();
}

void SceneCanvas::paintEvent(QPaintEvent* /*event*/) {
    if (!holdsScene()) {
        return;
    }
    QPainter painter(this);
    const Viewport view = viewport();
    RasterInfo info = cellsInView();
    info.title.clear(); // the legend takes its place
    const Depiction depiction{.raster = std::make_shared<AxesOnly>(info), .marks = marks_};
    painter.save();
    painter.setClipRect(view.area);
    painter.fillRect(view.area, colours_.pixelColor(0, 0));
    if (ground_.raster) {
        painter.drawImage(view.toPixels(extentOf(ground_.raster->info())), ground_.picture);
    }
    painter.setRenderHint(QPainter::Antialiasing);
    paintOverlays(painter);
    painter.restore();
    if (ground_.raster) {
        paintAnnotations(painter, depiction, view, ground_.stretch, colours_);
        paintMarks(painter, depiction, view);
    }
    const double line = fontMetrics().height();
    paintLegend(painter, {line / 2, 0.3 * line, width() - line, line});
}

void SceneCanvas::resizeEvent(QResizeEvent* /*event*/) {
    requestGround();
}

void SceneCanvas::showEvent(QShowEvent* /*event*/) {
    refresh();
}

void SceneCanvas::wheelEvent(QWheelEvent* event) {
    zoomAt(event->position(), std::pow(1.25, event->angleDelta().y() / 120.0));
    readOut(event->position());
}

} // namespace cw::ui::scene
