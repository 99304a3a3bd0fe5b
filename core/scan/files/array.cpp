#include "core/scan/files/array.hpp"

#include "core/io/npy.hpp"
#include "core/scenario/words.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <tbb/blocked_range2d.h>
#include <tbb/parallel_for.h>

#include <algorithm>
#include <numeric>

namespace cw::scan {
namespace {

using Roles = std::vector<Role>;

std::string shapeOf(const Array& array) {
    return fmt::format("{}", fmt::join(array.shape, " x "));
}

/// Drops the axes of length 1, and joins real and imaginary parts that lie along the last.
void simplify(Array& array) {
    if (array.isReal && array.shape.size() > 2 && array.shape.back() == 2) {
        std::vector<Complex> joined(array.values.size() / 2);
        for (std::size_t i = 0; i < joined.size(); ++i) {
            const std::size_t at = array.isColumnMajor ? i : 2 * i;
            joined[i] = {array.values[at].real(),
                         array.values[at + (array.isColumnMajor ? joined.size() : 1)].real()};
        }
        array.values = std::move(joined);
        array.isReal = false;
        array.shape.pop_back();
    }
    if (std::erase(array.shape, 1) > 0) {
        array.sweepAxis.reset();
    }
    if (array.values.size() < 2 || array.shape.size() > 3) {
        refuse(array.source, fmt::format("has the shape [{}]; a scan is [position, frequency] or "
                                         "[y, x, frequency], in any order",
                                         shapeOf(array)));
    }
}

/// The axis along a sweep has the role `frequency`, even if it is time.
Roles namedRoles(const Array& array, const std::string& axes) {
    Roles roles;
    for (const std::string& word : splitAtCommas(axes)) {
        const Label label = labelOf(word);
        roles.push_back(label.isOfSamples() ? Role::frequency : label.role);
    }
    Roles sorted = roles;
    std::ranges::sort(sorted);
    const bool fits =
        array.shape.size() == 2
            ? sorted.size() == 2 && sorted[0] == Role::frequency && sorted[1] > sorted[0]
            : sorted == Roles{Role::frequency, Role::x, Role::y};
    if (!fits) {
        refuse(array.source,
               fmt::format("is {}, which the axes {} do not fit; give --axes {}, in its order",
                           shapeOf(array), inQuotes(axes),
                           array.shape.size() == 2 ? "position,frequency" : "y,x,frequency"));
    }
    return roles;
}

/// How many of the file's vectors, and of the sizes that are known, agree with these roles.
int agreement(const Array& array, const Roles& roles, const Reading& reading) {
    const auto axisOf = [&](Role role) {
        return static_cast<std::size_t>(std::ranges::find(roles, role) - roles.begin());
    };
    const std::size_t length = array.shape[axisOf(Role::frequency)];
    const std::size_t count = array.values.size() / length;
    int score = static_cast<int>(reading.length == length) +
                static_cast<int>(reading.count == count) +
                (array.sweepAxis == axisOf(Role::frequency) ? 100 : 0);
    for (const Scale& scale : array.scales) {
        const std::size_t size = scale.values.size();
        const std::size_t own = axisOf(scale.label.role);
        score += static_cast<int>(scale.label.isOfSamples()
                                      ? size == length
                                      : size == count ||
                                            (own < roles.size() && size == array.shape[own]));
    }
    return score;
}

Roles chooseRoles(const Array& array, const Reading& reading, std::vector<std::string>& warnings) {
    using enum Role;
    if (array.shape.size() == 1) {
        return {frequency};
    }
    if (!reading.axes.empty()) {
        return namedRoles(array, reading.axes);
    }
    // The usual ones come first.
    const std::vector<Roles> all =
        array.shape.size() == 2
            ? std::vector<Roles>{{position, frequency}, {frequency, position}}
            : std::vector<Roles>{{y, x, frequency}, {x, y, frequency}, {frequency, y, x},
                                 {frequency, x, y}, {y, frequency, x}, {x, frequency, y}};
    const auto score = [&](const Roles& roles) { return agreement(array, roles, reading); };
    const Roles& best = *std::ranges::max_element(all, {}, score);
    if (std::ranges::count(all, score(best), score) > 1) {
        const std::array names{"", array.isReal ? "time" : "frequency", "", "position", "x", "y"};
        std::vector<std::string> words;
        for (const Role role : best) {
            words.emplace_back(names.at(static_cast<std::size_t>(role)));
        }
        const auto sweepAxis = [](const Roles& roles) {
            return std::ranges::find(roles, frequency) - roles.begin();
        };
        if (std::ranges::any_of(all, [&](const Roles& roles) {
                return score(roles) == score(best) && sweepAxis(roles) != sweepAxis(best);
            })) {
            refuse(array.source, fmt::format("is {}, and does not say which axis runs along a "
                                             "sweep; give its axes in order, as in --axes {}",
                                             shapeOf(array), fmt::join(words, ",")));
        }
        warnings.push_back(fmt::format(
            "Nothing in {} tells x from y, so its {} values are taken as {}; give --axes to "
            "confirm or change that.",
            array.source, shapeOf(array), fmt::join(words, ",")));
    }
    return best;
}

/// From [outer][length][inner] to [outer][inner][length].
std::vector<Complex> gatherSweeps(std::vector<Complex> values, std::size_t length,
                                  std::size_t inner) {
    if (inner == 1) {
        return values;
    }
    std::vector<Complex> sweeps(values.size());
    const tbb::blocked_range2d<std::size_t> all(0, values.size() / length, 32, 0, length, 32);
    const auto copy = [&](const tbb::blocked_range2d<std::size_t>& tile) {
        for (std::size_t q = tile.rows().begin(); q < tile.rows().end(); ++q) {
            const Complex* first = &values[q / inner * inner * length + q % inner];
            for (std::size_t k = tile.cols().begin(); k < tile.cols().end(); ++k) {
                sweeps[q * length + k] = first[k * inner];
            }
        }
    };
    tbb::parallel_for(all, copy, tbb::simple_partitioner());
    return sweeps;
}

/// `roles` and `shape` are those of a raster's two axes, the faster one last.
Places placesOfRaster(std::vector<Scale> scales, const Roles& roles,
                      const std::vector<std::size_t>& shape) {
    std::vector<Vec3> cells(shape[0] * shape[1]);
    for (std::size_t q = 0; q < cells.size(); ++q) {
        const std::size_t slow = q / shape[1];
        coordinate(cells[q], roles[0]) = static_cast<double>(slow);
        coordinate(cells[q], roles[1]) = static_cast<double>(q % shape[1]);
    }
    std::size_t known = 0;
    for (Scale& scale : scales) {
        const Role role = scale.label.role;
        if ((role == Role::x || role == Role::y) &&
            scale.values.size() == shape[role == roles[0] ? 0 : 1]) {
            std::vector<double> spread;
            spread.reserve(cells.size());
            for (Vec3 cell : cells) {
                spread.push_back(scale.values[static_cast<std::size_t>(coordinate(cell, role))]);
            }
            scale.values = std::move(spread);
        }
        known += static_cast<std::size_t>(scale.label.isOfPlace() &&
                                          scale.values.size() == cells.size());
    }
    Places places = known >= 2 ? placesOf(scales, cells.size()) : Places{};
    places.cell = std::move(cells);
    return places;
}

void takeSampleScales(const Array& array, Recording& recording) {
    const Role wanted = array.isReal ? Role::time : Role::frequency;
    std::vector<double>& taken = array.isReal ? recording.time : recording.frequency;
    std::size_t misfit = 0;
    for (const Scale& scale : array.scales) {
        if (scale.label.role == wanted && scale.values.size() == recording.length) {
            taken = scale.inSiUnits();
        } else if (scale.label.role == wanted && scale.values.size() > 2) {
            misfit = scale.values.size();
        }
    }
    if (taken.empty() && misfit > 0) {
        refuse(array.source,
               fmt::format("has {} {} for sweeps of {} samples; save one for each, or check --axes",
                           misfit, array.isReal ? "times" : "frequencies", recording.length));
    }
}

} // namespace

Recording arrange(Array array, const Reading& reading) {
    simplify(array);
    Recording recording{array.source, array.format};
    Roles roles = chooseRoles(array, reading, recording.warnings);
    if (array.isColumnMajor) {
        std::ranges::reverse(roles);
        std::ranges::reverse(array.shape);
    }
    const auto axis = std::ranges::find(roles, Role::frequency) - roles.begin();
    const auto along = array.shape.begin() + axis;
    recording.length = *along;
    recording.isReal = array.isReal;
    recording.samples =
        gatherSweeps(std::move(array.values), *along,
                     std::reduce(along + 1, array.shape.end(), std::size_t{1}, std::multiplies()));
    takeSampleScales(array, recording);
    array.shape.erase(along);
    roles.erase(roles.begin() + axis);
    recording.places = roles.size() == 2 ? placesOfRaster(array.scales, roles, array.shape)
                                         : placesOf(array.scales, recording.count());
    return recording;
}

Array readNpyArray(const std::filesystem::path& file) {
    const SampleFile stored = openNpy(file);
    requireRoom(file.string(), static_cast<double>(stored.count()));
    Array array{file.string(), "NumPy array", stored.shape(), std::vector<Complex>(stored.count()),
                !stored.format().isComplex};
    stored.read(0, array.values);
    return array;
}

} // namespace cw::scan
