#pragma once

#include "ui/figure/look.hpp"

#include <QOpenGLFunctions>
#include <QOpenGLShaderProgram>
#include <QOpenGLTexture>
#include <QOpenGLVertexArrayObject>

namespace cw::ui {

// Create, use and destroy both classes with one OpenGL 3.3 context current.

/// How the values on the screen got into their texture.
struct DisplayPath {
    bool interop = false;
    /// Why they went through the host.
    QString reason;
};

/// A raster's complex values.
class RasterTexture : private QOpenGLFunctions {
public:
    RasterTexture();

    [[nodiscard]] bool holds(const Raster& raster) const { return held_.lock().get() == &raster; }
    /// Goes through the host only if `mayRead`; holds() tells whether it arrived. Throws
    /// std::runtime_error if the values cannot be read or OpenGL has no room for them.
    DisplayPath upload(const std::shared_ptr<const Raster>& raster, bool mayRead);

    [[nodiscard]] QOpenGLTexture& values() { return values_; }

private:
    void resize(QSize size);
    DisplayPath copyOnDevice(const Raster& raster);
    void copyThroughHost(const Raster& raster);

    QOpenGLTexture values_{QOpenGLTexture::Target2D};
    /// After the texture, so that it is released first.
    std::unique_ptr<TextureLink> link_;
    /// Why the device would not take this texture. It is asked only once.
    std::optional<QString> refusal_;
    std::weak_ptr<const Raster> held_;
};

/// Colours values as it draws them.
class RasterRenderer : private QOpenGLFunctions {
public:
    /// Throws std::runtime_error if the driver refuses the shaders.
    RasterRenderer();

    /// Fills `pixels` (device pixels, y up) with `part` of the texture, in fractions of its size.
    void draw(RasterTexture& texture, const QRect& pixels, const QRectF& part,
              const Stretch& stretch, const QImage& colours);

private:
    QOpenGLShaderProgram program_;
    QOpenGLVertexArrayObject vertices_;
    QOpenGLTexture palette_{QOpenGLTexture::Target2D};
};

} // namespace cw::ui
