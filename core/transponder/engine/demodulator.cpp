#include "core/transponder/engine/demodulator.hpp"

#include "core/transponder/engine/proof.hpp"

namespace cw::transponder {
namespace {

/// The stronger chips of a reply's bits have so many times the noise's power. Noise gives 1.5.
constexpr float leastOverNoise = 3;

/// What two neighbouring bits lose by their pulses' overlap, named by their values.
struct Coupling {
    float oneOne;
    float oneZero;
    float zeroOne;
    float zeroZero;
};

} // namespace

Demodulator::Demodulator(const PulseModel& model, int repair)
    : model_(&model), repair_(repair), chips_(model) {}

// Sequence estimation on matched filters' outputs, in Ungerboeck's form. Pulses of amplitude A at
// the chips k have the log-likelihood 2 A / N times
//     sum of (height[k] - A overlap[k][0] / 2) - sum over pairs j < k of A overlap[j][k - j].
// That is a chain of two states, and a pass each way gives every bit its margin.
void Demodulator::decide(Hearing& hearing, int bits) {
    const float amplitude = hearing.amplitude;
    const auto gain = [&](int k) {
        const std::array<float, 4>& overlap = chips_.overlaps[k];
        // A chip far above the reply's own pulses holds another's, and says nothing either way.
        const float highest = amplitude * (1.5F * overlap[0] + 2 * overlap[1]);
        const float own = heights_[k] - amplitude * overlap[0] / 2;
        return std::max(std::min(own, 2 * (highest - heights_[k]) + amplitude * overlap[0] / 2),
                        std::min(own, amplitude * overlap[1]));
    };
    std::array<Coupling, longBits> couplings;
    for (int i = 0; i < bits; ++i) {
        const int k = firstDataChip + 2 * i;
        margins_[i] = gain(k) - gain(k + 1);
        couplings[i] = {amplitude * chips_.overlaps[k][2], amplitude * chips_.overlaps[k][3],
                        amplitude * chips_.overlaps[k + 1][1],
                        amplitude * chips_.overlaps[k + 1][2]};
    }
    std::array<float, longBits> fromEarlier;
    std::array<float, longBits> fromLater;
    float earlier = 0;
    float later = 0;
    for (int i = 0, j = bits - 1; j >= 0; ++i, --j) {
        fromEarlier[i] = earlier;
        fromLater[j] = later;
        const Coupling& next = couplings[i];
        const Coupling& last = couplings[std::max(j - 1, 0)];
        const float forward = earlier + margins_[i];
        const float backward = later + margins_[j];
        earlier = std::max(forward - next.oneOne, -next.zeroOne) -
                  std::max(forward - next.oneZero, -next.zeroZero);
        later = std::max(backward - last.oneOne, -last.oneZero) -
                std::max(backward - last.zeroOne, -last.zeroZero);
    }
    hearing.bytes = {};
    for (int byte = 0; byte < bits / 8; ++byte) {
        unsigned value = 0;
        for (int i = 8 * byte; i < 8 * byte + 8; ++i) {
            margins_[i] += fromEarlier[i] + fromLater[i];
            value = value << 1U | static_cast<unsigned>(margins_[i] > 0);
        }
        hearing.bytes[byte] = static_cast<std::uint8_t>(value);
    }
}

void Demodulator::weigh(Hearing& hearing, float noise) {
    const int end = hearing.chips();
    std::array<float, mostChips + 2> on{};
    for (int i = 0; i < hearing.bits; ++i) {
        const auto bit = static_cast<float>(hearing.bit(i));
        on[firstDataChip + 2 * i] = bit;
        on[firstDataChip + 2 * i + 1] = 1 - bit;
    }
    std::array<float, mostChips> expected;
    float height = 0;
    float unit = 0;
    float energy = 0;
    for (int k = firstDataChip; k < end; ++k) {
        const std::array<float, 4>& own = chips_.overlaps[k];
        expected[k] =
            on[k] * own[0] + (on[k + 1] * own[1] + on[k + 2] * own[2]) +
            (on[k - 1] * chips_.overlaps[k - 1][1] + on[k - 2] * chips_.overlaps[k - 2][2]);
        height += on[k] * heights_[k];
        unit += on[k] * expected[k];
        energy += own[0];
    }
    hearing.amplitude = std::max(height / unit, 0.0F);
    // The part of complex noise that is in phase has half its power.
    const float toNoise = static_cast<float>(2 * hearing.bits) / energy;
    std::array<float, longBits> errors;
    float total = 0;
    for (int i = 0; i < hearing.bits; ++i) {
        const int k = firstDataChip + 2 * i;
        const float first = heights_[k] - hearing.amplitude * expected[k];
        const float second = heights_[k + 1] - hearing.amplitude * expected[k + 1];
        errors[i] = (first * first + second * second) * toNoise;
        total += errors[i];
    }
    hearing.misfit = total / static_cast<float>(hearing.bits);
    // Interference comes in bursts, so a bit that fits badly is judged by its own misfit.
    for (int i = 0; i < hearing.bits; ++i) {
        const float local = std::max(std::max(hearing.misfit, noise), errors[i] / 2);
        confidence_[i] = 2 * hearing.amplitude * std::abs(margins_[i]) / local;
    }
}

void Demodulator::read(Hearing& hearing, float noise) {
    decide(hearing, hearing.bits);
    weigh(hearing, noise);
    prove(hearing, std::span(confidence_).first(hearing.bits), repair_);
}

/// The bits so far give a better time and amplitude, and the carrier.
Hearing Demodulator::readAgain(const Complex* video, float noise, Hearing hearing) {
    const Pulses pulses(hearing);
    hearing.centre = chips_.align(video, hearing.centre, model_->chip() / 4, pulses.all());
    chips_.sample(video, hearing.centre, 0, hearing.chips());
    heights_ = chips_.moduli;
    if (chips_.trackCarrier(pulses, hearing.chips())) {
        for (int k = firstDataChip; k < hearing.chips(); ++k) {
            heights_[k] = chips_.values[k].re * chips_.carrier[k].re +
                          chips_.values[k].im * chips_.carrier[k].im;
        }
    }
    weigh(hearing, noise);
    read(hearing, noise);
    return hearing;
}

bool Demodulator::looksLikeReply(Hearing& hearing, float noise) const {
    std::array<float, shortBits> pulses;
    float power = 0;
    float height = 0;
    for (int i = 0; i < shortBits; ++i) {
        const int k = firstDataChip + 2 * i;
        pulses[i] = std::max(chips_.moduli[k], chips_.moduli[k + 1]);
        power += pulses[i] * pulses[i];
        height += (chips_.moduli[k] + chips_.moduli[k + 1]) / shortBits;
    }
    const std::array<float, 4>& overlap = chips_.overlaps[0];
    hearing.amplitude = height / (overlap[0] + 2 * overlap[1]);
    if (hearing.hasPreamble) {
        float sum = 0;
        float unit = 0;
        for (const int k : preambleChips) {
            sum += chips_.moduli[k];
            unit += chips_.overlaps[k][0] + chips_.overlaps[k][2];
        }
        hearing.amplitude = sum / unit;
    }
    hearing.firstAmplitude = hearing.amplitude;
    const float expected = hearing.amplitude * overlap[0];
    int unlike = 0;
    for (const float pulse : pulses) {
        unlike +=
            static_cast<int>(pulse < 0.4F * expected) + static_cast<int>(pulse > 3 * expected);
    }
    return power > leastOverNoise * shortBits * noise * overlap[0] &&
           unlike <= (hearing.hasPreamble ? shortBits / 4 : 2);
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
        hearing.misfit > 1.5F * noise + allowed * hearing.power() * chips_.overlaps[0][0];
    if (hearing.proof == Proof::none && (hearing.amplitude < least || isShapeless)) {
        return std::nullopt;
    }
    if (hearing.isSettled()) {
        hearing.centre =
            chips_.align(video, hearing.centre, model_->chip() / 4, Pulses(hearing).ofShortReply());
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
