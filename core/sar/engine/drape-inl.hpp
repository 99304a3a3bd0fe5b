// The maths of draping rows over pixels that may lie anywhere, on lanes. Included inside a
// namespace of lane operations, after rows-inl.hpp.
//
// Float cannot hold a pixel's path to a fraction of a wavelength. It can hold the difference from
// the plane wave of one reference look, whose own phase is added at the end.

/// A facet of the image, and the reference for its looks.
class Facet {
public:
    /// `index` counts within the region. `beams` may be null.
    CW_INLINE Facet(const sar::Relief& relief, sar::RegionShape shape, const sar::Region& region,
                    int index, const sar::Look* looks, const sar::Beam* beams, int count)
        : left((region.column + index % shape.across) * sar::facetSide),
          bottom((region.row + index / shape.across) * sar::facetSide),
          columns(std::min(static_cast<int>(relief.grid.x.count) - left, +sar::facetSide)),
          rows(std::min(static_cast<int>(relief.grid.y.count) - bottom, +sar::facetSide)) {
        if (isEmpty()) {
            return;
        }
        if (relief.facets != nullptr) {
            const std::size_t at =
                static_cast<std::size_t>(bottom / sar::facetSide) * relief.across() +
                left / sar::facetSide;
            extent = relief.facets[at];
            offsets_ = relief.offsets + at * 3 * sar::facetPixels;
        } else {
            extent =
                sar::extentOf(relief.grid, left, bottom, left + columns - 1, bottom + rows - 1);
        }
        radius = length(extent.half);
        const sar::Look& reference =
            looks[beams == nullptr ? count / 2 : bestAimed(looks, beams, count)];
        for (const Vec3& station : {reference.tx, reference.rx}) {
            const Vec3 sight = extent.center - station;
            gradient = gradient + (1 / (length(sight) + 1e-30)) * sight;
        }
    }

    [[nodiscard]] CW_INLINE bool isEmpty() const { return columns <= 0 || rows <= 0; }

    /// From the centre. Pixels past the image's edge repeat it.
    [[nodiscard]] CW_INLINE Vec3 offset(const sar::ImageGrid& grid, int column, int row) const {
        if (offsets_ != nullptr) {
            const float* x = offsets_ + (row * sar::facetSide + column);
            return {x[0], x[sar::facetPixels], x[sar::facetPixels + sar::facetPixels]};
        }
        const double x = grid.x.at(left + std::min(column, columns - 1));
        const double y = grid.y.at(bottom + std::min(row, rows - 1));
        return Vec3{x, y, sar::heightAt(grid.surface, x, y)} - extent.center;
    }

    /// Of the reference's plane wave, less whole turns.
    [[nodiscard]] CW_INLINE float turnsAt(Vec3 offset, const sar::RowLayout& layout) const {
        const double turns = dot(gradient, offset) * layout.turnsPerMetre;
        return static_cast<float>(turns - scalar::nearest(turns));
    }

    int left;
    int bottom;
    int columns;
    int rows;
    sar::Cuboid extent{};
    double radius = 0;
    /// Of the reference's path.
    Vec3 gradient{};

private:
    /// Of a few looks, the one whose beam points nearest to the facet.
    [[nodiscard]] CW_INLINE int bestAimed(const sar::Look* looks, const sar::Beam* beams,
                                          int count) const {
        const int stride = divideUp(count, 16);
        int best = 0;
        double nearest = -2;
        for (int look = stride / 2; look < count; look += stride) {
            const double cosine = dot(beams[look].boresight, unit(extent.center - looks[look].rx));
            best = cosine > nearest ? look : best;
            nearest = std::max(nearest, cosine);
        }
        return best;
    }

    const float* offsets_ = nullptr;
};

template <class V>
struct Pixel {
    std::array<V, 3> offset;
    V square;
    /// The bins that the reference's plane wave adds.
    V place;
};

CW_INLINE Pixel<float> pixelAt(const Facet& facet, Vec3 offset, const sar::RowLayout& layout) {
    return {
        {static_cast<float>(offset.x), static_cast<float>(offset.y), static_cast<float>(offset.z)},
        static_cast<float>(dot(offset, offset)),
        static_cast<float>(dot(facet.gradient, offset) * layout.binsPerMetre)};
}

