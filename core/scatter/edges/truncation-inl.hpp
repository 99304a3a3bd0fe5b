// Fringe currents that stop where their faces do, for the far field. Included after fringe-inl.hpp.

/// x exp(j pi / 4)
template <class V>
CW_INLINE Phasor<V> diagonal(V x) {
    const V part = x * splat<V>(0.70710678F);
    return {part, part};
}

/// How much longer the path is by way of a strip's far end.
template <class V>
CW_INLINE V lagOf(const Strip<V>& strip) {
    return strip.reach * strip.w * strip.w;
}

/// What is left of a strip's currents: of its running wave, and the share of those along the edge.
template <class V>
struct Truncated {
    Phasor<V> running;
    Phasor<V> share;
};

/// Fresnel's integral enters as erfcx z, within 1.2% of (1 + a z) / (1 + b z + c z^2). That has
/// its limits at both ends, and a divided difference in closed form.
template <class V>
CW_INLINE Truncated<V> truncated(const Strip<V>& strip, float wavenumber) {
    constexpr float rootPi = 1 / std::numbers::inv_sqrtpi_v<float>;
    constexpr float first = 0.52F;
    const V a = splat<V>(first);
    const V b = splat<V>(first + 2 / rootPi);
    const V c = splat<V>(first * rootPi);
    const V one = splat<V>(1);
    const V m = squareRoot(least(strip.reach * splat<V>(wavenumber), splat<V>(1e8F)));
    const Phasor<V> scale = diagonal(m);
    const auto inverseAt = [&](V x) {
        const V part = scale.re * x;
        return inverseOf(Phasor<V>{mulAdd(b, part, one), mulAdd(c, part + part, b) * part});
    };
    const V aw = a * scale.re * strip.w;
    const Phasor<V> value = times(Phasor<V>{one + aw, aw}, inverseAt(strip.w));
    const V cs = c * scale.re * (strip.q + strip.w);
    const Phasor<V> lost = times(value, Phasor<V>{b + cs, cs});
    const Phasor<V> slope =
        times(times(Phasor<V>{a - lost.re, negated(lost.im)}, inverseAt(strip.q)), scale);

    const V phase = m * strip.w * m * strip.w;
    const Phasor<V> delay =
        turned(most(phase * splat<V>(static_cast<float>(-1 / twoPi)), splat<V>(-1e6F)));
    const Phasor<V> kept = minus(Phasor<V>{one, splat<V>(0)}, times(delay, value));
    const Phasor<V> tail = times(delay, slope);
    return {plus(scaled(kept, strip.running), scaled(tail, strip.runningOfSheet)),
            minus(kept, scaled(tail, strip.q))};
}

template <class V>
CW_INLINE Fringe<V> farFringeOf(const Strips<V>& strips, float wavenumber) {
    const Phasor<V> zero{splat<V>(0), splat<V>(0)};
    Fringe<V> sum{zero, zero, zero, zero};
    const V scale = strips.weight * splat<V>(1 / wavenumber);
    const auto timesJ = [&](Phasor<V> a) { return Phasor<V>{negated(a.im * scale), a.re * scale}; };
    CW_UNROLL
    for (const Strip<V>& strip : strips.faces) {
        const auto [running, share] = truncated(strip, wavenumber);
        sum.electricOfE = plus(sum.electricOfE, scaled(share, strip.ofE));
        sum.electricOfH = plus(sum.electricOfH,
                               plus(scaled(share, strip.ofH), scaled(running, strip.toElectric)));
        sum.magneticOfH = plus(sum.magneticOfH, scaled(running, strip.toMagnetic));
    }
    return {timesJ(sum.electricOfE), timesJ(sum.electricOfH), zero, timesJ(sum.magneticOfH)};
}
