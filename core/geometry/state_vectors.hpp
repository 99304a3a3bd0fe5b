#pragma once

#include "core/geometry/sgp4.hpp"

#include <optional>
#include <vector>

namespace cw {

class CsvTable;

/// Inertial axes are TEME's for dated rows, and otherwise the Earth's own at time 0.
enum class OrbitFrame { earthFixed, inertial };

/// A table of times and positions, perhaps with velocities.
class StateVectors {
public:
    /// Whether the header names columns of x, y and z.
    static bool describes(const CsvTable& table);

    /// Throws InputError. `source` names the table in messages.
    StateVectors(const CsvTable& table, const std::string& source);

    /// A time in seconds counts from Instant's zero.
    [[nodiscard]] Instant first() const { return first_; }
    [[nodiscard]] double duration() const { return times_.back(); }
    [[nodiscard]] bool dated() const { return dated_; }
    /// The frame that the header names, if it does.
    [[nodiscard]] std::optional<OrbitFrame> declaredFrame() const { return declared_; }
    /// How far the acceleration is from gravity's if the rows are in this frame, in m/s².
    [[nodiscard]] double misfit(OrbitFrame frame) const;

    /// In the table's own frame, `time` seconds after its first row.
    [[nodiscard]] State operator()(double time) const;

private:
    void readTimes(const CsvTable& table, const std::string& source);
    void checkSmoothness(const CsvTable& table, std::size_t column) const;
    void checkVelocities(const CsvTable& table, std::size_t column) const;

    Instant first_;
    bool dated_ = false;
    std::optional<OrbitFrame> declared_;
    std::vector<double> times_;
    std::vector<Vec3> positions_;
    /// Empty unless there are too few positions to do without.
    std::vector<Vec3> velocities_;
};

} // namespace cw
