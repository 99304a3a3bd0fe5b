#pragma once

#include "core/image/image_file.hpp"

namespace cw::image {

/// A rectangle of one layer, which stays in its file.
class View final : public Raster {
public:
    View(std::shared_ptr<const ImageFile> file, std::size_t layer, const PixelRect& crop);

    [[nodiscard]] const Contents& contents() const { return file_->contents(); }

    [[nodiscard]] const Layer& layer() const { return contents().layers[layer_]; }
    /// The values as the file has them.
    void readStored(const PixelRect& rect, std::span<Complex> out) const;
    /// Turns those into what `read` gives: powers become amplitudes, and what is not finite 0.
    void prepare(std::span<Complex> values) const;

    /// Reads every pixel.
    [[nodiscard]] float peak() const override;
    void read(const PixelRect& rect, std::span<Complex> out) const override;
    [[nodiscard]] std::unique_ptr<TextureLink> linkTexture(unsigned /*texture*/) const override {
        return nullptr;
    }

private:
    std::shared_ptr<const ImageFile> file_;
    std::size_t layer_;
    PixelRect crop_;
};

/// The labels of a part of a raster.
RasterInfo cropped(RasterInfo info, const PixelRect& rect);

/// How a raster passes through memory.
struct Passage {
    /// The rasters to show are this many times coarser.
    std::size_t reduction = 1;
    /// In the order of the file. They start at multiples of the reduction.
    std::vector<PixelRect> blocks{};

    /// Calls `visit` for each block, and reports progress. Throws Cancelled.
    void forEach(const RunContext& context,
                 const std::function<void(const PixelRect&)>& visit) const;
};

enum class BlockShape { any, square };

/// For a run that keeps `shown` rasters of the view's size, and needs `held` copies of a block.
Passage planPassage(const View& view, std::size_t shown, std::size_t held, BlockShape shape,
                    const RunContext& context);

/// Gathers blocks into a raster to show. Where that is coarser, it keeps the peaks of an image, and
/// the means of phases and of linear values.
class Overview {
public:
    Overview(RasterInfo info, std::size_t reduction);

    void add(const PixelRect& block, std::span<const Complex> values);
    std::shared_ptr<const Raster> finish();

private:
    RasterInfo info_;
    std::size_t reduction_;
    std::vector<Complex> values_;
};

} // namespace cw::image
