// The ordered-statistic CFAR, without sorting. Included after window_sums-inl.hpp and Tile.
//
// The window sums count each cell's training cells below one level, and so tell whether its
// statistic is below that level. That settles every cell for which the level lies between its power
// over the factor and its statistic: nearly all, in even noise. Further levels follow while they
// pay, and each cell that is left counts the training cells that it exceeds by the factor.

/// The value that `below` others lie under, rounded down by less than 1 %. The bits of positive
/// floats sort as integers do, so it is found a bit at a time. `values` is a whole number of
/// vectors.
float roughQuantile(std::span<const float> values, double below) {
    std::uint32_t found = 0;
    for (std::uint32_t bit = 1U << 30; bit >= 1U << 16; bit >>= 1) {
        const auto level = splat<Floats>(std::bit_cast<float>(found | bit));
        std::size_t others = values.size();
        for (std::size_t i = 0; i < values.size(); i += lanes) {
            others -= hn::CountTrue(FloatTag(), load(&values[i]) >= level);
        }
        found |= static_cast<double>(others) <= below ? bit : 0;
    }
    return std::bit_cast<float>(found);
}

class OrderedStatistic {
public:
    OrderedStatistic(const radar::ChainPlan& plan, const TileLayout& layout, const WindowSums& sums)
        : plan_(plan), window_(plan.cfar.window), layout_(layout), sums_(sums),
          ranks_(paddedRows<int>(plan.cfar.rank, plan.ranges)),
          width_(roundUp(2 * window_.rangeReach + 1, lanes)), training_(std::size_t{2} * width_) {
        for (int d = -window_.dopplerReach; d <= window_.dopplerReach; ++d) {
            for (int r = -window_.rangeReach; r <= window_.rangeReach; ++r) {
                if (!isGuardRow(d) || std::abs(r) > window_.rangeGuard) {
                    offsets_.push_back(d * layout.pitch() + r);
                    training_[(isGuardRow(d) ? width_ : 0) + window_.rangeReach + r] = 1;
                }
            }
        }
        cellCycles_ = 30 + 2 * (2 * window_.dopplerReach + 1) * width_ / lanes;
        chunkCycles_ = 20 + chunkVectors * static_cast<int>(offsets_.size());
    }

    /// The tile's cells are infinite beyond the ends of range.
    void detect(Tile& tile, float* scratch) const {
        const int chunks = divideUp(tile.columns, chunkCells);
        Unsettled open;
        for (int row = 0; row < tile.rows; ++row) {
            std::fill_n(open[row].bits.begin(), chunks, ~Bits{0} >> (64 - chunkCells));
            open[row].count = chunks * chunkCells;
        }
        Work work = workOf(tile, open);
        for (int pass = 0, failures = 0; work.saving > 0 && failures < 3; ++pass) {
            settleByLevel(tile, open, work, levelFor(tile, open, work, pass), scratch);
            const Work left = workOf(tile, open);
            failures += work.saving - left.saving < work.passCycles ? 1 : 0;
            work = left;
        }
        for (int row = 0; row < tile.rows; ++row) {
            for (int chunk = 0; open[row].count > 0 && chunk < chunks; ++chunk) {
                settleByCounting(tile, row, chunk * chunkCells, open[row].bits[chunk]);
            }
        }
    }

private:
    struct Row {
        std::array<Bits, mostTileColumns / chunkCells> bits;
        int count;
    };
    using Unsettled = std::array<Row, mostTileRows>;

    /// The rows in which another level may cost less than counting for each cell.
    struct Work {
        Bits rows = 0;
        int cells = 0;
        double passCycles = 0;
        double saving = 0;
    };

    [[nodiscard]] bool isGuardRow(int d) const { return std::abs(d) <= window_.dopplerGuard; }

