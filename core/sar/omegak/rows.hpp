#pragma once

// What both back ends work out once for a row of a sheet.

#include "core/base/scalar_lanes.hpp"
#include "core/sar/omegak/migrator.hpp"

namespace cw::scalar {
#include "core/sar/omegak/migration-inl.hpp"
} // namespace cw::scalar

namespace cw::sar {

/// From `first` up to `end`, which may be the lower.
struct SampleRange {
    int first = 0;
    int end = 0;
};

/// The samples of one lateral wavenumber.
struct StoltRow {
    CW_HOST_DEVICE StoltRow(const Stolt& stolt, int row) {
        const auto rowsInU = static_cast<int>(stolt.lateral[0].count);
        values = stolt.sheet.at(row % rowsInU, row / rowsInU);
        const double u = stolt.lateral[0].at(row % rowsInU);
        const double v = stolt.lateral[1].at(row / rowsInU);
        ku = static_cast<float>(u);
        kv = static_cast<float>(v);
        lateralSquared = u * u + v * v;
    }

    /// Those that count.
    [[nodiscard]] CW_HOST_DEVICE SampleRange samples(const Stolt& stolt) const {
        // Below this depth wavenumber the angle is past a fade's end.
        const auto lowestIn = [](const Fade& fade, float lateral) {
            const float tangent = lateral > 0 ? fade.high : fade.low;
            return static_cast<double>(lateral * tangent > 0 ? lateral / tangent : 0);
        };
        const auto firstFrom = [&](double kr) {
            const double k = std::sqrt(kr * kr + lateralSquared);
            const double index = std::ceil((k - stolt.wavenumber.start) / stolt.wavenumber.step);
            return static_cast<int>(
                std::fmin(std::fmax(index, 0.0), static_cast<double>(stolt.wavenumber.count)));
        };
        const double unfaded =
            std::fmax(lowestIn(stolt.fades[0], ku), lowestIn(stolt.fades[1], kv));
        return {firstFrom(std::fmax(stolt.lowest, unfaded)), firstFrom(stolt.highest)};
    }

    Complex* values;
    float ku;
    float kv;
    double lateralSquared;
};

struct ReplicaRow {
    CW_HOST_DEVICE ReplicaRow(const Replica& replica, int row) {
        const auto rowsInU = static_cast<int>(replica.offsets[0].count);
        values = replica.sheet.at(row % rowsInU, row / rowsInU);
        const double u = replica.offsets[0].at(row % rowsInU);
        const double v = replica.offsets[1].at(row / rowsInU);
        const Vec3 half{0.5 * replica.separation[0], 0.5 * replica.separation[1],
                        0.5 * replica.separation[2]};
        const Vec3 pixel{u, v, replica.depth};
        const double range = 0.5 * (length(pixel - half) + length(pixel + half));
        slope = {range * replica.wavenumber.start + replica.turns, range * replica.wavenumber.step,
                 scalar::faded(replica.fades[0], static_cast<float>(u)) *
                     scalar::faded(replica.fades[1], static_cast<float>(v))};
    }

    Complex* values;
    Slope slope;
};

} // namespace cw::sar
