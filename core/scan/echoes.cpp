#include "core/scan/echoes.hpp"

#include "core/sar/model/support.hpp"
#include "core/scan/fields.hpp"
#include "core/signal/taper.hpp"

#include <tbb/parallel_for.h>

#include <numeric>

namespace cw::scan {
namespace {

constexpr std::size_t sampledSweeps = 127;
/// 128 MiB. A larger scan shows some of its sweeps.
constexpr std::size_t mostCells = std::size_t{1} << 24;
/// From a Blackman window's peak to just past its first null, in halves of a resolution cell.
constexpr std::ptrdiff_t mainLobe = 8;

struct Profiles {
    Axis range;
    /// [sweep][range]
    std::vector<Complex> values;
};

/// A unit echo gives 1.
Profiles compress(const Scenario& scenario, const Sweeps& sweeps,
                  const std::vector<std::size_t>& chosen, Taper taper, std::size_t oversampling,
                  double farthest) {
    const Axis& frequency = sweeps.frequency();
    const std::size_t size = fastFftSize(oversampling * frequency.count);
    const double speed = speedOfLight / refractiveIndex(scenario);
    const double step = speed / (2 * frequency.step * static_cast<double>(size));
    const double reach = std::min(farthest, speed * sweeps.longestDelay() / 2);
    const auto bins =
        static_cast<std::size_t>(std::clamp(reach / step + 0.5, 2.0, static_cast<double>(size)));

    const std::vector<double> window = taperWeights(taper, frequency.count);
    const double gain = std::reduce(window.begin(), window.end());
    const double delay = scenario.quantity(fields().path.delay);
    std::vector<Complex> filter;
    filter.reserve(frequency.count);
    for (std::size_t k = 0; k < frequency.count; ++k) {
        filter.emplace_back(std::polar(window[k] / gain, twoPi * frequency.at(k) * delay));
    }
    const Fft transform(size, FftSign::inverse);
    Profiles profiles{{0, step, bins}, std::vector<Complex>(chosen.size() * bins)};
    tbb::parallel_for(std::size_t{0}, chosen.size(), [&](std::size_t i) {
        AlignedVector<Complex> spectrum(size);
        AlignedVector<Complex> profile(size);
        sweeps.read(chosen[i], std::span(spectrum).first(frequency.count));
        std::ranges::transform(filter, spectrum, spectrum.begin(), std::multiplies());
        transform(spectrum, profile);
        std::copy_n(profile.begin(), bins, &profiles.values[i * bins]);
    });
    return profiles;
}

/// Those within 40 dB of the strongest that the noise does not explain.
std::optional<Echoes> echoesIn(const std::vector<double>& power, const Axis& range, double sweeps,
                               double least) {
    std::vector<double> sorted = power;
    std::ranges::sort(sorted);
    const double noise = sorted[sorted.size() / 10] * (1 + 16 / std::sqrt(sweeps));
    const double level = std::max({sorted.back() * 1e-4, noise, least});
    const auto stands = [&](double value) { return value > level; };
    const auto first = std::ranges::find_if(power, stands);
    if (first == power.end()) {
        return std::nullopt;
    }
    // Coupling that drifts, as when a cable bends, is no target.
    auto peak = std::ranges::max_element(power);
    const auto clear = power.begin() + std::min(mainLobe, std::ssize(power));
    if (peak - power.begin() < 2 && std::any_of(clear, power.end(), stands)) {
        peak = std::max_element(clear, power.end());
    }
    return Echoes{
        range.at(first - power.begin()), range.at(peak - power.begin()),
        range.at(power.rend() - std::ranges::find_if(power.rbegin(), power.rend(), stands) - 1)};
}

} // namespace

Echoes findEchoes(const Scenario& scenario, const Sweeps& sweeps) {
    const auto chosen = sar::samplePulses(sweeps.recording().count(), sampledSweeps);
    const auto [range, values] = compress(scenario, sweeps, chosen, Taper::blackman, 2, INFINITY);
    const auto count = static_cast<double>(chosen.size());
    std::vector<double> all(range.count);
    std::vector<std::complex<double>> mean(range.count);
    for (std::size_t i = 0; i < values.size(); ++i) {
        all[i % range.count] += powerOf(values[i]) / count;
        mean[i % range.count] += std::complex<double>(values[i]) / count;
    }
    std::vector<double> changing(range.count);
    std::ranges::transform(all, mean, changing.begin(), [](double power, auto steady) {
        return std::max(power - std::norm(steady), 0.0);
    });
    // An echo from the antenna itself spills over into the end of the range.
    all.resize(all.size() - std::min<std::size_t>(mainLobe, all.size() / 2));
    changing.resize(all.size());
    const double rounding = 1e-12 * std::ranges::max(all);
    const auto ofAll = echoesIn(all, range, count, 0);
    Echoes echoes = echoesIn(changing, range, count, rounding)
                        .value_or(Echoes{0, range.last() / 2, range.last()});
    echoes.farthest = std::max(echoes.farthest, ofAll ? ofAll->farthest : 0);
    return echoes;
}

std::shared_ptr<const Raster> rangeProfiles(const Scenario& scenario, const Sweeps& sweeps,
                                            const Layout& layout, double farthest,
                                            const std::string& title) {
    constexpr std::size_t oversampling = 4;
    const std::size_t stride =
        divideUp(layout.sweep.size() * oversampling * sweeps.frequency().count, mostCells);
    std::vector<std::size_t> chosen;
    for (std::size_t q = 0; q < layout.sweep.size(); q += stride) {
        chosen.push_back(layout.sweep[q]);
    }
    auto [range, values] =
        compress(scenario, sweeps, chosen, cw::chosen<Taper>(scenario, fields().image.rangeWindow),
                 oversampling, farthest);
    return std::make_shared<HostRaster>(
        RasterInfo{title,
                   {"Range", "m", range},
                   {"Position", "", {1, static_cast<double>(stride), chosen.size()}},
                   "a unit echo",
                   {}},
        std::move(values));
}

} // namespace cw::scan