    [[nodiscard]] Work workOf(const Tile& tile, const Unsettled& open) const {
        const double chunks = divideUp(tile.columns, chunkCells);
        const double passCycles = chunks * chunkVectors * (sums_.cycles() + 4);
        Work work;
        for (int row = 0; row < tile.rows; ++row) {
            const double cycles =
                std::min(1.0 * open[row].count * cellCycles_, chunks * chunkCycles_);
            if (cycles > passCycles) {
                work.rows |= Bits{1} << row;
                work.cells += open[row].count;
                work.passCycles += passCycles;
                work.saving += cycles - passCycles;
            }
        }
        // The margins are marked and summed too.
        const double margins = 2 * layout_.marginRows * chunks * chunkVectors * 8;
        work.passCycles += margins;
        work.saving -= margins;
        return work;
    }

    /// A level that suits one unsettled cell, and with luck many like it. Multiples of the golden
    /// ratio choose the cell, so that each kind of background soon has its turn.
    [[nodiscard]] float levelFor(const Tile& tile, const Unsettled& open, const Work& work,
                                 int pass) const {
        auto skip = static_cast<int>(std::fmod(0.27 + pass * std::numbers::phi, 1) * work.cells);
        int row = std::countr_zero(work.rows);
        while (skip >= open[row].count) {
            skip -= open[row].count;
            row += 1 + std::countr_zero(work.rows >> (row + 1));
        }
        int chunk = 0;
        while (skip >= std::popcount(open[row].bits[chunk])) {
            skip -= std::popcount(open[row].bits[chunk++]);
        }
        Bits bits = open[row].bits[chunk];
        for (; skip > 0; --skip) {
            bits &= bits - 1;
        }
        return levelAt(tile, row,
                       std::min(chunk * chunkCells + std::countr_zero(bits), tile.columns - 1));
    }

    /// The cell's power over its factor, kept within the likely bounds of statistics near it.
    [[nodiscard]] float levelAt(const Tile& tile, int row, int column) const {
        const float* cell = tile.cells + layout_.at(row, column);
        // The larger the window, the more a good level saves.
        std::array<float, 1024> sample;
        const std::size_t taken =
            std::min({sample.size(), 64 + offsets_.size() / 4, offsets_.size()});
        const std::size_t step = (offsets_.size() << 16) / taken;
        int size = 0;
        for (std::size_t i = 0; i < taken; ++i) {
            sample[size] = cell[offsets_[i * step >> 16]];
            size += std::isfinite(sample[size]) ? 1 : 0;
        }
        const std::span padded(sample.data(), roundUp(size, lanes));
        std::ranges::fill(padded.subspan(size), std::numeric_limits<float>::infinity());
        const float own = *cell / tile.factors[row][column];
        if (size == 0) {
            return own;
        }
        const double cells = trainingCells(tile.firstRange + column);
        const double share = std::min(plan_.cfar.rank[tile.firstRange + column] / cells, 1.0);
        const double doubt = 3 * std::sqrt((share * (1 - share) + 0.01) * (1.0 / size + 1 / cells));
        const auto quantile = [&](double q) {
            return roughQuantile(padded, std::clamp(q * size, 0.0, size - 1.0));
        };
        const float low = quantile(share - doubt);
        return own > low ? std::min(own, 1.01F * quantile(share + doubt)) : low;
    }

    [[nodiscard]] int trainingCells(int range) const {
        const auto width = [&](int reach) {
            return std::min(range, reach) + 1 + std::min(plan_.ranges - 1 - range, reach);
        };
        return width(window_.rangeReach) * (2 * window_.dopplerReach + 1) -
               width(window_.rangeGuard) * (2 * window_.dopplerGuard + 1);
    }

