#include "core/base/scalar_lanes.hpp"
#include "core/cpu/highway.hpp"
#include "core/cpu/sar_kernels.hpp"

#include <tbb/parallel_for.h>

#include <utility>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "core/cpu/draper.cpp"
#include <hwy/foreach_target.h>

#include <hwy/contrib/math/math-inl.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace cw::HWY_NAMESPACE {
namespace {

#include "core/cpu/vector_lanes-inl.hpp"
#include "core/sar/engine/rows-inl.hpp"

#include "core/sar/engine/drape-inl.hpp"

using sar::facetSide;

/// A vector holds a small square of pixels, whose bins then lie close together.
constexpr int quadColumns = lanes >= 8 ? 4 : 2;
constexpr int quadRows = lanes / quadColumns;
constexpr int quadsAcross = facetSide / quadColumns;
constexpr int quads = sar::facetPixels / lanes;
constexpr int widestWindow = 1024;

using Lanes = std::array<float, lanes>;

/// Pixels as they are gathered, a lane at a time.
struct PixelLanes {
    std::array<Lanes, 5> parts;

    void set(int lane, const Pixel<float>& pixel) {
        for (int axis = 0; axis < 3; ++axis) {
            parts[axis][lane] = pixel.offset[axis];
        }
        parts[3][lane] = pixel.square;
        parts[4][lane] = pixel.place;
    }

    [[nodiscard]] CW_INLINE Pixel<Floats> get() const {
        return {{load(parts[0].data()), load(parts[1].data()), load(parts[2].data())},
                load(parts[3].data()),
                load(parts[4].data())};
    }
};

class Draper {
public:
    Draper(const sar::Draping& job, int index)
        : job_(job), layout_(job.rows.layout), region_(index / job.shape.facets()),
          facet_(job.relief, job.shape, job.rows.regions[region_], index % job.shape.facets(),
                 job.rows.looks.data(), job.beams.empty() ? nullptr : job.beams.data(),
                 static_cast<int>(job.rows.looks.size())),
          binsPerAngle_(binsPerAngleOf(layout_)) {}

    void addTo(Complex* image) {
        const std::size_t looks = job_.rows.looks.size();
        bool isLit = false;
        for (std::size_t i = 0; i < looks && !facet_.isEmpty(); ++i) {
            const sar::Look look = uncentered(job_.rows.looks[i], job_.rows.centered,
                                              job_.rows.regions[region_].center);
            const sar::Beam* beam = job_.beams.empty() ? nullptr : &job_.beams[i];
            const Sight sight = sightOf(facet_, look, beam, layout_, widestWindow);
            if (sight.reach == Reach::unlit) {
                continue;
            }
            if (!std::exchange(isLit, true)) {
                placePixels();
            }
            const float* row = job_.rows.values + (region_ * looks + i) * layout_.floats();
            if (sight.reach == Reach::beyond) {
                addSlowly(look, beam, row);
            } else if (beam != nullptr) {
                add<true>(sight, row);
            } else {
                add<false>(sight, row);
            }
        }
        if (isLit) {
            finish(image);
        }
    }

private:
    static int columnOf(int quad, int lane) {
        return quad % quadsAcross * quadColumns + lane % quadColumns;
    }
    static int rowOf(int quad, int lane) {
        return quad / quadsAcross * quadRows + lane / quadColumns;
    }

    void placePixels() {
        for (int quad = 0; quad < quads; ++quad) {
            for (int lane = 0; lane < lanes; ++lane) {
                const Vec3 offset =
                    facet_.offset(job_.relief.grid, columnOf(quad, lane), rowOf(quad, lane));
                pixels_[quad].set(lane, pixelAt(facet_, offset, layout_));
                turns_[quad][lane] = facet_.turnsAt(offset, layout_);
            }
            sums_[quad] = {splat<Floats>(0), splat<Floats>(0)};
        }
        for (int quad = 0; quad < quads; ++quad) {
            const Pixel<Floats> pixel = pixels_[quad].get();
            std::array<double, 3> middle{};
            for (int axis = 0; axis < 3; ++axis) {
                const float low = hn::GetLane(hn::MinOfLanes(FloatTag(), pixel.offset[axis]));
                const float high = hn::GetLane(hn::MaxOfLanes(FloatTag(), pixel.offset[axis]));
                middle[axis] = 0.5F * (low + high);
                halves_[axis][quad] = 0.5F * (high - low);
            }
            middles_[quad / lanes].set(quad % lanes,
                                       pixelAt(facet_, {middle[0], middle[1], middle[2]}, layout_));
        }
    }

