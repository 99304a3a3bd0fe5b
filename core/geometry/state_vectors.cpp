#include "core/geometry/state_vectors.hpp"

#include "core/base/error.hpp"
#include "core/geometry/orbit.hpp"
#include "core/io/csv.hpp"
#include "core/scenario/words.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <map>

namespace cw {
namespace {

/// The conditions that each piece of the path meets, which makes it a polynomial of degree 7.
constexpr std::size_t order = 8;
constexpr double longestStep = 120;
/// In m/s², from free fall.
constexpr double largestMisfit = 2;

using Words = std::vector<std::string>;
using Units = std::map<std::string, double>;

/// "V_x (km/s)" gives v, x, km and s.
Words wordsOf(std::string_view heading) {
    std::string text = lowerCase(heading);
    std::ranges::replace_if(
        text, [](char c) { return (c < 'a' || c > 'z') && (c < '0' || c > '9'); }, ',');
    return splitAtCommas(text);
}

/// Removes these words, and says whether there were any.
bool take(Words& words, const Words& wanted) {
    return std::erase_if(words, [&](const std::string& word) {
               return std::ranges::count(wanted, word) > 0;
           }) > 0;
}

/// What a column's name says, if it is a component of position or velocity.
struct Heading {
    std::size_t column = 0;
    /// 0 to 2 for x, y and z, and 3 to 5 for their rates.
    std::size_t component = 0;
    double scale = 1;
    std::optional<OrbitFrame> frame{};
    bool celestial = false;
};

std::optional<Heading> readHeading(const CsvTable& table, std::size_t column) {
    static const Units lengths{{"", 1}, {"m", 1}, {"meters", 1}, {"metres", 1}, {"km", 1e3}};
    static const Units speeds{{"", 1},      {"ms", 1},     {"mps", 1},    {"msec", 1},
                              {"kms", 1e3}, {"kmps", 1e3}, {"kmsec", 1e3}};
    Words words = wordsOf(table.header()[column]);
    Heading heading{.column = column};
    if (take(words, {"ecef", "ecf", "itrf", "itrs", "wgs84", "fixed"})) {
        heading.frame = OrbitFrame::earthFixed;
    } else if (take(words, {"eci", "teme", "inertial"})) {
        heading.frame = OrbitFrame::inertial;
    }
    heading.celestial = take(words, {"j2000", "eme2000", "gcrf", "gcrs", "icrf"});
    take(words, {"pos", "position", "r", "per"});
    const bool moves = take(words, {"v", "vel", "velocity", "dot"});
    for (std::size_t axis = 0; axis < 3; ++axis) {
        const std::string a(1, "xyz"[axis]);
        const bool rate = take(words, {"v" + a, "vel" + a, a + "dot", a + "vel"});
        if (!rate && !take(words, {a, "r" + a, "p" + a, "pos" + a, a + "pos"})) {
            continue;
        }
        const Units& units = rate || moves ? speeds : lengths;
        std::string symbol = fmt::to_string(fmt::join(words, ""));
        // A row of units may repeat the one in the name.
        if (const std::string half = symbol.substr(0, symbol.size() / 2); symbol == half + half) {
            symbol = half;
        }
        const auto unit = units.find(symbol);
        if (unit == units.end()) {
            break;
        }
        heading.component = axis + (rate || moves ? 3 : 0);
        heading.scale = unit->second;
        return heading;
    }
    return std::nullopt;
}

/// In the order of their components.
std::vector<Heading> readHeadings(const CsvTable& table) {
    std::vector<Heading> headings;
    for (std::size_t column = 0; column < table.header().size(); ++column) {
        if (const std::optional<Heading> heading = readHeading(table, column)) {
            headings.push_back(*heading);
        }
    }
    std::ranges::sort(headings, {},
                      [](const Heading& h) { return std::pair(h.component, h.column); });
    return headings;
}

/// Whether x, y and z, or their rates, are all there.
bool hasVector(const std::vector<Heading>& headings, std::size_t first) {
    return std::ranges::all_of(std::array{first, first + 1, first + 2}, [&](std::size_t component) {
        return std::ranges::count(headings, component, &Heading::component) > 0;
    });
}

void checkHeadings(const CsvTable& table, const std::vector<Heading>& headings,
                   const std::string& source) {
    if (!hasVector(headings, 0)) {
        throw InputError(source + ": has no columns of x, y and z in metres or kilometres; start "
                                  "it with a header such as time,x_km,y_km,z_km");
    }
    const auto name = [&](const Heading& heading) {
        return inQuotes(table.header()[heading.column]);
    };
    for (std::size_t i = 0; i < headings.size(); ++i) {
        if (headings[i].celestial) {
            throw InputError(fmt::format(
                "{}: column {} is in axes of the year 2000, which the Earth has left by many "
                "kilometres; export the orbit Earth-fixed, or in TEME",
                source, name(headings[i])));
        }
        if (i > 0 && headings[i].component == headings[i - 1].component) {
            throw InputError(fmt::format("{}: columns {} and {} give the same thing; keep one",
                                         source, name(headings[i - 1]), name(headings[i])));
        }
        if (headings[i].frame && headings[0].frame && headings[i].frame != headings[0].frame) {
            throw InputError(fmt::format("{}: columns {} and {} are in different frames; use one",
                                         source, name(headings[0]), name(headings[i])));
        }
    }
}

std::vector<Vec3> readVectors(const CsvTable& table, const Heading* xyz) {
    std::vector<Vec3> vectors(table.rows());
    for (std::size_t row = 0; row < vectors.size(); ++row) {
        const auto read = [&](int i) { return xyz[i].scale * table.number(row, xyz[i].column); };
        vectors[row] = {read(0), read(1), read(2)};
    }
    return vectors;
}

/// The first column of times, and the seconds in its unit.
std::pair<std::size_t, double> findTimes(const CsvTable& table, const std::string& source) {
    static const Units units{{"ms", 1e-3},    {"us", 1e-6},   {"ns", 1e-9},    {"min", 60},
                             {"minutes", 60}, {"h", 3600},    {"hours", 3600}, {"d", 86400},
                             {"day", 86400},  {"days", 86400}};
    for (std::size_t column = 0; column < table.header().size(); ++column) {
        Words words = wordsOf(table.header()[column]);
        if (take(words,
                 {"time", "t", "utc", "epoch", "date", "datetime", "timestamp", "seconds"})) {
            const auto unit = words.empty() ? units.end() : units.find(words.back());
            return {column, unit == units.end() ? 1 : unit->second};
        }
    }
    throw InputError(source + ": has no column of times; name it time, or time_s");
}

/// A double would round the seconds since 1970 by a millimetre of flight.
Instant readSeconds(const CsvTable& table, std::size_t row, std::size_t column, double unit) {
    long double value = table.number(row, column);
    std::string digits(table.text(row, column));
    std::ranges::replace(digits, ',', '.');
    long double exact = 0;
    const char* end = digits.data() + digits.size();
    if (std::from_chars(digits.data(), end, exact).ptr == end) {
        value = exact;
    }
    if (std::abs(value * unit) > 4e9) {
        table.reject(row, column, "is more than 4e9 seconds; name its unit, as in time_ms");
    }
    return Instant(std::chrono::nanoseconds(std::llround(value * (unit * 1e9))));
}

/// Large numbers that are in days by the header, or as seconds would have the satellite fly a
/// thousand times too fast.
bool holdsDayNumbers(const CsvTable& table, std::size_t column, double unit,
                     const std::vector<Vec3>& positions) {
    const double first = table.number(0, column);
    if (first < 10'000 || table.rows() < 2 || table.timeStamp(1, column)) {
        return false;
    }
    const double step = std::abs(table.number(1, column) - first);
    return unit == 86400 || (unit == 1 && distance(positions[0], positions[1]) > 1e7 * step);
}

/// Of a body in free fall about a spherical Earth.
Vec3 fallOf(State state, OrbitFrame frame) {
    const auto [position, velocity] = state;
    const Vec3 spin{0, 0, frame == OrbitFrame::earthFixed ? earthRotationRate : 0};
    return -earthGravity / std::pow(length(position), 3) * position -
           cross(spin, 2 * velocity + cross(spin, position));
}

} // namespace

bool StateVectors::describes(const CsvTable& table) {
    return hasVector(readHeadings(table), 0);
}

StateVectors::StateVectors(const CsvTable& table, const std::string& source) {
    const std::vector<Heading> headings = readHeadings(table);
    checkHeadings(table, headings, source);
    for (const Heading& heading : headings) {
        declared_ = declared_ ? declared_ : heading.frame;
    }
    positions_ = readVectors(table, headings.data());
    readTimes(table, source);
    for (std::size_t row = 0; row < positions_.size(); ++row) {
        if (const double radius = length(positions_[row]); radius < wgs84.polar || radius > 1e9) {
            table.reject(row, headings[0].column,
                         fmt::format("the position is {:.6g} m from the Earth's centre, which is "
                                     "in no orbit; name the unit in the header, as in x_km or x_m",
                                     radius));
        }
    }
    // Published velocities often disagree with their positions by centimetres a second, which
    // would ripple the path by a wavelength.
    const bool hasVelocities = hasVector(headings, 3);
    if (table.rows() < (hasVelocities ? 2 : 6)) {
        throw InputError(source + ": has too few rows; give six positions, or two with velocities");
    }
    if (table.rows() < 6) {
        velocities_ = readVectors(table, &headings[3]);
        checkVelocities(table, headings[3].column);
    }
    if (std::min(misfit(OrbitFrame::earthFixed), misfit(OrbitFrame::inertial)) > largestMisfit) {
        throw InputError(source + ": the positions do not fall as an orbit about the Earth does; "
                                  "check the units of time and position in the header");
    }
    checkSmoothness(table, headings[0].column);
}

// A mistyped number, or the last of a file that was cut off, would bend the path around it.
void StateVectors::checkSmoothness(const CsvTable& table, std::size_t column) const {
    constexpr double roundingMetres = 50;
    for (std::size_t row = 2; row < times_.size(); ++row) {
        const double before = times_[row - 1] - times_[row - 2];
        const double after = times_[row] - times_[row - 1];
        const Vec3 earlier = (1 / before) * (positions_[row - 1] - positions_[row - 2]);
        const Vec3 later = (1 / after) * (positions_[row] - positions_[row - 1]);
        const Vec3 measured = (2 / (before + after)) * (later - earlier);
        const State middle{positions_[row - 1], 0.5 * (earlier + later)};
        const double off = std::min(distance(measured, fallOf(middle, OrbitFrame::earthFixed)),
                                    distance(measured, fallOf(middle, OrbitFrame::inertial)));
        if ((off - largestMisfit) * before * after > 2 * roundingMetres) {
            table.reject(
                row, column,
                fmt::format("the position is {:.3g} m off the orbit of the two rows before "
                            "it; mend or drop the row that is wrong",
                            off * after * (before + after) / 2));
        }
    }
}

void StateVectors::readTimes(const CsvTable& table, const std::string& source) {
    const auto [column, unit] = findTimes(table, source);
    dated_ = table.timeStamp(0, column).has_value();
    if (!dated_ && holdsDayNumbers(table, column, unit, positions_)) {
        table.reject(
            0, column,
            "looks like a spreadsheet's or a Julian day number, which is too coarse for an "
            "orbit; write dates as 2016-02-18T17:07:00.000Z, or seconds from any start");
    }
    for (std::size_t row = 0; row < table.rows(); ++row) {
        const std::optional<Instant> stamp = table.timeStamp(row, column);
        if (stamp.has_value() != dated_) {
            table.reject(row, column, "mixes dates with seconds; use one or the other");
        }
        const Instant instant = stamp ? *stamp : readSeconds(table, row, column, unit);
        first_ = row == 0 ? instant : first_;
        times_.push_back(secondsBetween(first_, instant));
        const double step = row == 0 ? 1 : times_[row] - times_[row - 1];
        if (step <= 0) {
            table.reject(row, column,
                         "is not after the row before; give one satellite, in order of time");
        }
        if (step > longestStep) {
            table.reject(row, column,
                         fmt::format("is {:g} s after the row before, too far to interpolate; give "
                                     "a row at least every {:g} s",
                                     step, longestStep));
        }
    }
}

void StateVectors::checkVelocities(const CsvTable& table, std::size_t column) const {
    for (std::size_t row = 1; row < times_.size(); ++row) {
        const Vec3 chord =
            (1 / (times_[row] - times_[row - 1])) * (positions_[row] - positions_[row - 1]);
        const Vec3 mean = 0.5 * (velocities_[row] + velocities_[row - 1]);
        if (distance(chord, mean) > 0.02 * length(chord) + 0.01) {
            table.reject(row, column,
                         fmt::format("the speed is {:.6g} m/s, but the positions move at {:.6g}; "
                                     "give both in one frame, and name the unit, as in vx_km_s",
                                     length(mean), length(chord)));
        }
    }
}

// The Coriolis term is about 1 m/s² in low orbit, and all else that gravity leaves out 0.03.
double StateVectors::misfit(OrbitFrame frame) const {
    const double middle = duration() / 2;
    const double h = std::min(middle, 60.0);
    const auto [position, velocity] = (*this)(middle);
    const Vec3 measured = (1 / (h * h)) * ((*this)(middle - h).position - 2 * position +
                                           (*this)(middle + h).position);
    return distance(measured, fallOf({position, velocity}, frame));
}

// Newton's divided differences through the nearest rows. A row with a velocity counts twice.
State StateVectors::operator()(double time) const {
    const std::size_t repeats = velocities_.empty() ? 1 : 2;
    const std::size_t rows = std::min(order / repeats, times_.size());
    const auto next =
        static_cast<std::size_t>(std::ranges::upper_bound(times_, time) - times_.begin());
    const std::size_t start = std::min(next - std::min(next, rows / 2), times_.size() - rows);
    const std::size_t count = rows * repeats;
    const auto rowOf = [&](std::size_t i) { return start + i / repeats; };

    std::array<Vec3, order> terms;
    for (std::size_t i = 0; i < count; ++i) {
        terms[i] = positions_[rowOf(i)];
    }
    for (std::size_t level = 1; level < count; ++level) {
        for (std::size_t i = count - 1; i >= level; --i) {
            const std::size_t from = rowOf(i - level);
            terms[i] = from == rowOf(i)
                           ? velocities_[from]
                           : (1 / (times_[rowOf(i)] - times_[from])) * (terms[i] - terms[i - 1]);
        }
    }
    State state;
    for (std::size_t i = count; i-- > 0;) {
        const double since = time - times_[rowOf(i)];
        state.velocity = state.position + since * state.velocity;
        state.position = terms[i] + since * state.position;
    }
    return state;
}

} // namespace cw
