#include "core/transponder/secondary/interrogator_fields.hpp"

#include "core/base/numbers.hpp"
#include "core/scenario/section_builder.hpp"

#include <fmt/format.h>

namespace cw::transponder {
namespace {

constexpr std::size_t longestPattern = 8;
/// In interrogations. The extractor holds the replies to all of them.
constexpr double longestDwell = 200;

std::vector<Question> patternOf(const Scenario& scenario, const Field& field) {
    // Twice in the order of Question.
    constexpr std::string_view letters = "ACSacs";
    constexpr std::string_view separators = " ,/-";
    const char* const mend = "give 1 to 8 of the letters A (identity), C (altitude) and S "
                             "(all-call), such as \"AC\"";
    std::vector<Question> pattern;
    for (const char letter : scenario.word(field)) {
        if (const std::size_t place = letters.find(letter); place != std::string_view::npos) {
            pattern.push_back(static_cast<Question>(place % 3));
        } else if (separators.find(letter) == std::string_view::npos) {
            scenario.reject(field, mend);
        }
    }
    if (pattern.empty() || pattern.size() > longestPattern) {
        scenario.reject(field, mend);
    }
    return pattern;
}

} // namespace

void declare(InterrogatorFields& f, Schema& schema) {
    SectionBuilder s(schema, "interrogator", "Interrogator", {});
    s.flag(f.enabled, "enabled", "Interrogate", false,
           "Whether the replies answer a rotating radar at the receiver. That gives range and "
           "azimuth, and tells identities from altitudes.");
    s.quantity(f.prf, "prf", "Interrogation rate", Unit::hertz, 250, {50, 2000},
               "Interrogations a second, evenly spaced. At 250 Hz the range reaches 600 km.");
    s.quantity(f.first, "first", "First interrogation", Unit::second, 0, {-1e6, 1e6},
               "When the pattern's first question leaves, from the first sample: its pulse P3, or "
               "an all-call's phase reversal.");
    s.add(f.pattern, "pattern", "Questions", FieldType::text, "AC",
          "Up to 8 letters, asked in turn: A for identity, C for altitude and S for a Mode S "
          "all-call.");
    s.quantity(f.azimuth, "azimuth", "Azimuth at the start", Unit::degree, 0, {-360, 360},
               "Where the antenna points at the first sample, clockwise from north.");
    s.quantity(f.turn, "turn", "Time of a turn", Unit::second, 4, {0.1, 60},
               "The antenna turns clockwise.");
    s.quantity(f.beamwidth, "beamwidth", "Beamwidth", Unit::degree, 2.4, {0.5, 30},
               "Of the sum pattern, between its half-power points.");
    for (Field* field : {&f.prf, &f.first, &f.pattern, &f.azimuth, &f.turn, &f.beamwidth}) {
        field->when = {&f.enabled, {"true"}};
    }
}

std::optional<Interrogator> interrogatorOf(const Scenario& scenario, const InterrogatorFields& f) {
    if (!scenario.flag(f.enabled)) {
        return std::nullopt;
    }
    const double dwell =
        scenario.quantity(f.beamwidth) / 360 * scenario.quantity(f.turn) * scenario.quantity(f.prf);
    if (dwell > longestDwell) {
        scenario.reject(
            f.beamwidth,
            fmt::format("the beam would stay on an aircraft for {:.0f} interrogations, and the "
                        "most is {:.0f}; narrow it, shorten the turn or lower the rate",
                        dwell, longestDwell));
    }
    return Interrogator{.first = scenario.quantity(f.first),
                        .period = 1 / scenario.quantity(f.prf),
                        .pattern = patternOf(scenario, f.pattern),
                        .azimuth = scenario.quantity(f.azimuth) * degree,
                        .turn = scenario.quantity(f.turn),
                        .beamwidth = scenario.quantity(f.beamwidth) * degree};
}

} // namespace cw::transponder
