#include "core/radar/cfar/training.hpp"

#include <Eigen/Eigenvalues>

#include <utility>

namespace cw::radar {
namespace {

using Matrix = Eigen::MatrixXcd;

std::vector<int> rowsOf(const CfarWindow& window, Region::Rows which) {
    std::vector<int> rows;
    for (int row = -window.dopplerReach; row <= window.dopplerReach; ++row) {
        const bool lower = row < -window.dopplerGuard && which != Region::upper;
        const bool upper = row > window.dopplerGuard && which != Region::lower;
        if (lower || upper || which == Region::all) {
            rows.push_back(row);
        }
    }
    return rows;
}

Matrix matrixOf(int size, const std::function<Covariance(int, int)>& entry) {
    Matrix matrix(size, size);
    for (int j = 0; j < size; ++j) {
        for (int i = 0; i < size; ++i) {
            matrix(i, j) = entry(i, j);
        }
    }
    return matrix;
}

std::vector<double> eigenvaluesOf(int size, const std::function<Covariance(int, int)>& entry) {
    const Eigen::SelfAdjointEigenSolver<Matrix> solver(matrixOf(size, entry),
                                                       Eigen::EigenvaluesOnly);
    return {solver.eigenvalues().begin(), solver.eigenvalues().end()};
}

/// Joins modes within an eighth of an octave, keeping the sums of their powers and squares.
std::vector<Mode> binned(const std::vector<Mode>& modes) {
    constexpr int bins = 8 * 32;
    const double strongest = std::ranges::max(modes, {}, &Mode::power).power;
    std::array<double, bins> sums{};
    std::array<double, bins> squares{};
    for (const Mode& mode : modes) {
        const double bin = mode.power > 0 ? 8 * std::log2(strongest / mode.power) : bins;
        if (bin < bins) {
            sums[static_cast<int>(bin)] += mode.weight * mode.power;
            squares[static_cast<int>(bin)] += mode.weight * mode.power * mode.power;
        }
    }
    std::vector<Mode> joined;
    for (int bin = 0; bin < bins; ++bin) {
        if (sums[bin] > 0) {
            joined.push_back({squares[bin] / sums[bin], sums[bin] * sums[bin] / squares[bin]});
        }
    }
    return joined;
}

/// Gauss's quadrature for the eigenvalues that `vector` excites, by Lanczos's steps.
std::vector<Mode> excitedModes(const std::function<Matrix(const Matrix&)>& apply, Matrix vector,
                               int mostSteps) {
    const double energy = vector.squaredNorm();
    Matrix tridiagonal = Matrix::Zero(mostSteps + 1, mostSteps + 1);
    Matrix previous = Matrix::Zero(vector.rows(), vector.cols());
    double length = std::sqrt(energy);
    int steps = 0;
    for (; steps < mostSteps && length > 1e-5 * tridiagonal(0, 0).real(); ++steps) {
        vector /= length;
        Matrix next = apply(vector) - length * previous;
        const double diagonal = vector.conjugate().cwiseProduct(next).sum().real();
        next -= diagonal * vector;
        length = next.norm();
        tridiagonal(steps, steps) = diagonal;
        tridiagonal(steps + 1, steps) = length;
        previous = std::exchange(vector, next);
    }
    const Eigen::SelfAdjointEigenSolver<Matrix> solver(
        Matrix(tridiagonal.topLeftCorner(steps, steps)));
    std::vector<Mode> modes(steps);
    for (int i = 0; i < steps; ++i) {
        modes[i] = {std::max(solver.eigenvalues()[i], 0.0),
                    energy * std::norm(solver.eigenvectors()(0, i))};
    }
    return modes;
}

} // namespace

Region regionOf(const CfarWindow& window, int ranges, int range, Part part) {
    Region region;
    const int training = window.dopplerReach - window.dopplerGuard;
    const std::array heights{2 * window.dopplerReach + 1, 2 * training, training, training};
    const auto add = [&](Region::Rows rows, int first, int end) {
        first = std::max(first, -range);
        end = std::min(end, ranges - range);
        if (first < end && heights[rows] > 0) {
            region.blocks.push_back({rows, first, end});
            region.cells += heights[rows] * (end - first);
        }
    };
    const int guard = window.rangeGuard;
    if (part != Part::after) {
        add(Region::all, -window.rangeReach, -guard);
    }
    if (part != Part::before) {
        add(Region::all, guard + 1, window.rangeReach + 1);
    }
    add(Region::unguarded, part == Part::after ? 1 : -guard, part == Part::before ? 0 : guard + 1);
    if (part != Part::whole) {
        add(part == Part::before ? Region::lower : Region::upper, 0, 1);
    }
    return region;
}

Training::Training(const Correlation& correlation, const CfarWindow& window, int row)
    : correlation_(&correlation), window_(window), row_(row),
      rows_{rowsOf(window, Region::all), rowsOf(window, Region::unguarded),
            rowsOf(window, Region::lower), rowsOf(window, Region::upper)} {
    const int reach = window.dopplerReach;
    const int height = 2 * reach + 1;
    Eigen::MatrixXd sets = Eigen::MatrixXd::Zero(height, 4);
    for (int set = 0; set < 4; ++set) {
        for (const int offset : rows_[set]) {
            sets(offset + reach, set) = 1;
        }
    }
    const Matrix rows =
        matrixOf(height, [&](int a, int b) { return ofRows(a - reach, b - reach); });
    const Eigen::VectorXd powers = rows.diagonal().real();
    Eigen::MatrixXd squares = rows.cwiseAbs2();
    for (int order = 0; order < orders; ++order) {
        const Eigen::MatrixXd sums = sets.transpose().lazyProduct(squares).eval().lazyProduct(sets);
        for (int i = 0; i < 16; ++i) {
            rowOverlaps_[order][i / 4][i % 4] = sums(i / 4, i % 4);
        }
        if (order == 0) {
            squares.array() /= powers.lazyProduct(powers.transpose()).array();
        }
        squares = squares.cwiseAbs2();

        std::vector<double>& within = columnOverlaps_[order];
        within = {0};
        double added = -1;
        for (const Covariance& lag : correlation.range) {
            added += 2 * std::pow(std::norm(lag), 1 << order);
            within.push_back(within.back() + added);
        }
    }
}

std::optional<Training> Training::withWiderGuard(double leastLeak) const {
    CfarWindow wider = window_;
    const double inRange = wider.rangeGuard < wider.rangeReach
                               ? std::norm(between({0, wider.rangeGuard + 1}, {0, 0}))
                               : 0;
    const double inDoppler = wider.dopplerGuard < wider.dopplerReach
                                 ? std::norm(between({wider.dopplerGuard + 1, 0}, {0, 0}))
                                 : 0;
    if (std::max(inRange, inDoppler) <= leastLeak) {
        return std::nullopt;
    }
    // Steps that grow keep a wide main lobe quick.
    if (inRange > inDoppler) {
        wider.rangeGuard = std::min(wider.rangeGuard * 5 / 4 + 1, wider.rangeReach);
    } else {
        wider.dopplerGuard = std::min(wider.dopplerGuard * 5 / 4 + 1, wider.dopplerReach);
    }
    return Training(*correlation_, wider, row_);
}

Covariance Training::ofRows(int a, int b) const {
    return correlation_->ofRows(row_ + a, row_ + b) / correlation_->ofRows(row_, row_).real();
}

Covariance Training::between(Offset a, Offset b) const {
    return ofRows(a.row, b.row) * correlation_->ofColumns(a.column, b.column);
}

std::vector<Training::Offset> Training::cellsOf(const Region& region) const {
    std::vector<Offset> cells;
    cells.reserve(region.cells);
    for (const Region::Block& block : region.blocks) {
        for (const int row : rows_[block.rows]) {
            for (int column = block.first; column < block.end; ++column) {
                cells.push_back({row, column});
            }
        }
    }
    return cells;
}

double Training::overlapOf(const Region& region, int order) const {
    const auto within = [&](int a, int b) { return columnOverlaps_[order][std::abs(a - b)]; };
    double sum = 0;
    for (const Region::Block& a : region.blocks) {
        for (const Region::Block& b : region.blocks) {
            const double columns = within(a.first, b.end) + within(a.end, b.first) -
                                   within(a.first, b.first) - within(a.end, b.end);
            sum += columns / 2 * rowOverlaps_[order][a.rows][b.rows];
        }
    }
    return sum / region.cells;
}

std::vector<CellGroup> Training::groupsOf(const Region& region, double faint) const {
    std::vector<CellGroup> groups;
    for (const Region::Block& block : region.blocks) {
        for (const int row : rows_[block.rows]) {
            CellGroup rest{0, ofRows(row, row).real(), 0};
            const double rowLeak = std::norm(ofRows(row, 0));
            for (int column = block.first; column < block.end; ++column) {
                const double leak = rowLeak * std::norm(correlation_->ofColumns(column, 0));
                if (leak > faint) {
                    groups.push_back({1, rest.power, leak});
                } else {
                    rest.count += 1;
                    rest.leak += leak;
                }
            }
            if (rest.count > 0) {
                groups.push_back({rest.count, rest.power, rest.leak / rest.count});
            }
        }
    }
    return groups;
}

/// A block's eigenvalues are the products of those of its rows and of its columns. What the blocks
/// share with each other is made up by scaling them to the region's exact variance.
std::vector<Mode> Training::blockModes(const Region& region) {
    constexpr int mostColumns = 32;
    std::vector<Mode> modes;
    double squares = 0;
    for (const Region::Block& block : region.blocks) {
        const std::vector<int>& rows = rows_[block.rows];
        const int width = std::min(block.end - block.first, mostColumns);
        if (!rowModes_.contains(block.rows)) {
            rowModes_[block.rows] = eigenvaluesOf(static_cast<int>(rows.size()), [&](int a, int b) {
                return ofRows(rows[a], rows[b]);
            });
        }
        if (!columnModes_.contains(width)) {
            columnModes_[width] =
                eigenvaluesOf(width, [&](int a, int b) { return correlation_->ofColumns(a, b); });
        }
        const double weight = 1.0 * (block.end - block.first) / width;
        for (const double ofRow : rowModes_[block.rows]) {
            for (const double ofColumn : columnModes_[width]) {
                modes.push_back({ofRow * ofColumn, weight});
                squares += weight * modes.back().power * modes.back().power;
            }
        }
    }
    const double scale = overlapOf(region, 0) * region.cells / squares;
    for (Mode& mode : modes) {
        mode = {mode.power * scale, mode.weight / scale};
    }
    return modes;
}

std::vector<Mode> Training::leaksOf(const Region& region, double strongest) const {
    double leak = 0;
    for (const CellGroup& group : groupsOf(region, std::numeric_limits<double>::infinity())) {
        leak += group.count * group.leak;
    }
    if (leak < 1e-12) {
        return {};
    }
    // In a large window the tilt is slight, so only the sum of the leaks matters.
    if (region.cells > 1500) {
        return {{std::max(strongest, leak), leak}};
    }
    const int top = rows_[Region::all].front();
    const int left = std::ranges::min(region.blocks, {}, &Region::Block::first).first;
    const int right = std::ranges::max(region.blocks, {}, &Region::Block::end).end;
    const Matrix rows =
        matrixOf(1 - 2 * top, [&](int a, int b) { return ofRows(a + top, b + top); });
    const Matrix columns =
        matrixOf(right - left, [&](int a, int b) { return correlation_->ofColumns(b, a); });
    Matrix mask = Matrix::Zero(rows.rows(), columns.rows());
    Matrix shared = mask;
    for (const Offset cell : cellsOf(region)) {
        mask(cell.row - top, cell.column - left) = 1;
        shared(cell.row - top, cell.column - left) = between(cell, {0, 0});
    }
    return excitedModes(
        [&](const Matrix& x) -> Matrix { return mask.cwiseProduct(rows * x * columns); }, shared,
        std::min(region.cells, region.cells > 200 ? 4 : 12));
}

Average Training::averageOf(const Region& region) {
    Average average;
    // Each eigenvalue matters only where the cells are worth few, and only few cells are quick.
    const double worth = region.cells / overlapOf(region, 0);
    if (region.cells > (worth < 24 ? 150 : 48)) {
        average.modes = blockModes(region);
    } else {
        const std::vector<Offset> cells = cellsOf(region);
        for (const double power : eigenvaluesOf(
                 region.cells, [&](int a, int b) { return between(cells[a], cells[b]); })) {
            average.modes.push_back({power, 1});
        }
    }
    average.modes = binned(average.modes);
    average.leaks = leaksOf(region, average.modes.front().power);
    for (Mode& mode : average.modes) {
        mode.power /= region.cells;
    }
    for (Mode& leak : average.leaks) {
        leak = {leak.power / region.cells, leak.weight / region.cells};
    }
    return average;
}

} // namespace cw::radar
