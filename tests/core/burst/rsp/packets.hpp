#pragma once

// Packets of RSP_CEP put together by hand, and a scenario's packets as spectra.

#include "core/burst/fields.hpp"
#include "core/burst/live/packet_spectra.hpp"
#include "core/stream/intake.hpp"
#include "tests/support/engine_fixtures.hpp"
#include "tests/support/sar_runs.hpp"

#include <fstream>

namespace cw::test {

inline constexpr double beamletRate = 200e6 / 1024;
/// An even second, so that it begins on a sample at either clock.
inline constexpr std::int64_t someSecond = 1'700'000'000;
inline constexpr std::int64_t someSample = someSecond / 2 * 390625;

using Voltage = std::complex<double>;
/// Of a lane's number, a beamlet, a sample since 1970 and a polarization.
using Wave = std::function<Voltage(int, int, std::int64_t, int)>;

struct Sender {
    int lane = 0;
    int beamlets = 4;
    int blocks = 8;
    int bits = 8;
    bool isLofar = false;
    std::int64_t clock = 200'000'000;
    int station = 7;

    [[nodiscard]] std::string header(std::int64_t second, std::int64_t sequence) const {
        std::string bytes;
        const auto put = [&](std::int64_t value, int count) {
            for (int i = 0; i < count; ++i) {
                bytes += static_cast<char>(value >> (8 * i));
            }
        };
        put(3, 1);
        put(lane + (clock == 200'000'000 ? 128 : 0), 1);
        put((bits == 4 ? 2 : 2 - bits / 8) + beamlets / 256 * 16, 2);
        put(isLofar ? station * 32 + lane : station, 2);
        put(beamlets, 1);
        put(blocks, 1);
        put(second, 4);
        put(sequence, 4);
        return bytes;
    }

    [[nodiscard]] std::string packet(std::int64_t sample, const Wave& field) const {
        const auto firstOf = [&](std::int64_t second) { return (second * clock + 512) / 1024; };
        std::int64_t second = sample * 1024 / clock + 1;
        while (firstOf(second) > sample) {
            --second;
        }
        std::string bytes = header(second, sample - firstOf(second));
        for (int i = 0; i < 2 * beamlets * blocks; ++i) {
            const int beamlet = isLofar ? i / 2 / blocks : i / 2 % beamlets;
            const int block = isLofar ? i / 2 % blocks : i / 2 / beamlets;
            const Voltage value = field(lane, beamlet, sample + block, i % 2);
            const std::int64_t mask = (1 << bits) - 1;
            const std::int64_t both =
                (std::llround(value.real()) & mask) | (std::llround(value.imag()) & mask) << bits;
            for (int byte = 0; byte < bits / 4; ++byte) {
                bytes += static_cast<char>(both >> (8 * byte));
            }
        }
        return bytes;
    }
};

/// Whole numbers all over the range of so many bits.
inline Wave anyValues(int bits) {
    return [bits](int lane, int beamlet, std::int64_t sample, int polarization) {
        auto z = static_cast<std::uint64_t>((sample % 1000003 * 32 + lane) * 8192 +
                                            std::int64_t{2} * beamlet + polarization);
        for (int round = 0; round < 3; ++round) {
            z = (z ^ z >> 29U) * 0x9e3779b97f4a7c15U;
        }
        const auto part = [&](unsigned shift) {
            return static_cast<double>(static_cast<std::int64_t>(z << shift) >> (64 - bits));
        };
        return Voltage(part(0), part(16));
    };
}

inline std::string saved(const std::filesystem::path& file, const std::string& bytes) {
    std::ofstream(file, std::ios::binary) << bytes;
    return file.string();
}

inline Scenario burstScenario(std::string_view assignments) {
    return with(Scenario(burst::fields().schema), assignments);
}

inline Scenario streamOf(std::vector<std::string> files, std::string_view assignments) {
    Scenario scenario = with(burstScenario("stream.source=files"), assignments);
    scenario.set(burst::fields().stream.files, std::move(files));
    return scenario;
}

inline void forEachBlock(const Scenario& scenario, const burst::PacketSetup& setup,
                         const std::shared_ptr<Backend>& backend,
                         const std::function<void(const stream::Block&)>& take) {
    const RunContext context = contextFor(backend);
    stream::Intake intake(
        scenario, burst::fields().stream, setup.protocol(), [&] { return setup.simulate(); },
        context);
    while (const stream::SharedBlock block = intake.next()) {
        take(*block);
    }
}

struct StreamSpectra {
    burst::Band band;
    /// Of the first spectrum's middle, in samples since 1970.
    double middle = 0;
    std::vector<float> values{};

    [[nodiscard]] std::ptrdiff_t count() const { return std::ssize(values) / band.channels(); }
    [[nodiscard]] float at(std::ptrdiff_t spectrum, int channel) const {
        return values[spectrum * band.channels() + channel];
    }
};

inline StreamSpectra spectraOf(const Scenario& scenario,
                               const std::shared_ptr<Backend>& backend = backends().front()) {
    const burst::PacketSetup setup(scenario);
    const auto spectrometer = setup.spectrometer(*backend);
    StreamSpectra all{setup.info().band};
    const std::size_t size = all.band.frequencies.size() * setup.spectraPerBlock();
    forEachBlock(scenario, setup, backend, [&](const stream::Block& block) {
        if (all.values.empty()) {
            all.middle = setup.timeOf(block.number) * beamletRate;
        }
        all.values.resize(static_cast<std::size_t>(block.sequence + 1) * size, NAN);
        spectrometer->apply(block, &all.values[all.values.size() - size]);
    });
    return all;
}

} // namespace cw::test
