#include "core/scenario/units.hpp"
#include "core/signal/analysis/ambiguity.hpp"
#include "ui/editors/waveform/pages.hpp"
#include "ui/plot/plot_view.hpp"
#include "ui/text.hpp"
#include "ui/view/image_view.hpp"
#include "ui/widgets.hpp"

#include <QBoxLayout>
#include <QCheckBox>
#include <QToolButton>

namespace cw::ui {
namespace {

/// The cuts pass through the point that is marked on the surface, or else through the origin.
class AmbiguityPage final : public WaveformPage {
public:
    AmbiguityPage() {
        auto* controls = new QHBoxLayout;
        controls->addWidget(makeCloseUp(false));
        controls->addWidget(place_, 1);
        controls->addWidget(centre_);
        column().insertLayout(0, controls);
        column().addLayout(cutRow_, 2);
        place_->setAlignment(Qt::AlignRight | Qt::AlignVCenter);
        centre_->setToolTip("Cut through zero delay and zero Doppler shift");
        alongDelay_->setPlaceholder("No response at this shift");
        alongDoppler_->setPlaceholder("No response at this delay");
        connect(closeUp(), &QCheckBox::toggled, this, [this] {
            refitted_ = false;
            refresh();
        });
        connect(centre_, &QToolButton::clicked, surface_, &ImageView::clearMarks);
        connect(surface_, &ImageView::marksChanged, this, [this] {
            if (through() != cutAt_) {
                cut();
            }
        });
        connect(&cuts_, &Errand::failed, this, &WaveformPage::failed);
    }

    [[nodiscard]] bool isBusy() const override { return WaveformPage::isBusy() || cuts_.isBusy(); }

private:
    /// The middle cell's centre may miss 0 by a rounding error.
    [[nodiscard]] std::pair<double, double> through() const {
        const std::optional<QPointF>& point = surface_->marks().point;
        if (!point || !surface_->raster()) {
            return {};
        }
        const auto exact = [](double value, const RasterAxis& axis) {
            return std::abs(value) < 1e-6 * axis.values.step ? 0 : value;
        };
        const RasterInfo& info = surface_->raster()->info();
        return {exact(point->x(), info.x), exact(point->y(), info.y)};
    }

    void refresh() override {
        cut();
        compute([this, subject = subject(),
                 near = closeUp()->isChecked()](const std::stop_token& stop) -> Errand::Reply {
            const Pulse pulse = subject.pulse();
            return [this, raster = near ? ambiguityNearPeak(pulse, stop)
                                        : ambiguityOf(pulse, stop)] { showSurface(raster); };
        });
    }

    void stop() override {
        WaveformPage::stop();
        cuts_.cancel();
    }

    void showSurface(const std::shared_ptr<const Raster>& raster) {
        surface_->setRaster(raster);
        const Axis& delay = raster->info().x.values;
        const Axis& doppler = raster->info().y.values;
        const auto [x, y] = through();
        if (x != delay.clamp(x) || y != doppler.clamp(y)) {
            surface_->clearMarks();
        }
        const bool refit = !std::exchange(refitted_, true);
        for (const auto& [plot, axis] : {std::pair{alongDelay_, delay}, {alongDoppler_, doppler}}) {
            plot->setFittedRange(QRectF(axis.start, -60, axis.last() - axis.start, 63));
            if (refit) {
                plot->fit();
            }
        }
        if (refit) {
            surface_->fit();
        }
    }

    void cut() {
        cutAt_ = through();
        const bool moved = cutAt_ != std::pair(0.0, 0.0);
        centre_->setEnabled(moved);
        place_->setLine(moved ? "" : "Click the surface to move the cuts");
        cuts_.cancel();
        cuts_.submit([this, subject = subject(),
                      at = cutAt_](const std::stop_token& stop) -> Errand::Reply {
            const Pulse pulse = subject.pulse();
            Plot first = levelPlot("Cut at " + formatFigure(at.second, "Hz"), {"Delay", "s"},
                                   {cutAlongDelay(pulse, at.second)});
            stopIfAsked(stop);
            Plot second = levelPlot("Cut at " + formatFigure(at.first, "s"),
                                    {"Doppler shift", "Hz"}, {cutAlongDoppler(pulse, at.first)});
            return [this, first = std::move(first), second = std::move(second)] {
                alongDelay_->setPlot(first);
                alongDoppler_->setPlot(second);
            };
        });
    }

    ElidedLabel* place_ = new ElidedLabel("cutHint", 0);
    QToolButton* centre_ = textButton("Centre cuts", "centreCuts");
    ImageView* surface_ = addSurface("ambiguity", 3);
    QBoxLayout* cutRow_ = new QHBoxLayout;
    PlotView* alongDelay_ = addPlot(*cutRow_, "delayCut");
    PlotView* alongDoppler_ = addPlot(*cutRow_, "dopplerCut");
    /// Delay and Doppler shift.
    std::pair<double, double> cutAt_;
    /// False from a change of span until its surface is shown.
    bool refitted_ = true;
    Errand cuts_;
};

} // namespace

WaveformPage* makeAmbiguityPage() {
    return new AmbiguityPage;
}

} // namespace cw::ui
