#include "core/sar/analysis/views.hpp"

#include "core/sar/fields.hpp"
#include "core/sar/files/fast_time.hpp"

#include <fmt/format.h>
#include <tbb/parallel_for.h>

#include <numeric>

namespace cw::sar {
namespace {

/// 128 MiB. A larger cube shows some of its pulses.
constexpr std::size_t mostCells = std::size_t{1} << 24;

enum class Stage { raw, compressed, doppler };

struct Choice {
    Stage stage = Stage::raw;
    std::size_t receiver = 0;
    std::size_t transmitter = 0;
    std::string title;
};

/// Evenly spaced pulses over the aperture or, for a spectrum, its middle ones.
Axis choosePulses(const Collection& c, Stage stage) {
    const std::size_t most = std::clamp<std::size_t>(mostCells / c.frequency.count, 1, c.pulses);
    if (stage == Stage::doppler) {
        const std::size_t first = (c.pulses - most) / 2;
        return {static_cast<double>(first), 1, most};
    }
    const std::size_t stride = divideUp(c.pulses, most);
    return {0, static_cast<double>(stride), divideUp(c.pulses, stride)};
}

std::vector<Complex> gatherPulses(const Source& source, const Axis& pulses,
                                  const RunContext& context) {
    const std::size_t length = source.collection().frequency.count;
    std::vector<Complex> rows;
    rows.reserve(pulses.count * length);
    Job job = source.job();
    job.onSamples = [&](PulseBlock block, std::span<const Complex> samples) {
        for (std::size_t row = rows.size() / length; row < pulses.count; ++row) {
            const std::size_t index = static_cast<std::size_t>(pulses.at(row)) - block.first;
            if (index >= block.count) {
                break;
            }
            std::ranges::copy(samples.subspan(index * length, length), std::back_inserter(rows));
        }
    };
    process(job, context);
    return rows;
}

/// Scaled so that, after the unitary transform, a unit point gives 1.
void applyMatchedFilter(std::span<Complex> rows, std::size_t pulses, const Source& source,
                        std::size_t transmitter) {
    const Collection& c = source.collection();
    const std::size_t length = c.frequency.count;
    const auto waveform = std::span(c.waveform).subspan(transmitter * length, length);
    const std::vector<double> window = rangeWeights(c, source.settings().rangeWindow);
    double energy = 0;
    for (std::size_t k = 0; k < length; ++k) {
        energy += window[k] * powerOf(waveform[k]);
    }
    const double scale = energy > 0 ? std::sqrt(static_cast<double>(length)) / energy : 0;
    std::vector<Complex> filter;
    filter.reserve(length);
    for (std::size_t k = 0; k < length; ++k) {
        filter.emplace_back(scale * window[k] * std::conj(std::complex<double>(waveform[k])));
    }
    tbb::parallel_for(std::size_t{0}, pulses, [&](std::size_t row) {
        const auto pulse = rows.subspan(row * length, length);
        std::ranges::transform(pulse, filter, pulse.begin(), std::multiplies());
    });
}

/// Along the pulses of each column, with zero Doppler in the middle row. A steady echo keeps its
/// amplitude.
void transformColumns(std::span<Complex> rows, std::size_t length, Taper taper) {
    const std::size_t pulses = rows.size() / length;
    const std::vector<double> window = taperWeights(taper, pulses);
    const double scale =
        std::sqrt(static_cast<double>(pulses)) / std::reduce(window.begin(), window.end());
    const FastTimeTransform transform(pulses, FftSign::forward);
    // Neighbouring columns share cache lines.
    constexpr std::size_t strip = 64;
    std::vector<Complex> columns;
    for (std::size_t first = 0; first < length; first += strip) {
        const std::size_t count = std::min(strip, length - first);
        columns.resize(count * pulses);
        for (std::size_t q = 0; q < pulses; ++q) {
            for (std::size_t i = 0; i < count; ++i) {
                columns[i * pulses + q] =
                    static_cast<float>(scale * window[q]) * rows[q * length + first + i];
            }
        }
        transform(columns, columns);
        for (std::size_t q = 0; q < pulses; ++q) {
            for (std::size_t i = 0; i < count; ++i) {
                rows[q * length + first + i] = columns[i * pulses + q];
            }
        }
    }
}

std::shared_ptr<const Raster> cubeRaster(const Scenario& scenario, const Choice& choice,
                                         const RunContext& context) {
    Source source(scenario, context);
    source.keepReceiver(choice.receiver);
    const Collection& c = source.collection();
    const Axis pulses = choosePulses(c, choice.stage);
    std::vector<Complex> rows = gatherPulses(source, pulses, context);
    if (choice.stage != Stage::raw) {
        applyMatchedFilter(rows, pulses.count, source, choice.transmitter);
    }
    FastTimeTransform(c.frequency.count, FftSign::inverse)(rows, rows);
    const bool inWatts = source.simulation() != nullptr && source.simulation()->referenceRange > 0;
    const std::string rawReference = inWatts ? "1 W" : "a sample of 1";
    RasterInfo info{choice.title,
                    {"Delay after the reference", "s", fastTimeAxis(c.frequency)},
                    {"Pulse", "", pulses},
                    choice.stage == Stage::raw ? rawReference : source.reference(),
                    {}};
    if (choice.stage == Stage::doppler) {
        transformColumns(rows, c.frequency.count, source.settings().azimuthWindow);
        // A recording does not hold its pulse rate.
        const bool timed = source.simulation() != nullptr;
        const double rate = timed ? scenario.quantity(fields().radar.prf) : 1;
        info.y = {timed ? "Doppler from the reference" : "Doppler in cycles a pulse",
                  timed ? "Hz" : "",
                  Axis::around(0, rate / static_cast<double>(pulses.count), pulses.count)};
    }
    return std::make_shared<HostRaster>(std::move(info), std::move(rows));
}

} // namespace

PairImages::PairImages(const Scenario& scenario, std::vector<double> corrections,
                       std::vector<std::shared_ptr<const Raster>> kept)
    : run_(std::make_shared<const Run>(Run{scenario, std::move(corrections), std::move(kept)})) {}

std::shared_ptr<const Raster> PairImages::of(std::size_t pair, const RunContext& context) const {
    if (!run_->kept.empty()) {
        return run_->kept.at(pair);
    }
    Source source(run_->scenario, context);
    const std::size_t transmitters = source.collection().transmitters;
    const std::size_t each = transmitters * source.collection().pulses;
    const std::span<const double> corrections = run_->corrections;
    if (!corrections.empty() && corrections.size() != each * source.collection().receivers) {
        throw InputError("the data have changed since they were autofocused; run again");
    }
    RasterInfo info = source.imageInfo();
    info.title = "SAR image, " + pairName(pair % transmitters, pair / transmitters);
    source.keepReceiver(pair / transmitters);
    Job job = source.job();
    job.focus = source.settings();
    job.focus->onlyTransmitter = pair % transmitters;
    job.focus->keepPairs = false;
    if (!corrections.empty()) {
        const auto own = corrections.subspan(pair / transmitters * each, each);
        job.focus->corrections.assign(own.begin(), own.end());
    }
    job.imageInfo = info;
    return process(job, context).sum;
}

std::vector<LazyRaster> pairViews(const PairImages& images, const Collection& collection) {
    std::vector<LazyRaster> views;
    const std::size_t count = collection.pairs() == 1 ? 0 : collection.pairs();
    views.reserve(count);
    for (std::size_t pair = 0; pair < count; ++pair) {
        views.push_back({"SAR image",
                         "SAR image, " + pairName(pair % collection.transmitters,
                                                  pair / collection.transmitters),
                         std::bind_front(&PairImages::of, images, pair)});
    }
    return views;
}

std::vector<LazyRaster> cubeViews(const Scenario& scenario, const Collection& collection) {
    // One copy for all: a thousand views of a scene with thousands of strokes would take 80 MB.
    const auto shared = std::make_shared<const Scenario>(scenario);
    std::vector<LazyRaster> views;
    const auto add = [&](const char* group, Choice choice, const std::string& ends) {
        choice.title = fmt::format("{}, {}", group, ends);
        views.push_back({group, choice.title, [=](const RunContext& context) {
                             return cubeRaster(*shared, choice, context);
                         }});
    };
    const auto addPairs = [&](const char* group, Stage stage) {
        for (std::size_t m = 0; m < collection.receivers; ++m) {
            for (std::size_t n = 0; n < collection.transmitters; ++n) {
                add(group, {stage, m, n, {}}, pairName(n, m));
            }
        }
    };
    for (std::size_t m = 0; m < collection.receivers; ++m) {
        add("Raw echoes", {Stage::raw, m, 0, {}}, fmt::format("receiver {}", m + 1));
    }
    addPairs("Compressed pulses", Stage::compressed);
    addPairs("Doppler spectrum", Stage::doppler);
    return views;
}

} // namespace cw::sar
