#include "ui/figure/lazy_coherence.hpp"

#include "core/signal/coherence.hpp"
#include "ui/figure/viewport.hpp"

#undef emit // Qt's macro is the name of a function in TBB
#include <tbb/collaborative_call_once.h>

namespace cw::ui {
namespace {

constexpr std::size_t margin = usualCoherenceWindow / 2;
constexpr std::size_t side = 128 - 2 * margin;

HostRaster cropped(const Raster& raster, const PixelRect& rect) {
    std::vector<Complex> values(rect.width * rect.height);
    raster.read(rect, values);
    return {partOf(raster.info(), rect, sizeOf(rect)), std::move(values)};
}

class LazyCoherence final : public Raster {
public:
    LazyCoherence(std::shared_ptr<const Raster> first, std::shared_ptr<const Raster> second)
        : Raster(coherenceInfo(first->info())), first_(std::move(first)),
          second_(std::move(second)), squares_(divideUp(width(), side) * divideUp(height(), side)) {
    }

    /// A bound, which spares a look at every cell.
    [[nodiscard]] float peak() const override { return 1; }

    void read(const PixelRect& rect, std::span<Complex> out) const override {
        for (std::size_t y = rect.y; y < rect.y + rect.height; ++y) {
            for (std::size_t x = rect.x; x < rect.x + rect.width;) {
                const Square& square = squareAt(x / side, y / side);
                const std::size_t count = std::min(side - x % side, rect.x + rect.width - x);
                square.values->read({x - square.rect.x, y - square.rect.y, count, 1},
                                    out.subspan((y - rect.y) * rect.width + x - rect.x, count));
                x += count;
            }
        }
    }

    [[nodiscard]] std::unique_ptr<TextureLink> linkTexture(unsigned /*texture*/) const override {
        return nullptr;
    }

private:
    struct Square {
        tbb::collaborative_once_flag once;
        /// With its margins.
        PixelRect rect;
        std::shared_ptr<const Raster> values;
    };

    [[nodiscard]] const Square& squareAt(std::size_t column, std::size_t row) const {
        Square& square = squares_[row * divideUp(width(), side) + column];
        tbb::collaborative_call_once(square.once, [&] {
            const std::size_t x = column * side - (column > 0 ? margin : 0);
            const std::size_t y = row * side - (row > 0 ? margin : 0);
            square.rect = {x, y, std::min((column + 1) * side + margin, width()) - x,
                           std::min((row + 1) * side + margin, height()) - y};
            square.values = interfere(cropped(*first_, square.rect), cropped(*second_, square.rect),
                                      usualCoherenceWindow)
                                .coherence;
        });
        return square;
    }

    std::shared_ptr<const Raster> first_;
    std::shared_ptr<const Raster> second_;
    mutable std::vector<Square> squares_;
};

} // namespace

std::shared_ptr<const Raster> lazyCoherence(std::shared_ptr<const Raster> first,
                                            std::shared_ptr<const Raster> second) {
    return std::make_shared<LazyCoherence>(std::move(first), std::move(second));
}

} // namespace cw::ui
