#include "core/cpu/burst_stages.hpp"

#include "core/cpu/highway.hpp"

#include <utility>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "core/cpu/burst_stages.cpp"
#include <hwy/foreach_target.h>

#include <hwy/contrib/math/math-inl.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace cw::HWY_NAMESPACE {
namespace {

#include "core/cpu/vector_lanes-inl.hpp"
// After the lanes.
#include "core/cpu/half_lanes-inl.hpp"

using burst::cellSamples;
using burst::Half;

constexpr int sums = 8;
constexpr int run = sums * lanes;

/// Walks along a ring.
struct Cursor {
    Half* row = nullptr;
    int place = 0;
    int length = 0;

    Cursor(const cpu::LevelRings& rings, int index, std::int64_t sample)
        : row(rings.memory + rings.rows[index].start), place(rings.rows[index].placeOf(sample)),
          length(rings.rows[index].length) {}

    [[nodiscard]] int runsLeft() const { return (length - place) / run; }

    /// The next `runs` of samples. A single one is copied to `spare` if the ring ends within it.
    const Half* take(int runs, Half* spare) {
        const Half* from = row + place;
        place += runs * run;
        if (place >= length) {
            place -= length;
            if (place > 0) {
                std::copy_n(row, place, std::copy_n(from, run - place, spare));
                return spare;
            }
        }
        return from;
    }

    /// Asks for the next run to be brought to the second cache.
    CW_INLINE void fetch() {
        CW_UNROLL
        for (int i = 0; i < run; i += 64 / sizeof(Half)) {
            __builtin_prefetch(row + place + i, 0, 2);
        }
        place = place + run < length ? place + run : place + run - length;
    }

    CW_INLINE void put(Floats values) {
        store(values, row + place);
        place = place + lanes == length ? 0 : place + lanes;
    }
};

void sumRuns(std::span<const Half*> terms, int runs, float weight, Cursor& output,
             std::span<Cursor> coming) {
    const auto gain = splat<Floats>(weight);
    Cursor out = output;
    for (int done = 0; done < runs; ++done) {
        for (Cursor& cursor : coming) {
            cursor.fetch();
        }
        std::array<Floats, sums> sum;
        CW_UNROLL
        for (int i = 0; i < sums; ++i) {
            sum[i] = splat<Floats>(0);
        }
        for (const Half*& term : terms) {
            const Half* from = std::exchange(term, term + run);
            CW_UNROLL
            for (std::ptrdiff_t i = 0; i < sums; ++i) {
                sum[i] = mulAdd(load(from + i * lanes), gain, sum[i]);
            }
        }
        CW_UNROLL
        for (int i = 0; i < sums; ++i) {
            out.put(sum[i]);
        }
    }
    output = out;
}

class RowSummer {
public:
    RowSummer(const burst::Stage& stage, const cpu::LevelRings& rings, std::int64_t tileStart)
        : stage_(&stage), rings_(rings), tileStart_(tileStart) {}

    void sum(std::size_t firstRow, std::size_t endRow) {
        open(firstRow);
        for (std::size_t index = firstRow; index < endRow; ++index) {
            std::swap(present_, next_);
            // A tile is too short for the processor to see it coming, so each row fetches the
            // rings that are new in the next.
            coming_.clear();
            if (index + 1 < endRow) {
                open(index + 1);
                for (std::size_t i = 0; i < next_.size(); ++i) {
                    if (i >= present_.size() || next_[i].row != present_[i].row) {
                        coming_.push_back(next_[i]);
                    }
                }
            }
            sumPresent();
        }
    }

private:
    void open(std::size_t index) {
        next_.assign(1, Cursor(rings_, stage_->rows[index], tileStart_));
        for (const burst::Term& term : stage_->termsOf(index)) {
            next_.emplace_back(rings_, term.source, tileStart_ - term.lag);
        }
    }

    void sumPresent() {
        const std::span terms = std::span(present_).subspan(1);
        from_.resize(terms.size());
        spare_.resize(std::max(spare_.size(), terms.size() * run));
        for (int left = burst::tileSamples / run, runs = 0; left > 0; left -= runs) {
            runs = left;
            for (const Cursor& term : terms) {
                runs = std::clamp(term.runsLeft(), 1, runs);
            }
            for (std::size_t i = 0; i < terms.size(); ++i) {
                from_[i] = terms[i].take(runs, &spare_[i * run]);
            }
            sumRuns(from_, runs, stage_->gain, present_.front(), coming_);
        }
    }

    const burst::Stage* stage_;
    cpu::LevelRings rings_;
    std::int64_t tileStart_;
    /// A row's output, and after it its terms.
    std::vector<Cursor> present_;
    std::vector<Cursor> next_;
    std::vector<Cursor> coming_;
    std::vector<const Half*> from_;
    std::vector<Half> spare_;
};

void sumRows(const burst::Stage& stage, const cpu::LevelRings& rings, std::size_t firstRow,
             std::size_t endRow, std::int64_t tileStart) {
    RowSummer(stage, rings, tileStart).sum(firstRow, endRow);
}

/// A vector of sums of `Ratio` neighbours each.
template <int Ratio>
CW_INLINE Floats sumNeighbours(const Half* from) {
    if constexpr (Ratio == 1) {
        return load(from);
    } else {
        const Floats low = sumNeighbours<Ratio / 2>(from);
        const Floats high = sumNeighbours<Ratio / 2>(from + std::ptrdiff_t{lanes} * Ratio / 2);
        return hn::ConcatEven(FloatTag(), high, low) + hn::ConcatOdd(FloatTag(), high, low);
    }
}

template <int Ratio>
void decimateBy(const Half* in, int ratio, Half* out) {
    if (ratio == Ratio) {
        for (std::ptrdiff_t i = 0; i < cellSamples; i += lanes) {
            store(sumNeighbours<Ratio>(in + i * Ratio) * splat<Floats>(1.0 / Ratio), out + i);
        }
    } else if constexpr (Ratio > 2) {
        decimateBy<Ratio / 2>(in, ratio, out);
    }
}

void decimateCell(const Half* in, int ratio, Half* out) {
    decimateBy<16>(in, ratio, out);
}

} // namespace
} // namespace cw::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace cw {

HWY_EXPORT(sumRows);
HWY_EXPORT(decimateCell);

void cpu::sumRows(const burst::Stage& stage, const LevelRings& rings, std::size_t firstRow,
                  std::size_t endRow, std::int64_t tileStart) {
    HWY_DYNAMIC_DISPATCH(sumRows)(stage, rings, firstRow, endRow, tileStart);
}

void cpu::decimateCell(const burst::Half* in, int ratio, burst::Half* out) {
    HWY_DYNAMIC_DISPATCH(decimateCell)(in, ratio, out);
}

} // namespace cw
#endif
