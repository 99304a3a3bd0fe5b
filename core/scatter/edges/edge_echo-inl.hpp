// The far field of pieces of edge. Included after engine/echo-inl.hpp and curve-inl.hpp.

/// The parts along an edge of a plane wave's E and eta H, for each polarisation.
template <class V>
struct AlongEdge {
    std::array<Phasor<V>, 2> electric;
    std::array<Phasor<V>, 2> magnetic;
};

template <class V>
CW_INLINE AlongEdge<V> partsAlong(Vector<V> along, const scatter::Wave& wave) {
    const Vector<V> across = cross(spread<V>(wave.place), along);
    const Phasors<V> vertical = spread<V>(wave.fields[0]);
    const Phasors<V> horizontal = spread<V>(wave.fields[1]);
    return {{dot(along, vertical), dot(along, horizontal)},
            {dot(across, vertical), dot(across, horizontal)}};
}

template <class V>
CW_INLINE Matrix<V> coupled(const Fringe<V>& fringe, const AlongEdge<V>& sent,
                            const AlongEdge<V>& received) {
    Matrix<V> matrix;
    CW_UNROLL
    for (int p = 0; p < 2; ++p) {
        const Phasor<V> electric = timesPlus(fringe.electricOfE, sent.electric[p],
                                             times(fringe.electricOfH, sent.magnetic[p]));
        const Phasor<V> magnetic = timesPlus(fringe.magneticOfE, sent.electric[p],
                                             times(fringe.magneticOfH, sent.magnetic[p]));
        matrix[p] = {
            minus(times(electric, received.electric[0]), times(magnetic, received.magnetic[0])),
            minus(times(electric, received.electric[1]), times(magnetic, received.magnetic[1]))};
    }
    return matrix;
}

template <class V>
CW_INLINE Matrix<V> coupled(const CurveCurrent<V>& current, const scatter::WedgeOf<V>& strip,
                            const AlongEdge<V>& sent, const scatter::Wave& receiver) {
    const Vector<V> way = scaledPlus(strip.along, current.lean, strip.inward);
    Matrix<V> matrix;
    CW_UNROLL
    for (int q = 0; q < 2; ++q) {
        const Phasors<V> field = spread<V>(receiver.fields[q]);
        const Phasor<V> ofE = times(current.ofE, dot(strip.along, field));
        const Phasor<V> ofH = times(current.ofH, dot(way, field));
        matrix[0][q] = timesPlus(ofE, sent.electric[0], times(ofH, sent.magnetic[0]));
        matrix[1][q] = timesPlus(ofE, sent.electric[1], times(ofH, sent.magnetic[1]));
    }
    return matrix;
}

/// The integral of the phase along pieces, between one source and one receiver.
template <class V>
struct PathsOfPiece {
    V lead;
    /// Half of the change along the piece.
    V half;

    /// With echoes that come up to `before` earlier and `after` later than the piece's own.
    [[nodiscard]] CW_INLINE PathSpan<V> span(V before, V after, V mask) const {
        return {negated(lead + half + before), half + after - lead, mask, true};
    }

    /// Without the phase of `path`.
    [[nodiscard]] CW_INLINE Phasor<V> integral(Phasor<V> weight, float rate, float path) const {
        return scaled(times(weight, turned((lead + splat<V>(path)) * splat<V>(rate))),
                      swingOf(half * splat<V>(rate)).sinc);
    }
};

