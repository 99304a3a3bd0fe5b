#include "ui/editors/scope/scope_view.hpp"

#include "ui/editors/scope/colour_popup.hpp"
#include "ui/editors/scope/navigator.hpp"
#include "ui/figure/figure.hpp"
#include "ui/plot/cartesian_frame.hpp"
#include "ui/plot/plot_drawing.hpp"
#include "ui/run/run_controller.hpp"
#include "ui/view/view_commands.hpp"

#include <QMenu>
#include <QMouseEvent>

namespace cw::ui {
namespace {

constexpr double zoomPerNotch = 1.25;
constexpr double notch = 120;
// Pixels.
constexpr double clickSlack = 3;
constexpr double flagReach = 5;

} // namespace

ScopeView::ScopeView(Navigator& navigator) : navigator_(navigator) {
    setObjectName("scope.view");
    setAccessibleName("Spectrograms");
    setMouseTracking(true);
    setFocusPolicy(Qt::StrongFocus);
    connect(&navigator, &Navigator::moved, this, &ScopeView::followNavigator);
    connect(this, &ScopeCanvas::changed, this, [this] {
        if (pointer_) {
            readOut();
        }
    });
}

void ScopeView::followNavigator() {
    if (!navigator_.setup()) {
        drag_.reset();
        setBand({});
    }
    change([this](ScopeScene& scene) {
        scene.setup = navigator_.setup();
        scene.aim = navigator_.aim();
        scene.frequencies = navigator_.frequencies();
    });
}

/// While it plays, the axes move with the pictures and not ahead of them, and the colours hold.
void ScopeView::setShot(std::shared_ptr<const Shot> shot) {
    change([&](ScopeScene& scene) {
        if (navigator_.isPlaying() && shot && scene.shot) {
            const auto steady = std::make_shared<Shot>(*shot);
            for (Tile Shot::* const tile : {&Shot::raw, &Shot::dedispersed, &Shot::plane}) {
                Stretch& own = ((*steady).*tile).stretch;
                own = steadied(((*scene.shot).*tile).stretch, own);
            }
            scene.aim = shot->aim;
            shot = steady;
        }
        scene.shot = std::move(shot);
    });
}

void ScopeView::setMaskTool(MaskTool tool) {
    maskTool_ = tool;
    readOut();
}

void ScopeView::showColours() {
    const bool isRaster = std::ranges::count(rasterPanels, chosen_) > 0;
    offerColours(*this, isRaster ? chosen_ : Panel::dedispersed);
}

const Mask* ScopeView::maskUnderPointer() const {
    return pointer_ && scene().setup ? frame().maskAt(*pointer_) : nullptr;
}

void ScopeView::fit() {
    if (scene().setup) {
        navigator_.showFrequencies(edgesOf(scene().setup->band()));
        navigator_.showTimes(navigator_.allTimes());
    }
}

void ScopeView::zoomBy(double factor) {
    navigator_.zoom(factor, navigator_.aim().time);
}

void ScopeView::showActualSize() {
    if (scene().setup) {
        const burst::Aim aim = navigator_.aim();
        zoomBy(aim.span / (aim.columns * scene().setup->band().sampleTime));
    }
}

void ScopeView::showPeak() {
    if (const auto shot = scene().shot; shot && shot->peak.width > 0) {
        navigator_.goTo(shot->peak);
    }
}

std::shared_ptr<const Drawing> ScopeView::drawing() const {
    if (!scene().setup) {
        return nullptr;
    }
    const ScopeFrame laidOut = frame();
    const Panel panel = laidOut.has(chosen_) ? chosen_ : Panel::series;
    if (const Tile* tile = laidOut.tile(panel)) {
        const Stretch stretch = laidOut.stretch(panel);
        const Look look{.palette = paletteName(), .limits = Interval{stretch.low, stretch.high}};
        const QRectF seen = laidOut[panel].toRegion(laidOut[panel].frame(tile->raster->info()));
        return seen.isEmpty() ? nullptr : drawingOf(tile->raster, look, seen);
    }
    const PlotData* curves = laidOut.plot(panel);
    return curves == nullptr ? nullptr : drawingOf(curves->plot());
}

ScopeView::Drag::Effect ScopeView::effectOn(Panel panel, const QMouseEvent& press) const {
    using enum Drag::Effect;
    if (panel == Panel::overview) {
        return scrub;
    }
    if (press.button() == Qt::MiddleButton) {
        return pan;
    }
    if (panel == Panel::raw && maskTool_ == MaskTool::rectangle) {
        return maskRectangle;
    }
    if (hasFrequencies(panel) && (isBeside(panel) || maskTool_ == MaskTool::channels)) {
        return maskChannels;
    }
    return tool_ == Tool::boxZoom && !isBeside(panel) ? zoom : pan;
}

void ScopeView::mousePressEvent(QMouseEvent* event) {
    if (!scene().setup || drag_ ||
        (event->button() != Qt::LeftButton && event->button() != Qt::MiddleButton)) {
        return;
    }
    const ScopeFrame laidOut = frame();
    if (const std::optional<Panel> panel = laidOut.panelAt(event->position())) {
        chosen_ = *panel;
        drag_ = {effectOn(*panel, *event), *panel,           event->position(),
                 laidOut[*panel],          scene().aim.time, scene().frequencies};
    } else if (const std::optional<Panel> owner = laidOut.colourBarAt(event->position())) {
        chosen_ = *owner;
        showColours();
    }
}

void ScopeView::contextMenuEvent(QContextMenuEvent* event) {
    const std::optional<Panel> panel = scene().setup ? frame().panelAt(event->pos()) : std::nullopt;
    if (!panel) {
        return;
    }
    chosen_ = *panel;
    auto* menu = new QMenu(this);
    menu->setAttribute(Qt::WA_DeleteOnClose);
    if (frame().tile(chosen_) != nullptr) {
        menu->addAction("Stretch and Palette…", this, &ScopeView::showColours);
    }
    const ViewCommands* commands = ViewCommands::serving(*this);
    menu->addAction(commands->copyReadoutAction());
    menu->addActions(commands->exportActions());
    menu->popup(event->globalPos());
}

void ScopeView::mouseMoveEvent(QMouseEvent* event) {
    pointer_ = event->position();
    if (drag_ && event->buttons() == Qt::NoButton) { // a dialog took the release
        drag_.reset();
        setBand({});
    }
    if (drag_) {
        drag_->hasMoved =
            drag_->hasMoved || QLineF(drag_->start, event->position()).length() > clickSlack;
        if (const Drag drag = *drag_; drag.hasMoved) {
            move(drag, event->position());
        }
    }
    readOut();
}

void ScopeView::mouseReleaseEvent(QMouseEvent* event) {
    setBand({});
    if (const std::optional<Drag> drag = std::exchange(drag_, {})) {
        if (drag->hasMoved) {
            finish(*drag, event->position());
        } else {
            click(*drag);
        }
    }
}

QRectF ScopeView::bandOf(const Drag& drag, QPointF pixel) {
    const QRectF& area = drag.view.area;
    QRectF band = QRectF(drag.start, QPointF(std::clamp(pixel.x(), area.left(), area.right()),
                                             std::clamp(pixel.y(), area.top(), area.bottom())))
                      .normalized();
    if (drag.effect == Drag::Effect::maskChannels) {
        band = {area.left(), band.top(), area.width(), band.height()};
    } else if (!hasFrequencies(drag.panel)) {
        band = {band.left(), area.top(), band.width(), area.height()};
    }
    return band;
}

void ScopeView::move(const Drag& drag, QPointF pixel) {
    const QPointF shift = drag.view.toPosition(drag.start) - drag.view.toPosition(pixel);
    if (drag.effect == Drag::Effect::scrub) {
        navigator_.goToTime(drag.view.toPosition(pixel).x());
    } else if (drag.effect != Drag::Effect::pan) {
        setBand(bandOf(drag, pixel));
    } else {
        if (hasFrequencies(drag.panel)) {
            navigator_.showFrequencies(
                {drag.frequencies.low + shift.y(), drag.frequencies.high + shift.y()});
        }
        if (!isBeside(drag.panel)) {
            navigator_.setPlaying(false);
            navigator_.goToTime(drag.time + shift.x());
        }
    }
}

void ScopeView::finish(const Drag& drag, QPointF pixel) {
    const QRectF region = drag.view.toRegion(bandOf(drag, pixel));
    const Interval times{region.left(), region.right()};
    const Interval frequencies{region.top(), region.bottom()};
    if (drag.effect == Drag::Effect::maskChannels) {
        emit maskDrawn({frequencies});
    } else if (drag.effect == Drag::Effect::maskRectangle) {
        emit maskDrawn({frequencies, times});
    } else if (drag.effect == Drag::Effect::zoom) {
        if (hasFrequencies(drag.panel)) {
            navigator_.showFrequencies(frequencies);
        }
        navigator_.showTimes(times);
    }
}

void ScopeView::click(const Drag& drag) {
    using enum Drag::Effect;
    const QPointF position = drag.view.toPosition(drag.start);
    if (drag.effect == maskChannels || drag.effect == maskRectangle) {
        if (const Mask* mask = frame().maskAt(drag.start)) {
            emit maskPicked(Mask(*mask));
        } else if (maskTool_ == MaskTool::channels) {
            emit maskDrawn({{position.y(), position.y()}});
        }
    } else if (drag.effect == scrub) {
        if (const std::optional<std::size_t> flag = flagAt(drag.start)) {
            emit flagPicked(*flag);
        } else {
            navigator_.goToTime(position.x());
        }
    } else if (drag.panel != Panel::raw) {
        if ((drag.panel == Panel::plane || drag.panel == Panel::dmCurve) && scene().shot) {
            navigator_.setDm(position.y());
        }
        if (!isBeside(drag.panel)) {
            navigator_.setPulseTime(position.x());
        }
    }
}

std::optional<std::size_t> ScopeView::flagAt(QPointF pixel) const {
    const Viewport view = frame()[Panel::overview];
    std::optional<std::size_t> best;
    double strongest = 0;
    for (std::size_t i = 0; i < scene().flags.size(); ++i) {
        const Flag& flag = scene().flags[i];
        if (std::abs(view.toPixel({flag.time, 0}).x() - pixel.x()) < flagReach &&
            flag.snr > strongest) {
            strongest = flag.snr;
            best = i;
        }
    }
    return best;
}

void ScopeView::wheelEvent(QWheelEvent* event) {
    const std::optional<Panel> panel =
        scene().setup && !drag_ ? frame().panelAt(event->position()) : std::nullopt;
    if (!panel) {
        return;
    }
    const QPointF at = frame()[*panel].toPosition(event->position());
    const double factor = std::pow(zoomPerNotch, event->angleDelta().y() / notch);
    const burst::Aim aim = navigator_.aim();
    if (hasFrequencies(*panel) &&
        (isBeside(*panel) || event->modifiers().testFlag(Qt::ControlModifier))) {
        const auto [low, high] = navigator_.frequencies();
        navigator_.showFrequencies(
            {at.y() + (low - at.y()) / factor, at.y() + (high - at.y()) / factor});
    } else if (event->angleDelta().y() == 0) {
        navigator_.goToTime(aim.time - aim.span / 8 * event->angleDelta().x() / notch);
    } else {
        // Only on the axis of the view itself is there a place that can stay.
        const bool isShared = !isBeside(*panel) && *panel != Panel::overview &&
                              (*panel != Panel::raw || !aim.wholeSweep);
        navigator_.zoom(factor, isShared ? at.x() : aim.time);
    }
}

void ScopeView::leaveEvent(QEvent* /*event*/) {
    pointer_.reset();
    readOut();
}

QString ScopeView::readoutAt(QPointF pixel) const {
    const ScopeFrame laidOut = frame();
    const std::optional<Panel> panel = laidOut.panelAt(pixel);
    if (!panel) {
        return {};
    }
    const QPointF position = laidOut[*panel].toPosition(pixel);
    QString text;
    if (const Tile* tile = laidOut.tile(*panel)) {
        text = Depiction{tile->raster}.readout(position);
    } else if (const PlotData* curves = laidOut.plot(*panel)) {
        const Viewport view = laidOut.plotViewport(*panel);
        if (const auto point =
                curves->nearest(isBeside(*panel) ? position.transposed() : position, view)) {
            text = CartesianFrame(*curves, view.toRegion(view.area), size(), plotStyle())
                       .readout(*point);
        }
    }
    return laidOut.maskAt(pixel) == nullptr ? text : text + "   masked; Delete unmasks";
}

void ScopeView::readOut() {
    const std::optional<Panel> panel =
        pointer_ && scene().setup ? frame().panelAt(*pointer_) : std::nullopt;
    Qt::CursorShape shape = panel ? Qt::CrossCursor : Qt::ArrowCursor;
    if (panel == Panel::overview || (pointer_ && scene().setup && frame().colourBarAt(*pointer_))) {
        shape = Qt::PointingHandCursor;
    } else if (panel && hasFrequencies(*panel) &&
               (isBeside(*panel) || maskTool_ == MaskTool::channels)) {
        shape = Qt::SplitVCursor;
    }
    if (cursor().shape() != shape) {
        setCursor(shape);
    }
    try {
        announceReadout(*this, panel && pointer_ ? readoutAt(*pointer_) : QString());
    } catch (const std::exception& error) {
        emit failed(Failure::of(error).message);
    }
}

} // namespace cw::ui
