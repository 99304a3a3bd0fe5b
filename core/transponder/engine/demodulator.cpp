#include "core/transponder/engine/demodulator.hpp"

#include "core/transponder/engine/proof.hpp"

namespace cw::transponder {
namespace {

/// A settled reply is timed by so many bits, which leave less error than the pulses' model does.
constexpr int timingBits = 24;

} // namespace

Demodulator::Demodulator(const PulseModel& model, int repair)
    : model_(&model), repair_(repair), chips_(model) {}

void Demodulator::read(Hearing& hearing, float noise) {
    rows_.decide(hearing, hearing.bits);
    rows_.weigh(hearing, noise);
    prove(hearing, std::span(rows_.confidence).first(hearing.bits), repair_);
}

void Demodulator::sample(const Complex* video, double centre, int first, int end) {
    chips_.sample(video, centre, first, end);
    rows_.heights = &chips_.moduli;
    rows_.overlap = chips_.overlap;
}

/// The bits so far give a better time and amplitude, and the carrier.
Hearing Demodulator::readAgain(const Complex* video, float noise, Hearing hearing) {
    const Pulses pulses(hearing, hearing.bits);
    hearing.centre = chips_.align(video, hearing.centre, model_->chip() / 4, pulses.all());
    sample(video, hearing.centre, 0, hearing.chips());
    if (chips_.trackCarrier(pulses)) {
        chips_.findInPhase(hearing.bits, inPhase_);
        rows_.heights = &inPhase_;
    }
    rows_.weigh(hearing, noise);
    read(hearing, noise);
    return hearing;
}

std::optional<Hearing> Demodulator::hear(const Complex* video, float noise, Lead lead,
                                         float least) {
    Hearing hearing{lead.centre, lead.hasPreamble};
    if (lead.hasPreamble) {
        hearing.centre = chips_.align(video, lead.centre, model_->chip() / 3, preambleChips);
    }
    sample(video, hearing.centre, 0, hearing.chips());
    if (!rows_.looksLikeReply(hearing, noise)) {
        return std::nullopt;
    }
    rows_.decide(hearing, 8);
    if (hearing.bit(0)) {
        sample(video, hearing.centre, hearing.chips(), mostChips);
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
    // Bits that are beyond doubt will not change, and a fragment will not become a message. Any
    // that starts with two ones has format 24.
    const bool isFragment =
        !lead.hasPreamble && (!hasKnownFormat(hearing) || hearing.format() == 24);
    if (hearing.doubt < 1e-3F || isFragment) {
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