/// `seen` is above zero for the pieces that count.
template <class V, class Sums>
CW_INLINE void addEdgeEcho(const scatter::EchoJob& job, const scatter::Wave& wave,
                           const scatter::Receiver& receiver, const scatter::EdgePieceOf<V>& edge,
                           V seen, Sums& sums) {
    const V zero = splat<V>(0);
    const V tiny = splat<V>(1e-15F);
    const Vector<V> toSource = spread<V>(wave.place);
    const Vector<V> toReceiver = spread<V>(receiver.wave.place);
    Vector<V> slope = plus(toSource, toReceiver);
    V lead = dot(slope, edge.place);
    V size = edge.length;
    if (wave.curvature + receiver.wave.curvature > 0) {
        const Sag<V> out = sagOf(wave, edge.place);
        const Sag<V> back = sagOf(receiver.wave, edge.place);
        slope = minus(slope, plus(out.slope, back.slope));
        lead = lead - out.path - back.path;
        size = size * out.gain * back.gain;
    }
    const PathsOfPiece<V> paths{
        lead, mulAdd(absolute(dot(slope, edge.wedge.along)), edge.length * splat<V>(0.5F), tiny)};
    const auto weightWhere = [&](V mask) {
        return scaled(Phasor<V>{edge.strengthRe, edge.strengthIm}, where(mask, size, zero));
    };
    const AlongEdge<V> sent = partsAlong(edge.wedge.along, wave);
    const std::int32_t slot = job.slotOf(receiver.row, 0);

    // Creases come before curves, so few packets hold both.
    if (const V isCrease = where(edge.radius, zero, seen); anyAboveZero(isCrease)) {
        const AlongEdge<V> received = partsAlong(edge.wedge.along, receiver.wave);
        const Strips<V> strips = stripsOf(edge.wedge, toSource, toReceiver);
        const auto sampling = sums.samplingOf(
            slot, paths.span(zero, most(lagOf(strips.faces[0]), lagOf(strips.faces[1])), isCrease));
        for (int f = 0; f < sampling.count(); ++f) {
            const float rate = sampling.rate(f);
            const Fringe<V> fringe = farFringeOf(strips, static_cast<float>(twoPi) * rate);
            sums.add(sampling.slot + f,
                     times(coupled(fringe, sent, received),
                           paths.integral(weightWhere(isCrease), rate, sampling.path)));
        }
    }
    if (const V isCurve = where(edge.radius, seen, zero); anyAboveZero(isCurve)) {
        const V across =
            mulAdd(absolute(dot(slope, edge.wedge.inward)), edge.wedge.firstDepth, tiny);
        const auto sampling = sums.samplingOf(slot, paths.span(across, across, isCurve));
        for (int f = 0; f < sampling.count(); ++f) {
            const float rate = sampling.rate(f);
            const CurveCurrent<V> current =
                curveCurrentOf(edge.wedge, edge.radius, toSource, static_cast<float>(twoPi) * rate);
            const Phasor<V> weight =
                scaled(weightWhere(isCurve), swingOf(across * splat<V>(rate)).sinc);
            sums.add(sampling.slot + f, times(coupled(current, edge.wedge, sent, receiver.wave),
                                              paths.integral(weight, rate, sampling.path)));
        }
    }
}

/// `isWanted` is 1 or 0.
template <class V, class Sums>
CW_INLINE void addEdgeEchoes(const scatter::EchoJob& job, const scatter::Look& look,
                             const scatter::EdgePieceOf<V>& edge, V isWanted, Sums& sums) {
    const V zero = splat<V>(0);
    const V facing = dot(spread<V>(look.wave.place), cross(edge.wedge.along, edge.wedge.inward));
    const V mayBeLit = where(edge.radius, where(facing, isWanted, zero), isWanted);
    const V lit = sightOf<false>(job.scene, look.wave, edge.place, mayBeLit);
    for (int r = 0; r < look.receivers; ++r) {
        const scatter::Receiver& receiver = job.receivers[look.firstReceiver + r];
        if (1 + look.wave.legs + receiver.wave.legs > job.scene.bounces) {
            continue;
        }
        const V seen = job.needsSight && !receiver.isSource
                           ? sightOf<false>(job.scene, receiver.wave, edge.place, lit)
                           : lit;
        if (anyAboveZero(seen)) {
            addEdgeEcho(job, look.wave, receiver, edge, seen, sums);
        }
    }
}
