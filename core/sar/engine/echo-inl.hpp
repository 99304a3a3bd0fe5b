// The echo's per-sample maths, on lanes. Included inside a namespace of lane operations, after
// echo_plan.hpp.

/// What a leg, or a pair of them, does to a patch.
template <class V>
struct Echo {
    V cell;     ///< a whole number
    V fraction; ///< of a cell, in [-1/2, 1/2]
    Phasor<V> factor;
};

/// One coordinate of a moving patch, when the leg's pulse meets it.
template <class D>
CW_INLINE D moved(D position, D velocity, const sar::Leg& leg) {
    return mulAdd(velocity, splat<D>(leg.time), position);
}

/// The only work in double: from orbit, the carrier's phase needs the range to 1 part in 1e15.
template <class D>
CW_INLINE void traceLeg(const sar::Leg& leg, const sar::DelayScale& scale, D x, D y, D z, D& cell,
                        D& fraction, D& turns) {
    const D range = rangeFrom(leg.position, x, y, z);
    const D cells = mulAdd(range, splat<D>(scale.cellsPerMetre), splat<D>(leg.cellOffset));
    const D periods = nearest(mulAdd(cells, splat<D>(scale.inversePeriod), splat<D>(-0.5)));
    const D wrapped = mulAdd(periods, splat<D>(-scale.period), cells);
    cell = nearest(wrapped);
    fraction = wrapped - cell;
    turns = mulAdd(range, splat<D>(-scale.turnsPerMetre), splat<D>(leg.turnOffset));
    turns = turns - nearest(turns);
}

/// sin(pi x) / (pi x). Near zero a series keeps the digits that the quotient would lose.
template <class V>
CW_INLINE V sinc(V x) {
    const V half = x * splat<V>(0.5F);
    const V angle = x * splat<V>(pi);
    const V square = angle * angle;
    V series = mulAdd(square, splat<V>(-1.0 / 5040), splat<V>(1.0 / 120));
    series = mulAdd(mulAdd(series, square, splat<V>(-1.0 / 6)), square, splat<V>(1.0F));
    return selectBelow(square, splat<V>(0.5F), series,
                       quotient(unitPhasor(half - nearest(half)).im, angle));
}

/// The antenna's pattern times the spreading loss.
template <class V>
CW_INLINE V legGain(const sar::Leg& leg, V x, V y, V z) {
    const V dx = x - splat<V>(leg.roughPosition[0]);
    const V dy = y - splat<V>(leg.roughPosition[1]);
    const V dz = z - splat<V>(leg.roughPosition[2]);
    // A nanometre keeps a patch that touches the antenna finite.
    const V inverseRange =
        inverseRoot(mulAdd(dx, dx, mulAdd(dy, dy, mulAdd(dz, dz, splat<V>(1e-18F)))));
    V gain = mulAdd(splat<V>(leg.rangeGain), inverseRange, splat<V>(leg.constantGain));
    CW_UNROLL
    for (const sar::Leg::Side& side : leg.sides) {
        V along = mulAdd(x, splat<V>(side.axis[0]), splat<V>(side.offset));
        along = mulAdd(z, splat<V>(side.axis[2]), mulAdd(y, splat<V>(side.axis[1]), along));
        gain = gain * sinc(along * inverseRange);
    }
    return gain;
}

template <class V>
CW_INLINE Echo<V> joinLegs(const Echo<V>& a, const Echo<V>& b) {
    const V sum = a.fraction + b.fraction;
    const V carry = nearest(sum);
    return {a.cell + b.cell + carry, sum - carry, times(a.factor, b.factor)};
}

template <class V>
CW_INLINE Phasor<V> applyRamp(Phasor<V> echo, sar::Ramp ramp, V frequencyIndex) {
    const V turns = mulAdd(frequencyIndex, splat<V>(ramp.step), splat<V>(ramp.start));
    return times(echo, unitPhasor(turns - nearest(turns)));
}

/// A sample's noise depends on its receiver, pulse and frequency index, and on nothing else.
template <class V, class U>
CW_INLINE Phasor<V> addNoise(Phasor<V> echo, float amplitude, std::uint64_t key, int receiver,
                             std::size_t pulse, U frequencyIndex) {
    const Phasor<V> noise = complexNormal<V>(key + receiver, frequencyIndex,
                                             splat<U>(static_cast<std::uint32_t>(pulse)));
    return {mulAdd(noise.re, splat<V>(amplitude), echo.re),
            mulAdd(noise.im, splat<V>(amplitude), echo.im)};
}
