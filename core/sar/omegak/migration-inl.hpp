// Omega-k's per-sample maths, on lanes. Included inside a namespace of lane operations, after
// migrator.hpp.

/// The phase of a Slope at some samples, in [-1/2, 1/2].
template <class D>
CW_INLINE D turnsOf(const sar::Slope& slope, D index) {
    const D turns = mulAdd(index, splat<D>(slope.turnsPerSample), splat<D>(slope.turns));
    return turns - nearest(turns);
}

/// The coefficients are numbers, or lanes that hold several polynomials side by side.
template <class C, class V>
CW_INLINE V polynomialAt(const std::array<C, sar::spreadTerms>& coefficients, V x) {
    V sum = splat<V>(0);
    CW_UNROLL
    for (int term = sar::spreadTerms - 1; term >= 0; --term) {
        V coefficient;
        if constexpr (std::is_same_v<C, V>) {
            coefficient = coefficients[term];
        } else {
            coefficient = splat<V>(coefficients[term]);
        }
        sum = term == sar::spreadTerms - 1 ? coefficient : mulAdd(sum, x, coefficient);
    }
    return sum;
}

/// A smooth step, from 0 at or below x = 0 to 1 at or above x = 1.
template <class V>
CW_INLINE V stepUp(V x) {
    const V one = splat<V>(1);
    const V within = selectBelow(x, splat<V>(0), splat<V>(0), selectBelow(x, one, x, one));
    return within * within * mulAdd(within, splat<V>(-2), splat<V>(3));
}

template <class V>
CW_INLINE V faded(const sar::Fade& fade, V x) {
    return stepUp((x - splat<V>(fade.low)) * splat<V>(fade.rise)) *
           stepUp((splat<V>(fade.high) - x) * splat<V>(fade.fall));
}

/// Where a sample of the spectrum goes.
template <class V>
struct Landing {
    V depthWavenumber;
    V cell;     ///< a whole number
    V fraction; ///< of a cell, in [-1/2, 1/2]
    V turns;    ///< at the reference depth
};

/// The only work in double: a depth can be millions of wavelengths.
template <class D>
CW_INLINE Landing<D> landingOf(const sar::Stolt& stolt, double lateralSquared, D index) {
    const D k = mulAdd(index, splat<D>(stolt.wavenumber.step), splat<D>(stolt.wavenumber.start));
    const D kr = squareRoot(mulAdd(k, k, splat<D>(-lateralSquared)));
    const D position = mulAdd(kr, splat<D>(stolt.cellsPerWavenumber), splat<D>(stolt.cellOffset));
    const D cell = nearest(position);
    const D turns = mulAdd(kr, splat<D>(stolt.reference), splat<D>(stolt.turns));
    return {kr, cell, position - cell, turns - nearest(turns)};
}

/// The spectrum of exp(j 2 pi k R) over the scan, without its power of the depth r: by stationary
/// phase, k kr^(-3/2) sqrt(r) for a line and k kr^(-2) r for a plane, each with its next term.
template <class V>
CW_INLINE Phasor<V> matchedFilter(const sar::Stolt& stolt, float ku, float kv,
                                  const Landing<V>& landing, V index) {
    const V k = mulAdd(index, splat<V>(stolt.wavenumber.step), splat<V>(stolt.wavenumber.start));
    const V root = inverseRoot(landing.depthWavenumber);
    const V inverse = root * root;
    V gain = k * inverse * faded(stolt.fades[0], inverse * splat<V>(ku));
    gain = gain * (stolt.isPlanar ? inverse * faded(stolt.fades[1], inverse * splat<V>(kv)) : root);
    if (stolt.perHalfBand != 0) {
        const V x =
            (landing.depthWavenumber - splat<V>(stolt.carrier)) * splat<V>(stolt.perHalfBand);
        gain = gain * polynomialAt(stolt.emphasis, mulAdd(x, x, splat<V>(-0.5F)));
    }
    V turns = landing.turns;
    // Antennas that stand apart add path by the square of their separation across the line of
    // sight. The depths allow for that at broadside.
    if (const auto [u, v, depth] = stolt.separation; u != 0 || v != 0 || depth != 0) {
        const V inLine = quotient(
            mulAdd(landing.depthWavenumber, splat<V>(depth), splat<V>(ku * u + kv * v)), k);
        turns = mulAdd(negMulAdd(inLine, inLine, splat<V>(depth * depth)), landing.depthWavenumber,
                       turns);
        turns = turns - nearest(turns);
    }
    return times(unitPhasor(turns), {gain, gain * inverse * splat<V>(stolt.nearness)});
}
