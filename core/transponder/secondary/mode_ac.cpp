#include "core/transponder/secondary/mode_ac.hpp"

#include "core/transponder/messages/codes.hpp"
#include "core/transponder/secondary/garble.hpp"

#include <bit>

namespace cw::transponder {
namespace {

// A slot is empty below the first share of the framing pulses' power, and holds a pulse between
// the other two. Anything else is left to readGarbled.
constexpr float mostEmpty = 0.4F * 0.4F;
constexpr float leastSet = 0.68F * 0.68F;
constexpr float mostSet = 1.4F * 1.4F;
/// Mode S hides the slots of a reply whose power is not this many times its own.
constexpr float aboveModeS = 8;

/// The least power of a reply's pulses, over the noise in one sample.
float thresholdOf(const PulseShape& shape, double snr) {
    // Each sample in a pulse adds to its energy, but also to the noise's chances.
    return snr > 0 ? static_cast<float>(fromDecibels(snr)) : 20 / shape.energy + 0.6F;
}

class BracketReader {
public:
    BracketReader(const Video& video, std::span<const Reply> modeS, double snr)
        : meter_(video, video.sum, beforeBracket, afterBracket), modeS_(modeS),
          threshold_(std::sqrt(thresholdOf(meter_.shape(), snr) * meter_.noise())) {}

    /// The times must ascend.
    std::optional<Reply> read(double time) {
        meter_.moveTo(time);
        const float at = meter_.local(time) + pulseWidth / 2;
        const float hidden = modeSLevel(time);
        const Pulse first = meter_.near(at);
        if (first.amplitude < hidden) {
            return std::nullopt;
        }
        const Pulse last = meter_.near(at + bracketSpan).moved(-lastSlot);
        std::optional<Reading> reading = readFramed(first, last, std::max(threshold_, hidden));
        if (!reading || reading->first.amplitude < std::max(threshold_, hidden)) {
            return std::nullopt;
        }
        reading->isGarbled = reading->isGarbled || hidden > 0 || hasOtherPulses(*reading);
        return replyOf(*reading);
    }

private:
    /// The least amplitude that the Mode S replies around a bracket leave readable.
    float modeSLevel(double time) {
        const auto endOf = [](const Reply& reply) {
            return reply.time + 8e-6 * (1 + reply.length);
        };
        while (!modeS_.empty() && endOf(modeS_.front()) < time) {
            modeS_ = modeS_.subspan(1);
        }
        float level = -INFINITY;
        for (const Reply& reply : modeS_) {
            if (reply.time > time + 1e-6 * (bracketSpan + 2 * pulseWidth)) {
                break;
            }
            level = endOf(reply) < time ? level : std::max(level, reply.level);
        }
        return level == -INFINITY ? 0 : std::sqrt(aboveModeS) * std::exp(level * 0.11513F);
    }

    /// Each framing pulse gives its own view of where the first lies.
    [[nodiscard]] std::optional<Reading> readFramed(Pulse first, Pulse last, float least) const {
        const auto [weaker, stronger] = std::minmax(first.amplitude, last.amplitude);
        if (stronger < least) {
            return std::nullopt;
        }
        const Pulse both{(first.at + last.at) / 2, (weaker + stronger) / 2};
        const bool isPair = stronger - weaker < 0.25F * both.amplitude + 3 * meter_.scatter() &&
                            std::abs(first.at - last.at) < meter_.slack(0.7F * both.amplitude);
        if (isPair) {
            if (const auto reading = readPlain(both); reading && isOnlyReading(*reading)) {
                return isCrowded(meter_, both, earlier) ? std::nullopt : reading;
            }
        }
        const bool isFirstClean = (isPair || first.amplitude >= least) && isClean(first, earlier);
        const bool isLastClean = (isPair || last.amplitude >= least) && isClean(last, later);
        std::optional<Reading> reading;
        if (isPair && isFirstClean && isLastClean) {
            reading = readGarbled(meter_, both, true, true);
        }
        if (!reading && isFirstClean) {
            reading = readGarbled(meter_, first, true, false);
        }
        if (!reading && isLastClean) {
            reading = readGarbled(meter_, last, false, true);
        }
        return reading;
    }

    /// Whether the framing pulse on that side begins or ends something, by itself.
    [[nodiscard]] bool isClean(Pulse first, int side) const {
        const Pulse frame = first.moved(frameOn(side));
        const float expected = frame.amplitude * frame.amplitude;
        return meter_.power(frame.at + 0.8F * static_cast<float>(side)) < 0.3F * expected &&
               !isCovered(meter_, frame, side) && !isCrowded(meter_, frame, side);
    }

