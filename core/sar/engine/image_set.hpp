#pragma once

#include "core/sar/engine/kernels.hpp"

namespace cw::sar {

/// The labels of one pair's image.
RasterInfo pairInfo(RasterInfo info, std::size_t pair, std::size_t transmitters);

/// The images that backprojection adds to, or some rows of them: one, or one for each pair where
/// those are kept.
class ImageSet {
public:
    ImageSet(const CompressionPlan& plan, const Collection& collection,
             const FocusSettings& settings, std::size_t rows, Backend& backend);

    /// With the finished ones.
    [[nodiscard]] static double bytesFor(const Collection& collection,
                                         const FocusSettings& settings);

    [[nodiscard]] std::size_t count() const { return count_; }
    [[nodiscard]] Complex* of(std::size_t pair) const {
        return images_.data() + (count_ > 1 ? pair * pixels_ : 0);
    }
    /// As Former::sum, when the pulses before this one have been added.
    [[nodiscard]] std::shared_ptr<const Raster> sum(const RasterInfo& info,
                                                    std::size_t pulse) const;
    /// As Former::finish.
    [[nodiscard]] std::vector<std::shared_ptr<const Raster>> finish(const RasterInfo& info) const;

private:
    const CompressionPlan* plan_;
    Kernels* kernels_;
    std::size_t transmitters_;
    std::size_t pixels_;
    bool keepsPairs_;
    std::size_t count_;
    Buffer<Complex> images_;
};

} // namespace cw::sar
