// Sums over the CFAR's window for each cell of a tile. They only ever add training cells, since
// subtracting a strong target would leave rounding errors far above the noise. Included after
// vector_lanes-inl.hpp.

/// The vectors that go together, enough to hide the latency of adding.
inline constexpr int chunkVectors = 4;
inline constexpr int chunkCells = chunkVectors * lanes;
using Chunk = std::array<Floats, chunkVectors>;
using Offsets = std::vector<int>;

CW_INLINE Chunk zeroChunk() {
    return {splat<Floats>(0), splat<Floats>(0), splat<Floats>(0), splat<Floats>(0)};
}

CW_INLINE Chunk sumAt(const float* base, std::span<const int> offsets) {
    Chunk sums = zeroChunk();
    for (const int offset : offsets) {
        CW_UNROLL
        for (std::ptrdiff_t i = 0; i < chunkVectors; ++i) {
            sums[i] = sums[i] + load(base + offset + i * lanes);
        }
    }
    return sums;
}

/// An array followed by its sums over runs of 4 and of 16, from which a long run takes few terms.
class Runs {
public:
    /// A run's values lie `unit` floats apart, and the arrays `spacing` floats.
    Runs(int unit, int spacing, int longest)
        : unit_(unit), spacing_(spacing),
          levels_((longest >= 4 ? 1 : 0) + (longest >= 32 ? 1 : 0)) {}

    [[nodiscard]] int floats() const { return (levels_ + 1) * spacing_; }
    [[nodiscard]] int loads() const { return 4 * levels_; }

    void addTerms(Offsets& terms, int first, int count) const {
        for (int level = levels_; level >= 0; --level) {
            for (const int length = 1 << 2 * level; count >= length; count -= length) {
                terms.push_back(first + level * spacing_);
                first += length * unit_;
            }
        }
    }

    void update(float* values, std::ptrdiff_t count) const {
        std::ptrdiff_t step = unit_;
        for (int level = 0; level < levels_; ++level, values += spacing_, step *= 4) {
            count -= 3 * step;
            float* sums = values + spacing_;
            for (std::ptrdiff_t i = 0; i < count; i += lanes) {
                const float* at = values + i;
                store((load(at) + load(at + step)) + (load(at + 2 * step) + load(at + 3 * step)),
                      sums + i);
            }
        }
    }

private:
    int unit_;
    int spacing_;
    int levels_;
};

/// A tile in memory, with the cells that its windows reach on all sides.
struct TileLayout {
    /// Of the largest tile, without margins. The columns are whole chunks.
    int rows = 0;
    int columns = 0;
    int marginRows = 0;
    int marginColumns = 0;

    [[nodiscard]] int pitch() const {
        return roundUp(columns + 2 * marginColumns, chunkCells) + lanes;
    }
    [[nodiscard]] int floats() const { return (rows + 2 * marginRows) * pitch(); }
    [[nodiscard]] int at(int row, int column) const {
        return (row + marginRows) * pitch() + column + marginColumns;
    }
};

/// Adds along Doppler and then along range. The scratch begins with the tile of values to add.
class WindowSums {
public:
    WindowSums(const radar::CfarWindow& window, const TileLayout& layout)
        : layout_(layout),
          tile_(layout.pitch(), layout.floats(),
                std::max(window.dopplerReach - window.dopplerGuard, 2 * window.dopplerGuard + 1)),
          whole_(1, layout.pitch(), window.rangeReach - window.rangeGuard),
          unguarded_(1, layout.pitch(),
                     window.dopplerReach > window.dopplerGuard ? window.rangeGuard : 0),
          unguardedAt_(whole_.floats()), lowerAt_(unguardedAt_ + unguarded_.floats()),
          upperAt_(lowerAt_ + layout.pitch()) {
        const int pitch = layout.pitch();
        const int rows = window.dopplerReach - window.dopplerGuard;
        tile_.addTerms(lower_, -window.dopplerReach * pitch, rows);
        tile_.addTerms(middle_, -window.dopplerGuard * pitch, 2 * window.dopplerGuard + 1);
        tile_.addTerms(upper_, (window.dopplerGuard + 1) * pitch, rows);
        const int columns = window.rangeReach - window.rangeGuard;
        whole_.addTerms(before_, -window.rangeReach, columns);
        whole_.addTerms(after_, window.rangeGuard + 1, columns);
        if (rows > 0) {
            unguarded_.addTerms(before_, unguardedAt_ - window.rangeGuard, window.rangeGuard);
            unguarded_.addTerms(after_, unguardedAt_ + 1, window.rangeGuard);
            before_.push_back(lowerAt_);
            after_.push_back(upperAt_);
        }
    }

    [[nodiscard]] int scratchFloats() const { return tile_.floats() + upperAt_ + layout_.pitch(); }
    /// For a vector of cells.
    [[nodiscard]] int cycles() const {
        return static_cast<int>(2 * lower_.size() + middle_.size() + 2 * before_.size()) +
               tile_.loads() + whole_.loads() + unguarded_.loads() + 8;
    }

    /// Comes before any of these rows is summed.
    void prepare(float* scratch, int firstRow, int rows) const {
        const std::ptrdiff_t pitch = layout_.pitch();
        tile_.update(scratch + firstRow * pitch, (rows + 2 * layout_.marginRows) * pitch);
    }

    /// Calls `visit` with the first column of each chunk, and the sums before and after its cells.
    template <class Visit>
    CW_INLINE void sumRow(float* scratch, int row, int columns, const Visit& visit) const {
        float* lines = scratch + tile_.floats();
        sumAlongDoppler(scratch + layout_.at(row, -layout_.marginColumns),
                        columns + 2 * layout_.marginColumns, lines);
        lines += layout_.marginColumns;
        const std::span<const int> before = before_;
        const std::span<const int> after = after_;
        for (int column = 0; column < columns; column += chunkCells) {
            visit(column, sumAt(lines + column, before), sumAt(lines + column, after));
        }
    }

private:
    void sumAlongDoppler(const float* row, int columns, float* lines) const {
        const std::span<const int> lowerTerms = lower_;
        const std::span<const int> middleTerms = middle_;
        const std::span<const int> upperTerms = upper_;
        float* unguarded = lines + unguardedAt_;
        float* lowers = lines + lowerAt_;
        float* uppers = lines + upperAt_;
        for (int column = 0; column < columns; column += chunkCells) {
            const Chunk lower = sumAt(row + column, lowerTerms);
            const Chunk middle = sumAt(row + column, middleTerms);
            const Chunk upper = sumAt(row + column, upperTerms);
            CW_UNROLL
            for (int i = 0; i < chunkVectors; ++i) {
                const int at = column + i * lanes;
                store(lower[i] + upper[i] + middle[i], lines + at);
                store(lower[i] + upper[i], unguarded + at);
                store(lower[i], lowers + at);
                store(upper[i], uppers + at);
            }
        }
        whole_.update(lines, columns);
        unguarded_.update(unguarded, columns);
    }

    TileLayout layout_;
    Runs tile_;
    /// A row's sums over the window's whole height, and over all of it but the guard.
    Runs whole_;
    Runs unguarded_;
    int unguardedAt_;
    int lowerAt_;
    int upperAt_;
    Offsets lower_;
    Offsets middle_;
    Offsets upper_;
    Offsets before_;
    Offsets after_;
};
