// Turns a world into the plans of its bursts, and those into samples.

#include "core/radar/echo/speckle.hpp"
#include "core/radar/engine/kernels.hpp"
#include "core/radar/model/world.hpp"

#include <list>

namespace cw::radar {
namespace {

/// One layer of clutter in one burst.
class Cloud {
public:
    Cloud(const World& world, std::size_t layer, std::size_t burst, std::span<const double> powers,
          Backend& backend)
        : fading(world.layers[layer].fading(world.radar.timing(burst))),
          times_(world.seed, world.layers[layer].name + " snapshots",
                 static_cast<std::uint32_t>(burst)),
          speckle_(powers, -world.radar.timing(burst).span, spectrumOf(world),
                   Random(world.seed, world.layers[layer].name), backend) {}

    /// Writes [snapshot][stream][value].
    void draw(const Block& block, Complex* speckle) {
        const std::size_t snapshots = fading.snapshots();
        std::vector<double> times;
        times.reserve(snapshots * block.streams());
        for (std::size_t snapshot = 0; snapshot < snapshots; ++snapshot) {
            for (std::size_t stream = 0; stream < block.streams(); ++stream) {
                const std::size_t frame = block.firstFrame + stream / block.channels;
                const std::size_t beam = block.firstChannel + stream % block.channels;
                times.push_back(times_.uniform((frame * mostBeams + beam) * snapshots + snapshot));
            }
        }
        speckle_.draw(times, speckle);
    }

    Fading fading;

private:
    /// A dechirped sweep's samples are already a spectrum, of a flat pulse.
    static std::vector<Complex> spectrumOf(const World& world) {
        return world.radar.shape ? world.radar.shape->spectrum(world.speckleLength())
                                 : std::vector<Complex>(world.speckleLength(), 1);
    }

    Random times_;
    Speckle speckle_;
};

/// For FMCW, two rows of ones.
std::vector<Complex> tableOf(const Transceiver& radar) {
    if (radar.shape) {
        return radar.shape->table();
    }
    const BurstTiming timing = radar.timing(0);
    std::vector<Complex> table(std::size_t{2} * timing.tableStride());
    std::fill_n(table.begin(), timing.span, 1);
    std::fill_n(table.begin() + timing.tableStride(), timing.span, 1);
    return table;
}

class BurstFeed {
public:
    BurstFeed(const World& world, std::size_t burst, std::vector<Complex> table, Backend& backend) {
        plan_.timing = world.radar.timing(burst);
        plan_.table = std::move(table);
        for (const Target& target : world.targets) {
            plan_.targets.push_back(target.course);
        }
        for (std::size_t beam = 0; beam < world.radar.sensor.channels; ++beam) {
            plan_.jammerAmplitude.push_back(static_cast<float>(world.jammerAmplitude(beam)));
        }
        plan_.thermalKey = Random(world.seed, "thermal noise").key();
        plan_.jammerKey = Random(world.seed, "jammer").key();
        planClutter(world, burst, backend);
        planSamples(world.radar, burst);
        receiver_ = backend.radarKernels().receiver(plan_);
    }

    [[nodiscard]] std::size_t speckleSize(const Block& block) const {
        return block.streams() * plan_.snapshots * plan_.speckleLength + rowPadding;
    }

    void fill(const Block& block, std::span<const Complex> amplitudes, Complex* speckle,
              Complex* samples) {
        Complex* next = speckle;
        for (Cloud& cloud : clouds_) {
            cloud.draw(block, next);
            next += block.streams() * cloud.fading.snapshots() * plan_.speckleLength;
        }
        receiver_->receive(block, amplitudes, speckle, samples);
    }

private:
    void planClutter(const World& world, std::size_t burst, Backend& backend) {
        for (std::size_t layer = 0; layer < world.layers.size(); ++layer) {
            std::vector<double> powers = world.layers[layer].cellPowers(world.radar, burst);
            if (plan_.timing.slope > 0) {
                // A beat's phase grows along the samples, as that of a negative delay would.
                std::ranges::reverse(powers);
            }
            if (std::ranges::max(powers) > 0) {
                const Cloud& cloud = clouds_.emplace_back(world, layer, burst, powers, backend);
                plan_.snapshots += cloud.fading.snapshots();
                plan_.terms += cloud.fading.terms();
            }
        }
        plan_.speckleLength = static_cast<int>(world.speckleLength());
        for (int pulse = 0; pulse < plan_.timing.pulses; ++pulse) {
            planTerms(pulse);
        }
    }

