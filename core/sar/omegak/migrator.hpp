#pragma once

// What a back end does for omega-k. Pointers are to device memory. u runs along the scan's rows, v
// from row to row, and depth away from its line or plane. Wavenumbers are in turns per metre.

#include "core/sar/engine/echo_plan.hpp"

namespace cw::sar {

/// Rows hold whole runs of this many values, so that a vector never reaches into the next.
inline constexpr int rowAlignment = 16;
/// What passes through a device's transforms at a time: 32 MiB, which a large card's cache holds.
inline constexpr std::size_t mostMigrationScratch = std::size_t{1} << 22;

/// A row of frequencies or depths for each place, or wavenumber, in u and v.
struct Sheet {
    Complex* values = nullptr;
    std::array<std::ptrdiff_t, 2> strides{};

    [[nodiscard]] CW_HOST_DEVICE Complex* at(int u, int v) const {
        return values + u * strides[0] + v * strides[1];
    }
};

/// Consecutive rows of a sheet, counted along u first.
struct RowRange {
    int first = 0;
    int count = 0;
};

/// Sample k of a row is multiplied by gain exp(j 2 pi (turns + k turnsPerSample)).
struct Slope {
    double turns = 0;
    double turnsPerSample = 0;
    float gain = 0;
};

struct PulseIntake {
    Slope factor;
    std::array<int, 2> place{};
};

/// Weights pulses, takes their reference delays out, and files them by their places.
struct Intake {
    const Complex* samples = nullptr;
    const PulseIntake* pulses = nullptr;
    int count = 0;
    /// Padded with zeros to the alignment of rows.
    const Complex* filter = nullptr;
    int frequencies = 0;
    Sheet cube;
};

/// Input i is weighted and added to point (firstIn + i) mod size of a transform. Output o is point
/// (firstOut + o) mod size of its result.
struct Pass {
    int inputs = 0;
    int firstIn = 0;
    int size = 0;
    int firstOut = 0;
    int outputs = 0;
    bool isInverse = false;
    /// Null for ones.
    const Complex* weights = nullptr;
};

/// A pass runs along the sheets' first axis, for `width` values of a row and `groups` places on the
/// second axis. The two sheets are the same or do not overlap.
struct Columns {
    Sheet in;
    Sheet out;
    int width = 0;
    int groups = 0;
};

/// 1 in the middle, and falling smoothly to 0 at `low` and `high`.
struct Fade {
    float low = -1;
    float high = 1;
    /// The inverses of the edges' widths.
    float rise = 1;
    float fall = 1;
};

/// In each row, turns frequencies into depths by a type-1 NUFFT, in place. Sample k has the depth
/// wavenumber kr = sqrt(wavenumber[k]^2 - ku^2 - kv^2).
struct Stolt {
    Sheet sheet;
    Axis wavenumber;
    std::array<Axis, 2> lateral;
    /// Over ku / kr and kv / kr, the tangents of the angles of view.
    std::array<Fade, 2> fades;
    bool isPlanar = false;
    /// Samples outside these depth wavenumbers are left out.
    double lowest = 0;
    double highest = 0;
    /// The depth of output depths / 2.
    double reference = 0;
    /// Added to every sample's phase.
    double turns = 0;
    /// The amplitude's next term is j nearness / kr.
    float nearness = 0;
    /// Between the antennas in u, v and depth, over the root of 8 times the depth.
    std::array<float, 3> separation{};
    /// Where pixels fall between the depths, undoes that interpolation's response. It is a
    /// polynomial in ((kr - carrier) perHalfBand)^2 - 1/2. Elsewhere perHalfBand is zero.
    std::array<float, spreadTerms> emphasis{};
    float carrier = 0;
    float perHalfBand = 0;
    /// Tap 0 of a sample lies at cell kr cellsPerWavenumber + cellOffset, which is positive.
    double cellsPerWavenumber = 0;
    double cellOffset = 0;
    /// A power of two. Cells repeat after it.
    int cells = 0;
    int depths = 0;
    TapPolynomials taps{};
    /// For each depth, undoes the taps' response, and may apply the amplitude's power of the depth.
    const float* gains = nullptr;
};

/// What backprojection would multiply a sample by, at one depth and each offset from the antenna.
struct Replica {
    Sheet sheet;
    Axis wavenumber;
    std::array<Axis, 2> offsets;
    std::array<Fade, 2> fades;
    /// Between the antennas, in u, v and depth.
    std::array<double, 3> separation{};
    double depth = 0;
    double turns = 0;
};

/// Sums the products of two sheets' rows, into the first value of a third's.
struct Correlation {
    Sheet spectrum;
    Sheet replica;
    Sheet sums;
    int rowsInU = 0;
    int frequencies = 0;
};

struct Placement;
class MigrationPlan;

class Migrator {
public:
    virtual ~Migrator() = default;

    virtual void take(const Intake& intake) = 0;
    virtual void transform(const Pass& pass, const Columns& columns) = 0;
    virtual void migrate(const Stolt& stolt, RowRange rows) = 0;
    virtual void replicate(const Replica& replica, RowRange rows) = 0;
    virtual void correlate(const Correlation& correlation, RowRange rows) = 0;
    /// The rows are those of the images, one image after another.
    virtual void place(const Placement& placement, RowRange rows) = 0;
};

} // namespace cw::sar
