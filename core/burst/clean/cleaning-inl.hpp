// Cleaning's per-sample maths, on lanes. Included inside a namespace of lane operations, after
// cleaner.hpp and with `lesser`, `greater` and `magnitude` declared. NaN fails every comparison,
// which is how missing samples drop out.

inline constexpr float endless = std::numeric_limits<float>::infinity();
inline constexpr float missing = std::numeric_limits<float>::quiet_NaN();

/// The samples of a cell that give its median and MAD.
inline constexpr int picks = 32;

/// Unevenly spaced, so that periodic interference does not meet them all.
CW_INLINE int placeOfPick(int pick) {
    constexpr int stride = burst::segmentSamples / picks;
    return pick * stride + (pick * pick + pick) / 2 % stride;
}

/// Orders each value and the one whose index differs by the bits of `Flip`, and goes on as a
/// bitonic sort does.
template <int Flip, int Next, class V>
CW_INLINE void orderPairs(std::array<V, picks>& values) {
    CW_UNROLL
    for (int i = 0; i < picks; ++i) {
        if (i < (i ^ Flip)) {
            const V low = lesser(values[i], values[i ^ Flip]);
            values[i ^ Flip] = greater(values[i], values[i ^ Flip]);
            values[i] = low;
        }
    }
    if constexpr (Next > 0) {
        orderPairs<Next, Next / 2>(values);
    }
}

template <int Run, class V>
CW_INLINE void sortRuns(std::array<V, picks>& values) {
    if constexpr (Run > 2) {
        sortRuns<Run / 2>(values);
    }
    orderPairs<Run - 1, Run / 4>(values);
}

/// The moments of a cell's samples within some MADs of their median. They are summed in units of
/// the MAD, so that floats of any size neither overflow nor lose their digits.
template <class V>
struct CellSums {
    V median, inverseUnit, limit, count, squares, peak;
    /// The sums of every other sample: with the latest, and with the one before it.
    V latest, former;
    /// The samples since the peak.
    V age;
    /// Of the slices so far. Bright ones have more weight, and `weightedAge` counts in slices.
    V slicedCount, slicedSum, slicedSquares, weight, weightedAge;

    /// `sampleAt(place)` gives a sample of the segment.
    template <class SampleAt>
    CW_INLINE void begin(const SampleAt& sampleAt) {
        const V zero = splat<V>(0.0F);
        const V most = splat<V>(endless);
        // Missing samples go to either end in turn, which leaves the median where it is.
        std::array<V, picks> sorted;
        V end = zero - most;
        CW_UNROLL
        for (int pick = 0; pick < picks; ++pick) {
            const V value = sampleAt(placeOfPick(pick));
            sorted[pick] = selectBelow(magnitude(value), most, value, end);
            end = selectBelow(magnitude(value), most, end, zero - end);
        }
        sortRuns<picks>(sorted);
        median = sorted[picks / 2];
        V mad = zero;
        CW_UNROLL
        for (int i = 0; i < picks / 2; ++i) {
            mad = greater(mad, lesser(median - sorted[i], sorted[i + picks / 2] - median));
        }
        // Power that has been averaged little has a long tail, which the upper decile shows.
        const V spread = greater(mad, (sorted[picks - 4] - median) * splat<V>(0.6F));
        // Samples of one or two bits may have no spread, and cannot be far out.
        const V known = selectBelow(spread, most, spread, zero);
        inverseUnit = splat<V>(1.0F) / selectBelow(zero, known, known, splat<V>(1.0F));
        limit = selectBelow(zero, known, splat<V>(10.0F), most);
        count = squares = peak = latest = former = age = zero;
        slicedCount = slicedSum = slicedSquares = weight = weightedAge = zero;
    }

    CW_INLINE void add(V sample) {
        const V value = (sample - median) * inverseUnit;
        const V kept = selectBelow(magnitude(value), limit, value, splat<V>(0.0F));
        count = selectBelow(magnitude(value), limit, count + splat<V>(1.0F), count);
        const V sum = former + kept;
        former = latest;
        latest = sum;
        squares = mulAdd(kept, kept, squares);
        age = selectBelow(peak, value, splat<V>(0.0F), age + splat<V>(1.0F));
        peak = selectBelow(peak, value, value, peak);
    }

    CW_INLINE void endSlice() {
        const V sum = latest + former;
        const V part = sum - slicedSum;
        const V bright = greater(part, splat<V>(0.0F));
        weightedAge = weightedAge + weight;
        weight = mulAdd(bright * bright, bright * bright, weight);
        slicedSquares = slicedSquares + part * part / greater(count - slicedCount, splat<V>(1.0F));
        slicedCount = count;
        slicedSum = sum;
    }

