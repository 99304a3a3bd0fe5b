#include "core/sar/model/imported_orbits.hpp"

#include "core/base/numbers.hpp"
#include "core/geometry/tle.hpp"
#include "core/io/csv.hpp"
#include "core/io/csv_cells.hpp"
#include "core/io/file_cache.hpp"
#include "core/sar/fields.hpp"
#include "core/scenario/units.hpp"
#include "core/scenario/words.hpp"

#include <fmt/format.h>

namespace cw::sar {
namespace {

/// The receivers fly on until the last echo is back.
constexpr double echoTime = 0.3;

/// Lays an InputError at the door of a field.
template <class Action>
auto blaming(const Scenario& scenario, const Field& field, std::size_t item, const Action& action) {
    try {
        return action();
    } catch (const FieldError&) {
        throw;
    } catch (const InputError& failure) {
        scenario.reject(field, failure.what(), item);
    }
}

/// Nothing for auto, or for what is no date.
std::optional<Instant> dateIn(const Scenario& scenario, const Field& field) {
    return scenario.isAuto(field) ? std::nullopt : csv::parseTimeStamp(scenario.word(field));
}

Ephemeris readOrbit(const Scenario& scenario, const Field& fileField, const Field& nameField,
                    std::size_t item) {
    static FileCache<TleFile> catalogues;
    static FileCache<StateVectors> tables;
    const OrbitFields& f = fields().orbit;
    const std::string& file = scenario.word(fileField, item);
    if (file.empty()) {
        scenario.reject(fileField, "is empty; give a file of two-line element sets, or a .csv of "
                                   "state vectors");
    }
    if (namesStateVectors(file)) {
        if (!scenario.word(nameField, item).empty()) {
            scenario.reject(nameField,
                            "picks an element set, but the file holds state vectors; "
                            "leave it empty, or give a file of element sets",
                            item);
        }
        return blaming(scenario, fileField, item, [&] {
            return Ephemeris(tables.get(file, [&] { return StateVectors(CsvTable(file), file); }),
                             chosen<OrbitFrame>(scenario, f.frame),
                             std::filesystem::path(file).filename().string());
        });
    }
    const auto catalogue = blaming(scenario, fileField, item, [&] {
        return catalogues.get(file, [&] { return TleFile(file); });
    });
    const std::optional<Instant> time =
        dateIn(scenario, scenario.isAuto(f.time) ? f.after : f.time);
    return blaming(scenario, nameField, item, [&] {
        return Ephemeris(catalogue->find(scenario.word(nameField, item), time));
    });
}

/// A choice whose first value is "either".
template <class Enum>
std::optional<Enum> restriction(const Scenario& scenario, const Field& field) {
    const int index = chosen<int>(scenario, field);
    return index == 0 ? std::nullopt : std::optional(static_cast<Enum>(index - 1));
}

bool isAbove(const Ephemeris& orbit, Instant time, Geodetic target) {
    return dot(orbit.path(time)(0).position - toCartesian(wgs84, target), compassAt(target).up) > 0;
}

} // namespace

bool namesStateVectors(const std::filesystem::path& file) {
    const std::string extension = lowerCase(file.extension().string());
    return extension == ".csv" || extension == ".tsv";
}

bool hasOwnOrbit(const Scenario& scenario, std::size_t satellite) {
    const SatelliteFields& f = fields().satellite;
    return scenario.applies(f.orbitFile, satellite) &&
           !(scenario.word(f.orbitFile, satellite).empty() &&
             scenario.word(f.orbitName, satellite).empty());
}

ImportedOrbits::ImportedOrbits(const Scenario& scenario)
    : scenario_(scenario),
      centre_(readOrbit(scenario, fields().orbit.file, fields().orbit.name, 0)),
      own_(scenario.items(satelliteSection)) {
    const SatelliteFields& f = fields().satellite;
    for (std::size_t i = 0; i < own_.size(); ++i) {
        if (!hasOwnOrbit(scenario, i)) {
            continue;
        }
        const bool shares = scenario.word(f.orbitFile, i).empty();
        const Ephemeris& orbit = own_[i].emplace(
            readOrbit(scenario, shares ? fields().orbit.file : f.orbitFile, f.orbitName, i));
        if (orbit.dated() != centre_.dated()) {
            scenario.reject(f.orbitFile,
                            "counts time differently from orbit.file; give dates in both, or "
                            "seconds in both",
                            i);
        }
        const Span shared = known(centre_.epoch());
        if (shared.minimum >= shared.maximum) {
            scenario.reject(shares ? f.orbitName : f.orbitFile,
                            fmt::format("covers {} to {}, which the other orbits do not; import "
                                        "orbits of the same time",
                                        orbit.format(orbit.first()), orbit.format(orbit.last())),
                            i);
        }
    }
}

Span ImportedOrbits::known(Instant zero) const {
    Instant first = centre_.first();
    Instant last = centre_.last();
    for (const std::optional<Ephemeris>& orbit : own_) {
        if (orbit) {
            first = std::max(first, orbit->first());
            last = std::min(last, orbit->last());
        }
    }
    return {secondsBetween(zero, first), secondsBetween(zero, last)};
}

std::optional<Instant> ImportedOrbits::timeIn(const Field& field) const {
    if (scenario_.isAuto(field)) {
        return std::nullopt;
    }
    const Instant epoch = centre_.epoch();
    const std::optional<Instant> date = dateIn(scenario_, field);
    if (date.has_value() != centre_.dated()) {
        scenario_.reject(field,
                         fmt::format("must be auto, or a time such as {}", centre_.format(epoch)));
    }
    const double seconds = date ? secondsBetween({}, *date) : blaming(scenario_, field, 0, [&] {
        return parseQuantity(scenario_.word(field), Unit::second);
    });
    const Span span = known(epoch);
    const double offset = seconds - secondsBetween({}, epoch);
    const bool inside = offset >= span.minimum - 1e-3 && offset <= span.maximum;
    if (!inside) {
        scenario_.reject(field, fmt::format("must be from {} to {}, which the orbits cover",
                                            centre_.format(later(epoch, span.minimum)),
                                            centre_.format(later(epoch, span.maximum))));
    }
    return date ? *date : later({}, seconds);
}

PassRequest ImportedOrbits::request(Geodetic target) const {
    const OrbitFields& f = fields().orbit;
    const PassRequest asked{target,
                            scenario_.quantity(f.leastLook) * degree,
                            scenario_.quantity(f.mostLook) * degree,
                            scenario_.quantity(f.squint) * degree,
                            restriction<Side>(scenario_, f.side),
                            restriction<Pass>(scenario_, f.pass)};
    if (scenario_.applies(f.mostLook) &&
        asked.mostLook <= std::max(asked.leastLook, std::abs(asked.squint))) {
        scenario_.reject(f.mostLook, "must be larger than the least look angle and the squint");
    }
    return asked;
}

Instant ImportedOrbits::middle(Geodetic target, double duration) const {
    const std::optional<Instant> given = timeIn(fields().orbit.time);
    return blaming(scenario_, fields().orbit.time, 0, [&] {
        return given ? checkedTime(*given, target, duration) : nextPass(target, duration);
    });
}

std::optional<std::size_t> ImportedOrbits::absentAt(Instant time, Geodetic target) const {
    const auto found = std::ranges::find_if(own_, [&](const std::optional<Ephemeris>& orbit) {
        return orbit && !isAbove(*orbit, time, target);
    });
    return found == own_.end() ? std::nullopt : std::optional<std::size_t>(found - own_.begin());
}

Instant ImportedOrbits::checkedTime(Instant time, Geodetic target, double duration) const {
    const Field& field = fields().orbit.time;
    const Span span = known(time);
    if (std::min(-span.minimum, span.maximum - echoTime) < duration / 2) {
        scenario_.reject(field, fmt::format("is too near an end of the orbits for pulses that last "
                                            "{}; move it inwards, or use fewer pulses",
                                            formatFigure(duration, "s")));
    }
    if (!isAbove(centre_, time, target)) {
        scenario_.reject(fields().scene.latitude,
                         fmt::format("is over the horizon of {} at {}; leave orbit.time on auto{}",
                                     centre_.name(), centre_.format(time), placeAdvice()));
    }
    if (const std::optional<std::size_t> absent = absentAt(time, target)) {
        scenario_.reject(field, fmt::format("finds satellite {} below the scene's horizon; choose "
                                            "another time, or auto",
                                            *absent + 1));
    }
    return time;
}

Instant ImportedOrbits::nextPass(Geodetic target, double duration) const {
    const Instant start = timeIn(fields().orbit.after).value_or(centre_.epoch());
    const Span span = known(start);
    const Path path = centre_.path(start);
    const PassRequest asked = request(target);
    const double from = std::max(0.0, span.minimum + duration / 2);
    const double to = span.maximum - duration / 2 - echoTime;
    if (from >= to) {
        scenario_.reject(fields().radar.pulses,
                         fmt::format("last {}, which is more than is left of the orbits; use fewer "
                                     "pulses, or import a longer span",
                                     formatFigure(duration, "s")));
    }
    std::optional<std::size_t> absent;
    for (auto pass = findPass(path, asked, from, to); pass;
         pass = findPass(path, asked, std::min(*pass + 1, to), to)) {
        // Whole milliseconds, so that typing the reported time gives the same image.
        const Instant time = std::chrono::round<std::chrono::milliseconds>(later(start, *pass));
        absent = absentAt(time, target);
        if (!absent) {
            return time;
        }
    }
    if (absent) {
        const SatelliteFields& f = fields().satellite;
        scenario_.reject(scenario_.word(f.orbitName, *absent).empty() ? f.orbitFile : f.orbitName,
                         fmt::format("is never above the scene together with {}; choose "
                                     "satellites that fly together",
                                     centre_.name()),
                         *absent);
    }
    scenario_.reject(fields().scene.latitude,
                     fmt::format("is not seen as asked by {} from {} to {}; widen the look "
                                 "angles{}",
                                 centre_.name(), centre_.format(later(start, from)),
                                 centre_.format(later(start, to)), placeAdvice()));
}

std::optional<Geodetic> ImportedOrbits::placeInView() const {
    const OrbitFields& f = fields().orbit;
    const std::optional<Instant> given = timeIn(f.time);
    const Instant start = given ? *given : timeIn(f.after).value_or(centre_.epoch());
    const Span span = known(start);
    const double from = std::max(span.minimum, 0.0);
    const PassRequest asked = request({});
    const double least = std::max(asked.leastLook, std::abs(asked.squint));
    const View view{(least + asked.mostLook) / 2, asked.squint, asked.side.value_or(Side::right)};
    const Path path = centre_.path(start);
    // From the middle of the first orbit, or of a shorter table, until it flies the asked way.
    const double step = std::min(span.maximum - from, 6000.0) / 8;
    for (const int eighths : {4, 3, 5, 2, 6, 1, 7}) {
        const Motion motion = path(given ? 0 : from + eighths * step);
        const std::optional<Vec3> sight = lineOfSight(motion, view);
        const auto ground = sight ? intersect(wgs84, motion.position, *sight) : std::nullopt;
        if (ground && (given || asked.direction.value_or(passOf(motion)) == passOf(motion))) {
            const Geodetic place = toGeodetic(wgs84, *ground);
            const auto rounded = [](double a) {
                return std::round(100 * a / degree) * degree / 100;
            };
            return Geodetic{rounded(place.latitude), rounded(place.longitude)};
        }
    }
    return std::nullopt;
}

std::string ImportedOrbits::placeAdvice() const {
    const std::optional<Geodetic> place = placeInView();
    return place
               ? fmt::format(", or move the scene, as to latitude {:.2f} and longitude {:.2f} deg",
                             place->latitude / degree, place->longitude / degree)
               : ", or move the scene";
}

} // namespace cw::sar
