#pragma once

// Signals for the receiver's tests, and what it makes of them.

#include "core/base/random.hpp"
#include "core/transponder/engine/receiver.hpp"
#include "core/transponder/model/digitizer.hpp"
#include "core/transponder/model/encoder.hpp"
#include "core/transponder/model/modulator.hpp"
#include "tests/support/engine_fixtures.hpp"

namespace cw::test::air {

using namespace transponder;
using Number = SampleFormat::Number;

inline constexpr SampleFormat cu8{Number::unsignedInteger, 1, true, std::endian::little, true};
inline constexpr SampleFormat cs16{Number::signedInteger, 2, true, std::endian::little, true};

/// At a level in decibels of full scale, with a carrier that is up to 150 kHz off.
inline TrueReply sent(Reply reply, double time, double level) {
    const Random random(static_cast<std::uint64_t>(time * 1e9), "carrier");
    reply.time = time;
    reply.level = static_cast<float>(level);
    return {.judged = {reply},
            .frequency = 300e3 * (random.uniform(0) - 0.5),
            .phase = random.uniform(1)};
}

/// Each differs from the others, and eight aircraft take turns.
inline Reply squitter(int index) {
    return encode::position(0x4d2023 + 0x10101 * (index % 8), 37 + 0.0137 * index,
                            13 + 0.0071 * index, 7000, index % 2 == 1);
}

/// A time in a row of them that falls anywhere between two samples.
inline double slot(int index, double spacing = 300e-6) {
    return spacing * (index + 0.5) + 1e-6 * Random(1, "slot").uniform(index);
}

struct Air {
    SignalInfo info;
    /// In 2 MHz.
    double noise = -35;
    /// In the order of time.
    std::vector<TrueReply> replies{};

    [[nodiscard]] std::unique_ptr<Signal> signal(double seconds) const {
        SignalInfo whole = info;
        whole.samples = std::llround(seconds * info.rate);
        return modulate(
            whole, noise + toDecibels(info.rate / 2e6), 1,
            [all = replies](double start, double end) {
                std::vector<TrueReply> some;
                std::ranges::copy_if(all, std::back_inserter(some), [&](const TrueReply& reply) {
                    return reply.judged.reply.time >= start && reply.judged.reply.time < end;
                });
                return some;
            });
    }

    /// To just after the last reply, unless told.
    [[nodiscard]] std::vector<std::byte> stored(double seconds = 0) const {
        const auto source =
            signal(seconds > 0 ? seconds : replies.back().judged.reply.time + 125e-6);
        std::vector<std::byte> bytes(source->info().samples.value_or(0) * info.sampleBytes());
        for (std::span rest(bytes); !rest.empty();) {
            rest = rest.subspan(source->read(rest) * info.sampleBytes());
        }
        return bytes;
    }

    [[nodiscard]] std::vector<Complex> samples(double seconds) const {
        const std::vector<std::byte> bytes = stored(seconds);
        std::vector<Complex> all(bytes.size() / info.format.size());
        convertSamples(Conversion(info.format), reinterpret_cast<const char*>(bytes.data()), all);
        return all;
    }

    /// The reply that was sent, or null for one that was invented.
    [[nodiscard]] const Reply* truthOf(const Reply& heard) const {
        const auto found = std::ranges::find_if(replies, [&](const TrueReply& known) {
            const Reply& reply = known.judged.reply;
            return std::abs(reply.time - heard.time) < 0.5e-6 && reply.mode == heard.mode &&
                   reply.bytes == heard.bytes && reply.code == heard.code;
        });
        return found == replies.end() ? nullptr : &found->judged.reply;
    }

    /// The share of the replies that were heard, or -1 if any was invented.
    [[nodiscard]] double yield(std::span<const Reply> heard) const {
        const bool areTrue = std::ranges::all_of(
            heard, [&](const Reply& reply) { return truthOf(reply) != nullptr; });
        return areTrue ? static_cast<double>(heard.size()) / static_cast<double>(replies.size())
                       : -1;
    }
};

inline void append(std::vector<Reply>& all, const std::vector<Reply>& more) {
    all.insert(all.end(), more.begin(), more.end());
}

/// Pushes up to `most` samples at a time.
inline std::vector<Reply> receive(const SignalInfo& info, std::span<const std::byte> bytes,
                                  Backend& backend = *backends().front(),
                                  const ReceiverSettings& settings = {},
                                  std::size_t most = 1U << 30U) {
    Receiver receiver(info, settings, backend, 0);
    std::vector<Reply> replies;
    while (!bytes.empty()) {
        const std::size_t size =
            std::min({bytes.size(), receiver.input().size(), most * info.sampleBytes()});
        std::ranges::copy(bytes.first(size), receiver.input().begin());
        append(replies, receiver.push(size / info.sampleBytes()));
        bytes = bytes.subspan(size);
    }
    append(replies, receiver.drain());
    return replies;
}

inline std::vector<std::byte> storedAs(const SampleFormat& format, std::vector<Complex> samples) {
    std::vector<std::byte> bytes(samples.size() * format.size());
    digitize(samples, format, bytes.data());
    return bytes;
}

} // namespace cw::test::air