    void planTerms(int pulse) {
        int ofEarlierClouds = 0;
        for (const Cloud& cloud : clouds_) {
            const int first = cloud.fading.firstOf(pulse / clutterGroup);
            for (int snapshot = first; snapshot < first + cloud.fading.terms(); ++snapshot) {
                if (pulse % clutterGroup == 0) {
                    plan_.termSnapshots.push_back(ofEarlierClouds + snapshot);
                }
                plan_.termWeights.push_back(cloud.fading.weight(pulse, snapshot));
            }
            ofEarlierClouds += cloud.fading.snapshots();
        }
    }

    void planSamples(const Transceiver& radar, std::size_t burst) {
        const BurstTiming& timing = plan_.timing;
        plan_.gate.resize(timing.samples + rowPadding);
        plan_.speckleSign.resize(plan_.gate.size());
        for (int n = 0; n < timing.samples; ++n) {
            plan_.gate[n] = radar.listens(burst, timing.firstDelay + n / timing.sampleRate) ? 1 : 0;
            // The spectra have 0 Hz in their middle.
            plan_.speckleSign[n] = plan_.transformsSpeckle() && n % 2 == 1 ? -1 : 1;
        }
    }

    ReceiverPlan plan_;
    std::list<Cloud> clouds_;
    std::unique_ptr<Receiver> receiver_;
};

class SimulatedFeed final : public Feed {
public:
    SimulatedFeed(const World& world, Backend& backend)
        : world_(&world), backend_(&backend), bursts_(world.radar.sensor.bursts()),
          table_(world.targets.empty() ? std::vector<Complex>() : tableOf(world.radar)) {
        const double scale = 1 / std::sqrt(world.radar.processingGain());
        for (std::size_t beam = 0; beam < world.radar.sensor.channels; ++beam) {
            for (const Target& target : world.targets) {
                gains_.push_back(static_cast<float>(
                    scale * std::pow(world.antenna.pattern(beam, target.azimuth), 2)));
            }
        }
    }

    void fill(const Block& block, Complex* samples) override {
        std::unique_ptr<BurstFeed>& burst = bursts_.at(block.burst);
        if (!burst) {
            burst = std::make_unique<BurstFeed>(*world_, block.burst, table_, *backend_);
        }
        if (speckle_.size() < burst->speckleSize(block)) {
            speckle_ = {};
            speckle_ = backend_->allocate<Complex>(burst->speckleSize(block));
        }
        burst->fill(block, amplitudes(block), speckle_.data(), samples);
    }

private:
    /// [stream][target]. Each holds for the whole burst.
    [[nodiscard]] std::vector<Complex> amplitudes(const Block& block) const {
        const std::size_t targets = world_->targets.size();
        std::vector<Complex> all(block.streams() * targets);
        for (std::size_t i = 0; i < block.frames; ++i) {
            const std::size_t frame = block.firstFrame + i;
            const double time = world_->radar.sensor.middleOf(frame, block.burst);
            for (std::size_t t = 0; t < targets; ++t) {
                const Target& target = world_->targets[t];
                const Complex onAxis =
                    static_cast<float>(std::sqrt(target.snrAt(target.course.rangeAt(time)))) *
                    target.fluctuation(frame, block.burst);
                for (std::size_t beam = 0; beam < block.channels; ++beam) {
                    all[(i * block.channels + beam) * targets + t] =
                        onAxis * gains_[(block.firstChannel + beam) * targets + t];
                }
            }
        }
        return all;
    }

    const World* world_;
    Backend* backend_;
    /// Each is planned when it is first asked for.
    std::vector<std::unique_ptr<BurstFeed>> bursts_;
    std::vector<Complex> table_;
    /// [beam][target]: the amplitude in the samples for an SNR of 1 on the beam's axis.
    std::vector<float> gains_;
    Buffer<Complex> speckle_;
};

} // namespace

std::unique_ptr<Feed> openFeed(const World& world, Backend& backend) {
    return std::make_unique<SimulatedFeed>(world, backend);
}

} // namespace cw::radar
