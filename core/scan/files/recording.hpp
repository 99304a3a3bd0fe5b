#pragma once

#include "core/base/numbers.hpp"
#include "core/base/vec3.hpp"

#include <filesystem>
#include <span>
#include <string>
#include <vector>

namespace cw::scan {

/// 2 GiB.
inline constexpr std::size_t mostSamples = std::size_t{1} << 28;

/// Where the sweeps were taken, as far as files tell. Each list is empty or has one for a sweep.
struct Places {
    /// On the files' own axes.
    std::vector<Vec3> position{};
    /// Whether the positions are known to be in metres.
    bool hasUnit = false;
    /// Whole steps along x and y.
    std::vector<Vec3> cell{};
    /// Whether the positions already follow the scenario's steps.
    bool isFinal = false;
};

/// The sweeps or traces that some files hold, as they hold them.
struct Recording {
    /// Names the files in messages.
    std::string source;
    std::string format{};
    /// Such as "S21"; empty for an array.
    std::string parameter{};
    /// The samples in a sweep.
    std::size_t length = 0;
    std::vector<Complex> samples{};
    bool isReal = false;
    /// Whether they are a cube that a run wrote, and so free of their background.
    bool isCube = false;
    /// Hertz and seconds. Each is empty or has one for a sample.
    std::vector<double> frequency{};
    std::vector<double> time{};
    Places places{};
    /// What had to be assumed.
    std::vector<std::string> warnings{};

    [[nodiscard]] std::size_t count() const { return samples.size() / length; }
    [[nodiscard]] std::span<const Complex> sweep(std::size_t index) const {
        return std::span(samples).subspan(index * length, length);
    }
};

/// What the user says of the files.
struct Reading {
    std::string parameter{};
    std::string dataset{};
    std::string axes{};
    std::filesystem::path positions{};
    /// Whether numbers in names are positions, though they have no unit.
    bool hasUnit = false;
    /// Whether real numbers are samples in time, and not the halves of complex ones.
    bool isTraces = false;
    /// The number of sweeps and their length where something else tells them, and otherwise 0.
    std::size_t count = 0;
    std::size_t length = 0;
    /// Files in a folder that are no part of the scan.
    std::vector<std::string> leftOut{};

    bool operator==(const Reading&) const = default;
};

/// Throws InputError "SOURCE: PROBLEM".
[[noreturn]] void refuse(const std::string& source, std::string_view problem);
/// Throws InputError past `mostSamples`.
void requireRoom(const std::string& source, double samples);

} // namespace cw::scan
