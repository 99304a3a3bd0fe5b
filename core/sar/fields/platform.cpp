#include "core/sar/fields/platform.hpp"

#include "core/scenario/section_builder.hpp"

namespace cw::sar {

void declare(PlatformFields& f, SectionBuilder s) {
    s.choice(
        f.path, "path", "Path", {"orbit", "straight", "circle", "imported"},
        "A Keplerian orbit, level flight in a line or around the scene, or an orbit from a file.");
    s.quantity(f.altitude, "altitude", "Altitude", Unit::metre, 600e3, {100e3, 100e6},
               "The semi-major axis less the Earth's equatorial radius.");
    s.quantity(f.inclination, "inclination", "Inclination", Unit::degree, 97.8, {0, 180},
               "The angle between the orbit and the equator.");
    s.quantity(f.eccentricity, "eccentricity", "Eccentricity", Unit::none, 0, {0, 0.9},
               "0 is a circle.");
    s.quantity(f.perigee, "perigee", "Argument of perigee", Unit::degree, 90, {-360, 360},
               "The angle from the ascending node to the lowest point.");
    s.choice(f.pass, "pass", "Pass", {"ascending", "descending"},
             "Whether the beam moves north or south over the scene.");
    s.quantity(f.height, "height", "Height", Unit::metre, 5000, {0.01, 100e3},
               "The height of flight above the scene.");
    s.quantity(f.speed, "speed", "Speed", Unit::metrePerSecond, 100, {1e-3, 1e4},
               "The speed over the ground.");
    s.quantity(f.heading, "heading", "Heading", Unit::degree, 0, {-360, 360},
               "Clockwise from north, at the middle pulse.");
    s.quantity(f.lookAngle, "look_angle", "Look angle", Unit::degree, 35, {1, 89},
               "From nadir to the scene's centre, at the middle pulse.");
    s.choice(f.side, "side", "Side", {"right", "left"}, "The side of the track with the scene.");
    s.quantity(f.squint, "squint", "Squint", Unit::degree, 0, {-85, 85},
               "Forward from the plane of zero Doppler, at the middle pulse.")
        .when = {&f.path, {"orbit", "straight"}};
    f.lookAngle.when = f.side.when = {&f.path, {"orbit", "straight", "circle"}};
    for (Field* field : {&f.altitude, &f.inclination, &f.eccentricity, &f.perigee, &f.pass}) {
        field->when = {&f.path, {"orbit"}};
    }
    for (Field* field : {&f.height, &f.speed, &f.heading}) {
        field->when = {&f.path, {"straight", "circle"}};
    }
}

void declare(OrbitFields& f, SectionBuilder s) {
    s.add(
        f.file, "file", "File", FieldType::path, std::string(),
        "The orbit of the formation's centre: two-line element sets, or a .csv of state vectors.");
    s.add(f.name, "name", "Name", FieldType::text, std::string(),
          "The satellite's name or catalogue number, where a file has element sets for several.");
    s.choice(f.frame, "frame", "Frame", {"earth-fixed", "inertial"},
             "The axes of state vectors whose header names none. Inertial is TEME.");
    s.add(f.time, "time", "Time", FieldType::text, {},
          "Of the middle pulse, as 2016-02-17T16:50:00Z or in a table's seconds. Auto is the next "
          "pass.");
    s.add(f.after, "after", "After", FieldType::text, {},
          "Where the search for a pass starts. Auto is the elements' epoch, or the first row.");
    s.choice(f.side, "side", "Side", {"either", "right", "left"},
             "The side of the track with the scene.");
    s.choice(f.pass, "pass", "Pass", {"either", "ascending", "descending"},
             "Whether the satellite moves north or south.");
    s.quantity(f.squint, "squint", "Squint", Unit::degree, 0, {-85, 85},
               "Forward from the plane of zero Doppler, at the middle pulse.");
    s.quantity(f.leastLook, "min_look_angle", "Least look angle", Unit::degree, 20, {1, 89},
               "A steeper pass is skipped.");
    s.quantity(f.mostLook, "max_look_angle", "Most look angle", Unit::degree, 50, {1, 89},
               "A shallower pass is skipped.");
    for (Field* field : {&f.after, &f.side, &f.pass, &f.squint, &f.leastLook, &f.mostLook}) {
        field->when = {&f.time, {"auto"}};
    }
}

void declare(FormationFields& f, SectionBuilder s) {
    s.choice(f.shape, "shape", "Shape", {"pearls", "pendulum", "cartwheel", "helix"},
             "How the satellites move about the reference orbit. Aircraft fly as pearls.");
    s.quantity(f.spacing, "spacing", "Spacing", Unit::metre, 100, {0, 1e6},
               "Along the track between neighbours; the first leads.")
        .when = {&f.shape, {"pearls", "pendulum"}};
    s.quantity(f.amplitude, "amplitude", "Amplitude", Unit::metre, 100, {0, 100e3},
               "The pendulum's swing between neighbours, or the wheel's radial amplitude.");
    s.quantity(f.phase, "phase", "Phase", Unit::degree, 45, {-360, 360},
               "The first satellite's place in its cycle: lowest at 0, farthest right at 90.");
    f.amplitude.when = f.phase.when = {&f.shape, {"pendulum", "cartwheel", "helix"}};
}

void declare(SatelliteFields& f, SectionBuilder s, const Condition& imported) {
    constexpr Span offset{-1e6, 1e6};
    constexpr Span error{-1e3, 1e3};
    declareTransmitter(f, s);
    s.add(f.orbitFile, "orbit_file", "Orbit file", FieldType::path, std::string(),
          "An orbit of its own. With neither file nor name it flies in the formation.");
    s.add(f.orbitName, "orbit_name", "Orbit name", FieldType::text, std::string(),
          "The name or number of its own element set, in its orbit file or else in orbit.file.");
    f.orbitFile.when = f.orbitName.when = imported;
    s.quantity(f.offsetAlong, "offset_along", "Offset along", Unit::metre, 0, offset,
               "Ahead of its place in the formation.");
    s.quantity(f.offsetAcross, "offset_across", "Offset across", Unit::metre, 0, offset,
               "To the right of its place in the formation.");
    s.quantity(f.offsetUp, "offset_up", "Offset up", Unit::metre, 0, offset,
               "Above its place in the formation.");
    s.quantity(f.errorAlong, "error_along", "Path error along", Unit::metre, 0, error,
               "Ahead of where it is believed to be.");
    s.quantity(f.errorAcross, "error_across", "Path error across", Unit::metre, 0, error,
               "To the right of where it is believed to be.");
    s.quantity(f.errorUp, "error_up", "Path error up", Unit::metre, 0, error,
               "Above where it is believed to be.");
    s.quantity(f.errorPeriod, "error_period", "Path error period", Unit::second, 0, {0, 1e6},
               "The path error swings as a cosine of this period; 0 keeps it constant.");
    s.quantity(f.clockOffset, "clock_offset", "Clock offset", Unit::second, 0, {-1e-3, 1e-3},
               "How far its clock and carrier are ahead at the middle pulse.");
    s.quantity(f.clockDrift, "clock_drift", "Clock drift", Unit::none, 0, {-1e-6, 1e-6},
               "The seconds that its clock gains each second.");
    s.quantity(f.phaseOffset, "phase_offset", "Phase offset", Unit::degree, 0, {-360, 360},
               "How far its oscillator's phase is ahead.");
    s.quantity(f.phaseNoise, "phase_noise", "Phase noise", Unit::degree, 0, {0, 360},
               "The standard deviation of its phase, drawn anew for each pulse.");
}

} // namespace cw::sar