    void settleByLevel(Tile& tile, Unsettled& open, const Work& work, float value,
                       float* scratch) const {
        const auto level = splat<Floats>(value);
        const int first = std::countr_zero(work.rows);
        const int rows = static_cast<int>(std::bit_width(work.rows)) - first;
        const float* all = tile.cells;
        const int end = (first + rows + 2 * layout_.marginRows) * layout_.pitch();
        for (int i = first * layout_.pitch(); i < end; i += lanes) {
            store(hn::IfThenElseZero(load(all + i) < level, splat<Floats>(1)), scratch + i);
        }
        sums_.prepare(scratch, first, rows);
        const float* ranks = &ranks_[tile.firstRange];
        for (Bits left = work.rows; left != 0; left &= left - 1) {
            const int row = std::countr_zero(left);
            const float* cells = all + layout_.at(row, 0);
            const float* factors = tile.factors[row];
            int count = 0;
            sums_.sumRow(scratch, row, tile.columns,
                         [&](int column, const Chunk& before, const Chunk& after) HWY_ATTR {
                             tile.prefetchNext(row, column);
                             Bits weak = 0;
                             Bits strong = 0;
                             CW_UNROLL
                             for (int i = 0; i < chunkVectors; ++i) {
                                 const int at = column + i * lanes;
                                 weak |= bitsOf(before[i] + after[i] >= load(ranks + at))
                                         << (i * lanes);
                                 strong |= bitsOf(load(cells + at) > level * load(factors + at))
                                           << (i * lanes);
                             }
                             Bits& bits = open[row].bits[column / chunkCells];
                             tile.report(row, column, bits & weak & strong);
                             bits &= weak ^ strong;
                             count += std::popcount(bits);
                         });
            open[row].count = count;
        }
    }

    void settleByCounting(Tile& tile, int row, int column, Bits open) const {
        const float* cells = tile.cells + layout_.at(row, column);
        const float* factors = tile.factors[row] + column;
        const float* ranks = &ranks_[tile.firstRange + column];
        if (std::popcount(open) * cellCycles_ > chunkCycles_) {
            tile.prefetchNext(row, column);
            tile.report(row, column, open & crossingsOfChunk(cells, factors, ranks));
            return;
        }
        for (; open != 0; open &= open - 1) {
            const int i = std::countr_zero(open);
            tile.report(row, column + i, exceededByOne(cells + i, factors[i]) >= ranks[i] ? 1 : 0);
        }
    }

    [[nodiscard]] Bits crossingsOfChunk(const float* cells, const float* factors,
                                        const float* ranks) const {
        Chunk counts = zeroChunk();
        for (const int offset : offsets_) {
            CW_UNROLL
            for (std::ptrdiff_t i = 0; i < chunkVectors; ++i) {
                const float* at = cells + i * lanes;
                counts[i] = selectBelow(load(at + offset) * load(factors + i * lanes), load(at),
                                        counts[i] + splat<Floats>(1), counts[i]);
            }
        }
        Bits crossing = 0;
        CW_UNROLL
        for (std::ptrdiff_t i = 0; i < chunkVectors; ++i) {
            crossing |= bitsOf(counts[i] >= load(ranks + i * lanes)) << (i * lanes);
        }
        return crossing;
    }

    [[nodiscard]] float exceededByOne(const float* cell, float factor) const {
        const auto power = splat<Floats>(*cell);
        const std::ptrdiff_t pitch = layout_.pitch();
        auto counts = splat<Floats>(0);
        for (int d = -window_.dopplerReach; d <= window_.dopplerReach; ++d) {
            const float* row = cell + d * pitch - window_.rangeReach;
            const float* training = &training_[isGuardRow(d) ? width_ : 0];
            // A sum for each row lets the processor work on several rows at once.
            auto inRow = splat<Floats>(0);
            for (int r = 0; r < width_; r += lanes) {
                inRow = selectBelow(load(row + r) * splat<Floats>(factor), power,
                                    inRow + load(training + r), inRow);
            }
            counts = counts + inRow;
        }
        return hn::GetLane(hn::SumOfLanes(FloatTag(), counts));
    }

    const radar::ChainPlan& plan_;
    radar::CfarWindow window_;
    TileLayout layout_;
    const WindowSums& sums_;
    AlignedVector<float> ranks_;
    int width_;
    /// Ones for the training cells: a row beyond the guard, and then a row through it.
    AlignedVector<float> training_;
    /// From a cell to each of its training cells.
    Offsets offsets_;
    int cellCycles_ = 0;
    int chunkCycles_ = 0;
};
