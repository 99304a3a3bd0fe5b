#pragma once

// All that a back end does for SAR. Pointers to samples, profiles and images are device memory.

#include "core/base/backend.hpp"
#include "core/base/raster.hpp"
#include "core/sar/engine/compression_plan.hpp"
#include "core/sar/engine/echo_plan.hpp"
#include "core/sar/engine/rows.hpp"

namespace cw::sar {

class Migrator;
class MigrationPlan;

class Synthesizer {
public:
    virtual ~Synthesizer() = default;
    virtual void synthesize(const EchoBlock& block, Complex* samples) = 0;
};

class Compressor {
public:
    virtual ~Compressor() = default;
    /// Makes one profile for each source.
    virtual void compress(const Complex* samples, std::span<const ProfileSource> sources,
                          float* profiles) = 0;
};

class Kernels {
public:
    virtual ~Kernels() = default;

    /// The plans outlive what is made from them.
    virtual std::unique_ptr<Synthesizer> synthesizer(const EchoPlan& plan) = 0;
    virtual std::unique_ptr<Compressor> compressor(const CompressionPlan& plan) = 0;
    virtual std::unique_ptr<Migrator> migrator(const MigrationPlan& plan) = 0;

    virtual void clear(Complex* image, std::size_t pixels) = 0;
    /// Adds the looks to the image.
    virtual void backproject(const Tiling& tiling, std::span<const Look> looks,
                             const float* profiles, Complex* image) = 0;
    /// Fills the rows of `to`.
    virtual void merge(const Merge& job) = 0;
    /// Adds the rows to the image.
    virtual void drape(const Draping& job, Complex* image) = 0;
    /// What each of one region's rows adds at each point, as [look][point] in host memory.
    virtual void probe(const RowSet& rows, std::span<const Beam> beams,
                       std::span<const Vec3> points, std::span<Complex> values) = 0;

    /// A finished image, which is not copied.
    virtual std::shared_ptr<const Raster> raster(RasterInfo info, Buffer<Complex> image) = 0;
    /// The sum of `count` consecutive images, times `scale`.
    virtual std::shared_ptr<const Raster> snapshot(RasterInfo info, const Complex* images,
                                                   std::size_t count, float scale) = 0;
};

} // namespace cw::sar
