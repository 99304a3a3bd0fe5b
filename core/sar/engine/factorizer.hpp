#pragma once

#include "core/sar/engine/factor_plan.hpp"
#include "core/sar/engine/portion.hpp"

namespace cw::sar {

/// Measured rows of consecutive pulses of one pass.
struct MeasuredRows {
    RowLayout layout;
    float* values = nullptr;
    std::span<const Look> looks;
    std::span<const Beam> beams;
    /// Of the first look, within its pass.
    std::size_t first = 0;
};

/// Carries rows down a plan's levels and into an image. It goes depth first, a few regions at a
/// time, so that little memory is needed and the CPU's cache holds it.
class Factorizer {
public:
    /// Takes the share of the image that has just been done.
    using Done = std::function<void(double share)>;

    /// Its images hold only `band`, which begins with a region of the last level. Each level holds
    /// about `batchBytes`, or one region's rows if those are more.
    Factorizer(const FactorPlan& plan, const FacetMap& facets, RowBand band, Backend& backend,
               double batchBytes);

    void add(const TrackPass& pass, const MeasuredRows& rows, Complex* image, const Done& done);

private:
    struct Range {
        int first = 0;
        int end = 0;

        [[nodiscard]] int size() const { return end - first; }
    };
    /// What one call of `add` works on.
    struct Work {
        const TrackPass& pass;
        Complex* image;
        const Done& done;
    };

    void descend(const Work& work, std::size_t level, const RowSet& from, Range fromLooks);
    [[nodiscard]] Range neededLooks(const TrackPass& pass, std::size_t level, Range regions) const;
    void drape(const Work& work, const RowSet& rows, std::span<const Beam> beams,
               RegionShape shape);

    /// The regions that touch the band, with their rows counted from its first.
    std::vector<RegionLevel> levels_;
    Backend& backend_;
    double batchBytes_;
    Buffer<Cuboid> facets_;
    Buffer<float> offsets_;
    Relief relief_;
    std::vector<Buffer<float>> rows_;
};

} // namespace cw::sar
