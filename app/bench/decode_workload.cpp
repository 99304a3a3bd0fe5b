#include "app/bench/workloads.hpp"
#include "core/base/random.hpp"
#include "core/transponder/engine/receiver.hpp"
#include "core/transponder/model/simulation.hpp"

#include <algorithm>

namespace cw::bench {
namespace {

using namespace transponder;

constexpr double rate = 2.4e6;
constexpr double duration = 10;

/// A busy sky, as an RTL-SDR hears it.
Simulation denseTraffic() {
    Simulation simulation;
    simulation.signal = {
        .rate = rate,
        .format = {.number = SampleFormat::Number::unsignedInteger, .width = 1, .fullScale = true},
        .samples = std::llround(rate * duration)};
    const Random random(1, "aircraft");
    for (std::uint64_t i = 0; i < 100; ++i) {
        simulation.aircraft.push_back({.icao = static_cast<std::uint32_t>(0x400000 + 0x1357 * i),
                                       .callsign = "BENCH" + std::to_string(i),
                                       .squawk = static_cast<std::uint16_t>(01000 + 23 * i),
                                       .range = 40e3 + 160e3 * random.uniform(3 * i),
                                       .bearing = twoPi * random.uniform(3 * i + 1),
                                       .altitude = 5000 + 70 * static_cast<double>(i),
                                       .speed = 220,
                                       .heading = twoPi * random.uniform(3 * i + 2)});
    }
    simulation.strayModeAc = 1000;
    return simulation;
}

std::vector<Reply> receive(const Trial& trial, const SignalInfo& info,
                           std::span<const std::byte> stored) {
    Receiver receiver(info, {}, trial.backend, 0);
    std::vector<Reply> replies;
    while (!stored.empty()) {
        trial.throwIfStopped();
        const std::size_t bytes = std::min(stored.size(), receiver.input().size());
        std::ranges::copy(stored.first(bytes), receiver.input().begin());
        std::ranges::move(receiver.push(bytes / info.sampleBytes()), std::back_inserter(replies));
        stored = stored.subspan(bytes);
    }
    std::ranges::move(receiver.drain(), std::back_inserter(replies));
    return replies;
}

/// The replies that were missed or invented, over those that were sent.
double errorOf(std::span<const Reply> heard, std::span<const TrueReply> sent) {
    constexpr double tolerance = 0.5e-6;
    const auto timeOf = [](const TrueReply& reply) { return reply.judged.reply.time; };
    const auto right = std::ranges::count_if(heard, [&](const Reply& reply) {
        return std::any_of(std::ranges::lower_bound(sent, reply.time - tolerance, {}, timeOf),
                           std::ranges::lower_bound(sent, reply.time + tolerance, {}, timeOf),
                           [&](const TrueReply& near) {
                               const Reply& truth = near.judged.reply;
                               return truth.mode == reply.mode && truth.bytes == reply.bytes &&
                                      truth.code == reply.code;
                           });
    });
    return static_cast<double>(std::ssize(sent) + std::ssize(heard) - 2 * right) /
           static_cast<double>(sent.size());
}

} // namespace

Result decode(const Trial& trial) {
    const Simulation simulation = denseTraffic();
    const SignalInfo& info = simulation.signal;
    std::vector<std::byte> stored(std::llround(rate * duration) * info.sampleBytes());
    const std::unique_ptr<Signal> signal = simulateSignal(simulation);
    for (std::span rest(stored); !rest.empty(); trial.throwIfStopped()) {
        rest = rest.subspan(signal->read(rest) * info.sampleBytes());
    }

    std::vector<Reply> heard;
    Result result;
    result.seconds = trial.time([&] { heard = receive(trial, info, stored); });
    result.rate = rate * duration / result.seconds;
    result.rateUnit = "samples/s";
    result.error = errorOf(heard, trueReplies(simulation, 0, duration));
    return result;
}

} // namespace cw::bench
