#pragma once

#include "core/run/provenance.hpp"
#include "core/sar/files/layout.hpp"

#include <algorithm>
#include <filesystem>
#include <memory>
#include <string>

namespace cw::sar {

/// The cube in one file, whatever its format.
class Recording {
public:
    virtual ~Recording() = default;
    /// Reads one receiver's pulses as frequency samples. Throws InputError unless all are finite.
    virtual void read(std::size_t receiver, PulseBlock block, std::span<Complex> samples) = 0;
};

struct OpenedRecording {
    Collection collection;
    std::unique_ptr<Recording> recording;
};

/// Throws InputError for a file that is missing, forbidden, empty or not a plain file.
void requireReadableFile(const std::filesystem::path& path);
bool isMatFile(const std::filesystem::path& path);

OpenedRecording openGotcha(const std::filesystem::path& path);
OpenedRecording openHdf5Cube(const std::filesystem::path& path);

/// Nothing if the file holds no samples.
std::optional<SampleDomain> sampleDomainOf(const hdf5::File& file);

/// An array in a file, for messages.
struct Place {
    std::filesystem::path file;
    std::string name;

    /// Throws InputError "FILE: NAME PROBLEM".
    [[noreturn]] void refuse(std::string_view problem) const;
    /// `index` counts the values of an array of this shape in row-major order.
    [[noreturn]] void refuseNonFinite(std::size_t index, const hdf5::Shape& shape) const;
};

/// Refuses an empty cube, or one past the limits in docs/files.md. `stations` are receivers or
/// transmitters.
void requireSaneSize(const Place& place, std::size_t stations, std::size_t pulses,
                     std::size_t frequencies);

/// Refuses positions so far away that double no longer holds their millimetres.
void requireWithinReach(const Place& place, std::span<const Vec3> positions);

/// The even steps from the first frequency to the last, which the others must follow to within
/// float32 rounding.
Axis uniformFrequencies(const Place& place, std::span<const double> hertz);

/// The index of the first value that is NaN or infinite, or else the size. T is double or Complex.
template <class T>
std::size_t firstNonFinite(std::span<T> values) {
    const auto found = std::ranges::find_if(values, [](T value) {
        return !std::isfinite(std::real(value)) || !std::isfinite(std::imag(value));
    });
    return static_cast<std::size_t>(found - values.begin());
}

} // namespace cw::sar
