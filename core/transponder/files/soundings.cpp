#include "core/transponder/files/soundings.hpp"

#include "core/cpu/cpu_backend.hpp"
#include "core/io/file_type.hpp"
#include "core/transponder/engine/receiver.hpp"
#include "core/transponder/messages/parity.hpp"

#include <fmt/format.h>

#include <cstring>

namespace cw::transponder {
namespace {

/// Those of RTL-SDR, Airspy, HackRF, SDRplay and USRP, the commonest first.
constexpr std::array usualRates{2e6,  2.4e6, 2.048e6, 8e6, 10e6,  4e6, 6e6,    20e6,
                                12e6, 2.5e6, 2.56e6,  3e6, 3.2e6, 5e6, 12.5e6, 16e6};

/// Whether there are more messages with a plain parity than noise could give.
bool holdsMessages(std::span<const std::byte> samples, const SignalInfo& info, Backend& backend) {
    Receiver receiver(info, {.modeAc = false, .repair = 0}, backend, 0);
    int evidence = 0;
    const auto weigh = [&](const std::vector<Reply>& replies) {
        for (const Reply& reply : replies) {
            if (syndromeOf(reply.message()) == 0) {
                evidence += reply.snr >= 10 ? 2 : 1;
            }
        }
    };
    while (samples.size() >= info.sampleBytes() && evidence < 2) {
        const std::span<std::byte> room = receiver.input();
        const std::size_t count = std::min(room.size(), samples.size()) / info.sampleBytes();
        std::memcpy(room.data(), samples.data(), count * info.sampleBytes());
        samples = samples.subspan(count * info.sampleBytes());
        weigh(receiver.push(count));
    }
    weigh(receiver.drain());
    return evidence >= 2;
}

} // namespace

std::optional<double> soundRate(std::span<const std::byte> samples, const SignalInfo& info) {
    const std::shared_ptr<Backend> backend = cpu::open(1);
    SignalInfo trial = info;
    trial.samples = samples.size() / info.sampleBytes();
    for (const double rate : usualRates) {
        trial.rate = rate;
        if (std::abs(info.offset) < rate / 2 && holdsMessages(samples, trial, *backend)) {
            return rate;
        }
    }
    return std::nullopt;
}

std::optional<double> soundRate(const Recording& recording, std::size_t stretches) {
    if (!recording.file) {
        return std::nullopt;
    }
    const SignalInfo& info = recording.info;
    const auto channels = static_cast<std::size_t>(info.channels);
    const std::size_t total = recording.file->count() / channels;
    std::vector<char> bytes;
    for (std::size_t first = 0; first < total;
         first += std::max(soundingSamples, divideUp(total, stretches))) {
        bytes.resize(std::min(soundingSamples, total - first) * info.sampleBytes());
        recording.file->readRaw(first * channels, bytes);
        if (const auto rate = soundRate(std::as_bytes(std::span(bytes)), info)) {
            return rate;
        }
    }
    return std::nullopt;
}

std::string optionsThatDecode(std::span<const std::byte> start, const Recording& recording) {
    const auto attempt = [&](const SignalInfo& info, std::string_view more) {
        const std::optional<double> rate = soundRate(
            start.first(std::min(start.size(), soundingSamples * info.sampleBytes())), info);
        return rate ? fmt::format("--rate {}MHz{}", *rate / 1e6, more) : "";
    };
    SignalInfo info = recording.info;
    std::string options = attempt(info, "");
    for (const char* format : {"cu8", "cs8", "cs16", "cf32"}) {
        info.format = rawFormatNamed(format);
        if (options.empty() && recording.isRaw &&
            inWords(info.format) != inWords(recording.info.format)) {
            options = attempt(info, fmt::format(" --format {}", format));
        }
    }
    return options;
}

} // namespace cw::transponder
