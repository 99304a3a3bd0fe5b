#pragma once

#include "ui/editors/scope/masks.hpp"
#include "ui/editors/scope/scope_feed.hpp"

#include <array>
#include <map>

namespace cw::ui {

/// A candidate on the overview.
struct Flag {
    double time = 0;
    /// NaN while the search goes on.
    double snr = NAN;
    burst::Verdict verdict = burst::Verdict::none;
    bool isCurrent = false;
    double dm = 0;
    double width = 0;
};

enum class Panel { raw, series, dedispersed, plane, overview, bandpass, spectrum, dmCurve };

/// All that the scope draws. Without a setup it draws only the status.
struct ScopeScene {
    std::shared_ptr<const burst::Setup> setup;
    burst::Aim aim;
    Interval frequencies;
    /// It may be null, or of an earlier aim.
    std::shared_ptr<const Shot> shot;
    Tile overview;
    /// The stretches that the user has chosen. All panels share the canvas's palette.
    std::map<Panel, Look> looks;
    std::vector<Mask> masks;
    /// In the order of time.
    std::vector<Flag> flags;
    /// Such as how much has been read.
    QString status;
};

inline constexpr std::array rasterPanels{Panel::raw, Panel::dedispersed, Panel::plane,
                                         Panel::overview};
inline constexpr std::array plotPanels{Panel::series, Panel::bandpass, Panel::spectrum,
                                       Panel::dmCurve};

/// Whether it is a plot that stands upright beside a raster, and shares its y.
bool isBeside(Panel panel);
bool hasFrequencies(Panel panel);

/// A scene laid out for one size. It refers to the scene, which needs a setup.
class ScopeFrame {
public:
    /// `line` is the height of a line of text.
    ScopeFrame(const ScopeScene& scene, QSizeF size, double line);

    [[nodiscard]] const ScopeScene& scene() const { return *scene_; }
    /// A time series has only the series and the overview.
    [[nodiscard]] bool has(Panel panel) const { return !(*this)[panel].area.isEmpty(); }
    [[nodiscard]] const Viewport& operator[](Panel panel) const {
        return viewports_.at(static_cast<std::size_t>(panel));
    }
    [[nodiscard]] std::optional<Panel> panelAt(QPointF pixel) const;
    /// The colour bar of a spectrogram or the plane, and the panel whose bar or its labels are at a
    /// pixel.
    [[nodiscard]] QRectF colourBar(Panel panel) const;
    [[nodiscard]] std::optional<Panel> colourBarAt(QPointF pixel) const;
    /// The free place beside the series.
    [[nodiscard]] const QRectF& corner() const { return corner_; }

    /// Both are null for a panel that has none.
    [[nodiscard]] const Tile* tile(Panel panel) const;
    [[nodiscard]] const PlotData* plot(Panel panel) const;
    /// Needs a tile.
    [[nodiscard]] Stretch stretch(Panel panel) const;
    /// The candidate that the series' peak belongs to, or null.
    [[nodiscard]] const Flag* flagAtPeak() const;
    /// The view of a plot with its own x across, and its area at the origin if it stands upright.
    [[nodiscard]] Viewport plotViewport(Panel panel) const;

    /// Empty if the shape does not show there. It is at least two pixels wide and high.
    [[nodiscard]] QRectF pixelsOf(const MaskShape& shape, Panel panel) const;
    /// The last that was made, or null.
    [[nodiscard]] const Mask* maskAt(QPointF pixel) const;

private:
    void set(Panel panel, const QRectF& area, Interval x, Interval y);
    /// What the plot's values reach, and at least `least`.
    [[nodiscard]] Interval valuesOf(Panel panel, std::optional<Interval> least) const;

    const ScopeScene* scene_;
    std::array<Viewport, rasterPanels.size() + plotPanels.size()> viewports_;
    QRectF corner_;
    double line_;
};

} // namespace cw::ui
