#include "app/bench/radar_sums.hpp"
#include "app/bench/workloads.hpp"
#include "core/base/random.hpp"
#include "core/radar/cfar/calibration.hpp"
#include "core/radar/engine/chain.hpp"
#include "core/signal/taper.hpp"

#include <fmt/format.h>
#include <tbb/parallel_for.h>

namespace cw::bench {
namespace {

using radar::CfarMethod;
using radar::ChainPlan;

/// 5 x 13 cells round a guard of 3 x 5, and 17 x 41 round one of 7 x 9.
constexpr radar::CfarWindow usualWindow{2, 6, 1, 2};
constexpr radar::CfarWindow wideWindow{4, 20, 3, 8};

std::vector<Complex> noise(std::string_view purpose, std::size_t count, double power) {
    const Random random(1, purpose);
    const auto amplitude = static_cast<float>(std::sqrt(power));
    std::vector<Complex> values(count);
    tbb::parallel_for(std::size_t{0}, count,
                      [&](std::size_t i) { values[i] = amplitude * random.complexNormal(i); });
    return values;
}

ChainPlan compression(int pulses, int samples, int filters, int taps) {
    ChainPlan plan;
    plan.pulses = pulses;
    plan.samples = samples;
    plan.ranges = samples - taps + 1;
    plan.dopplers = 128;
    plan.range = {taps, noise("pulse filters", std::size_t{1} * filters * taps, 1.0 / taps)};
    return plan;
}

ChainPlan fftPlan(CfarMethod method, radar::CfarWindow window) {
    ChainPlan plan = compression(128, 9000, 1, 1000);
    const std::vector<double> weights = taperWeights(Taper::hamming, plan.pulses);
    plan.fft = {{weights.begin(), weights.end()}, std::vector<float>(plan.dopplers, 1)};
    plan.cfar = radar::calibrate(plan, {method, window});
    return plan;
}

ChainPlan bankPlan() {
    ChainPlan plan = compression(40, 5749, 5, 750);
    plan.bank.taps = 11;
    const std::size_t each = std::size_t{1} * plan.pulses * plan.bank.taps;
    for (int filter = 0; filter < plan.range.count(); ++filter) {
        radar::FilterGroup& group = plan.bank.groups.emplace_back();
        group.filter = filter;
        for (int q = 0; q < plan.pulses; ++q) {
            group.offsets.push_back((filter - 2) * (q - plan.pulses / 2) / 10 - plan.bank.taps / 2);
        }
        group.weights = noise(fmt::format("Doppler filters {}", filter), plan.dopplers * each,
                              1.0 / static_cast<double>(each));
        group.rangeGain.assign(plan.ranges, 1);
    }
    plan.cfar = radar::calibrate(plan, {CfarMethod::cellAveraging, usualWindow});
    return plan;
}

/// Streams of noise on the back end, and a chain for them.
struct Rig {
    Rig(const ChainPlan& plan, Backend& backend, bool keepsLevels)
        : streams(backend.sharesHostMemory() ? 4 : 64),
          samples(noise("samples", streams * plan.samplesPerStream(), 1)),
          resident(backend.allocate<Complex>(samples.size())),
          chain(plan, backend, streams, keepsLevels) {
        backend.copy(resident.data(), samples.data(), samples.size());
    }

    void process() { chain.process(resident.data(), streams); }

    int streams;
    std::vector<Complex> samples;
    Buffer<Complex> resident;
    radar::Chain chain;
};

/// Compares the powers of some columns in maps all over the block, by way of the levels if any.
double errorOf(const Rig& rig, bool keepsLevels) {
    constexpr int pieces = 10;
    constexpr int width = 16;
    const ChainPlan& plan = rig.chain.plan();
    RelativeError error;
    for (int piece = 0; piece < pieces; ++piece) {
        const int stream = piece * (rig.streams - 1) / (pieces - 1);
        const int hypothesis = piece % plan.hypotheses();
        const int map = stream * plan.hypotheses() + hypothesis;
        const int first = piece * (plan.ranges - width) / (pieces - 1);
        const std::vector<double> expected = directMap(
            plan, &rig.samples[stream * plan.samplesPerStream()], hypothesis, first, width);
        std::vector<radar::Cell> cells;
        cells.reserve(expected.size());
        for (int i = 0; i < plan.dopplers * width; ++i) {
            cells.push_back({map, i / width, first + i % width});
        }
        const std::vector<float> values =
            keepsLevels ? rig.chain.levels(map) : rig.chain.powers(cells);
        for (std::size_t i = 0; i < cells.size(); ++i) {
            error.add(keepsLevels
                          ? fromDecibels(values[cells[i].doppler * plan.ranges + cells[i].range])
                          : values[i],
                      expected[i]);
        }
    }
    return error.value();
}

Result timeCells(const Trial& trial, const Rig& rig, const std::function<void()>& work) {
    const ChainPlan& plan = rig.chain.plan();
    Result result;
    result.seconds = trial.time([&] {
        trial.throwIfStopped();
        work();
    });
    result.rate = 1.0 * rig.chain.maps() * plan.dopplers * plan.ranges / result.seconds;
    result.rateUnit = "cells/s";
    return result;
}

Result timeChain(const Trial& trial, const ChainPlan& plan, bool keepsLevels) {
    Rig rig(plan, trial.backend, keepsLevels);
    Result result = timeCells(trial, rig, [&] { rig.process(); });
    result.error = errorOf(rig, keepsLevels);
    return result;
}

} // namespace

Result rangeDoppler(const Trial& trial) {
    return timeChain(trial, fftPlan(CfarMethod::cellAveraging, usualWindow), false);
}

Result dopplerBank(const Trial& trial) {
    return timeChain(trial, bankPlan(), true);
}

std::vector<Result> cfar(const Trial& trial) {
    std::vector<Result> results;
    for (const auto& [size, window] : {std::pair("", usualWindow), {"-wide", wideWindow}}) {
        for (const auto& [name, method] : {std::pair("averaging", CfarMethod::cellAveraging),
                                           {"ordered", CfarMethod::orderedStatistic}}) {
            const ChainPlan plan = fftPlan(method, window);
            Rig rig(plan, trial.backend, false);
            rig.process();
            results.push_back(timeCells(trial, rig, [&] { rig.chain.detect(); }));
            results.back().name = fmt::format("cfar-{}{}", name, size);
        }
    }
    return results;
}

} // namespace cw::bench
