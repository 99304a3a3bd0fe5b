#include "core/radar/fields/processing.hpp"

#include "core/scenario/section_builder.hpp"

namespace cw::radar {
namespace {

void declareMotions(ProcessingFields& f, SectionBuilder& s) {
    s.choice(f.doppler, "doppler", "Doppler filters", {"fft", "bank"},
             "The bank makes one map for each hypothesis of velocity and acceleration, and "
             "follows a target across range cells.");
    s.quantity(f.minVelocity, "min_velocity", "Min. velocity", Unit::metrePerSecond, {},
               {-1e5, 1e5},
               "Where the bank, and the search across pulse rates, begin. Positive is away. Auto "
               "mirrors the greatest.");
    s.quantity(
        f.maxVelocity, "max_velocity", "Max. velocity", Unit::metrePerSecond, {}, {-1e5, 1e5},
        "Where they end. Auto gives the bank five velocities, and is otherwise what the pulse "
        "rates tell apart.");
    s.quantity(f.minAcceleration, "min_acceleration", "Min. accel.", Unit::metrePerSecondSquared,
               {}, {-1e5, 1e5}, "Where the bank's accelerations begin. Auto mirrors the greatest.");
    s.quantity(f.maxAcceleration, "max_acceleration", "Max. accel.", Unit::metrePerSecondSquared,
               {}, {-1e5, 1e5}, "Where they end. Auto mirrors the least, or is 0.");
    s.quantity(f.bankLoss, "bank_loss", "Bank's loss", Unit::decibel, 0.5, {0.01, 6},
               "What a target midway between two hypotheses may lose, in velocity and again in "
               "acceleration.");
    s.quantity(f.velocityStep, "velocity_step", "Velocity step", Unit::metrePerSecond, {},
               {1e-4, 1e5}, "Between hypotheses. Auto follows the loss.");
    s.quantity(f.accelerationStep, "acceleration_step", "Accel. step", Unit::metrePerSecondSquared,
               {}, {1e-4, 1e5}, "Between hypotheses. Auto follows the loss.");
    for (Field* field : {&f.minAcceleration, &f.maxAcceleration, &f.bankLoss, &f.velocityStep,
                         &f.accelerationStep}) {
        field->when = {&f.doppler, {"bank"}};
    }
}

} // namespace

void declare(ProcessingFields& f, SectionBuilder s) {
    s.choice(f.rangeWindow, "range_window", "Range window",
             {"auto", "none", "taylor", "hamming", "hann", "blackman"},
             "Tapers the band. Auto is Hann for dechirped samples, Hamming for a pulse whose "
             "sidelobes it lowers, and none for the rest, such as codes.");
    s.choice(f.dopplerWindow, "doppler_window", "Doppler window",
             {"none", "taylor", "hamming", "hann", "blackman"},
             "Tapers the pulses of a burst. Taylor has sidelobes of -35 dB.")
        .initial = std::string("hann");
    s.integer(f.oversampling, "doppler_oversampling", "Oversampling", 1, {1, 16},
              "A map has this many rows for each pulse, rounded up to a power of two.");
    s.choice(f.mti, "mti", "MTI", {"none", "two-pulse", "three-pulse"},
             "A canceller that removes whatever stands still, targets too.");
    declareMotions(f, s);
    s.flag(f.stopAndHop, "stop_and_hop", "Stop and hop", false,
           "The samples come from a model without Doppler within a pulse, so no filter or range "
           "is corrected for it.");
    s.choice(f.channels, "channels", "Channels", {"auto", "separate", "average"},
             "Auto gives each beam its own maps, and averages the powers of antennas that share "
             "one view.");
    s.flag(f.secondLook, "second_look", "Second look", true,
           "Tests the cells around a strong target or beside ground clutter again, with that left "
           "out of their training cells, so that it hides no weaker target.");
    s.quantity(f.maxRange, "max_range", "Max. range", Unit::metre, {}, {1e-3, 1e9},
               "Where the search across pulse rates ends. Auto is what the rates tell apart.");
    s.integer(f.minBursts, "min_bursts", "Bursts that agree", {}, {1, 64},
              "How many of a frame's pulse rates must see a target. Auto is two, or three of five "
              "or more.");
}

} // namespace cw::radar
