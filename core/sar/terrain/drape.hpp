#pragma once

#include "core/sar/ground.hpp"
#include "core/sar/terrain/chart.hpp"
#include "core/sar/terrain/elevation.hpp"

namespace cw::sar {

/// The ground where a chart's lines meet an elevation. It is interpolated between exact positions,
/// to about 0.1 mm. Where the chart ends, it gives `fallback`.
class Drape final : public Ground {
public:
    Drape(Chart chart, std::shared_ptr<const Elevation> elevation, Vec3 fallback)
        : chart_(std::move(chart)), elevation_(std::move(elevation)), fallback_(fallback) {}

    [[nodiscard]] const Chart& chart() const { return chart_; }
    [[nodiscard]] const Elevation& elevation() const { return *elevation_; }

    void place(const Axis& x, const Axis& y, std::span<Vec3> positions) const override;
    /// Of the same pixels, above the body's surface.
    void heights(const Axis& x, const Axis& y, std::span<float> values) const;
    /// Without interpolation, and NaN where the chart ends.
    [[nodiscard]] Chart::Spot exactlyAt(double x, double y) const;

private:
    /// Calls put(index, position, height) for each pixel of `part`, from several threads if it is
    /// large.
    template <class Put>
    void cover(const Axis& x, const Axis& y, const PixelRect& part, const Put& put) const;

    Chart chart_;
    std::shared_ptr<const Elevation> elevation_;
    Vec3 fallback_;
};

} // namespace cw::sar
