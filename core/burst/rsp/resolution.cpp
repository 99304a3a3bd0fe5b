#include "core/burst/rsp/resolution.hpp"

#include "core/burst/fields.hpp"
#include "core/burst/rsp/power_kernel.hpp"
#include "core/burst/rsp/protocol.hpp"

#include <fmt/format.h>

#include <bit>
#include <numeric>

namespace cw::burst::rsp {
namespace {

/// 21 ms, and a third of a second.
constexpr std::int64_t usualBlock = 4096;
constexpr std::int64_t longestBlock = 65536;
constexpr int mostChannels = 65536;
/// With fewer frames in a spectrum, the tail of the noise would pass for interference.
constexpr int leastAverage = 16;

/// 5.24 ms below 100 MHz, where scattering widens every burst, and 1.31 ms above.
int usualHop(const ChosenBeamlets& chosen, std::int64_t samples) {
    constexpr std::int64_t fewestSpectra = 256;
    const std::int64_t hop = chosen.subbands.back().frequency < 100e6 ? 1024 : 256;
    const std::int64_t fitting = samples > 0 ? std::min(hop, samples / fewestSpectra) : hop;
    return std::max(static_cast<int>(std::bit_floor<std::uint64_t>(fitting)), leastAverage);
}

int chooseFine(const Scenario& scenario, int subbands, int hop) {
    const Field& field = fields().voltage.channels;
    if (scenario.isAuto(field)) {
        constexpr int usualChannels = 4096;
        return static_cast<int>(std::bit_floor<unsigned>(
            std::min({longestPass, usualChannels / subbands, hop / leastAverage})));
    }
    const auto fine = static_cast<int>(scenario.integer(field));
    const auto most = static_cast<int>(
        std::bit_floor<unsigned>(std::min(mostFineChannels, mostChannels / subbands)));
    if (!std::has_single_bit<unsigned>(fine) || fine > most) {
        scenario.reject(field, fmt::format("cannot split these beamlets as they come; give a power "
                                           "of two up to {}",
                                           most));
    }
    return fine;
}

} // namespace

Resolution chooseResolution(const Scenario& scenario, const ChosenBeamlets& chosen,
                            std::int64_t samples) {
    const VoltageFields& f = fields().voltage;
    if (scenario.quantity(f.dm) != 0) {
        scenario.reject(f.dm, "needs recorded voltages; leave it out, and search a recording or a "
                              "dump of the packets with it");
    }
    const int usual = usualHop(chosen, samples);
    const int fine = chooseFine(scenario, static_cast<int>(chosen.subbands.size()), usual);
    const std::int64_t average = scenario.isAuto(f.average) ? std::max(usual / fine, leastAverage)
                                                            : scenario.integer(f.average);
    const std::int64_t hop = fine * average;
    const std::int64_t packets = commonSamples(chosen.format);
    const std::int64_t unit = std::lcm(std::min(hop, longestBlock + 1), packets);
    if (unit > longestBlock) {
        scenario.reject(f.average,
                        fmt::format("with {} fine channels and packets of {} samples, it needs "
                                    "blocks of more than {} samples; give a power of two up to {}",
                                    fine, packets, longestBlock, longestBlock / fine));
    }
    const auto wanted = static_cast<std::int64_t>(std::bit_floor<std::uint64_t>(
        samples > 0 ? std::clamp<std::int64_t>(samples / 16, 1, usualBlock) : usualBlock));
    return {fine, static_cast<int>(average), static_cast<int>(roundUp(wanted, unit) / hop)};
}

} // namespace cw::burst::rsp