    /// For a reply in which every slot is clearly empty or clearly holds one of its pulses.
    [[nodiscard]] std::optional<Reading> readPlain(Pulse first) const {
        const float expected = first.amplitude * first.amplitude;
        std::array<float, lastSlot> powers{};
        unsigned filled = 0;
        for (int slot = 1; slot < lastSlot; ++slot) {
            powers[slot] = meter_.power(first.moved(slot).at);
            filled |= static_cast<unsigned>(powers[slot] > mostEmpty * expected) << slot;
        }
        Reading reading{first, filled | 1U | 1U << lastSlot};
        if (reading.holds(emptySlot)) {
            return std::nullopt;
        }
        const float slack = meter_.slack(first.amplitude);
        float skews = 0;
        float amplitudes = 2 * first.amplitude;
        for (; filled != 0; filled &= filled - 1) {
            const int slot = std::countr_zero(filled);
            const float skew = meter_.skew(first.moved(slot).at);
            if (powers[slot] < leastSet * expected || powers[slot] > mostSet * expected ||
                std::abs(skew) > slack) {
                return std::nullopt;
            }
            skews += skew;
            amplitudes += std::sqrt(powers[slot]);
        }
        const auto count = static_cast<float>(std::popcount(reading.slots));
        reading.first = {first.at + skews / count, amplitudes / count};
        return reading;
    }

    /// Whether none of the pulses may be a framing pulse of another reply on the same grid. Between
    /// two such replies lies a phantom, even if each of them could be explained away.
    [[nodiscard]] bool isOnlyReading(const Reading& reading) const {
        int sides = 0;
        for (const int side : {earlier, later}) {
            bool hasPartner = false;
            for (unsigned left = reading.slots & ~(1U << frameOn(-side)); left != 0;
                 left &= left - 1) {
                const int slot = std::countr_zero(left) + side * lastSlot;
                const Pulse partner = reading.first.moved(slot);
                if (!hasPulseLike(meter_, partner) || (slot == identSlot && hasIdent(reading))) {
                    continue;
                }
                if (!standsApart(meter_, partner, reading.first.at, side)) {
                    return false;
                }
                hasPartner = true;
            }
            sides += hasPartner ? 1 : 0;
        }
        return sides < 2;
    }

    [[nodiscard]] bool hasIdent(const Reading& reading) const {
        const Pulse ident = reading.first.moved(identSlot);
        if (!hasPulseLike(meter_, ident)) {
            return false;
        }
        const float pulse = ident.amplitude * ident.amplitude * meter_.shape().energy;
        const float around = meter_.energy(ident.at - 3.5F, ident.at - 0.8F) +
                             meter_.energy(ident.at + 0.8F, ident.at + 5);
        const float scatter = meter_.noise() * std::sqrt(7 * meter_.shape().samplesPerMicrosecond);
        const float power = meter_.power(ident.at) / (ident.amplitude * ident.amplitude);
        return power > leastSet && power < mostSet && around < 0.4F * pulse + 3 * scatter &&
               !standsApart(meter_, ident, reading.first.at, later) &&
               !(reading.isGarbled && hasPulseLike(meter_, ident.moved(-lastSlot)) &&
                 !reading.holds(identSlot - lastSlot));
    }

    /// Whether the bracket holds more energy than its own pulses and the noise bring.
    [[nodiscard]] bool hasOtherPulses(const Reading& reading) const {
        const Pulse first = reading.first;
        const float pulse = first.amplitude * first.amplitude * meter_.shape().energy;
        const auto count = static_cast<float>(std::popcount(reading.slots));
        const float all = meter_.energy(first.at - 0.7F, first.at + bracketSpan + 0.7F);
        const float scatter =
            meter_.noise() * std::sqrt(bracketSpan * meter_.shape().samplesPerMicrosecond);
        return all - count * pulse > (0.25F + 0.08F * count) * pulse + 4 * scatter;
    }

    [[nodiscard]] Reply replyOf(const Reading& reading) const {
        unsigned pulses = 0;
        for (int slot = 1; slot < lastSlot; ++slot) {
            pulses = pulses << 1U | (reading.holds(slot) ? 1U : 0U);
        }
        const float level = 20 * std::log10(reading.first.amplitude);
        return {.time = meter_.seconds(reading.first.at - pulseWidth / 2),
                .mode = Mode::ac,
                .code = codeOfPulses(static_cast<std::uint16_t>(pulses)),
                .hasIdent = hasIdent(reading),
                .level = level,
                .snr = level - noiseLevel_,
                .isGarbled = reading.isGarbled};
    }

    PulseMeter meter_;
    std::span<const Reply> modeS_;
    /// An amplitude.
    float threshold_;
    float noiseLevel_ = 10 * std::log10(meter_.noise());
};

} // namespace

std::vector<Reply> readModeAc(const Video& video, std::span<const double> brackets,
                              std::span<const Reply> modeS, double snr) {
    // Brackets this close to a reply are the same reply.
    const double same = 0.25e-6 + 0.5 / video.rate;
    BracketReader reader(video, modeS, snr);
    std::vector<Reply> replies;
    const auto isKnown = [&](double time) {
        return !replies.empty() && time - replies.back().time < same;
    };
    for (const double time : brackets) {
        if (isKnown(time)) {
            continue;
        }
        if (std::optional<Reply> reply = reader.read(time); reply && !isKnown(reply->time)) {
            measureChannels(video, *reply);
            replies.push_back(std::move(*reply));
        }
    }
    return replies;
}

} // namespace cw::transponder
