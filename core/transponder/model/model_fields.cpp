#include "core/transponder/model/model_fields.hpp"

#include "core/base/random.hpp"
#include "core/io/file_type.hpp"
#include "core/scenario/given.hpp"
#include "core/scenario/section_builder.hpp"
#include "core/scenario/words.hpp"
#include "core/transponder/messages/codes.hpp"
#include "core/transponder/model/encoder.hpp"

#include <fmt/format.h>

#include <charconv>
#include <set>

namespace cw::transponder {
namespace {

constexpr std::size_t mostAircraft = 1000;
constexpr Span angles{-360, 360};

void declareSignal(ModelFields& f, SectionBuilder s) {
    s.quantity(f.duration, "duration", "Duration", Unit::second, 10, {1e-3, 86'400},
               "How much signal to simulate.");
    s.quantity(f.rate, "rate", "Sample rate", Unit::hertz, 2.4e6, {2e6, 1e9},
               "Complex samples a second.");
    s.choice(f.format, "format", "Format", {"cs16", "cu8", "cs8", "cf32"},
             "Integers are rounded and clipped. With 8 bits, aircraft within 20 km clip.");
    s.choice(f.channels, "channels", "Channels", {"1", "3"},
             "Three are the sum, difference and control of an interrogator's antenna.");
    s.quantity(f.offset, "offset", "Offset", Unit::hertz, 0, {-5e8, 5e8},
               "Where 1090 MHz lies from the centre of the band.");
    s.quantity(f.snr, "snr", "S/N at 100 km", Unit::decibel, 25, {-30, 80},
               "Of a pulse on the antenna's axis, in a band of 2 MHz.");
    s.quantity(f.noise, "noise", "Noise", Unit::decibel, {}, {-150, -10},
               "In the whole band, relative to full scale. Auto is -39 dB with 8 bits, and -70 dB "
               "with more.");
}

void declareTraffic(ModelFields& fields, SectionBuilder s) {
    auto& f = fields.traffic;
    s.integer(f.count, "count", "Random aircraft", {}, {0, mostAircraft},
              "Besides the listed ones. Auto is 20 if none is listed, and otherwise 0.");
    s.quantity(f.radius, "radius", "Within", Unit::metre, 150e3, {1e3, 500e3},
               "How far from the receiver the random aircraft begin.");
    s.quantity(f.strayModeAc, "stray_mode_ac", "Stray Mode A/C", Unit::hertz, 0, {0, 50e3},
               "Replies a second from further aircraft to other radars, each with a random code.");
    s.quantity(f.strayModeS, "stray_mode_s", "Stray Mode S", Unit::hertz, 0, {0, 10e3},
               "The same in Mode S. Nothing confirms their addresses, so they only garble.");
    s.integer(f.unseenRadars, "unseen_radars", "Unseen radars", 2, {0, 50},
              "The radars elsewhere that the aircraft answer while there is no interrogator.");
    s.quantity(f.carrierError, "carrier_error", "Carrier error", Unit::hertz, 150e3, {0, 3e6},
               "The most by which a transponder misses 1090 MHz.");
}

void declareAircraft(ModelFields& fields, SectionBuilder s) {
    auto& f = fields.aircraft;
    s.choice(f.equipment, "equipment", "Transponder", {"adsb", "mode_s", "mode_ac"},
             "Each also does all that the later ones do.");
    s.add(f.icao, "icao", "Address", FieldType::text, {},
          "Six hexadecimal digits, such as \"4840D6\". Auto draws one.")
        .when = {&f.equipment, {"adsb", "mode_s"}};
    s.add(f.callsign, "callsign", "Callsign", FieldType::text, {},
          "Up to 8 letters and digits. Auto draws one.")
        .when = f.icao.when;
    s.add(f.squawk, "squawk", "Squawk", FieldType::text, {},
          "Four digits from 0 to 7, such as \"7000\". Auto draws one.");
    s.quantity(f.range, "range", "Distance", Unit::metre, 50e3, {0, 600e3},
               "From the receiver along the ground, at time 0.");
    s.quantity(f.bearing, "bearing", "Bearing", Unit::degree, 0, angles,
               "From the receiver at time 0, clockwise from north.");
    s.quantity(f.altitude, "altitude", "Altitude", Unit::metre, 9144, {-300, 38'000},
               "At time 0. Feet need their unit, as in \"35000 ft\".");
    s.quantity(f.speed, "speed", "Speed", Unit::metrePerSecond, 230, {0, 2000},
               "Over the ground. Knots need their unit, as in \"450 kt\".");
    s.quantity(f.heading, "heading", "Heading", Unit::degree, 90, angles, "Clockwise from north.");
    s.quantity(f.climb, "climb", "Climb", Unit::metrePerSecond, 0, {-160, 160}, "Positive up.");
}

/// Spread evenly over the disc, and mostly lower and slower near its middle.
SimulatedAircraft randomAircraft(std::uint64_t seed, std::size_t index, double radius) {
    const Random random(seed, "aircraft", static_cast<std::uint32_t>(index));
    std::uint64_t draw = 0;
    const auto between = [&](double least, double most) {
        return least + (most - least) * random.uniform(draw++);
    };
    SimulatedAircraft aircraft;
    const double share = between(0, 1);
    if (share > 0.8) {
        aircraft.equipment = share > 0.9 ? Equipment::modeAc : Equipment::modeS;
    }
    aircraft.icao = static_cast<std::uint32_t>(between(0x300000, 0x500000));
    aircraft.callsign = fmt::format("SIM{}", 101 + index);
    // Codes from 7000 up include those for emergencies.
    aircraft.squawk = static_cast<std::uint16_t>(between(0100, 07000));
    aircraft.range = radius * std::sqrt(between(0.001, 1));
    aircraft.bearing = between(0, twoPi);
    const double ceiling = std::min(41e3, 8e3 + 0.4 * aircraft.range);
    aircraft.altitude = 1000 * foot * std::round(between(0.3, 1) * ceiling / 1000);
    aircraft.speed = between(90, 120) + 0.012 * aircraft.altitude;
    aircraft.heading = between(0, twoPi);
    aircraft.climb = between(0, 1) < 0.3 ? between(-10, 10) : 0;
    return aircraft;
}

std::uint32_t digitsOf(const Scenario& scenario, const Field& field, std::size_t item, int base,
                       std::size_t count, const char* mend) {
    const std::string text = lowerCase(trimmed(scenario.word(field, item)));
    const std::string digits = text.substr(text.starts_with("0x") ? 2 : 0);
    const char* const end = digits.data() + digits.size();
    std::uint32_t value = 0;
    if (digits.size() != count || std::from_chars(digits.data(), end, value, base).ptr != end) {
        scenario.reject(field, mend, item);
    }
    return value;
}

std::string callsignOf(const Scenario& scenario, const Field& field, std::size_t item) {
    std::string callsign = lowerCase(trimmed(scenario.word(field, item)));
    if (callsign.size() > encode::longestCallsign ||
        callsign.find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789 ") != std::string::npos) {
        scenario.reject(field, "give up to 8 of the letters A to Z and the digits", item);
    }
    for (char& letter : callsign) {
        letter = letter >= 'a' ? static_cast<char>(letter - 'a' + 'A') : letter;
    }
    return callsign;
}

/// Replaces all of a random aircraft but what the item leaves to auto.
void readAircraft(const Scenario& scenario, const ModelFields& fields, std::size_t item,
                  SimulatedAircraft& aircraft) {
    const auto& f = fields.aircraft;
    const auto isGiven = [&](const Field& field) {
        return !scenario.isAuto(field, item) && scenario.holds(field.when, item);
    };
    aircraft.equipment = chosen<Equipment>(scenario, f.equipment, item);
    if (isGiven(f.icao)) {
        aircraft.icao = digitsOf(scenario, f.icao, item, 16, 6,
                                 "give six hexadecimal digits in quotes, such as \"4840D6\"");
    }
    if (isGiven(f.callsign)) {
        aircraft.callsign = callsignOf(scenario, f.callsign, item);
    }
    if (isGiven(f.squawk)) {
        aircraft.squawk = static_cast<std::uint16_t>(
            digitsOf(scenario, f.squawk, item, 8, 4,
                     "give four digits from 0 to 7 in quotes, such as \"0112\""));
    }
    aircraft.range = scenario.quantity(f.range, item);
    aircraft.bearing = scenario.quantity(f.bearing, item) * degree;
    aircraft.altitude = scenario.quantity(f.altitude, item);
    aircraft.speed = scenario.quantity(f.speed, item);
    aircraft.heading = scenario.quantity(f.heading, item) * degree;
    aircraft.climb = scenario.quantity(f.climb, item);
}

std::vector<SimulatedAircraft> fleetOf(const Scenario& scenario, const ModelFields& f,
                                       std::uint64_t seed) {
    const std::size_t listed = scenario.items("aircraft");
    const auto drawn =
        static_cast<std::size_t>(given(scenario, f.traffic.count).value_or(listed == 0 ? 20 : 0));
    std::vector<SimulatedAircraft> fleet;
    std::set<std::uint32_t> addresses;
    for (std::size_t index = 0; index < listed + drawn; ++index) {
        SimulatedAircraft& aircraft =
            fleet.emplace_back(randomAircraft(seed, index, scenario.quantity(f.traffic.radius)));
        if (index < listed) {
            readAircraft(scenario, f, index, aircraft);
        }
        while (aircraft.equipment != Equipment::modeAc && !addresses.insert(aircraft.icao).second) {
            if (index < listed && !scenario.isAuto(f.aircraft.icao, index)) {
                scenario.reject(f.aircraft.icao,
                                "an earlier aircraft has this address; give each its own", index);
            }
            ++aircraft.icao;
        }
    }
    return fleet;
}

} // namespace

void declare(ModelFields& f, Schema& schema, const Condition& when) {
    declareSignal(f, SectionBuilder(schema, "simulation", "Simulated signal", when));
    declareTraffic(f, SectionBuilder(schema, "traffic", "Traffic", when));
    declareAircraft(f, SectionBuilder(schema, "aircraft", "Aircraft", when, 0, mostAircraft));
}

void readModel(const Scenario& scenario, const ModelFields& f, Simulation& simulation) {
    const double rate = scenario.quantity(f.rate);
    simulation.signal = {.rate = rate,
                         .channels = scenario.word(f.channels) == "3" ? 3 : 1,
                         .format = rawFormatNamed(scenario.word(f.format)),
                         .offset = scenario.quantity(f.offset),
                         .samples = std::llround(scenario.quantity(f.duration) * rate)};
    if (std::abs(simulation.signal.offset) > rate / 2 - 1e6) {
        scenario.reject(f.offset, "the band must reach 1 MHz to either side of 1090 MHz; lower the "
                                  "offset or raise simulation.rate");
    }
    simulation.snr = scenario.quantity(f.snr);
    simulation.noise = given(scenario, f.noise);
    simulation.strayModeAc = scenario.quantity(f.traffic.strayModeAc);
    simulation.strayModeS = scenario.quantity(f.traffic.strayModeS);
    simulation.unseenRadars = static_cast<int>(scenario.integer(f.traffic.unseenRadars));
    simulation.carrierError = scenario.quantity(f.traffic.carrierError);
    simulation.aircraft = fleetOf(scenario, f, simulation.seed);
}

} // namespace cw::transponder