enum class Reach {
    unlit,
    far,     ///< a series for the two legs as one
    farPair, ///< a series for each leg
    near,    ///< square roots
    beyond   ///< float does not hold the phase, or the bins are too many; see sampleLook
};

/// The first three numbers weigh a pixel's offset, and the last is added.
using Plane = std::array<float, 4>;

/// One look over one facet.
struct alignas(16) Sight {
    Plane angle;
    /// Pixels read from `width` first bins, starting at `first`, from which their places count.
    float place;
    int first;
    int width;
    Reach reach;
    /// For each leg, the direction from the station and the terms that bend its wave.
    std::array<Plane, 2> directions;
    std::array<std::array<float, 4>, 2> bends;
    /// The beam's two axes, and the range squared less the offset's part, all over the centre's.
    std::array<Plane, 3> beam;
    float inverseSquare;
    /// Bounds on the bins that a metre along each axis adds.
    std::array<float, 3> slopes;
};

CW_INLINE Plane planeOf(Vec3 gradient, double constant) {
    return {static_cast<float>(gradient.x), static_cast<float>(gradient.y),
            static_cast<float>(gradient.z), static_cast<float>(constant)};
}

/// Chooses how to find the paths' curvature. `turn` is how far the look is from the reference.
CW_INLINE void bendLegs(Sight& sight, std::array<Vec3, 2> directions, std::array<double, 2> ranges,
                        const Facet& facet, double turn, double turnsPerMetre) {
    // Up to so many turns at a corner, float keeps a facet's phases to about 2e-4 radians.
    constexpr double mostTurns = 1000;
    constexpr double truncation = 3e-4;
    const double ratio = facet.radius / std::min(ranges[0], ranges[1]);
    const double turns = facet.radius * turnsPerMetre;
    const double scale = turnsPerMetre * fullAngle;
    // The series' first missing term is at most 0.11 r^5 / R^4 for a leg.
    if (0.22 * twoPi * turns * (ratio * ratio) * (ratio * ratio) < truncation && ratio < 0.25) {
        const Vec3 apart = directions[0] - directions[1];
        const bool single =
            dot(apart, apart) < 1e-7 && std::abs(ranges[0] - ranges[1]) < 3e-4 * ranges[0];
        sight.reach = single ? Reach::far : Reach::farPair;
        if (single) {
            directions[0] = 0.5 * (directions[0] + directions[1]);
            ranges[0] = 0.5 * (ranges[0] + ranges[1]);
        }
        CW_UNROLL
        for (int leg = 0; leg < 2; ++leg) {
            const auto inverse = static_cast<float>(1 / ranges[leg]);
            const float first = static_cast<float>(scale) * inverse * (single ? 1 : 0.5F);
            sight.bends[leg] = {first, -first * inverse, first * inverse * inverse,
                                -0.25F * first * inverse * inverse};
        }
    } else {
        sight.reach = Reach::near;
        CW_UNROLL
        for (int leg = 0; leg < 2; ++leg) {
            sight.bends[leg] = {static_cast<float>(ranges[leg]), static_cast<float>(scale),
                                static_cast<float>(1e-6 * facet.radius + 1e-30), 0};
        }
    }
    const double bend = std::min(1.0, 0.5 * facet.radius * (1 / ranges[0] + 1 / ranges[1]));
    if (turns * (turn + bend) > mostTurns) {
        sight.reach = Reach::beyond;
    }
    sight.directions = {planeOf(directions[0], 0), planeOf(directions[1], 0)};
}

