#pragma once

#include "core/radar/cfar/average.hpp"
#include "core/radar/cfar/correlation.hpp"

#include <array>
#include <map>
#include <optional>

namespace cw::radar {

enum class Part { before, after, whole };

/// Training cells, as blocks of whole columns.
struct Region {
    /// The rows of a column that train: all, those outside the guard, and these on either side.
    enum Rows { all, unguarded, lower, upper };
    struct Block {
        Rows rows;
        /// Counted from the cell under test; `end` is past the last.
        int first;
        int end;
    };
    std::vector<Block> blocks;
    int cells = 0;
};

/// The training cells of a cell in that column of a map.
Region regionOf(const CfarWindow& window, int ranges, int range, Part part);

/// Training cells whose mean powers are alike, in units of the cell under test's.
struct CellGroup {
    double count = 0;
    double power = 0;
    /// What each gains for a unit of power in the cell under test.
    double leak = 0;
};

/// The noise in the windows of one row of a map.
class Training {
public:
    /// The powers 1, 2, 4 and so on of the squared correlation.
    static constexpr int orders = 7;

    /// The correlation outlives this.
    Training(const Correlation& correlation, const CfarWindow& window, int row);

    [[nodiscard]] const CfarWindow& window() const { return window_; }
    /// Guards the next cells on the axis where they leak more, if that is above `leastLeak`.
    [[nodiscard]] std::optional<Training> withWiderGuard(double leastLeak) const;

    [[nodiscard]] Average averageOf(const Region& region);
    /// The sum over all pairs of cells of their squared correlation to the power 2^order, for each
    /// cell. For order 0 it is that of their squared covariance.
    [[nodiscard]] double overlapOf(const Region& region, int order) const;
    /// Cells that leak more than `faint` each have a group of their own.
    [[nodiscard]] std::vector<CellGroup> groupsOf(const Region& region, double faint) const;

private:
    struct Offset {
        int row;
        int column;
    };

    [[nodiscard]] std::vector<Offset> cellsOf(const Region& region) const;
    [[nodiscard]] Covariance ofRows(int a, int b) const;
    [[nodiscard]] Covariance between(Offset a, Offset b) const;
    [[nodiscard]] std::vector<Mode> blockModes(const Region& region);
    [[nodiscard]] std::vector<Mode> leaksOf(const Region& region, double strongest) const;

    const Correlation* correlation_;
    CfarWindow window_;
    int row_;
    /// [Region::Rows]
    std::array<std::vector<int>, 4> rows_;
    /// [order][rows][rows], and [order][columns] over the pairs within that many columns.
    std::array<std::array<std::array<double, 4>, 4>, orders> rowOverlaps_{};
    std::array<std::vector<double>, orders> columnOverlaps_;
    /// Eigenvalues, as they are first needed.
    std::map<int, std::vector<double>> rowModes_;
    std::map<int, std::vector<double>> columnModes_;
};

} // namespace cw::radar
