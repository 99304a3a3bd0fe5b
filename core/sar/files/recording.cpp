#include "core/sar/files/recording.hpp"

#include "core/base/error.hpp"

#include <fmt/format.h>

#include <limits>

namespace cw::sar {

void Place::refuse(std::string_view problem) const {
    throw InputError(fmt::format("{}: {} {}", file.string(), name, problem));
}

void Place::refuseNonFinite(std::size_t index, const hdf5::Shape& shape) const {
    hdf5::Shape indices(shape.size());
    for (std::size_t axis = shape.size(); axis-- > 0;) {
        indices[axis] = index % shape[axis];
        index /= shape[axis];
    }
    refuse(fmt::format("is NaN or infinite at [{}]; replace that value or drop its pulse",
                       fmt::join(indices, ", ")));
}

void requireSaneSize(const Place& place, std::size_t stations, std::size_t pulses,
                     std::size_t frequencies) {
    constexpr std::size_t mostStations = 4096;
    constexpr std::size_t mostFrequencies = std::size_t{1} << 24;
    constexpr std::size_t mostValues = std::size_t{1} << 26;
    const std::string size =
        fmt::format("{} antenna(s), {} pulse(s) and {} frequencies", stations, pulses, frequencies);
    if (stations == 0 || pulses == 0 || frequencies < 2) {
        place.refuse(fmt::format("has {}; a cube needs at least 1, 1 and 2", size));
    }
    if (stations > mostStations || frequencies > mostFrequencies ||
        std::max(pulses, frequencies) > mostValues / stations) {
        place.refuse(fmt::format("has {}, past the limits of {} antennas, {} frequencies, and {} "
                                 "pulses or frequencies over all antennas; check the order of its "
                                 "axes, or use a part of it",
                                 size, mostStations, mostFrequencies, mostValues));
    }
}

void requireWithinReach(const Place& place, std::span<const Vec3> positions) {
    constexpr double farthest = 1e12;
    for (const Vec3 position : positions) {
        if (length(position) > farthest) {
            place.refuse(fmt::format("holds ({:g}, {:g}, {:g}); give positions in metres, within "
                                     "{:g} of the origin",
                                     position.x, position.y, position.z, farthest));
        }
    }
}

Axis uniformFrequencies(const Place& place, std::span<const double> hertz) {
    const auto descent = std::ranges::adjacent_find(hertz, std::greater_equal{});
    if (descent != hertz.end()) {
        place.refuse(fmt::format("does not ascend after index {}; order the frequencies, and the "
                                 "samples with them, from low to high",
                                 descent - hertz.begin()));
    }
    if (hertz.front() <= 0 || hertz.back() < 1e3 || hertz.back() > 1e16) {
        place.refuse(fmt::format("runs from {:g} to {:g}; give absolute frequencies in hertz, "
                                 "carrier included",
                                 hertz.front(), hertz.back()));
    }

    const Axis axis{hertz.front(),
                    (hertz.back() - hertz.front()) / static_cast<double>(hertz.size() - 1),
                    hertz.size()};
    // Rounding is never taken to explain a large part of a step, where it could hide a gap.
    const bool single =
        std::ranges::all_of(hertz, [](double value) { return static_cast<float>(value) == value; });
    const double tolerance = std::min(2 * std::numeric_limits<float>::epsilon() * hertz.back(),
                                      axis.step * (single ? 0.25 : 0.01));
    for (std::size_t index = 0; index < hertz.size(); ++index) {
        const double error = std::abs(hertz[index] - axis.at(index));
        if (error > tolerance) {
            place.refuse(fmt::format("is not uniform: index {} is {:.4g} Hz from its place, with "
                                     "steps of {:.6g} Hz; resample to even steps, and store them "
                                     "as float64",
                                     index, error, axis.step));
        }
    }
    return axis;
}

} // namespace cw::sar
