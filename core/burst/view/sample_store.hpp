#pragma once

#include "core/burst/clean/clean_stream.hpp"
#include "core/burst/view/picture_kernel.hpp"

namespace cw::burst {

/// One stretch of a source, cleaned and decimated, in a ring on a back end. The stretch follows
/// what is gathered, and only what it lacks is read.
class SampleStore {
public:
    /// The samples of the source that a store of this size holds.
    static std::int64_t capacityOf(const Band& band, std::size_t bytes, int decimation);

    /// It takes no more of `bytes` than `wanted` samples need. `decimation` is a power of two. The
    /// source outlives it.
    SampleStore(const Source& source, CleanSettings settings, const RunContext& context,
                int decimation, std::int64_t wanted, std::size_t bytes);

    [[nodiscard]] const std::shared_ptr<Backend>& backend() const { return backend_; }
    [[nodiscard]] int decimation() const { return decimation_; }
    [[nodiscard]] std::int64_t capacity() const;

    /// Makes it hold these samples, as far as they exist. They must fit. Throws Cancelled.
    void cover(SampleRange range, const RunContext& context);
    /// From samples that it covers. The request's start and columns are whole decimated samples.
    [[nodiscard]] OpenCutout gather(CutoutRequest request);
    [[nodiscard]] Cutout fetch(const OpenCutout& cutout) const { return pictures_.fetch(cutout); }
    /// Of the samples that were read last.
    [[nodiscard]] const CleanRecord& record() const { return record_; }

private:
    [[nodiscard]] std::unique_ptr<CleanStream> open(std::int64_t first, std::int64_t end) const;
    void fill(CleanStream& stream, std::int64_t step, const RunContext& context);

    const Source* source_;
    CleanSettings settings_;
    std::shared_ptr<Backend> backend_;
    int decimation_;
    int blockTiles_;
    /// The stretch moves in steps of this many samples of the source: whole blocks, and whole
    /// decimated samples.
    std::int64_t stepSamples_;
    /// The decimated samples in a step, and in the ring.
    int stepLength_;
    int pitch_ = 0;
    Buffer<Half> ring_;
    /// A cleaned block, on its way to being decimated.
    Buffer<Half> block_;
    Gatherer decimator_;
    Gatherer pictures_;
    std::unique_ptr<PictureKernel> kernel_;
    /// The steps that it holds.
    std::int64_t first_ = 0;
    std::int64_t end_ = 0;
    /// If there is one, it goes on from `end_`.
    std::unique_ptr<CleanStream> stream_;
    CleanRecord record_;
};

} // namespace cw::burst
