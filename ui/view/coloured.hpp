#pragma once

#include "ui/figure/depiction.hpp"

namespace cw::ui {

/// An image whose palette and stretch a LookPanel can set.
class Coloured {
public:
    virtual ~Coloured() = default;

    /// Its raster may be null.
    [[nodiscard]] virtual const Depiction& depiction() const = 0;
    [[nodiscard]] virtual const Distribution& distribution() const = 0;
    [[nodiscard]] virtual const Stretch& stretch() const = 0;
    [[nodiscard]] virtual const QImage& colours() const = 0;
    /// Whether one raster follows another, so that the histogram's axis had better hold still.
    [[nodiscard]] virtual bool showsFrames() const = 0;
    virtual void setLook(const Look& look) = 0;
};

} // namespace cw::ui
