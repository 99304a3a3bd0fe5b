#include "core/transponder/secondary/mode_ac.hpp"

#include "core/transponder/messages/codes.hpp"
#include "core/transponder/secondary/blankets.hpp"
#include "core/transponder/secondary/garble.hpp"

#include <bit>

namespace cw::transponder {
namespace {

// A slot is empty below the first share of the framing pulses' power, and holds a pulse between
// the other two. Anything else is left to readGarbled.
constexpr float mostEmpty = 0.4F * 0.4F;
constexpr float leastSet = 0.68F * 0.68F;
constexpr float mostSet = 1.4F * 1.4F;
/// A blanket hides the slots of a reply whose amplitude is not this many times its own.
constexpr float aboveBlanket = 2.8F;

/// The least power of a reply's pulses, over the noise in one sample.
float thresholdOf(const PulseShape& shape, double snr) {
    // Each sample in a pulse adds to its energy, but also to the noise's chances.
    return snr > 0 ? static_cast<float>(fromDecibels(snr)) : 16 / shape.energy + 0.5F;
}

/// Reads brackets in the order of time.
class BracketReader {
public:
    BracketReader(const Video& video, std::span<const Blanket> blankets, double snr)
        : meter_(video, video.sum, beforeBracket, afterBracket), blankets_(blankets),
          threshold_(std::sqrt(thresholdOf(meter_.shape(), snr) * meter_.noise())),
          blur_(0.25F + 0.6F / meter_.shape().samplesPerMicrosecond) {}

    std::optional<Reply> read(double time) {
        if (isTaken(time)) {
            return std::nullopt;
        }
        meter_.moveTo(time);
        const float at = meter_.local(time) + pulseWidth / 2;
        // Most brackets join a pulse to another's skirt, or to noise.
        const auto [weaker, stronger] =
            std::minmax({meter_.power(at), meter_.power(at + bracketSpan)});
        if (stronger < 0.3F * threshold_ * threshold_ ||
            stronger > 2 * loudestRival * loudestRival * weaker) {
            return std::nullopt;
        }
        const float hidden = survey(time, std::sqrt(stronger));
        const float least = std::max(threshold_, hidden);
        if (stronger < 0.5F * hidden * hidden) {
            return std::nullopt;
        }
        std::optional<Reading> reading =
            readFramed(meter_.near(at), meter_.near(at + bracketSpan).moved(-lastSlot), least);
        if (!reading || reading->first.amplitude < least) {
            return std::nullopt;
        }
        const double start = meter_.seconds(reading->first.at - pulseWidth / 2);
        if (start - latest_.time < 1e-6 * blur_) {
            return std::nullopt;
        }
        reading->isGarbled = reading->isGarbled || hidden > 0;
        reading->slots |= hasIdent(*reading) ? 1U << identSlot : 0;
        latest_ = {start, reading->isGarbled ? 1U : reading->slots, reading->isGarbled};
        return replyOf(*reading, start);
    }

private:
    /// Whether a pulse that begins at this time is the latest reply's, and no other's.
    [[nodiscard]] bool isTaken(double time) const {
        const double since = (time - latest_.time) * 1e6;
        if (since > identSlot * slotSpacing + blur_ || since < -blur_) {
            return false;
        }
        const int slot = static_cast<int>(since / slotSpacing + 0.5);
        return (latest_.slots >> slot & 1U) != 0 && std::abs(since - slot * slotSpacing) < blur_;
    }

    /// Confines the meter to what lies between the latest reply and the blankets that are as strong
    /// as a bracket. Gives the least amplitude that can be read above those that it touches.
    float survey(double time, float amplitude) {
        constexpr double span = 1e-6 * (bracketSpan + 2 * pulseWidth);
        while (!blankets_.empty() && blankets_.front().end < time - span) {
            blankets_ = blankets_.subspan(1);
        }
        const bool isOver = !latest_.isGarbled && latest_.time + span < time;
        double from = isOver ? latest_.time + span : -INFINITY;
        double to = INFINITY;
        float hidden = 0;
        for (const Blanket& blanket : blankets_) {
            if (blanket.start > time + 2 * span) {
                break;
            }
            const float above = aboveBlanket * blanket.amplitude;
            if (blanket.end >= time && blanket.start <= time + span) {
                hidden = std::max(hidden, above);
            } else if (above > amplitude && blanket.end < time) {
                from = std::max(from, blanket.end);
            } else if (above > amplitude) {
                to = std::min(to, blanket.start);
            }
        }
        meter_.confine(meter_.local(from), meter_.local(to));
        return hidden;
    }

