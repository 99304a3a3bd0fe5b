#include "core/cpu/burst_stages.hpp"

#include "core/cpu/highway.hpp"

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

    /// The next run of samples, in `spare` if the ring ends within it.
    CW_INLINE const Half* take(std::array<Half, run>& spare) {
        const Half* from = row + place;
        place += run;
        if (place > length) [[unlikely]] {
            place -= length;
            std::copy_n(row, place, std::copy_n(from, run - place, spare.begin()));
            return spare.data();
        }
        return from;
    }

    CW_INLINE void put(Floats values) {
        store(values, row + place);
        place = place + lanes == length ? 0 : place + lanes;
    }
};

void sumRows(const burst::Stage& stage, const cpu::LevelRings& rings, std::size_t firstRow,
             std::size_t endRow, std::int64_t tileStart) {
    const auto gain = splat<Floats>(stage.gain);
    std::vector<Cursor> terms;
    std::array<Half, run> spare{};
    for (std::size_t index = firstRow; index < endRow; ++index) {
        terms.clear();
        for (const burst::Term& term : stage.termsOf(index)) {
            terms.emplace_back(rings, term.source, tileStart - term.lag);
        }
        Cursor out(rings, stage.rows[index], tileStart);
        for (int done = 0; done < burst::tileSamples; done += run) {
            std::array<Floats, sums> sum;
            sum.fill(splat<Floats>(0));
            for (Cursor& term : terms) {
                const Half* from = term.take(spare);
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
    }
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
