#include "ui/view/raster_renderer.hpp"

#include "ui/figure/peaks.hpp"
#include "ui/figure/viewport.hpp"
#include "ui/run/device_watch.hpp"

#include <QVector2D>

namespace cw::ui {
namespace {

void allocate(QOpenGLTexture& texture, QSize size, QOpenGLTexture::TextureFormat format) {
    texture.setFormat(format);
    texture.setSize(size.width(), size.height());
    texture.setMinMagFilters(QOpenGLTexture::Nearest, QOpenGLTexture::Nearest);
    texture.allocateStorage();
}

} // namespace

RasterTexture::RasterTexture() {
    initializeOpenGLFunctions();
}

DisplayPath RasterTexture::upload(const std::shared_ptr<const Raster>& raster, bool mayRead) {
    held_.reset();
    if (link_ && isDeviceLost()) { // it may still count as mapped, and OpenGL may not touch it then
        link_.reset();
        values_.destroy();
    }
    resize(sizeOf(allCells(raster->info())));
    DisplayPath path = copyOnDevice(*raster);
    if (!path.interop && mayRead) {
        copyThroughHost(*raster);
    }
    if (path.interop || mayRead) {
        held_ = raster;
    }
    return path;
}

void RasterTexture::resize(QSize size) {
    if (values_.isStorageAllocated() && size == QSize(values_.width(), values_.height())) {
        return;
    }
    link_.reset();
    refusal_.reset();
    values_.destroy();
    allocate(values_, size, QOpenGLTexture::RG32F);
    if (glGetError() == GL_OUT_OF_MEMORY) {
        values_.destroy();
        throw std::runtime_error("OpenGL has no memory for an image this large; it can still be "
                                 "exported");
    }
}

DisplayPath RasterTexture::copyOnDevice(const Raster& raster) {
    if (!refusal_) {
        try {
            if (!link_) {
                link_ = raster.linkTexture(values_.textureId());
            }
            if (link_ && link_->copyFrom(raster)) {
                return {true, {}};
            }
            return {false, link_ ? "the image is not on the display's device"
                                 : "the image is in host memory"};
        } catch (const std::runtime_error& error) {
            if (link_) { // as above
                const QSize size(values_.width(), values_.height());
                link_.reset();
                values_.destroy();
                resize(size);
            }
            refusal_ = Failure::of(error).message;
        }
    }
    return {false, refusal_.value_or("")};
}

void RasterTexture::copyThroughHost(const Raster& raster) {
    values_.bind();
    forEachStrip(raster, allCells(raster.info()),
                 [this](const PixelRect& strip, std::span<const Complex> values) {
                     glTexSubImage2D(GL_TEXTURE_2D, 0, 0, static_cast<int>(strip.y),
                                     values_.width(), static_cast<int>(strip.height), GL_RG,
                                     GL_FLOAT, values.data());
                 });
    values_.release();
}

RasterRenderer::RasterRenderer() {
    initializeOpenGLFunctions();
    if (!program_.addShaderFromSourceFile(QOpenGLShader::Vertex, ":/shaders/raster.vert") ||
        !program_.addShaderFromSourceFile(QOpenGLShader::Fragment, ":/shaders/raster.frag") ||
        !program_.link()) {
        throw std::runtime_error("OpenGL refused the shaders: " + program_.log().toStdString());
    }
    vertices_.create();
    allocate(palette_, {256, 1}, QOpenGLTexture::RGBA8_UNorm);
}

void RasterRenderer::draw(RasterTexture& texture, const QRect& pixels, const QRectF& part,
                          const Stretch& stretch, const QImage& colours) {
    QOpenGLTexture& values = texture.values();
    palette_.setData(QOpenGLTexture::RGBA, QOpenGLTexture::UInt8, colours.constBits());
    palette_.bind(1);
    values.bind(0);

    const QVector2D cells(QPoint(values.width(), values.height()));
    program_.bind();
    program_.setUniformValue("values", 0);
    program_.setUniformValue("palette", 1);
    program_.setUniformValue("corner", pixels.topLeft());
    program_.setUniformValue("cornerCell", cells * QVector2D(part.topLeft()));
    program_.setUniformValue(
        "cellsPerPixel",
        cells * QVector2D(QPointF(part.width() / pixels.width(), part.height() / pixels.height())));
    const bool isLevel = stretch.quantity == Quantity::level;
    const double unity = isLevel ? stretch.high : 0;
    program_.setUniformValue("isLevel", static_cast<GLint>(isLevel));
    program_.setUniformValue("isLinear", static_cast<GLint>(isLinear(stretch.quantity)));
    program_.setUniformValue("keepsHighest",
                             static_cast<GLint>(stretch.quantity == Quantity::value));
    program_.setUniformValue("gain", static_cast<float>(std::pow(10.0, -unity / 20)));
    program_.setUniformValue("low", static_cast<float>(stretch.low - unity));
    program_.setUniformValue("range", static_cast<float>(stretch.high - stretch.low));

    const QOpenGLVertexArrayObject::Binder binder(&vertices_);
    glViewport(pixels.x(), pixels.y(), pixels.width(), pixels.height());
    glDrawArrays(GL_TRIANGLES, 0, 3);
    values.release(0);
    program_.release();
}

} // namespace cw::ui
