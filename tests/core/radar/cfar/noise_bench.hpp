#pragma once

#include "core/base/random.hpp"
#include "core/radar/design/design.hpp"
#include "core/radar/engine/chain.hpp"
#include "core/radar/fields.hpp"
#include "tests/support/engine_fixtures.hpp"

#include <QStringList>

namespace cw::test {

/// Maps of independent cells, whose samples are their profiles.
inline radar::ChainPlan plainPlan(int ranges, int dopplers) {
    radar::ChainPlan plan;
    plan.pulses = plan.dopplers = dopplers;
    plan.samples = plan.ranges = ranges;
    plan.range = {1, {1}};
    plan.fft = {std::vector(dopplers, 1.0F),
                std::vector(dopplers, 1 / static_cast<float>(dopplers))};
    return plan;
}

/// A chirp of 64 samples over 80 % of the band, and maps of about 160 ranges.
inline radar::Sensor chirpSensor(std::size_t pulses = 32) {
    radar::Sensor sensor{.carrier = 3e9, .sampleRate = 10e6, .prfs = {2000}};
    sensor.pulses = pulses;
    sensor.samples = 223;
    sensor.framePeriod = 1;
    for (int t = -32; t < 32; ++t) {
        sensor.pulse.emplace_back(std::polar(1.0, pi * 0.8 * t * t / 64));
    }
    return sensor;
}

/// Takes assignments with spaces between them.
inline Scenario radarScenario(const QString& assignments) {
    Scenario scenario(radar::fields().schema);
    for (const QString& assignment : assignments.split(' ', Qt::SkipEmptyParts)) {
        applyAssignment(scenario, assignment.toStdString());
    }
    return scenario;
}

/// The same at every call.
inline std::vector<Complex> whiteNoise(std::size_t count) {
    static std::vector<Complex> drawn;
    const Random random(1, "thresholds");
    while (drawn.size() < count) {
        drawn.push_back(random.complexNormal(drawn.size()));
    }
    return {drawn.begin(), drawn.begin() + static_cast<std::ptrdiff_t>(count)};
}

/// A chain that has processed all the streams in `samples`.
struct Processed {
    Processed(const radar::ChainPlan& plan, Backend& backend, const std::vector<Complex>& samples)
        : streams(static_cast<int>(samples.size() / plan.samplesPerStream())),
          chain(plan, backend, streams, false) {
        const auto onDevice = backend.allocate<Complex>(samples.size());
        backend.copy(onDevice.data(), samples.data(), samples.size());
        crossings = chain.process(onDevice.data(), streams);
    }

    /// The share of the chosen cells that crossed.
    [[nodiscard]] double rate(const std::function<bool(int doppler, int range)>& chosen) const {
        double cells = 0;
        for (int doppler = 0; doppler < chain.plan().dopplers; ++doppler) {
            for (int range = 0; range < chain.plan().ranges; ++range) {
                cells += chosen(doppler, range) ? chain.maps() : 0;
            }
        }
        const auto count = std::ranges::count_if(
            crossings, [&](const radar::Cell& cell) { return chosen(cell.doppler, cell.range); });
        return static_cast<double>(count) / cells;
    }

    [[nodiscard]] double rate() const {
        return rate([](int, int) { return true; });
    }

    int streams;
    radar::Chain chain;
    std::vector<radar::Cell> crossings;
};

inline constexpr std::array cfarMethods{
    radar::CfarMethod::cellAveraging, radar::CfarMethod::greatestOf, radar::CfarMethod::smallestOf,
    radar::CfarMethod::orderedStatistic};

} // namespace cw::test
