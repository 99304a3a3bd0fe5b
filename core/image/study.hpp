#pragma once

#include "core/image/view.hpp"

namespace cw::image {

/// A scenario's one or two images, opened and cropped.
class Study {
public:
    /// Throws InputError, also for two images on different grids.
    explicit Study(const Scenario& scenario);

    [[nodiscard]] std::size_t size() const { return files_.size(); }
    [[nodiscard]] const Contents& contents() const { return files_.front()->contents(); }
    [[nodiscard]] std::shared_ptr<const View> view(std::size_t file, std::size_t layer = 0) const {
        return std::make_shared<View>(files_.at(file), layer, crop_);
    }
    /// The first image's, with the markings of both.
    [[nodiscard]] Site site() const;
    [[nodiscard]] const Report& report() const { return report_; }

private:
    std::vector<std::shared_ptr<const ImageFile>> files_;
    PixelRect crop_;
    Report report_;
};

/// The size, the spacing and what the file says.
std::vector<Figure> figuresOf(const Contents& contents);

} // namespace cw::image
