// The thresholds' per-cell maths, on lanes. Included inside a namespace of lane operations, after
// chain_plan.hpp.

/// The statistic of the three averaging methods, from the sums of both halves of the window.
template <class V>
CW_INLINE V averagedStatistic(radar::CfarMethod method, V before, V beforeWeight, V after,
                              V afterWeight) {
    const V b = before * beforeWeight;
    const V a = after * afterWeight;
    if (method == radar::CfarMethod::cellAveraging) {
        return b + a;
    }
    if (method == radar::CfarMethod::greatestOf) {
        return selectBelow(b, a, a, b);
    }
    const V zero = splat<V>(0.0F);
    return selectBelow(zero, beforeWeight * afterWeight, selectBelow(b, a, b, a), b + a);
}
