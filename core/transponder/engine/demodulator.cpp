#include "core/transponder/engine/demodulator.hpp"

#include "core/transponder/engine/four.hpp"
#include "core/transponder/engine/proof.hpp"

namespace cw::transponder {
namespace {

/// The stronger chips of a reply's bits have so many times the noise's power. Noise gives 1.5.
constexpr float leastOverNoise = 3;

/// A settled reply is timed by so many bits, which leave less error than the pulses' model does.
constexpr int timingBits = 24;

} // namespace

Demodulator::Demodulator(const PulseModel& model, int repair)
    : model_(&model), repair_(repair), chips_(model) {}

// Sequence estimation on matched filters' outputs, in Ungerboeck's form. Pulses of amplitude A at
// the chips k have the log-likelihood 2 A / N times
//     sum of (height[k] - A overlap[0] / 2) - sum over pairs j < k of A overlap[k - j].
// That is a chain of two states, and a pass each way gives every bit its margin. What a bit tells
// its neighbour is its own margin so far, cut to the range of what their pulses' overlap can cost.
void Demodulator::decide(Hearing& hearing, int bits) {
    const float amplitude = hearing.amplitude;
    const PulseModel::Overlap& overlap = chips_.overlap;
    const float half = amplitude * overlap[0] / 2;
    const float highest = amplitude * (1.5F * overlap[0] + 2 * overlap[1]);
    const Four neutral = fourOf(amplitude * overlap[1]);
    // A chip far above the reply's own pulses holds another's, and says nothing either way.
    const auto gainOf = [&](Four height) {
        return lesser(height - half, greater(2 * (highest - height) + half, neutral));
    };
    std::array<float, longBits> own;
    for (int i = 0; i < bits; i += 4) {
        putFour(gainOf(fourAt(&heights_[0][firstBit + i])) -
                    gainOf(fourAt(&heights_[1][firstBit + i])),
                &own[i]);
    }
    const float low = amplitude * (overlap[2] - overlap[1]);
    const float high = amplitude * (overlap[3] - overlap[2]);
    const Four lows{low, -high};
    const Four highs{high, -low};
    std::array<float, longBits> fromLater;
    Four told{};
    for (int i = 0, j = bits - 1; j >= 0; ++i, --j) {
        fromLater[j] = told[1];
        told += Four{own[i], own[j]};
        margins_[i] = told[0];
        told = lesser(greater(told, lows), highs);
    }
    hearing.bytes = {};
    for (int i = 0; i < bits; i += 8) {
        const Four first = fourAt(&margins_[i]) + fourAt(&fromLater[i]);
        const Four last = fourAt(&margins_[i + 4]) + fourAt(&fromLater[i + 4]);
        putFour(first, &margins_[i]);
        putFour(last, &margins_[i + 4]);
        hearing.bytes[i / 8] = static_cast<std::uint8_t>(
            totalOf((16 * isBelow(Four{}, first) + isBelow(Four{}, last)) * Four{8, 4, 2, 1}));
    }
}

void Demodulator::weigh(Hearing& hearing, float noise) {
    const int bits = hearing.bits;
    const PulseModel::Overlap overlap = chips_.overlap;
    // 1 for a pulse in the early chip, and 0 for one in the late chip. The pause comes first.
    std::array<float, longBits + 2> early;
    for (int i = 0; i < bits; i += 4) {
        putFour(isBelow(Four{}, fourAt(&margins_[i])), &early[1 + i]);
    }
    early[0] = 1;
    early[1 + bits] = 0;
    std::array<std::array<float, longBits>, 2> expected;
    Four height{};
    Four unit{};
    for (int i = 0; i < bits; i += 4) {
        const Four before = fourAt(&early[i]);
        const Four own = fourAt(&early[i + 1]);
        const Four after = fourAt(&early[i + 2]);
        const Four first =
            own * overlap[0] + (2 - own - before) * overlap[1] + (before + after) * overlap[2];
        const Four second =
            (1 - own) * overlap[0] + (own + after) * overlap[1] + (2 - before - after) * overlap[2];
        putFour(first, &expected[0][i]);
        putFour(second, &expected[1][i]);
        height += own * fourAt(&heights_[0][firstBit + i]) +
                  (1 - own) * fourAt(&heights_[1][firstBit + i]);
        unit += own * first + (1 - own) * second;
    }
    const float amplitude = std::max(totalOf(height) / totalOf(unit), 0.0F);
    // A chip's error has half the noise's power, as only the part in phase counts.
    std::array<float, longBits> errors;
    Four total{};
    for (int i = 0; i < bits; i += 4) {
        const Four first = fourAt(&heights_[0][firstBit + i]) - amplitude * fourAt(&expected[0][i]);
        const Four second =
            fourAt(&heights_[1][firstBit + i]) - amplitude * fourAt(&expected[1][i]);
        const Four error = (first * first + second * second) * (1 / overlap[0]);
        putFour(error, &errors[i]);
        total += error;
    }
    hearing.amplitude = amplitude;
    hearing.misfit = totalOf(total) / static_cast<float>(bits);
    // Interference comes in bursts, so a bit that fits badly is judged by its own misfit.
    const Four usual = fourOf(std::max(hearing.misfit, noise));
    for (int i = 0; i < bits; i += 4) {
        const Four margin = fourAt(&margins_[i]);
        putFour(2 * amplitude * greater(margin, -margin) / greater(usual, fourAt(&errors[i]) / 2),
                &confidence_[i]);
    }
}

void Demodulator::read(Hearing& hearing, float noise) {
    decide(hearing, hearing.bits);
    weigh(hearing, noise);
    prove(hearing, std::span(confidence_).first(hearing.bits), repair_);
}

/// The bits so far give a better time and amplitude, and the carrier.
Hearing Demodulator::readAgain(const Complex* video, float noise, Hearing hearing) {
    const Pulses pulses(hearing, hearing.bits);
    hearing.centre = chips_.align(video, hearing.centre, model_->chip() / 4, pulses.all());
    chips_.sample(video, hearing.centre, 0, hearing.chips());
    heights_ = chips_.moduli;
    if (chips_.trackCarrier(pulses, hearing.chips())) {
        for (int k = firstDataChip; k < hearing.chips(); ++k) {
            heights_[k % 2][k / 2] =
                chips_.at(k).re * chips_.carrier[k].re + chips_.at(k).im * chips_.carrier[k].im;
        }
    }
    weigh(hearing, noise);
    read(hearing, noise);
    return hearing;
}

bool Demodulator::looksLikeReply(Hearing& hearing, float noise) const {
    const ChipRows& moduli = chips_.moduli;
    const PulseModel::Overlap& overlap = chips_.overlap;
    if (hearing.hasPreamble) {
        float sum = 0;
        for (const int k : preambleChips) {
            sum += moduli[k % 2][k / 2];
        }
        hearing.amplitude = sum / (preambleChips.size() * (overlap[0] + overlap[2]));
    } else {
        Four sum{};
        for (int i = firstBit; i < firstBit + shortBits; i += 4) {
            sum += fourAt(&moduli[0][i]) + fourAt(&moduli[1][i]);
        }
        hearing.amplitude = totalOf(sum) / (shortBits * (overlap[0] + 2 * overlap[1]));
    }
    hearing.firstAmplitude = hearing.amplitude;
    const Four expected = fourOf(hearing.amplitude * overlap[0]);
    Four power{};
    Four unlike{};
    for (int i = firstBit; i < firstBit + shortBits; i += 4) {
        const Four pulse = greater(fourAt(&moduli[0][i]), fourAt(&moduli[1][i]));
        power += pulse * pulse;
        unlike += isBelow(pulse, 0.4F * expected) + isBelow(3 * expected, pulse);
    }
    return totalOf(power) > leastOverNoise * shortBits * noise * overlap[0] &&
           totalOf(unlike) <= (hearing.hasPreamble ? 14.0F : 2.0F);
}

std::optional<Hearing> Demodulator::hear(const Complex* video, float noise, Lead lead,
                                         float least) {
    Hearing hearing{lead.centre, lead.hasPreamble};
    if (lead.hasPreamble) {
        hearing.centre = chips_.align(video, lead.centre, model_->chip() / 3, preambleChips);
    }
    chips_.sample(video, hearing.centre, 0, hearing.chips());
    if (!looksLikeReply(hearing, noise)) {
        return std::nullopt;
    }
    heights_ = chips_.moduli;
    decide(hearing, 8);
    if (hearing.bit(0)) {
        chips_.sample(video, hearing.centre, hearing.chips(), mostChips);
        heights_ = chips_.moduli;
        hearing.bits = longBits;
    }
    read(hearing, noise);
    const float allowed = lead.hasPreamble ? 0.7F : 0.1F;
    const bool isShapeless =
        hearing.misfit > 1.5F * noise + allowed * hearing.power() * chips_.overlap[0];
    if (hearing.proof == Proof::none && (hearing.amplitude < least || isShapeless)) {
        return std::nullopt;
    }
    if (hearing.isSettled()) {
        hearing.centre = chips_.align(video, hearing.centre, model_->chip() / 4,
                                      Pulses(hearing, timingBits).all());
    }
    // Bits that are beyond doubt will not change, and a fragment will not become a message.
    if (hearing.doubt < 1e-3F || (!lead.hasPreamble && !hasKnownFormat(hearing))) {
        return hearing;
    }
    Hearing latest = hearing;
    for (int pass = 0; pass < 2 && !hearing.isSettled(); ++pass) {
        latest = readAgain(video, noise, latest);
        const bool isGaining = latest.doubt < 0.7F * hearing.doubt;
        hearing = latest.isBetterThan(hearing) ? latest : hearing;
        if (!isGaining) {
            break;
        }
    }
    return hearing;
}

} // namespace cw::transponder
