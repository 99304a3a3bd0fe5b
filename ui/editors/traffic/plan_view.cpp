#include "ui/editors/traffic/plan_view.hpp"

#include "ui/figure/marks.hpp"
#include "ui/figure/ticks.hpp"
#include "ui/text.hpp"

#include <QMouseEvent>

namespace cw::ui {
namespace {

constexpr double zoomPerNotch = 1.25;
/// The fitted view's radius over the rim's, which leaves room for the compass.
constexpr double margin = 1.14;
// Metres.
constexpr double leastRim = 10e3;
constexpr double leastRadius = 100;
constexpr double nauticalMile = 1852;
// Pixels.
constexpr double clickSlack = 3;

double rimFor(double reach) {
    const double wanted = std::max(leastRim, 1.03 * reach);
    const double step = roundStep(wanted / 8);
    return step * std::ceil(wanted / step);
}

QString wayText(QPointF way) {
    const double length = QLineF({}, way).length();
    return numberText(length / 1e3, 0.01) + " km (" + numberText(length / nauticalMile, 0.01) +
           " NM) at " + numberText(bearingOf(way), 0.1) + "°";
}

} // namespace

PlanView::PlanView() {
    setObjectName("traffic.plan");
    setAccessibleName("Plan view");
    setMouseTracking(true);
    setFocusPolicy(Qt::StrongFocus);
    setAttribute(Qt::WA_OpaquePaintEvent);
    setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Expanding);
}

QSize PlanView::minimumSizeHint() const {
    return QSize(16, 12) * fontMetrics().height();
}

void PlanView::setTraffic(SharedTraffic traffic, bool afresh) {
    scene_.plan = traffic ? std::make_shared<const Plan>(std::move(traffic)) : nullptr;
    if (!scene_.plan) {
        drag_.reset();
        ruler_.reset();
        labels_.clear();
    }
    fitRim(afresh);
}

void PlanView::setRange(std::optional<double> range) {
    if (std::exchange(range_, range) != range) {
        isFitted_ = true;
        fitRim(true);
    }
}

void PlanView::fitRim(bool afresh) {
    scene_.rim = range_.value_or(
        std::max(afresh ? 0 : scene_.rim, rimFor(scene_.plan ? scene_.plan->reach : 0)));
    if (isFitted_ || !scene_.plan) {
        fit();
    }
    update();
}

void PlanView::setLayers(PlanLayers layers) {
    scene_.layers = layers;
    update();
}

void PlanView::setChosen(std::optional<std::uint64_t> key) {
    scene_.chosen = key;
    if (const Plan::Blip* blip = chosenBlip();
        blip != nullptr && !QRectF(rect()).contains(viewport().toPixel(blip->place))) {
        look(blip->place, scene_.radius);
    }
    update();
}

void PlanView::setPlaceholder(const QString& text) {
    placeholder_ = text;
    update();
}

const Plan::Blip* PlanView::chosenBlip() const {
    for (const Plan::Blip& blip :
         scene_.plan ? scene_.plan->blips : std::span<const Plan::Blip>()) {
        if (blip.aircraft->key == scene_.chosen) {
            return &blip;
        }
    }
    return nullptr;
}

/// A symbol comes before a label.
const Plan::Blip* PlanView::blipAt(QPointF pixel) const {
    const Viewport view = viewport();
    const Plan::Blip* found = nullptr;
    double least = 0.8 * fontMetrics().height();
    for (const Plan::Blip& blip : scene_.plan->blips) {
        const auto label = labels_.find(blip.aircraft->key);
        if (const double away = QLineF(view.toPixel(blip.place), pixel).length(); away < least) {
            least = away;
            found = &blip;
        } else if (found == nullptr && label != labels_.end() &&
                   label->second.box.contains(pixel)) {
            found = &blip;
        }
    }
    return found;
}

void PlanView::look(QPointF centre, double radius) {
    const double rim = scene_.rim;
    scene_.centre = {std::clamp(centre.x(), -rim, rim), std::clamp(centre.y(), -rim, rim)};
    scene_.radius = std::clamp(radius, leastRadius, margin * rim);
    isFitted_ = false;
    update();
}

void PlanView::fit() {
    look({}, margin * scene_.rim);
    isFitted_ = true;
}

void PlanView::zoomAt(QPointF pixel, double factor) {
    const double radius = std::max(scene_.radius / factor, leastRadius);
    if (radius > 0.999 * margin * scene_.rim) {
        fit();
        return;
    }
    const QPointF aim = viewport().toPosition(pixel);
    look(aim + (scene_.centre - aim) * radius / scene_.radius, radius);
}

