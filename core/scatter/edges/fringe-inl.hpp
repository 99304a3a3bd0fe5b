// The currents that an edge adds to physical optics. Included after the lanes of scattering.
// docs/scatter/diffraction.md has the equations and their symbols.

/// Line currents along the edge, from the incident fields' parts along it:
///     eta I = electricOfE E + electricOfH eta H,    M = magneticOfE E + magneticOfH eta H.
/// The coefficients are lengths.
template <class V>
struct Fringe {
    Phasor<V> electricOfE;
    Phasor<V> electricOfH;
    Phasor<V> magneticOfE;
    Phasor<V> magneticOfH;
};

template <class V>
struct WedgeAngle {
    /// cos(a / 4)
    V quarter;
    /// 1 - quarter
    V drop;
    /// The reciprocal of the approximant's denominator.
    V pole;
};

/// A Pade approximant that is exact for a sheet and a plane, and holds for imaginary angles too:
///     cos(a / 2 n) = 1 - first drop + second drop^2 / (1 - ratio drop).
template <class V>
struct WedgeSeries {
    /// 2 / n
    V order;
    V first;
    V second;
    V ratio;
};

template <class V>
CW_INLINE WedgeSeries<V> seriesOf(V exterior) {
    const V order = quotient(splat<V>(2), exterior);
    const V square = order * order;
    return {order, square, square * (square - splat<V>(1)) * splat<V>(1.0F / 6),
            (splat<V>(4) - square) * splat<V>(1.0F / 15)};
}

template <class V>
CW_INLINE WedgeAngle<V> wedgeAngleOf(const WedgeSeries<V>& series, V halfCosine) {
    const V one = splat<V>(1);
    const V quarter = squareRoot(mulAdd(halfCosine, splat<V>(0.5F), splat<V>(0.5F)));
    return {quarter, one - quarter, quotient(one, negMulAdd(series.ratio, one - quarter, one))};
}

/// What a wedge adds to a half plane: the derivatives of ln R by the two quarter cosines. Divided
/// differences take the poles at the shadow and reflection boundaries out exactly.
template <class V>
CW_INLINE std::array<V, 2> bluntnessOf(const WedgeSeries<V>& series, const WedgeAngle<V>& a,
                                       const WedgeAngle<V>& b) {
    const V one = splat<V>(1);
    const V tiny = splat<V>(1e-3F);
    const V both = series.second * a.pole * b.pole;
    const V drops = a.drop + b.drop;
    const V chord = negMulAdd(both, negMulAdd(series.ratio * a.drop, b.drop, drops), series.first);
    const V leanA = a.drop * a.pole;
    const V leanB = b.drop * b.pole;
    const V sum = mulAdd(series.second, mulAdd(leanA, a.drop, leanB * b.drop),
                         negMulAdd(series.first, drops, splat<V>(2)));
    const V curving = quotient(both, chord);
    const V perSum = quotient(one, most(sum, tiny));
    const V plain = quotient(one, a.quarter + b.quarter);
    const V slopeA = negMulAdd(series.second * leanA, one + a.pole, series.first);
    const V slopeB = negMulAdd(series.second * leanB, one + b.pole, series.first);
    return {mulAdd(curving, a.pole, slopeA * perSum - plain),
            mulAdd(curving, b.pole, slopeB * perSum - plain)};
}

/// A face's current on the strip that runs along the diffracted ray in it.
template <class V>
struct Strip {
    /// |cos(phi0 / 2)| and cos(gamma / 2)
    V q;
    V w;
    /// 2 length sin^2 beta0, which the wavenumber turns into m^2.
    V reach;
    /// The wave along the strip, for a strip without end: all of it, and a half plane's part.
    V running;
    V runningOfSheet;
    /// What of that wave goes into each line current.
    V toElectric;
    V toMagnetic;
    /// The current along the edge.
    V ofE;
    V ofH;
};