    /// Calls `put(column, value)` for each column.
    template <class Put>
    CW_INLINE void finish(const Put& put) const {
        using burst::Measured;
        const V zero = splat<V>(0.0F);
        const V sum = slicedSum;
        const V mean = sum / count;
        const V variance = negMulAdd(mean, sum, squares) / (count - splat<V>(1.0F));
        const V spread = squareRoot(magnitude(variance));
        const V deviation = spread / inverseUnit;
        const V swell = squareRoot(greater(negMulAdd(mean, sum, slicedSquares), zero));
        // What fills the cell evenly is in its middle.
        const V slices =
            selectBelow(spread * splat<V>(4.0F), swell, weightedAge / weight + splat<V>(0.5F),
                        splat<V>(0.5F * burst::segmentSamples / burst::sliceSamples));
        const V sliceAge = slices * splat<V>(burst::sliceSamples);
        const V fewest = splat<V>(8.0F);
        const V share = selectBelow(count, fewest, zero, count / splat<V>(burst::segmentSamples));
        put(Measured::median, selectBelow(zero, count, median, zero));
        put(Measured::mean, mean / inverseUnit);
        put(Measured::deviation, deviation);
        put(Measured::swell, swell / inverseUnit);
        put(Measured::peak, selectBelow(zero, count, peak / inverseUnit, splat<V>(-endless)));
        put(Measured::when, splat<V>(burst::segmentSamples - 1) -
                                selectBelow(spread * splat<V>(4.0F), peak - mean, age, sliceAge));
        put(Measured::flutter, (latest - former) / inverseUnit);
        put(Measured::share, selectBelow(deviation, splat<V>(endless), share, zero));
    }
};

/// A cell's row of the table of remedies.
template <class V, bool Gaps>
struct CellRemedy {
    V base, gain, offset, limit, gapMiddle, gapReach;

    /// `get(column)` gives a value of the table.
    template <class Get>
    CW_INLINE explicit CellRemedy(const Get& get)
        : base(get(burst::Remedy::base)), gain(get(burst::Remedy::gain)),
          offset(get(burst::Remedy::offset)), limit(get(burst::Remedy::limit)),
          gapMiddle(Gaps ? get(burst::Remedy::gapMiddle) : base),
          gapReach(Gaps ? get(burst::Remedy::gapReach) : base) {}

    [[nodiscard]] CW_INLINE V normalised(V sample) const { return (sample - base) * gain - offset; }

    /// `kept` if the normalised sample at `place` is kept.
    [[nodiscard]] CW_INLINE V select(V value, int place, V kept, V dropped) const {
        const V result = selectBelow(magnitude(value), limit, kept, dropped);
        if constexpr (Gaps) {
            return selectBelow(magnitude(splat<V>(place) - gapMiddle), gapReach, dropped, result);
        }
        return result;
    }

    /// From the spectrum's shift and scale.
    [[nodiscard]] CW_INLINE V cleaned(V sample, int place, V shift, V scale) const {
        const V value = normalised(sample);
        const V scaled = lesser(greater((value - shift) * scale, splat<V>(-burst::largestCleaned)),
                                splat<V>(burst::largestCleaned));
        return select(value, place, scaled, splat<V>(0.0F));
    }
};

/// Over the samples of a spectrum that are kept.
template <class V>
struct SpectrumSums {
    V count, sum, squares;

    CW_INLINE void begin() { count = sum = squares = splat<V>(0.0F); }

    template <bool Gaps>
    CW_INLINE void add(const CellRemedy<V, Gaps>& remedy, V sample, int place) {
        const V value = remedy.normalised(sample);
        const V kept = remedy.select(value, place, value, splat<V>(0.0F));
        count = remedy.select(value, place, count + splat<V>(1.0F), count);
        sum = sum + kept;
        squares = mulAdd(kept, kept, squares);
    }
};

/// A spectrum's kept samples lose `shift`, and are then multiplied by `scale`.
struct SpectrumFix {
    float shift = 0;
    float scale = 0;
    /// What the zero-DM filter leaves of its noise: the sum of squares, and what that should be.
    float squares = 0;
    float freedom = 0;
};

CW_INLINE SpectrumFix fixOf(const burst::SpectrumRules& rules, float count, float sum,
                            float squares) {
    if (count < 1) {
        return {};
    }
    const float thinning = static_cast<float>(rules.searchedChannels) / count;
    const float scale = std::sqrt(std::fmin(std::fmax(thinning, 1.0F), 2.0F));
    if (!rules.zeroDm) {
        return {0, scale};
    }
    // An impulse is never quite flat. Its mean holds most of its power, which that of a dispersed
    // burst does not, and what the filter leaves of it is weighted as the noise that it is.
    const float mean = sum / count;
    const float left = squares / count - mean * mean;
    if (rules.damp && left > 1.5F && mean * mean > 2 * (left - 1)) {
        return {mean, scale / left};
    }
    return {mean, scale, left * count, count - 1};
}

/// A factor for a whole segment, from the sums over its fixes. Hum that all channels share is part
/// of each one's noise, and the zero-DM filter then leaves less than a variance of 1.
CW_INLINE float boostOf(float squares, float freedom) {
    constexpr float least = 0.01F;
    const bool isQuiet = squares < 0.98F * freedom - 5 * std::sqrt(2 * freedom);
    return isQuiet ? 1 / std::sqrt(std::fmax(squares / freedom, least)) : 1;
}
