// Highway's vectors for the host's short rows. Included inside HWY_NAMESPACE, so it has no guard.

#include "core/cpu/vector_lanes-inl.hpp"

/// Four or eight floats. A message's bits come in eights, and so do the parts of a pulse's samples.
using SliceTag = hn::CappedTag<float, 8>;
using Slice = hn::Vec<SliceTag>;
inline constexpr int sliceLanes = static_cast<int>(hn::MaxLanes(SliceTag()));

CW_INLINE Slice sliceAt(const float* from) {
    return hn::LoadU(SliceTag(), from);
}

CW_INLINE Slice sliceOf(float value) {
    return splat<Slice>(value);
}

CW_INLINE void putSlice(Slice values, float* to) {
    hn::StoreU(values, SliceTag(), to);
}

template <class V>
CW_INLINE float total(V values) {
    return hn::GetLane(hn::SumOfLanes(hn::DFromV<V>(), values));
}

template <class V>
CW_INLINE float highestOf(V values) {
    return hn::GetLane(hn::MaxOfLanes(hn::DFromV<V>(), values));
}

/// Bit i stands for lane i of a comparison of two V.
template <class V, class Mask>
CW_INLINE unsigned lanesWhere(Mask mask) {
    std::array<std::uint8_t, 8> bytes{};
    hn::StoreMaskBits(hn::DFromV<V>(), mask, bytes.data());
    return static_cast<unsigned>(std::bit_cast<std::uint64_t>(bytes));
}

template <class V>
CW_INLINE unsigned lanesBelow(V a, V b) {
    return lanesWhere<V>(a < b);
}

/// The even items of `a` and then of `b`, plus the odd ones. An `Item` is one float, or a double
/// for the two parts of a complex number.
template <class Item, class V>
CW_INLINE V pairSums(V a, V b) {
    const hn::DFromV<V> floats;
    const hn::Repartition<Item, hn::DFromV<V>> items;
    const auto low = hn::BitCast(items, a);
    const auto high = hn::BitCast(items, b);
    return hn::BitCast(floats, hn::ConcatEven(items, high, low)) +
           hn::BitCast(floats, hn::ConcatOdd(items, high, low));
}

/// Within each 16 bytes, item i is the sum of the items of make(first + i * step) there.
template <int Count, class Item, class Make>
CW_INLINE auto blockTotals(const Make& make, int first, int step) {
    if constexpr (Count == 1) {
        return make(first);
    } else {
        const auto even = blockTotals<Count / 2, Item>(make, first, 2 * step);
        const auto odd = blockTotals<Count / 2, Item>(make, first + step, 2 * step);
        const hn::DFromV<std::remove_const_t<decltype(even)>> floats;
        const hn::Repartition<Item, decltype(floats)> items;
        const auto a = hn::BitCast(items, even);
        const auto b = hn::BitCast(items, odd);
        return hn::BitCast(floats, hn::InterleaveLower(items, a, b)) +
               hn::BitCast(floats, hn::InterleaveUpper(items, a, b));
    }
}

/// Item i is the sum of the `Count` items of the vector make(first + i).
template <int Count, class Item = float, class Make>
CW_INLINE auto totalsOf(const Make& make, int first = 0) {
    using V = decltype(make(first));
    if constexpr (Count == 1) {
        return make(first);
    } else if constexpr (sizeof(V) == 32 && Count * sizeof(Item) == 32) {
        // AVX2 is slow to move single items between the halves of a vector.
        const V low = blockTotals<Count / 2, Item>(make, first, 1);
        const V high = blockTotals<Count / 2, Item>(make, first + Count / 2, 1);
        return hn::ConcatLowerLower(hn::DFromV<V>(), high, low) +
               hn::ConcatUpperUpper(hn::DFromV<V>(), high, low);
    } else {
        const V low = totalsOf<Count / 2, Item>(make, first);
        return pairSums<Item>(low, totalsOf<Count / 2, Item>(make, first + Count / 2));
    }
}

/// Re(a conj(b))
template <class V>
CW_INLINE V dot(Phasor<V> a, Phasor<V> b) {
    return mulAdd(a.re, b.re, a.im * b.im);
}

/// For any number of turns.
CW_INLINE Phasor<Floats> phasorOfTurns(Floats turns) {
    return unitPhasor(turns - nearest(turns));
}