/// `beam` may be null. A window wider than `widest` bins is beyond reach.
CW_INLINE Sight sightOf(const Facet& facet, const sar::Look& look, const sar::Beam* beam,
                        const sar::RowLayout& layout, int widest) {
    Sight sight{};
    const Vec3 center = facet.extent.center;
    if (beam != nullptr && !sar::mayLight(*beam, look.rx, facet.extent)) {
        return sight;
    }
    // An antenna may stand on a pixel.
    const std::array<double, 2> ranges{distance(center, look.tx) + 1e-12,
                                       distance(center, look.rx) + 1e-12};
    const std::array<double, 2> inverses{1 / ranges[0], 1 / ranges[1]};
    const std::array<Vec3, 2> directions{inverses[0] * (center - look.tx),
                                         inverses[1] * (center - look.rx)};
    const Vec3 gradient = directions[0] + directions[1];
    const Vec3 tilt = gradient - facet.gradient;
    bendLegs(sight, directions, ranges, facet, facet.extent.reach(tilt) / (facet.radius + 1e-30),
             layout.turnsPerMetre);

    const double bend = std::min(2.0, 2 * facet.radius * (inverses[0] + inverses[1]));
    const Vec3 slopes =
        layout.binsPerMetre * (sar::Cuboid::magnitudes(gradient) + Vec3{bend, bend, bend});
    sight.slopes = {static_cast<float>(slopes.x), static_cast<float>(slopes.y),
                    static_cast<float>(slopes.z)};
    const double swing = facet.extent.reach(slopes) + 0.01;
    if (!(2 * swing + 2 <= widest)) {
        sight.reach = Reach::beyond;
    }
    if (sight.reach == Reach::beyond) {
        return sight;
    }
    const double path = ranges[0] + ranges[1];
    const double place = (path - look.firstPath) * layout.binsPerMetre - sar::rowLead;
    sight.width = static_cast<int>(2 * swing) + 2;
    sight.width =
        layout.wraps ? sight.width : std::min(sight.width, layout.bins - sar::rowTaps + 1);
    const double lowest = scalar::nearest(place - swing);
    sight.first = firstBinOf(layout, lowest, sight.width + sar::rowTaps - 1);
    double turns = (path - look.phasePath) * layout.turnsPerMetre;
    turns -= scalar::nearest(turns);
    sight.angle = planeOf(layout.turnsPerMetre * fullAngle * tilt, turns * fullAngle);
    sight.place = static_cast<float>(place - (layout.wraps ? lowest : sight.first) -
                                     turns * layout.binsPerMetre / layout.turnsPerMetre);
    if (beam != nullptr) {
        sight.beam = {planeOf(inverses[1] * beam->along, dot(beam->along, directions[1])),
                      planeOf(inverses[1] * beam->across, dot(beam->across, directions[1])),
                      planeOf(2 * inverses[1] * directions[1], 1)};
        sight.inverseSquare = static_cast<float>(inverses[1] * inverses[1]);
    }
    return sight;
}

template <class V>
CW_INLINE V along(const Plane& plane, const Pixel<V>& pixel, V start) {
    CW_UNROLL
    for (int axis = 0; axis < 3; ++axis) {
        start = mulAdd(splat<V>(plane[axis]), pixel.offset[axis], start);
    }
    return start;
}

template <class V>
CW_INLINE V valueOf(const Plane& plane, const Pixel<V>& pixel) {
    return along(plane, pixel, splat<V>(plane[3]));
}

template <class V>
CW_INLINE V atLeastZero(V x) {
    return selectBelow(x, splat<V>(0), splat<V>(0), x);
}

/// A pixel's phase, less that of the reference's plane wave.
template <Reach How, class V>
CW_INLINE V angleAt(const Sight& sight, const Pixel<V>& pixel) {
    V angle = valueOf(sight.angle, pixel);
    CW_UNROLL
    for (int leg = 0; leg < (How == Reach::far ? 1 : 2); ++leg) {
        const std::array<V, 4> bend{splat<V>(sight.bends[leg][0]), splat<V>(sight.bends[leg][1]),
                                    splat<V>(sight.bends[leg][2]), splat<V>(sight.bends[leg][3])};
        const V depth = valueOf(sight.directions[leg], pixel);
        const V aside = negMulAdd(depth, depth, pixel.square);
        if constexpr (How == Reach::near) {
            // The range less `ahead`, without cancellation on either side of the station.
            const V ahead = bend[0] + depth;
            const V behind = atLeastZero(splat<V>(0) - ahead);
            const V range = squareRoot(atLeastZero(mulAdd(ahead, ahead, aside)));
            const V beyond = quotient(aside, mulAdd(behind, splat<V>(2), range + ahead) + bend[2]);
            angle = mulAdd(mulAdd(behind, splat<V>(2), beyond), bend[1], angle);
        } else {
            const V series = mulAdd(mulAdd(bend[2], depth, bend[1]), depth, bend[0]);
            angle = mulAdd(aside, mulAdd(bend[3], aside, series), angle);
        }
    }
    return angle;
}

