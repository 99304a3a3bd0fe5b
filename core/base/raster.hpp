#pragma once

#include "core/base/axis.hpp"
#include "core/base/numbers.hpp"

#include <functional>
#include <memory>
#include <span>
#include <string>
#include <vector>

namespace cw {

struct RasterAxis {
    std::string label;
    std::string unit;
    Axis values;
};

/// A direction worth drawing over a raster, such as north, as a unit vector in its axes.
struct Bearing {
    std::string label;
    double x = 0;
    double y = 0;
};

/// Something to point out on a raster, in its axes.
struct Marker {
    enum class Role {
        found, ///< what the processing reports
        known  ///< what the scenario put there
    };
    struct Place {
        double x = 0;
        double y = 0;
    };

    Role role = Role::found;
    std::string label;
    Place place;
    /// Where it was before, the oldest first. NaN leaves a gap.
    std::vector<Place> trail{};
};

struct RasterInfo {
    std::string title;
    RasterAxis x;
    RasterAxis y;
    /// What an amplitude of 1 (0 dB) means, such as "1 m²".
    std::string reference;
    std::vector<Bearing> bearings;
    /// False where the values are only amplitudes.
    bool hasPhase = true;
    std::vector<Marker> markers{};
    /// Whether 0 dB is the noise. Most of such a raster is noise, and what matters stands above it.
    bool isOverNoise = false;
    /// Whether the values are real, may be negative, and are shown as they are and not in decibels.
    /// `reference` then names their unit, such as "σ".
    bool isLinear = false;
    /// Whether the phase is what matters, as in an interferogram, and is shown first.
    bool isOfPhase = false;
    /// Says in words where a place on the axes lies on its body. It may be empty, and any thread
    /// may call it.
    std::function<std::string(double x, double y)> locate{};

    /// Whether a step along x is comparable to one along y, so that both take the same scale.
    [[nodiscard]] bool isMap() const { return x.unit == y.unit; }
};

struct PixelRect {
    std::size_t x = 0;
    std::size_t y = 0;
    std::size_t width = 0;
    std::size_t height = 0;
};

struct Survey {
    /// The first of the strongest cells.
    std::size_t x = 0;
    std::size_t y = 0;
    double power = 0;
    bool allFinite = true;
};

class Raster;

/// An OpenGL texture registered with a device. Use and destroy it with its context current.
class TextureLink {
public:
    virtual ~TextureLink() = default;
    /// Fills the texture on the device; false if the raster's values are not on that device.
    virtual bool copyFrom(const Raster& raster) = 0;
};

/// Complex values in rows of ascending y, which do not change while anyone holds them. They may
/// live on a device. Any thread may read them.
class Raster {
public:
    explicit Raster(RasterInfo info) : info_(std::move(info)) {}
    virtual ~Raster() = default;

    [[nodiscard]] const RasterInfo& info() const { return info_; }
    [[nodiscard]] std::size_t width() const { return info_.x.values.count; }
    [[nodiscard]] std::size_t height() const { return info_.y.values.count; }
    [[nodiscard]] std::vector<Complex> values() const;
    /// Looks at every cell.
    [[nodiscard]] virtual Survey survey() const;

    /// The largest amplitude.
    [[nodiscard]] virtual float peak() const = 0;
    virtual void read(const PixelRect& rect, std::span<Complex> out) const = 0;

    /// Registers a GL_TEXTURE_2D of format GL_RG32F and this raster's size. Returns null for
    /// values in host memory, and throws std::runtime_error with the reason if the device refuses.
    [[nodiscard]] virtual std::unique_ptr<TextureLink> linkTexture(unsigned texture) const = 0;

private:
    RasterInfo info_;
};

class HostRaster final : public Raster {
public:
    HostRaster(RasterInfo info, std::vector<Complex> values);

    [[nodiscard]] float peak() const override { return peak_; }
    void read(const PixelRect& rect, std::span<Complex> out) const override;
    [[nodiscard]] std::unique_ptr<TextureLink> linkTexture(unsigned /*texture*/) const override {
        return nullptr;
    }

private:
    std::vector<Complex> values_;
    float peak_ = 0;
};

} // namespace cw
