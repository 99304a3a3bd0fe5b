#include "core/lunar/model/collect_fields.hpp"

#include "core/scenario/section_builder.hpp"

namespace cw::lunar {
namespace {

void declareStation(CollectFields& all, SectionBuilder s) {
    auto& f = all.station;
    s.quantity(f.latitude, "latitude", "Latitude", Unit::degree, 18.344, {-90, 90},
               "On WGS84, north positive. The default place is Arecibo.");
    s.quantity(f.longitude, "longitude", "Longitude", Unit::degree, -66.753, {-180, 360},
               "On WGS84, east positive.");
    s.quantity(f.height, "height", "Height", Unit::metre, 450, {-500, 10e3}, "Above WGS84.");
    s.quantity(f.power, "power", "Power", Unit::watt, 200e3, {1e-3, 1e9}, "The peak power.");
    s.quantity(f.gain, "gain", "Gain", Unit::decibel, 73, {0, 100},
               "The dish's gain. Its beam covers both the receiver and the ground that is seen.");
    s.quantity(f.carrier, "carrier", "Carrier", Unit::hertz, 2.38e9, {100e6, 40e9},
               "The middle of the chirp's band.");
    s.quantity(f.bandwidth, "bandwidth", "Bandwidth", Unit::hertz, 1.6e6, {50e3, 50e6},
               "The chirp's sweep.");
    s.quantity(f.pulseLength, "pulse_length", "Pulse length", Unit::second, 100e-6, {1e-6, 10e-3},
               "The chirp's duration.");
    s.quantity(f.pulseInterval, "pulse_interval", "Pulse interval", Unit::second, 1.6e-3,
               {50e-6, 20e-3}, "From one pulse to the next, by the station's clock.");
    s.choice(f.sweep, "sweep", "Sweep", {"up", "down"}, "Whether the frequency rises or falls.");
}

void declareOrbit(CollectFields& all, SectionBuilder s) {
    auto& f = all.orbit;
    s.quantity(f.altitude, "altitude", "Altitude", Unit::metre, 50e3, {15e3, 500e3},
               "Of a circular orbit, above the lunar sphere.");
    s.quantity(f.heading, "heading", "Heading", Unit::degree, 0, {-360, 360},
               "Of the boresight's track in the middle of the collect, clockwise from north.");
}

void declareReceiver(CollectFields& all, SectionBuilder s) {
    auto& f = all.receiver;
    s.quantity(f.look, "look", "Look angle", Unit::degree, 47.6, {5, 75}, "From nadir.");
    s.quantity(f.squint, "squint", "Squint", Unit::degree, 0, {-45, 45},
               "Forward from the plane at right angles to the flight.");
    s.choice(f.side, "side", "Side", {"away", "right", "left"},
             "The side of the track that it looks to. Away is the side away from the Earth, which "
             "gives the smaller bistatic angle and the finer range resolution.");
    s.quantity(f.beamAlong, "beam_along", "Beam along track", Unit::degree, 2, {0.2, 20},
               "The antenna's width at half power.");
    s.quantity(f.beamAcross, "beam_across", "Beam across track", Unit::degree, 10, {0.2, 30},
               "The antenna's width at half power, which sets the swath.");
    s.quantity(f.directLevel, "direct_level", "Direct signal", Unit::decibel, -40, {-150, 0},
               "The gain of the sidelobe that points at the Earth, against the boresight's.");
    s.quantity(f.sampleRate, "sample_rate", "Sample rate", Unit::hertz, {}, {50e3, 100e6},
               "Complex samples a second in each polarisation. Auto is 1.25 times the bandwidth.");
    s.choice(f.bits, "converter", "Converter", {"8-bit", "16-bit"}, "The size of I and of Q.");
    declareNoise(f.noise, s);
}

void declareSpan(CollectFields& all, SectionBuilder s) {
    auto& f = all.collect;
    s.add(f.start, "start", "Start", FieldType::text, std::string("2012-10-30T04:45:00Z"),
          "The first sample's date and time in UTC, which place the Earth and the Moon.");
    s.quantity(f.duration, "duration", "Duration", Unit::second, 4, {0.1, 1800},
               "How long the receiver samples.");
    s.quantity(f.latitude, "latitude", "Latitude", Unit::degree, 23.7, {-90, 90},
               "Where the boresight meets the Moon in the middle of the collect. The default place "
               "is Aristarchus.");
    s.quantity(f.longitude, "longitude", "Longitude", Unit::degree, -47.4, {-180, 360},
               "East positive.");
}

void declareScene(CollectFields& all, SectionBuilder s) {
    auto& f = all.scene;
    s.choice(f.surface, "surface", "Surface", {"cratered", "uniform", "blank"},
             "Rough ground with craters and rocky fields, rough ground that is the same "
             "everywhere, or none but the listed points.");
    s.quantity(f.backscatter, "backscatter", "Backscatter", Unit::decibel, -15, {-60, 20},
               "Sigma zero of level plains, in both polarisations together.");
    s.quantity(f.ratio, "cpr", "Circular polarisation ratio", Unit::none, 0.4, {0, 10},
               "Of the plains: the power in the same sense over that in the opposite sense.");
    s.quantity(f.craters, "craters", "Craters", Unit::none, 0.5, {0, 1},
               "How thickly they lie, from none to as many as fit.")
        .when = {&f.surface, {"cratered"}};
    s.quantity(f.patchArea, "patch_area", "Patch area", Unit::squareMetre, 1000, {25, 1e6},
               "The ground that one scatterer stands for. Speckle is fully developed when a "
               "resolution cell holds several, and the time to simulate grows with their number.");
    f.backscatter.when = f.ratio.when = f.patchArea.when = {&f.surface, {"cratered", "uniform"}};
}

void declarePoint(CollectFields& all, SectionBuilder s) {
    auto& f = all.point;
    s.quantity(f.along, "along", "Along", Unit::metre, 0, {-2e6, 2e6},
               "Along the track, from where the boresight is in the middle of the collect.");
    s.quantity(f.across, "across", "Across", Unit::metre, 0, {-500e3, 500e3},
               "To the left of the track.");
    s.quantity(f.height, "height", "Height", Unit::metre, 0, {-2e3, 2e3}, "Above the ground.");
    s.quantity(f.rcs, "rcs", "Cross-section", Unit::squareMetre, 1e4, {0, 1e12},
               "In both polarisations together.");
    s.quantity(f.phase, "phase", "Phase", Unit::degree, 0, {-360, 360},
               "The phase of its reflection in H.");
    s.choice(f.bounce, "bounce", "Bounce", {"odd", "even", "depolarised"},
             "Odd returns the opposite circular sense, as a mirror does, and even the same sense. "
             "Depolarised returns as much of each.");
}

void declareErrors(CollectFields& all, SectionBuilder s) {
    auto& f = all.errors;
    s.flag(f.noise, "thermal_noise", "Thermal noise", true,
           "White Gaussian noise in each polarisation.");
    s.quantity(f.clockOffset, "clock_offset", "Clock offset", Unit::second, 0.37e-3, {-1, 1},
               "How far the station's pulses are from the times at which the receiver expects "
               "them.");
    s.quantity(f.clockDrift, "clock_drift_ppm", "Clock drift", Unit::none, 0.5, {-20, 20},
               "How fast the receiver's oscillator runs, in parts per million. It drives both the "
               "sampling and the mixer.");
    s.quantity(f.phaseWander, "phase_wander", "Phase wander", Unit::degree, 90, {0, 3600},
               "The RMS change in the oscillator's phase over a second.");
    s.quantity(f.missingPulses, "missing_pulses", "Missing pulses", Unit::none, 0, {0, 0.5},
               "The share of pulses that the station leaves out, at random.");
    s.quantity(f.fading, "fading", "Fading", Unit::decibel, 0, {0, 80},
               "The depth of fades in the direct signal, which come once a second.");
}

} // namespace

void declareCollect(CollectFields& f, Schema& schema) {
    const Condition simulated{&f.inputFiles, {""}};
    SectionBuilder(schema, "", "General", simulated)
        .integer(f.seed, "seed", "Seed", 1, {0, 0x1p53},
                 "Picks the ground, the noise and the oscillator's wander.");
    declareSpan(f, {schema, "collect", "Collect", simulated});
    declareStation(f, {schema, "station", "Station", simulated});
    declareOrbit(f, {schema, "orbit", "Orbit", simulated});
    declareReceiver(f, {schema, "receiver", "Receiver", simulated});
    declareScene(f, {schema, "scene", "Scene", simulated});
    declarePoint(f, {schema, pointSection, "Point", simulated, 0, 1024});
    declareErrors(f, {schema, "errors", "Errors", simulated});
    sar::declare(f.terrain, {schema, "terrain", "Terrain", {}});
    SectionBuilder(schema, "recovery", "Recovery", {})
        .flag(f.recover, "enabled", "Follow the direct signal", true,
              "Off, only the first pulses are found and both clocks are trusted from there on, "
              "which shows what their errors do.");
    SectionBuilder(schema, "input", "Recorded data", {})
        .add(f.inputFiles, "files", "Files", FieldType::paths, std::vector<std::string>(),
             "A continuous recording to process in place of a simulation.");
}

} // namespace cw::lunar