CW_INLINE float binsPerAngleOf(const sar::RowLayout& layout) {
    return static_cast<float>(layout.binsPerMetre / (layout.turnsPerMetre * fullAngle));
}

template <class V>
CW_INLINE V placeAt(const Sight& sight, const Pixel<V>& pixel, V angle, float binsPerAngle) {
    return mulAdd(angle, splat<V>(binsPerAngle), pixel.place + splat<V>(sight.place));
}

/// As Beam::weight.
template <class V>
CW_INLINE V weightAt(const Sight& sight, const Pixel<V>& pixel) {
    const V first = valueOf(sight.beam[0], pixel);
    const V second = valueOf(sight.beam[1], pixel);
    const V square =
        mulAdd(pixel.square, splat<V>(sight.inverseSquare), valueOf(sight.beam[2], pixel));
    const V inside = splat<V>(1) - quotient(mulAdd(first, first, second * second), square);
    return selectBelow(splat<V>(0), inside, inside * inside, splat<V>(0));
}

/// A row between two bins, as a polynomial.
template <class V>
using Piece = std::array<Phasor<V>, sar::rowTerms>;

/// `read` loads a lane's worth of a row, and `re` is the place of its first tap.
template <class V, class Read>
CW_INLINE Piece<V> pieceAt(const sar::RowLayout& layout, const float* re, Read read) {
    Piece<V> piece;
    CW_UNROLL
    for (int tap = 0; tap < sar::rowTaps / 2; ++tap) {
        // The kernel is even, so taps at opposite ends share their coefficients but for the sign.
        const int opposite = sar::rowTaps - 1 - tap;
        const Phasor<V> a{read(re + tap), read(re + layout.stride + tap)};
        const Phasor<V> b{read(re + opposite), read(re + layout.stride + opposite)};
        const std::array<Phasor<V>, 2> parts{
            {{a.re + b.re, a.im + b.im}, {a.re - b.re, a.im - b.im}}};
        CW_UNROLL
        for (int term = 0; term < sar::rowTerms; ++term) {
            const V weight = splat<V>(layout.kernel[tap][term]);
            const Phasor<V>& part = parts[term % 2];
            piece[term] = tap == 0 ? scaled(part, weight)
                                   : Phasor<V>{mulAdd(weight, part.re, piece[term].re),
                                               mulAdd(weight, part.im, piece[term].im)};
        }
    }
    return piece;
}

template <class V, class TermOf>
CW_INLINE Phasor<V> evaluatePiece(TermOf termOf, V x) {
    Phasor<V> value = termOf(sar::rowTerms - 1);
    CW_UNROLL
    for (int term = sar::rowTerms - 2; term >= 0; --term) {
        const Phasor<V> next = termOf(term);
        value = {mulAdd(value.re, x, next.re), mulAdd(value.im, x, next.im)};
    }
    return value;
}

template <class V>
CW_INLINE void addTurned(Phasor<V>& sum, Phasor<V> value, V angle) {
    Phasor<V> rotation;
    quickSinCos(angle, rotation.im, rotation.re);
    sum = timesPlus(value, rotation, sum);
}

/// What a look adds at any point, with its path in double. `beam` may be null.
CW_INLINE scalar::Phasor<float> sampleLook(const sar::Look& look, const sar::Beam* beam,
                                           const sar::RowLayout& layout, const float* row,
                                           Vec3 point, double moreTurns = 0) {
    const Shift shift = shiftTo(look, layout, pathOf(look, point), 0, 1, moreTurns);
    scalar::Phasor<float> sum{};
    CW_UNROLL
    for (int tap = 0; tap < sar::rowTaps; ++tap) {
        sum.re += shift.weights[tap] * row[shift.first + tap];
        sum.im += shift.weights[tap] * row[layout.stride + shift.first + tap];
    }
    const double weight = beam == nullptr ? 1 : beam->weight(point - look.rx);
    return scalar::scaled(scalar::times(sum, shift.turn), static_cast<float>(weight));
}
