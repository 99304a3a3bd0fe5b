// The current that tight curvature adds to physical optics. Included after truncation-inl.hpp.

/// A strip's eta J, times its width: ofE E along + ofH eta H (inward + lean along), where E and H
/// are the incident fields' parts along it.
template <class V>
struct CurveCurrent {
    Phasor<V> ofE;
    Phasor<V> ofH;
    V lean;
};

/// A parabolic cylinder that points at the source carries the current of physical optics times one
/// constant for each polarisation. This takes the parabola that fits the surface at the strip.
template <class V>
CW_INLINE CurveCurrent<V> curveCurrentOf(const scatter::WedgeOf<V>& strip, V radius,
                                         Vector<V> toSource, float wavenumber) {
    const V zero = splat<V>(0);
    const V one = splat<V>(1);
    const V x = dot(toSource, strip.inward);
    const V y = most(dot(toSource, cross(strip.along, strip.inward)), zero);
    const V perSine2 = quotient(one, most(mulAdd(x, x, y * y), splat<V>(1e-6F)));
    const V size = most(radius * splat<V>(wavenumber), splat<V>(1e-6F));
    const V cosine = y * squareRoot(perSine2);
    const Phasor<V> z = diagonal(squareRoot(most(size * y * cosine * cosine, splat<V>(1e-12F))));
    // 1 / (1 / (sqrt(pi) z erfcx z) - 1) as a continued fraction, closed so that it holds at z = 0.
    constexpr float closing = 0.75F / std::numbers::inv_sqrtpi_v<float>;
    const Phasor<V> inner = inverseOf(Phasor<V>{z.re + splat<V>(closing), z.im});
    const Phasor<V> outer = plus(z, inverseOf(plus(z, scaled(inner, splat<V>(1.5F)))));
    const Phasor<V> inverse = times(plus(z, z), outer);

    // It fades without a kink, so that it can be interpolated over a band.
    const V left = least(most(quotient(splat<V>(scatter::gentlestCurve), size) - one, zero), one);
    const V fade =
        left * left * left * mulAdd(mulAdd(left, splat<V>(6), splat<V>(-15)), left, splat<V>(10));
    // The parabola fits ever worse towards the shadow, where an abrupt end would echo.
    const V weight = fade * cosine * (strip.firstDepth + strip.firstDepth);
    return {scaled(inverseOf(inverse), weight * y * perSine2),
            scaled(inverseOf(Phasor<V>{inverse.re + splat<V>(2), inverse.im}), negated(weight)),
            dot(toSource, strip.along) * x * perSine2};
}
