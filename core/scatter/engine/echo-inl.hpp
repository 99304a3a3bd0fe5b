// The far field of each bounce. Included after tubes-inl.hpp.

/// [sent][received], with V first.
template <class V>
using Matrix = std::array<std::array<Phasor<V>, 2>, 2>;

template <class V>
struct Swing {
    /// sin(x) / x
    V sinc;
    /// (1 - cos(x) sinc) / x
    V lag;
};

/// For an angle x above zero, which is given in turns.
template <class V>
CW_INLINE Swing<V> swingOf(V turns) {
    const V x = turns * splat<V>(twoPi);
    const V square = x * x;
    const Phasor<V> turn = turned(turns);
    const V inverse = quotient(splat<V>(1), x);
    const V sinc = turn.im * inverse;
    // Near zero the quotients have lost their digits.
    const V small = splat<V>(0.4F);
    const V sincSeries =
        mulAdd(mulAdd(square, splat<V>(1.0 / 120), splat<V>(-1.0 / 6)), square, splat<V>(1));
    const V lagSeries = x * mulAdd(mulAdd(square, splat<V>(4.0 / 315), splat<V>(-2.0 / 15)), square,
                                   splat<V>(2.0 / 3));
    return {selectBelow(x, small, sincSeries, sinc),
            selectBelow(x, small, lagSeries, negMulAdd(turn.re, sinc, splat<V>(1)) * inverse)};
}

/// The path over a triangle, on which it changes evenly.
template <class V>
struct PathsOfTriangle {
    /// At the corner whose path lies between the others'.
    V middle;
    /// Half of the way to the longest and to the shortest, and their shares of the area.
    V up;
    V down;
    V upShare;
    V downShare;
};

template <class V>
CW_INLINE PathsOfTriangle<V> pathsOf(const Bounce<V, 2>& bounce, const scatter::Wave& receiver,
                                     V area) {
    const V zero = splat<V>(0);
    const FootprintOf<V>& footprint = bounce.footprint;
    const Vector<V> toReceiver = spread<V>(receiver.place);
    Vector<V> slope = minus(footprint.direction, toReceiver);
    V path = footprint.path - dot(toReceiver, footprint.place);
    if (receiver.curvature > 0) {
        const Sag<V> sag = sagOf(receiver, footprint.place);
        slope = plus(slope, sag.slope);
        path = path + sag.path;
        area = area * sag.gain;
    }
    const V second = dot(slope, footprint.along) + bounce.sagAlong;
    const V third = second + dot(slope, footprint.across) + bounce.sagAcross;
    const V low = least(second, third);
    const V high = most(second, third);
    const V middle = most(low, least(high, zero));
    const V half = splat<V>(0.5F);
    const V tiny = splat<V>(1e-15F);
    const V up = mulAdd(most(high, zero) - middle, half, tiny);
    const V down = mulAdd(middle - least(low, zero), half, tiny);
    const V share = quotient(area, up + down);
    const V toMiddle = negMulAdd(second + third, splat<V>(1.0 / 3), middle);
    return {path + toMiddle, up, down, up * share, down * share};
}

/// The integral of exp(-j 2 pi rate path) over the triangle, in closed form.
template <class V>
CW_INLINE Phasor<V> integralOf(const PathsOfTriangle<V>& paths, V rate) {
    const Swing<V> up = swingOf(paths.up * rate);
    const Swing<V> down = swingOf(paths.down * rate);
    const Phasor<V> shape{
        mulAdd(up.sinc * up.sinc, paths.upShare, down.sinc * down.sinc * paths.downShare),
        negMulAdd(up.lag, paths.upShare, down.lag * paths.downShare)};
    return times(shape, turned(negated(paths.middle * rate)));
}

template <class V>
CW_INLINE Matrix<V> times(const Matrix<V>& matrix, Phasor<V> factor) {
    return {{{times(matrix[0][0], factor), times(matrix[0][1], factor)},
             {times(matrix[1][0], factor), times(matrix[1][1], factor)}}};
}

CW_INLINE float rateOf(const scatter::EchoJob& job, int frequency) {
    return job.firstRate + job.rateStep * static_cast<float>(frequency);
}

/// The paths of a packet's echoes, in the lanes where `mask` is above zero.
template <class V>
struct PathSpan {
    V shortest;
    V longest;
    V mask;
    bool isOfEdge;
};

/// `Sums::samplingOf` takes the slot of a first frequency among the look's, and a PathSpan. It
/// gives the rates at which it wants the echo, their first slot, and a path to take off.
/// `Sums::add` takes a slot and a matrix, and adds up all lanes.
template <bool HasDielectrics, class V, class Sums>
struct EchoSink {
    const scatter::EchoJob* job;
    const scatter::Look* look;
    Sums* sums;

    CW_INLINE void take(const Bounce<V, 2>& bounce,
                        const std::array<SurfaceCurrents<V>, 2>& currents, int order) const {
        const V area = areaOf(bounce.footprint) * bounce.isOnBody;
        const bool isFirst = order == 1 + look->wave.legs;
        for (int r = 0; r < look->receivers; ++r) {
            const scatter::Receiver& receiver = job->receivers[look->firstReceiver + r];
            const int allBounces = order + receiver.wave.legs;
            if (allBounces > job->scene.bounces) {
                continue;
            }
            const Vector<V> toReceiver = spread<V>(receiver.wave.place);
            V seen = area;
            if (job->needsSight && !(isFirst && receiver.isSource)) {
                const V faces = dot(bounce.normal, toReceiver) - splat<V>(scatter::leastCosine);
                seen = where(sightOf<false>(job->scene, receiver.wave, bounce.footprint.place,
                                            least(faces, area)),
                             area, splat<V>(0));
            }
            if (anyAboveZero(seen)) {
                addFrequencies(received(currents, receiver.wave),
                               pathsOf(bounce, receiver.wave, seen), seen,
                               job->slotOf(receiver.row, allBounces));
            }
        }
    }

    static CW_INLINE Matrix<V> received(const std::array<SurfaceCurrents<V>, 2>& currents,
                                        const scatter::Wave& wave) {
        Matrix<V> matrix;
        CW_UNROLL
        for (int sent = 0; sent < 2; ++sent) {
            // NOLINTNEXTLINE(misc-const-correctness): magnetic currents change it
            Phasors<V> both = currents[sent].electric;
            if constexpr (HasDielectrics) {
                both = plus(both, cross(scaled(spread<V>(wave.place), splat<V>(-1)),
                                        currents[sent].magnetic));
            }
            matrix[sent] = {dot(spread<V>(wave.fields[0]), both),
                            dot(spread<V>(wave.fields[1]), both)};
        }
        return matrix;
    }

    CW_INLINE void addFrequencies(const Matrix<V>& matrix, PathsOfTriangle<V> paths, V seen,
                                  int slot) const {
        const V two = splat<V>(2);
        const auto sampling =
            sums->samplingOf(slot, {negMulAdd(two, paths.down, paths.middle),
                                    mulAdd(two, paths.up, paths.middle), seen, false});
        paths.middle = paths.middle - splat<V>(sampling.path);
        for (int f = 0; f < sampling.count(); ++f) {
            sums->add(sampling.slot + f,
                      times(matrix, integralOf(paths, splat<V>(sampling.rate(f)))));
        }
    }
};