    /// Each framing pulse gives its own view of where the first lies.
    [[nodiscard]] std::optional<Reading> readFramed(Pulse first, Pulse last, float least) const {
        const auto [weaker, stronger] = std::minmax(first.amplitude, last.amplitude);
        if (stronger < least || stronger > loudestRival * weaker) {
            return std::nullopt;
        }
        const Pulse both{(first.at + last.at) / 2, (weaker + stronger) / 2};
        const bool isPair = stronger - weaker < 0.3F * both.amplitude + 3 * meter_.scatter() &&
                            std::abs(first.at - last.at) < meter_.slack(both.amplitude) + blur_ / 5;
        if (isPair) {
            const std::optional<Reading> reading = readPlain(both);
            if (reading && !hasOtherPulses(meter_, *reading) && hasGridToItself(*reading)) {
                return reading;
            }
        }
        const auto ifClean = [&](Pulse view, int side) {
            const bool isLoud = isPair || view.amplitude >= least;
            return isLoud && isClean(view, side) ? std::optional(view) : std::nullopt;
        };
        return readGarbled(meter_, {ifClean(first, earlier), ifClean(last, later), isPair});
    }

    /// Whether the framing pulse on that side begins or ends something, by itself.
    [[nodiscard]] bool isClean(Pulse first, int side) const {
        const Pulse frame = first.moved(frameOn(side));
        const float expected = frame.amplitude * frame.amplitude;
        return meter_.power(frame.at + 0.8F * static_cast<float>(side)) < 0.3F * expected &&
               !isCovered(meter_, frame, side);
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

    /// Whether no other reply of like level overlaps on the same grid. Between two such replies
    /// lies a phantom, even if each of them could be explained away.
    [[nodiscard]] bool hasGridToItself(const Reading& reading) const {
        int neighbours = 0;
        for (const int side : {earlier, later}) {
            const std::optional<Pulse> other = nextOnGrid(reading, side);
            if (other && !standsApart(meter_, meter_.near(other->at), reading.first.at, side)) {
                return false;
            }
            neighbours += other ? 1 : 0;
        }
        return neighbours < 2;
    }

    /// The nearest pulse on that side that is like the reading's own, and not accounted for.
    [[nodiscard]] std::optional<Pulse> nextOnGrid(const Reading& reading, int side) const {
        const Pulse frame = reading.first.moved(frameOn(side));
        for (int slots = 1; slots <= lastSlot; ++slots) {
            const Pulse pulse = frame.moved(side * slots);
            if (hasPulseLike(meter_, pulse) &&
                !(side * slots == identSlot - lastSlot && hasIdent(reading))) {
                return pulse;
            }
        }
        return std::nullopt;
    }

    [[nodiscard]] bool hasIdent(const Reading& reading) const {
        const Pulse ident = reading.first.moved(identSlot);
        if (!hasPulseLike(meter_, ident)) {
            return false;
        }
        // It is the only pulse there, and not the end of a rival that garbled C2.
        const float expected = ident.amplitude * ident.amplitude;
        const float power = meter_.power(ident.at);
        return power > leastSet * expected && power < mostSet * expected &&
               !meter_.holdsMore(ident.at - 3.5F, ident.at + 18, power + 0.5F * expected) &&
               !(reading.isGarbled &&
                 meter_.power(ident.moved(-lastSlot).at) > mostEmpty * expected);
    }

    [[nodiscard]] Reply replyOf(const Reading& reading, double time) const {
        unsigned pulses = 0;
        for (int slot = 1; slot < lastSlot; ++slot) {
            pulses = pulses << 1U | (reading.holds(slot) ? 1U : 0U);
        }
        const float level = 20 * std::log10(reading.first.amplitude);
        return {.time = time,
                .mode = Mode::ac,
                .code = codeOfPulses(static_cast<std::uint16_t>(pulses)),
                .hasIdent = reading.holds(identSlot),
                .level = level,
                .snr = level - noiseLevel_,
                .isGarbled = reading.isGarbled};
    }

    PulseMeter meter_;
    std::span<const Blanket> blankets_;
    /// An amplitude.
    float threshold_;
    /// Pulses that are fewer microseconds apart look like one.
    float blur_;
    /// The latest reply, and those of its slots that it is known to have to itself.
    struct {
        double time = -INFINITY;
        unsigned slots = 0;
        bool isGarbled = false;
    } latest_;
    float noiseLevel_ = 10 * std::log10(meter_.noise());
};

} // namespace

std::vector<Reply> readModeAc(const Video& video, std::span<const double> brackets,
                              std::span<const Reply> modeS, double snr) {
    const std::vector<Blanket> blankets = findBlankets(video, brackets, modeS);
    BracketReader reader(video, blankets, snr);
    std::vector<Reply> replies;
    for (const double time : brackets) {
        if (std::optional<Reply> reply = reader.read(time)) {
            measureChannels(video, *reply);
            replies.push_back(std::move(*reply));
        }
    }
    return replies;
}

} // namespace cw::transponder