    template <bool Weighted>
    void add(const Sight& sight, const float* row) {
        const auto read = [](const float* from) HWY_ATTR { return load(from); };
        for (int bin = 0; bin < sight.width; bin += lanes) {
            const Piece<Floats> piece =
                pieceAt<Floats>(layout_, row + layout_.wrapped(sight.first + bin), read);
            CW_UNROLL
            for (int term = 0; term < sar::rowTerms; ++term) {
                store(piece[term].re, &pieces_[term][0][bin]);
                store(piece[term].im, &pieces_[term][1][bin]);
            }
        }
        // The next look's window is much the same.
        for (int bin = 0; bin < sight.width + 16; bin += 16) {
            __builtin_prefetch(row + layout_.floats() + sight.first + bin);
            __builtin_prefetch(row + layout_.floats() + layout_.stride + sight.first + bin);
        }
        if (sight.reach == Reach::far) {
            addQuads<Reach::far, Weighted>(sight);
        } else if (sight.reach == Reach::farPair) {
            addQuads<Reach::farPair, Weighted>(sight);
        } else {
            addQuads<Reach::near, Weighted>(sight);
        }
    }

    /// Bounds each quad's bins. They are found first, so that no load waits for the arithmetic.
    /// True if one vector holds those of every quad.
    template <Reach How>
    CW_INLINE bool placeQuads(const Sight& sight) {
        auto widest = splat<Ints>(0);
        for (int quad = 0; quad < quads; quad += lanes) {
            const Pixel<Floats> middle = middles_[quad / lanes].get();
            const Floats place = placeAt(sight, middle, angleAt<How>(sight, middle), binsPerAngle_);
            auto slack = splat<Floats>(0.01F);
            for (int axis = 0; axis < 3; ++axis) {
                slack =
                    mulAdd(load(&halves_[axis][quad]), splat<Floats>(sight.slopes[axis]), slack);
            }
            const Ints low = hn::Max(hn::NearestInt(place - slack), splat<Ints>(0));
            const Ints high = hn::Min(hn::NearestInt(place + slack), splat<Ints>(sight.width - 1));
            hn::StoreU(low, IntTag(), &lowest_[quad]);
            hn::StoreU(high, IntTag(), &highest_[quad]);
            widest = hn::Max(widest, high - low);
        }
        return hn::AllTrue(IntTag(), widest < splat<Ints>(lanes));
    }

    /// For the lanes whose bin lies in the vector from `first`: permutes are much quicker than
    /// gathers.
    [[nodiscard]] CW_INLINE Phasor<Floats> pick(int first, Ints bin, Floats x) const {
        const auto lane =
            hn::IndicesFromVec(FloatTag(), (bin - splat<Ints>(first)) & splat<Ints>(lanes - 1));
        return evaluatePiece(
            [&](int term) HWY_ATTR {
                return Phasor<Floats>{hn::TableLookupLanes(load(&pieces_[term][0][first]), lane),
                                      hn::TableLookupLanes(load(&pieces_[term][1][first]), lane)};
            },
            x);
    }

    template <Reach How, bool Weighted>
    void addQuads(const Sight sight) {
        const bool isNarrow = placeQuads<How>(sight);
        const float binsPerAngle = binsPerAngle_;
        for (int quad = 0; quad < quads; ++quad) {
            const Pixel<Floats> pixel = pixels_[quad].get();
            const Floats angle = angleAt<How>(sight, pixel);
            const Floats place = placeAt(sight, pixel, angle, binsPerAngle);
            const Floats biased = place + splat<Floats>(scalar::roundingBias);
            const Floats x = place - (biased - splat<Floats>(scalar::roundingBias));
            const Ints bin = hn::BitCast(IntTag(), biased);
            constexpr int bias = std::bit_cast<int>(scalar::roundingBias);
            Phasor<Floats> value = pick(lowest_[quad], bin, x);
            if (!isNarrow) [[unlikely]] {
                for (int first = lowest_[quad] + lanes; first <= highest_[quad]; first += lanes) {
                    const auto isPast =
                        hn::RebindMask(FloatTag(), bin > splat<Ints>(bias + first - 1));
                    const Phasor<Floats> further = pick(first, bin, x);
                    value = {hn::IfThenElse(isPast, further.re, value.re),
                             hn::IfThenElse(isPast, further.im, value.im)};
                }
            }
            if constexpr (Weighted) {
                value = scaled(value, weightAt(sight, pixel));
            }
            addTurned(sums_[quad], value, angle);
        }
    }

