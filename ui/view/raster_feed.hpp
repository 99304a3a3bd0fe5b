#pragma once

#include "ui/figure/look.hpp"
#include "ui/figure/viewport.hpp"
#include "ui/view/errand.hpp"

namespace cw::ui {

/// Whether the GUI thread may read all of it.
bool isSmall(const Raster& raster);

/// Provides what the screen draws of one raster. That is the raster itself if it is small, or on
/// the display's device. Any other is reduced off the GUI thread: once as a whole, and again for
/// the part in view, so that neither its size nor the largest texture limits the zoom.
class RasterFeed : public QObject {
    Q_OBJECT

public:
    RasterFeed();

    /// `isComputed` says that reading it is slow. The last raster stays until a like one is ready.
    /// A frame is like the one before whatever its title.
    void setRaster(std::shared_ptr<const Raster> raster, bool isComputed = false,
                   bool isFrame = false);
    /// Starts on what is missing for this view. `ratio` is device pixels to logical ones.
    void prepare(const Viewport& viewport, double ratio);
    /// For when the device could not fill a texture.
    void giveUpOnDevice();

    [[nodiscard]] const std::shared_ptr<const Raster>& source() const { return source_; }
    /// Either may be null. The detail goes over the whole.
    [[nodiscard]] const std::shared_ptr<const Raster>& whole() const { return whole_; }
    [[nodiscard]] const std::shared_ptr<const Raster>& detail() const { return detail_; }
    /// Goes with whole().
    [[nodiscard]] const Sample& sample() const { return sample_; }
    [[nodiscard]] bool isBusy() const { return errand_.isBusy(); }

signals:
    /// Ask prepare() again, in case the view has moved meanwhile.
    void prepared();
    void failed(const QString& message);

private:
    struct Part {
        QRect cells;
        /// Empty for no part.
        QSize size;

        bool operator==(const Part&) const = default;
    };

    [[nodiscard]] bool goesDirect() const;
    [[nodiscard]] Part detailFor(const Viewport& viewport, double ratio, QSize wholeSize) const;

    std::shared_ptr<const Raster> source_;
    bool isComputed_ = false;
    bool deviceServes_ = true;
    /// Whether whole_ is, or soon will be, of source_.
    bool isCurrent_ = true;
    std::shared_ptr<const Raster> whole_;
    std::shared_ptr<const Raster> detail_;
    Part detailPart_;
    Sample sample_;
    Errand errand_;
};

} // namespace cw::ui
