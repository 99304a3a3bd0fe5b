#include "core/transponder/files/soundings.hpp"

#include "core/cpu/cpu_backend.hpp"
#include "core/io/file_type.hpp"
#include "core/scenario/units.hpp"
#include "core/transponder/engine/receiver.hpp"
#include "core/transponder/messages/parity.hpp"

#include <fmt/format.h>

#include <climits>
#include <cstring>
#include <utility>

namespace cw::transponder {
namespace {

/// Those of RTL-SDR, Airspy, HackRF, SDRplay and USRP, the commonest first.
constexpr std::array usualRates{2e6,  2.4e6, 2.048e6, 8e6, 10e6,  4e6, 6e6,    20e6,
                                12e6, 2.5e6, 2.56e6,  3e6, 3.2e6, 5e6, 12.5e6, 16e6};

using Guess = Lookout::Guess;

/// More evidence than noise could give.
constexpr int enough = 2;

/// Weighs the messages with a plain parity, and may stop once it has `most`.
int evidenceIn(std::span<const std::byte> samples, SignalInfo info, Backend& backend, int most) {
    info.samples = samples.size() / info.sampleBytes();
    if (info.samples == 0 || std::abs(info.offset) >= info.rate / 2) {
        return 0;
    }
    Receiver receiver(info, {.modeAc = false, .repair = 0}, backend, 0);
    int evidence = 0;
    const auto weigh = [&](const std::vector<Reply>& replies) {
        for (const Reply& reply : replies) {
            if (syndromeOf(reply.message()) == 0) {
                evidence += reply.snr >= 10 ? 2 : 1;
            }
        }
    };
    while (samples.size() >= info.sampleBytes() && evidence < most) {
        const std::span<std::byte> room = receiver.input();
        const std::size_t count = std::min(room.size(), samples.size()) / info.sampleBytes();
        std::memcpy(room.data(), samples.data(), count * info.sampleBytes());
        samples = samples.subspan(count * info.sampleBytes());
        weigh(receiver.push(count));
    }
    weigh(receiver.drain());
    return evidence;
}

/// At 2 MS/s a sample is a whole pulse, so an I with its neighbour's Q blurs every bit.
void guessCutStarts(const SignalInfo& given, std::vector<Guess>& guesses) {
    for (const double rate :
         given.rate != 0 ? std::vector{given.rate} : std::vector{usualRates[0], usualRates[1]}) {
        for (std::size_t bytes = 1; bytes < given.format.size(); ++bytes) {
            const std::string mend = fmt::format(
                "`tail -c +{}` applied to it, since it begins within a sample", bytes + 1);
            guesses.emplace_back(given, mend, bytes).info.rate = rate;
        }
    }
}

std::vector<Guess> guessesFor(const SignalInfo& given, bool isRaw) {
    std::vector<Guess> guesses;
    for (const double rate : usualRates) {
        const std::string option = fmt::format("--rate {}MHz", rate / 1e6);
        // A rate that is any nearer might only have luck with a faint message.
        if (given.rate != 0 && std::abs(rate / given.rate - 1) > 0.005) {
            guesses.emplace_back(given, option).info.rate = rate;
        }
        for (const char* name : {"cu8", "cs8", "cs16", "cf32"}) {
            const SampleFormat format = rawFormatNamed(name);
            if (isRaw && inWords(format) != inWords(given.format)) {
                guesses.emplace_back(SignalInfo{rate, given.channels, format, given.offset},
                                     fmt::format("{} --format {}", option, name));
            }
        }
    }
    if (given.offset != 0) {
        const std::string mend =
            fmt::format("--set input.frequency={}MHz, as if I and Q were swapped",
                        (replyFrequency + given.offset) / 1e6);
        guesses.emplace_back(given, mend).info.offset = -given.offset;
    }
    if (isRaw) {
        guessCutStarts(given, guesses);
    }
    return guesses;
}

/// Adds to the evidence of each, and gives the one with the most if that reaches `least`.
const Guess* bestOf(std::vector<Guess>& guesses, std::span<const std::byte> samples, int least) {
    const std::shared_ptr<Backend> backend = cpu::open(1);
    for (Guess& guess : guesses) {
        guess.evidence += evidenceIn(samples.subspan(std::min(guess.skippedBytes, samples.size())),
                                     guess.info, *backend, INT_MAX);
    }
    const auto best = std::ranges::max_element(guesses, {}, &Guess::evidence);
    return best != guesses.end() && best->evidence >= least ? &*best : nullptr;
}

} // namespace

std::optional<double> soundRate(std::span<const std::byte> samples, const SignalInfo& info) {
    const std::shared_ptr<Backend> backend = cpu::open(1);
    SignalInfo trial = info;
    for (const double rate : usualRates) {
        trial.rate = rate;
        if (evidenceIn(samples, trial, *backend, enough) >= enough) {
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
    std::vector<Guess> guesses = guessesFor(recording.info, recording.isRaw);
    const Guess* best = bestOf(guesses, start, enough);
    return best != nullptr ? best->mend : "";
}

Lookout::Lookout(const Recording& recording, const SignalInfo& info)
    : name_(recording.name), info_(info), guesses_(guessesFor(info, recording.isRaw)) {}

void Lookout::add(std::span<const std::byte> samples) {
    constexpr std::size_t widestStep = 256;
    const std::size_t size = soundingSamples * info_.sampleBytes();
    while (!guesses_.empty() && !samples.empty()) {
        const bool isWithin = passed_ >= nextStretch_;
        const std::span some =
            samples.first(std::min(samples.size(), nextStretch_ + (isWithin ? size : 0) - passed_));
        samples = samples.subspan(some.size());
        passed_ += some.size();
        if (isWithin) {
            stretch_.insert(stretch_.end(), some.begin(), some.end());
        }
        if (stretch_.size() == size) {
            finish();
            nextStretch_ += std::clamp(3 * nextStretch_, size, widestStep * size);
        }
    }
}

void Lookout::finish() {
    const std::vector<std::byte> samples = std::exchange(stretch_, {});
    if (info_.rate == 0 ? soundRate(samples, info_).has_value()
                        : evidenceIn(samples, info_, *cpu::open(1), 1) > 0) {
        guesses_.clear();
    } else if (const Guess* best = bestOf(guesses_, samples, 2 * enough)) {
        throw InputError(fmt::format(
            "{}: gives no Mode S message as {} at {}, but does with {}", name_,
            inWords(info_.format),
            info_.rate == 0 ? "any usual rate" : formatFigure(info_.rate, "Hz"), best->mend));
    }
}

} // namespace cw::transponder