/// The directions are in the face's frame: inward, normal and along. The observer's `rise` is
/// 1 / sin^2 beta.
template <class V>
CW_INLINE Strip<V> stripOf(const WedgeSeries<V>& series, Vector<V> source, V sine,
                           Vector<V> observer, V rise, V reach, V leastSquare) {
    const V zero = splat<V>(0);
    const V one = splat<V>(1);
    const V half = splat<V>(0.5F);
    const V perSine = quotient(one, sine);
    const V sign = selectBelow(splat<V>(scatter::leastCosine), source.y, one, splat<V>(-1));
    // The smaller of a half angle's sine and cosine comes from the larger, to keep its digits.
    const V larger = squareRoot(least(mulAdd(absolute(source.x) * perSine, half, half), one));
    const V smaller = quotient(absolute(source.y) * perSine * half, larger);
    const V q = selectBelow(source.x, zero, smaller, larger);
    const V halfSine = selectBelow(source.x, zero, larger, smaller);

    const V away = mulAdd(observer.z, source.z, negMulAdd(observer.x, sine, one));
    const V w = squareRoot(most(away * half * perSine * perSine, leastSquare));
    // Past the approximant's range, which is within 5 degrees of end-on, it falls as 1 / w.
    const V held = least(w, splat<V>(12));
    const V perW = quotient(one, w);
    const V fall = held * perW;
    const WedgeAngle<V> outgoing = wedgeAngleOf(series, held);
    const auto [byQ, byW] = bluntnessOf(series, wedgeAngleOf(series, sign * q), outgoing);
    const V blunt = quotient(byW * splat<V>(0.25F), outgoing.quarter);
    const V quarterSine = squareRoot(negMulAdd(sign * q, half, half));

    const V sheet = quotient(one, q + w);
    const V quarterPerW = perW * splat<V>(0.25F);
    return {q,
            w,
            reach,
            negMulAdd(blunt, fall, sign * sheet) * quarterPerW,
            sign * sheet * splat<V>(0.25F),
            negated(mulAdd(sine * observer.x, observer.z * rise, source.z)),
            negated(sine * observer.y * rise),
            half * negMulAdd(halfSine, sheet, byQ * quarterSine * half * fall),
            source.z * splat<V>(-0.5F) *
                mulAdd(mulAdd(held, blunt, one - series.order), fall, sign * q * sheet)};
}

/// All of a wedge's fringe that is the same at any frequency.
template <class V>
struct Strips {
    std::array<Strip<V>, 2> faces;
    /// 2 / sin^2 beta0, or 0 if the source is not in the air.
    V weight;
};

/// Near end-on an observer's line currents grow without limit, though their far field does not.
/// So its sin^2 beta is kept above `leastSine2`. Each w^2 is kept above `blur` / reach.
template <class V>
CW_INLINE Strips<V> stripsOf(const scatter::WedgeOf<V>& wedge, Vector<V> toSource,
                             Vector<V> toObserver, float leastSine2 = 1e-6F, float blur = 0) {
    const V zero = splat<V>(0);
    const Vector<V> normal = cross(wedge.along, wedge.inward);
    const Phasor<V> turn = unitPhasor(mulAdd(wedge.exterior, splat<V>(0.5F), splat<V>(-1)));
    const auto inFirst = [&](Vector<V> a) {
        return Vector<V>{dot(a, wedge.inward), dot(a, normal), dot(a, wedge.along)};
    };
    const auto inSecond = [&](Vector<V> a) {
        return Vector<V>{mulAdd(a.x, turn.re, a.y * turn.im),
                         negMulAdd(a.y, turn.re, a.x * turn.im), negated(a.z)};
    };
    const auto across = [](Vector<V> a, float lowest) {
        return most(mulAdd(a.x, a.x, a.y * a.y), splat<V>(lowest));
    };
    const Vector<V> source = inFirst(toSource);
    const Vector<V> other = inSecond(source);
    const Vector<V> observer = inFirst(toObserver);
    const V sine2 = across(source, 1e-6F);
    const V sine = squareRoot(sine2);
    const V rise = quotient(splat<V>(1), across(observer, leastSine2));
    const WedgeSeries<V> series = seriesOf(wedge.exterior);
    const auto onFace = [&](Vector<V> from, Vector<V> to, V depth) {
        const V reach = selectBelow(zero, depth, (depth + depth) * sine, splat<V>(1e12F));
        return stripOf(series, from, sine, to, rise, reach,
                       most(quotient(splat<V>(blur), reach), splat<V>(1e-5F)));
    };
    // With neither face lit, the source is either ahead of a sheet's rim or behind the wedge.
    const V weight = quotient(splat<V>(2), sine2);
    return {{onFace(source, observer, wedge.firstDepth),
             onFace(other, inSecond(observer), wedge.secondDepth)},
            selectBelow(splat<V>(scatter::leastCosine), most(source.y, other.y), weight,
                        selectBelow(source.x + other.x, zero, weight, zero))};
}

/// Of a perfect conductor, for an observer at any distance: Michaeli's currents, blurred as far as
/// a face of that depth would blur them. The directions are unit vectors from the edge. Finite for
/// any input.
template <class V>
CW_INLINE Fringe<V> fringeOf(const scatter::WedgeOf<V>& wedge, Vector<V> toSource,
                             Vector<V> toObserver, float wavenumber) {
    const float perWavenumber = 1 / wavenumber;
    const Strips<V> strips =
        stripsOf(wedge, toSource, toObserver, 0.01F, static_cast<float>(pi / 4) * perWavenumber);
    const auto& [a, b] = strips.faces;
    const V zero = splat<V>(0);
    const V scale = strips.weight * splat<V>(perWavenumber);
    const V ofH = mulAdd(a.running, a.toElectric, mulAdd(b.running, b.toElectric, a.ofH + b.ofH));
    return {{zero, scale * (a.ofE + b.ofE)},
            {zero, scale * ofH},
            {zero, zero},
            {zero, scale * mulAdd(a.running, a.toMagnetic, b.running * b.toMagnetic)}};
}
