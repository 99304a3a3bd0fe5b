#include "core/signal/analysis/compression.hpp"
#include "core/signal/analysis/shape.hpp"
#include "ui/editors/waveform/pages.hpp"
#include "ui/plot/plot_view.hpp"
#include "ui/view/image_view.hpp"

#include <QBoxLayout>
#include <QCheckBox>

namespace cw::ui {
namespace {

class SamplesPage final : public WaveformPage {
public:
    SamplesPage() { addFigures(); }

private:
    void refresh() override {
        compute([this, subject = subject()](const std::stop_token& stop) -> Errand::Reply {
            const Pulse pulse = subject.pulse();
            stopIfAsked(stop);
            return [this, name = subject.name(), samples = samplesOf(pulse),
                    band = 1.2 * pulse.waveform.usableBandwidth()]() mutable {
                const double start = samples.frequency.curves.front().x.front();
                frequency_->setFittedRange(QRectF(start, -band / 2, -2 * start, band));
                amplitude_->setPlot(std::move(samples.amplitude));
                frequency_->setPlot(std::move(samples.frequency));
                showFigures(name, samples.figures);
            };
        });
    }

    PlotView* amplitude_ = addPlot(column(), "samples", 4);
    PlotView* frequency_ = addPlot(column(), "instantaneousFrequency", 3);
};

class SpectrumPage final : public WaveformPage {
public:
    SpectrumPage() { addFigures(); }

private:
    void refresh() override {
        compute([this, subject = subject()](const std::stop_token& stop) -> Errand::Reply {
            const std::vector<Pulse> pulses = subject.bank->onOneGrid(stop);
            const Pulse& chosen = pulses[subject.chosen];
            std::vector<Curve> curves;
            for (std::size_t n = 0; n < pulses.size(); ++n) {
                if (n != subject.chosen) {
                    stopIfAsked(stop);
                    curves.push_back(spectrumOf(pulses[n], "Others"));
                    curves.back().style = Curve::Style::dashed;
                }
            }
            curves.push_back(spectrumOf(chosen, subject.name()));
            Plot plot = levelPlot("Spectrum", {"Frequency", "Hz"}, std::move(curves));
            plot.depth = 40;
            return [this, plot = std::move(plot), name = subject.name(),
                    figures = extentFigures(chosen)]() mutable {
                plot_->setPlot(std::move(plot));
                showFigures(name, figures);
            };
        });
    }

    PlotView* plot_ = addPlot(column(), "spectrum");
};

class SpectrogramPage final : public WaveformPage {
    void refresh() override {
        compute([this, subject = subject()](const std::stop_token& stop) -> Errand::Reply {
            return [this, raster = spectrogramOf(subject.pulse(), stop)] {
                surface_->setRaster(raster);
            };
        });
    }

    ImageView* surface_ = addSurface("spectrogram");
};

Compression compressAll(const WaveformSubject& subject, const std::stop_token& stop) {
    std::vector<double> energies;
    for (const NamedWaveform& waveform : subject.bank->waveforms()) {
        energies.push_back(waveform.energy);
    }
    return compressTogether(subject.bank->onOneGrid(stop), energies, subject.window,
                            "All together");
}

class CompressionPage final : public WaveformPage {
public:
    CompressionPage() {
        together_->setObjectName("together");
        together_->setToolTip("The sum of every transmitter's output, under one window");
        auto* controls = new QHBoxLayout;
        controls->addWidget(makeCloseUp(true));
        controls->addWidget(together_, 1);
        column().insertLayout(0, controls);
        addFigures();
        connect(together_, &QCheckBox::toggled, this, &CompressionPage::refresh);
        connect(closeUp(), &QCheckBox::toggled, this, [this] {
            frame();
            plot_->fit();
        });
    }

private:
    void refresh() override {
        const bool several = subject().bank->waveforms().size() > 1;
        together_->setVisible(several);
        compute([this, subject = subject(), together = several && together_->isChecked()](
                    const std::stop_token& stop) -> Errand::Reply {
            return [this,
                    output = together ? compressAll(subject, stop)
                                      : compress(subject.pulse(), subject.window, subject.name())] {
                nearReach_ = std::fmin(12 * output.width, output.curve.x.back());
                plot_->setPlot(levelPlot("Compressed pulse", {"Delay", "s"}, {output.curve}));
                showFigures(output.curve.label, output.figures);
                frame();
            };
        });
    }

    void frame() {
        plot_->setFittedRange(closeUp()->isChecked() && nearReach_ > 0
                                  ? std::optional(QRectF(-nearReach_, -60, 2 * nearReach_, 63))
                                  : std::nullopt);
    }

    PlotView* plot_ = addPlot(column(), "compressed");
    QCheckBox* together_ = new QCheckBox("All transmitters together");
    double nearReach_ = 0;
};

} // namespace

WaveformPage* makeSamplesPage() {
    return new SamplesPage;
}

WaveformPage* makeSpectrumPage() {
    return new SpectrumPage;
}

WaveformPage* makeSpectrogramPage() {
    return new SpectrogramPage;
}

WaveformPage* makeCompressionPage() {
    return new CompressionPage;
}

} // namespace cw::ui
