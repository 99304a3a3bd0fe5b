#pragma once

#include "core/base/raster.hpp"
#include "core/sar/analysis/ideal_response.hpp"

namespace cw::sar {

/// A piece of an image with its carrier taken out, which can be read between the pixels.
class Chip {
public:
    /// Reaches `reach` from `center` along each axis, as far as the image does. Where pixels are
    /// much finer than `band` needs, it skips some.
    Chip(const Raster& image, Vec3 center, Vec3 reach, const IdealResponse::Band& band);

    /// Whether the pixels are close enough for the values between them to be known.
    [[nodiscard]] bool isSampledWell() const { return sampledWell_; }
    [[nodiscard]] bool contains(Vec3 place) const;
    [[nodiscard]] Complex at(Vec3 place) const;
    [[nodiscard]] double powerAt(Vec3 place) const { return powerOf(at(place)); }
    /// The top of the peak that `place` lies on.
    [[nodiscard]] Vec3 climb(Vec3 place) const;

    /// Calls visit(place, value) for each pixel.
    template <class Visit>
    void forEachPixel(Visit visit) const {
        for (std::size_t j = 0; j < y_.count; ++j) {
            for (std::size_t i = 0; i < x_.count; ++i) {
                visit(Vec3{x_.at(i), y_.at(j), 0}, values_[j * x_.count + i]);
            }
        }
    }

private:
    Axis x_;
    Axis y_;
    std::vector<Complex> values_;
    bool sampledWell_;
};

} // namespace cw::sar