void PlanView::zoomBy(double factor) {
    zoomAt(QRectF(rect()).center(), factor);
}

void PlanView::showActualSize() {
    look(scene_.centre, 100 * devicePixelRatioF() * std::min(width(), height()) / 2);
}

void PlanView::showPeak() {
    const Plan::Blip* aim = chosenBlip();
    if (aim == nullptr && scene_.plan && !scene_.plan->blips.empty()) {
        aim = &*std::ranges::min_element(scene_.plan->blips, {}, [](const Plan::Blip& blip) {
            return QLineF({}, blip.place).length();
        });
    }
    if (aim != nullptr) {
        look(aim->place, std::min(scene_.radius, scene_.rim / 8));
    }
}

std::shared_ptr<const Drawing> PlanView::drawing() const {
    return scene_.plan ? drawingOf(scene_) : nullptr;
}

void PlanView::paintEvent(QPaintEvent* /*event*/) {
    QPainter painter(this);
    painter.fillRect(rect(), palette().base());
    if (!scene_.plan) {
        painter.setPen(palette().color(QPalette::PlaceholderText));
        painter.drawText(rect(), Qt::AlignCenter | Qt::TextWordWrap, placeholder_);
        return;
    }
    QFont small = font();
    small.setPixelSize(qRound(0.9 * QFontInfo(small).pixelSize()));
    const PlotStyle style{palette().color(QPalette::Base), palette().color(QPalette::Text), small,
                          devicePixelRatioF()};
    labels_ = paintPlan(painter, scene_, rect(), style, labels_);
    const Viewport view = viewport();
    painter.setRenderHint(QPainter::Antialiasing);
    painter.setPen(style.ink);
    if (drag_ && drag_->hasMoved && tool_ == Tool::boxZoom) {
        painter.drawRect(QRectF(view.toPixel(drag_->line.p1()), view.toPixel(drag_->line.p2())));
    }
    if (ruler_) {
        painter.drawLine(view.toPixel(ruler_->p1()), view.toPixel(ruler_->p2()));
        paintTag(painter, wayText(ruler_->p2() - ruler_->p1()), view.toPixel(ruler_->p2()),
                 Qt::AlignLeft | Qt::AlignBottom, rect());
    }
}

void PlanView::mousePressEvent(QMouseEvent* event) {
    if (scene_.plan && event->button() == Qt::LeftButton) {
        const QPointF place = viewport().toPosition(event->position());
        drag_ = Drag{{place, place}, event->position()};
    }
}

void PlanView::mouseMoveEvent(QMouseEvent* event) {
    if (!scene_.plan) {
        return;
    }
    const QPointF pixel = event->position();
    if (drag_ && (drag_->hasMoved || QLineF(drag_->pressedPixel, pixel).length() > clickSlack)) {
        drag_->hasMoved = true;
        drag_->line.setP2(viewport().toPosition(pixel));
        if (tool_ == Tool::ruler) {
            ruler_ = drag_->line;
        } else if (tool_ != Tool::boxZoom) {
            look(scene_.centre + drag_->line.p1() - drag_->line.p2(), scene_.radius);
        }
        update();
    }
    readOut(pixel);
}

void PlanView::mouseReleaseEvent(QMouseEvent* event) {
    if (!drag_ || event->button() != Qt::LeftButton) {
        return;
    }
    const Drag drag = *drag_;
    drag_.reset();
    if (!drag.hasMoved) {
        ruler_.reset();
        const Plan::Blip* blip = blipAt(event->position());
        emit picked(blip != nullptr ? std::optional(blip->aircraft->key) : std::nullopt);
    } else if (tool_ == Tool::boxZoom) {
        const double across =
            std::max(std::abs(drag.line.dx()) / width(), std::abs(drag.line.dy()) / height());
        look(drag.line.center(), across * std::min(width(), height()) / 2);
    }
    update();
}

void PlanView::wheelEvent(QWheelEvent* event) {
    if (scene_.plan) {
        zoomAt(event->position(), std::pow(zoomPerNotch, event->angleDelta().y() / 120.0));
    }
}

void PlanView::leaveEvent(QEvent* /*event*/) {
    announceReadout(*this, {});
}

void PlanView::readOut(QPointF pixel) {
    const Plan::Blip* blip = blipAt(pixel);
    setCursor(blip != nullptr ? Qt::PointingHandCursor : Qt::CrossCursor);
    announceReadout(*this, blip == nullptr
                               ? wayText(viewport().toPosition(pixel))
                               : toQt(nameOf(*blip->aircraft)) + ": " + wayText(blip->place) +
                                     "  " + motionText(*blip->aircraft));
}

} // namespace cw::ui
