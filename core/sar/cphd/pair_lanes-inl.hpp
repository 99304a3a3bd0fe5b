// Vectors that hold complex numbers in neighbouring lanes. Included inside a namespace of one of
// Highway's targets, so it has no guard.

using PairTag = hn::CappedTag<float, 2>;

template <class Tag>
hn::Vec<PairTag> sumOfPairs(Tag /*tag*/, hn::Vec<Tag> sums) {
    if constexpr (hn::MaxLanes(Tag()) == 2) {
        return sums;
    } else {
        const hn::Half<Tag> half;
        return sumOfPairs(half, hn::Add(hn::LowerHalf(half, sums), hn::UpperHalf(half, sums)));
    }
}
