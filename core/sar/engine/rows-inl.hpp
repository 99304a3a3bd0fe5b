// The maths of merging and sampling rows, on lanes. Included inside a namespace of lane
// operations, after rows.hpp.

CW_INLINE double pathOf(const sar::Look& look, Vec3 point) {
    return distance(look.tx, point) + distance(look.rx, point);
}

/// A look of a centred set, with its paths as those of a measured one.
CW_INLINE sar::Look uncentered(sar::Look look, bool centered, Vec3 center) {
    const double path = centered ? pathOf(look, center) : 0;
    look.firstPath += path;
    look.phasePath += path;
    return look;
}

/// A whole bin, which may lie outside the row, as a place in it from which `width` can be read.
CW_INLINE int firstBinOf(const sar::RowLayout& layout, double bin, int width) {
    if (layout.wraps) {
        const double inverse = 1.0 / layout.bins;
        return static_cast<int>(bin - layout.bins * scalar::nearest((bin + 0.5) * inverse - 0.5));
    }
    return static_cast<int>(std::max(0.0, std::min<double>(bin, layout.bins - width)));
}

/// Reads a row from one path on: value b is turn times the sum of weights[t] row[first + b + t].
struct alignas(16) Shift {
    std::array<float, sar::rowTaps> weights;
    scalar::Phasor<float> turn;
    int first;
};

/// For `count` values from `start` metres after `path`, turned to the phase of `path` and by
/// `moreTurns`.
CW_INLINE Shift shiftTo(const sar::Look& look, const sar::RowLayout& layout, double path,
                        double start, int count, double moreTurns = 0) {
    const double place = (path + start - look.firstPath) * layout.binsPerMetre - sar::rowLead;
    const double whole = scalar::nearest(place);
    const auto x = static_cast<float>(place - whole);
    Shift shift{};
    shift.first = firstBinOf(layout, whole, count + sar::rowTaps - 1);
    CW_UNROLL
    for (int tap = 0; tap < sar::rowTaps; ++tap) {
        CW_UNROLL
        for (int term = sar::rowTerms - 1; term >= 0; --term) {
            shift.weights[tap] = shift.weights[tap] * x + layout.kernel[tap][term];
        }
    }
    const double turns = (path - look.phasePath) * layout.turnsPerMetre + moreTurns;
    shift.turn = scalar::unitPhasor(static_cast<float>(turns - scalar::nearest(turns)));
    return shift;
}

/// `read` loads a lane's worth of a row, and `re` is the place of its first tap.
template <class V, class Read>
CW_INLINE Phasor<V> shifted(const Shift& shift, const float* re, int stride, Read read) {
    Phasor<V> sum{splat<V>(shift.weights[0]) * read(re),
                  splat<V>(shift.weights[0]) * read(re + stride)};
    CW_UNROLL
    for (int tap = 1; tap < sar::rowTaps; ++tap) {
        const V weight = splat<V>(shift.weights[tap]);
        sum = {mulAdd(weight, read(re + tap), sum.re),
               mulAdd(weight, read(re + stride + tap), sum.im)};
    }
    return times(sum, {splat<V>(shift.turn.re), splat<V>(shift.turn.im)});
}

/// The merged looks that are still being added to.
template <class V>
using MergeSums = std::array<Phasor<V>, sar::mergeTaps>;

template <class V>
CW_INLINE void share(Phasor<V> value, const sar::MergeWeights& weights, MergeSums<V>& sums) {
    CW_UNROLL
    for (int tap = 0; tap < sar::mergeTaps; ++tap) {
        const V weight = splat<V>(weights.taps[tap]);
        sums[tap] = {mulAdd(weight, value.re, sums[tap].re),
                     mulAdd(weight, value.im, sums[tap].im)};
    }
}

/// Gives up the first sum, and starts another at the end.
template <class V>
CW_INLINE Phasor<V> advance(MergeSums<V>& sums) {
    const Phasor<V> finished = sums[0];
    CW_UNROLL
    for (int tap = 1; tap < sar::mergeTaps; ++tap) {
        sums[tap - 1] = sums[tap];
    }
    sums.back() = {splat<V>(0), splat<V>(0)};
    return finished;
}
