#include "app/bench/burst_sums.hpp"
#include "app/bench/direct_sums.hpp"
#include "app/bench/workloads.hpp"
#include "core/base/random.hpp"
#include "core/burst/clean/cleaner.hpp"
#include "core/burst/engine/search.hpp"
#include "core/burst/kernels.hpp"
#include "core/burst/model/simulation.hpp"

#include <tbb/parallel_for.h>

namespace cw::bench {
namespace {

using namespace burst;

constexpr float threshold = 7;
constexpr std::size_t bursts = 48;

/// Of S/N 20, at any DM, and from a quarter of a sample to 16 wide before they are smeared. Each
/// lies at the start of its own share of the time, so that none is taken for another.
Sky scatterBursts(const Band& band, std::int64_t samples, double highestDm) {
    constexpr double margin = 1000;
    const Random random(1, "benchmark bursts");
    const double share =
        (static_cast<double>(samples) - band.sweep(highestDm) - 2 * margin) / bursts;
    Sky sky;
    for (std::size_t i = 0; i < bursts; ++i) {
        const double sample = margin + share * static_cast<double>(i) + random.uniform(3 * i);
        sky.bursts.push_back(
            {.time = sample * band.sampleTime,
             .dm = highestDm * random.uniform(3 * i + 1),
             .width = std::exp2(6 * random.uniform(3 * i + 2) - 2) * band.sampleTime,
             .snr = 20});
    }
    return sky;
}

std::vector<std::uint8_t> spectraOf(const Simulation& simulation) {
    std::vector<std::uint8_t> spectra(simulation.samples * simulation.band.channels());
    simulate(simulation)->read(0, std::as_writable_bytes(std::span(spectra)));
    return spectra;
}

/// Searches 8-bit spectra that are on the back end, with their level and noise known.
class Rig {
public:
    Rig(const SearchPlan& plan, std::span<const std::uint8_t> spectra, Backend& backend)
        : plan_(&plan), backend_(&backend),
          spectra_(backend.allocate<std::uint8_t>(spectra.size())),
          blockTiles_(
              static_cast<int>(itemsPerBlock(searchDemand(plan), backend, 0, "the benchmark"))),
          lost_(std::size_t{1} * blockTiles_ * tileSamples),
          remedies_{nullptr, plan.band.channels()} {
        backend.copy(spectra_.data(), spectra.data(), spectra.size());
        const int segments = blockTiles_ * tileSegments;
        table_ = backend.allocate<float>(remedies_.size(segments), Memory::host);
        remedies_.values = table_.data();
        std::fill_n(table_.data(), table_.size(), 0.0F);
        for (int segment = 0; segment < segments; ++segment) {
            std::fill_n(remedies_.row(segment, Remedy::base), remedies_.pitch, simulatedLevel);
            std::fill_n(remedies_.row(segment, Remedy::gain), remedies_.pitch, 1 / simulatedNoise);
            std::fill_n(remedies_.row(segment, Remedy::limit), remedies_.pitch, largestCleaned);
        }
    }

    [[nodiscard]] std::vector<Hit> search(const Trial& trial) const {
        const int channels = plan_->band.channels();
        const auto loader = backend_->burstKernels().cleaner({{.channels = channels}, channels});
        Search stream(*plan_, *backend_, blockTiles_, threshold);
        std::vector<Hit> hits;
        for (std::int64_t done = 0; !stream.isDrained();) {
            trial.throwIfStopped();
            const auto tiles = static_cast<int>(
                std::min<std::int64_t>(blockTiles_, (plan_->samples - done) / tileSamples));
            if (tiles > 0) {
                loader->apply(
                    {reinterpret_cast<const std::byte*>(spectra_.data() + done * channels),
                     lost_.data(), tiles * tileSegments},
                    remedies_, stream.input(), 0);
            }
            std::ranges::copy(stream.push(tiles), std::back_inserter(hits));
            done += std::int64_t{tiles} * tileSamples;
        }
        return hits;
    }

private:
    const SearchPlan* plan_;
    Backend* backend_;
    Buffer<std::uint8_t> spectra_;
    int blockTiles_;
    std::vector<std::uint8_t> lost_;
    Buffer<float> table_;
    CellTable<Remedy> remedies_;
};

/// Compares each burst's best hit with brute force on the same trials near it.
void score(const Simulation& simulation, std::span<const std::uint8_t> spectra,
           std::span<const double> dms, std::span<const Hit> hits, Result& result) {
    const Band& band = simulation.band;
    std::vector<double> found(bursts);
    std::vector<double> expected(bursts);
    tbb::parallel_for(std::size_t{0}, bursts, [&](std::size_t i) {
        const Pulse& pulse = simulation.sky.bursts[i];
        const double width =
            2 + pulse.width / band.sampleTime + band.smear(pulse.dm, band.channels() / 2);
        const auto first = std::ranges::lower_bound(dms, pulse.dm - width / band.sweep(1));
        const auto end = std::ranges::upper_bound(dms, pulse.dm + width / band.sweep(1));
        const std::span near(first - (first != dms.begin() ? 1 : 0),
                             end + (end != dms.end() ? 1 : 0));
        const auto sample = std::llround(pulse.time / band.sampleTime);
        const int reach = widestBoxcar / 2 + static_cast<int>(width);
        expected[i] =
            bruteForceSnr(band, spectra, simulatedLevel, simulatedNoise, near, sample, reach);
        for (const Hit& hit : hits) {
            if (hit.dm >= near.front() && hit.dm <= near.back() &&
                std::abs(hit.sample - static_cast<double>(sample)) <= reach) {
                found[i] = std::max<double>(found[i], hit.snr);
            }
        }
    });
    RelativeError error;
    for (std::size_t i = 0; i < bursts; ++i) {
        error.add(found[i], expected[i]);
        found[i] /= expected[i];
    }
    std::ranges::sort(found);
    result.error = error.value();
    result.snrKept = found[bursts / 2];
}

Result timeSearch(const Trial& trial, const Band& band, double highestDm, int trials,
                  std::int64_t samplesOnCpu) {
    Simulation simulation{band, trial.backend.sharesHostMemory() ? samplesOnCpu : 1 << 20};
    simulation.sky = scatterBursts(band, simulation.samples, highestDm);
    const std::vector<std::uint8_t> spectra = spectraOf(simulation);
    SearchSettings settings;
    for (int i = 0; i < trials; ++i) {
        settings.dms.push_back(highestDm * i / (trials - 1));
    }
    const SearchPlan plan = planSearch(band, simulation.samples, settings);
    const Rig rig(plan, spectra, trial.backend);

    Result result;
    std::vector<Hit> hits;
    result.seconds = trial.time([&] { hits = rig.search(trial); });
    result.rate = static_cast<double>(simulation.samples) * trials / result.seconds;
    result.rateUnit = "trial-samples/s";
    score(simulation, spectra, settings.dms, hits, result);
    return result;
}

} // namespace

Result burstLBand(const Trial& trial, bool everySample) {
    constexpr double highestDm = 1000;
    const Band band = evenBand(1.2e9, 1.6e9, 4096, 64e-6);
    const int trials =
        everySample ? static_cast<int>(std::lround(band.sweep(highestDm))) + 1 : 2048;
    return timeSearch(trial, band, highestDm, trials, 1 << 17);
}

Result burstLowBand(const Trial& trial) {
    return timeSearch(trial, evenBand(40e6, 85e6, 768, 5.24288e-3), 100, 4096, 1 << 19);
}

} // namespace cw::bench