    void addSlowly(const sar::Look& look, const sar::Beam* beam, const float* row) {
        for (int quad = 0; quad < quads; ++quad) {
            std::array<Complex, lanes> values;
            for (int lane = 0; lane < lanes; ++lane) {
                const Vec3 offset =
                    facet_.offset(job_.relief.grid, columnOf(quad, lane), rowOf(quad, lane));
                const auto [re, im] = sampleLook(
                    look, beam, layout_, row, facet_.extent.center + offset, -turns_[quad][lane]);
                values[lane] = {re, im};
            }
            const Phasor<Floats> added = load(values.data());
            sums_[quad] = {sums_[quad].re + added.re, sums_[quad].im + added.im};
        }
    }

    void finish(Complex* image) const {
        const std::size_t width = job_.relief.grid.x.count;
        Complex* corner = image + facet_.bottom * width + facet_.left;
        const bool isWhole = facet_.columns == facetSide && facet_.rows == facetSide;
        for (int quad = 0; quad < quads; ++quad) {
            std::array<Complex, lanes> values;
            store(times(sums_[quad], unitPhasor(load(turns_[quad].data()))), values.data());
            CW_UNROLL
            for (int lane = 0; lane < lanes; ++lane) {
                const int column = columnOf(quad, lane);
                const int row = rowOf(quad, lane);
                if (isWhole || (column < facet_.columns && row < facet_.rows)) {
                    corner[row * width + column] += values[lane];
                }
            }
        }
    }

    const sar::Draping& job_;
    const sar::RowLayout& layout_;
    int region_;
    Facet facet_;
    float binsPerAngle_;
    std::array<Phasor<Floats>, quads> sums_;
    alignas(64) std::array<PixelLanes, quads> pixels_;
    std::array<Lanes, quads> turns_;
    std::array<PixelLanes, quads / lanes> middles_;
    std::array<std::array<float, quads>, 3> halves_;
    std::array<int, quads> lowest_;
    std::array<int, quads> highest_;
    /// [term][real or imaginary][bin]. The odd length spreads them over the cache's sets.
    alignas(
        64) std::array<std::array<std::array<float, widestWindow + 80>, 2>, sar::rowTerms> pieces_;
};

void drapeFacet(const sar::Draping& job, int index, Complex* image) {
    Draper(job, index).addTo(image);
}

void probeLook(const sar::RowSet& rows, const sar::Beam* beam, std::size_t look,
               std::span<const Vec3> points, Complex* values) {
    for (const Vec3& point : points) {
        const auto [re, im] = sampleLook(rows.looks[look], beam, rows.layout,
                                         rows.values + look * rows.layout.floats(), point);
        *values++ = {re, im};
    }
}

} // namespace
} // namespace cw::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace cw {

HWY_EXPORT(drapeFacet);
HWY_EXPORT(probeLook);

void cpu::drape(const sar::Draping& job, Complex* image, tbb::task_arena& arena) {
    arena.execute([&] {
        tbb::parallel_for(job.firstFacet, job.firstFacet + job.facetCount,
                          [&](int facet) { HWY_DYNAMIC_DISPATCH(drapeFacet)(job, facet, image); });
    });
}

void cpu::probe(const sar::RowSet& rows, std::span<const sar::Beam> beams,
                std::span<const Vec3> points, std::span<Complex> values, tbb::task_arena& arena) {
    arena.execute([&] {
        tbb::parallel_for(std::size_t{0}, rows.looks.size(), [&](std::size_t look) {
            HWY_DYNAMIC_DISPATCH(probeLook)
            (rows, beams.empty() ? nullptr : &beams[look], look, points,
             values.data() + look * points.size());
        });
    });
}

} // namespace cw
#endif
