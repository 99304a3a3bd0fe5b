#include "core/sar/analysis/point_analysis.hpp"

#include "core/base/quantile.hpp"
#include "core/base/stop.hpp"
#include "core/sar/analysis/chip.hpp"
#include "core/signal/response.hpp"

#include <fmt/format.h>
#include <tbb/parallel_for.h>

#include <limits>

namespace cw::sar {
namespace {

// Distances in resolutions: a point's -3 dB width along each axis.
constexpr double cutReach = 10;
constexpr std::size_t stepsInWidth = 12;
constexpr double backgroundFrom = 5;
constexpr double clickReach = 4;
/// Among clutter, a stronger peak farther off is more likely something else.
constexpr double reachInClutter = 2;
constexpr double reachWhenBare = 16;
constexpr std::size_t chipReach = 32;

// Ratios of a peak's power to its background.
constexpr double chancePeak = 16;
constexpr double ownSidelobesMatter = 1e4;

constexpr std::size_t fewestBackgroundPixels = 64;
constexpr double unknown = std::numeric_limits<double>::quiet_NaN();

struct AxisName {
    const char* key;
    const char* label;
};
constexpr std::array<AxisName, 2> axisNames{{{"range", "Range"}, {"azimuth", "Azimuth"}}};

std::optional<double> ifFinite(double value) {
    return std::isfinite(value) ? std::optional(value) : std::nullopt;
}

void addFigure(Measurement& to, std::string key, std::string label, double value, const char* unit,
               double predicted = unknown) {
    if (std::isfinite(value)) {
        to.figures.push_back({std::move(key), std::move(label), value, unit, ifFinite(predicted)});
    }
}

Curve curveOf(const char* label, const Axis& offsets, std::span<const double> power, double peak,
              Curve::Style style) {
    Curve curve{label, {}, {}, style};
    for (std::size_t i = 0; i < offsets.count; ++i) {
        curve.x.push_back(offsets.at(i));
        curve.y.push_back(toDecibels(std::max(power[i] / peak, 1e-12)));
    }
    return curve;
}

} // namespace

/// The image and theory around one place, in coordinates along the two lines of sidelobes.
class PointAnalysis::Probe {
public:
    Probe(const Raster& image, const Aperture& aperture, Vec3 target, Vec3 place)
        : ideal_(aperture, target, place.x, place.y), axes_(ideal_.axes()),
          widths_{ideal_.roughWidth(axes_[0]), ideal_.roughWidth(axes_[1])}, peak_(place),
          chip_(image, place, reach(), ideal_.band()) {}

    [[nodiscard]] const IdealResponse& ideal() const { return ideal_; }
    [[nodiscard]] const Chip& chip() const { return chip_; }
    [[nodiscard]] Vec3 peak() const { return peak_; }
    [[nodiscard]] double power() const { return power_; }

    /// From the peak, in resolutions.
    [[nodiscard]] std::array<double, 2> offsetOf(Vec3 place) const {
        const double skew = cross(axes_[0], axes_[1]).z;
        return {cross(place - peak_, axes_[1]).z / (skew * widths_[0]),
                cross(axes_[0], place - peak_).z / (skew * widths_[1])};
    }

    [[nodiscard]] double separation(Vec3 place) const {
        const auto [range, azimuth] = offsetOf(place);
        return std::sqrt(range * range + azimuth * azimuth);
    }

    /// Moves to the strongest peak within `radius` resolutions, if the image shows this place.
    void findPeak(double radius) {
        if (!chip_.contains(peak_)) {
            return;
        }
        // The nearest pixel counts too, since coarse ones may all lie farther off.
        std::pair<double, double> best{-std::numeric_limits<double>::infinity(), 0};
        Vec3 found = peak_;
        chip_.forEachPixel([&](Vec3 place, Complex value) {
            if (const std::pair rank{-std::max(separation(place), radius), powerOf(value)};
                rank > best) {
                best = rank;
                found = place;
            }
        });
        peak_ = chip_.isSampledWell() ? chip_.climb(found) : found;
        power_ = chip_.powerAt(peak_);
    }

    /// The mean power of noise and speckle, from the median between the lines of sidelobes.
    [[nodiscard]] double background() const {
        const double rough = medianBackground([](double, double) { return Complex(); });
        if (!(power_ > ownSidelobesMatter * rough) || !chip_.isSampledWell()) {
            return rough;
        }
        // The peak's own sidelobes there are the product of its two cuts.
        const Axis offsets = Axis::around(0, 1.0 / stepsInWidth, 2 * stepsInWidth * chipReach + 1);
        std::array<std::vector<Complex>, 2> cuts;
        for (std::size_t axis = 0; axis < 2; ++axis) {
            for (std::size_t i = 0; i < offsets.count; ++i) {
                cuts[axis].push_back(chip_.at(peak_ + offsets.at(i) * widths_[axis] * axes_[axis]));
            }
        }
        const auto along = [&](std::size_t axis, double offset) {
            const double index = (offset - offsets.start) / offsets.step;
            const auto below = static_cast<std::size_t>(index);
            const auto share = static_cast<float>(index - std::floor(index));
            return (1 - share) * cuts[axis][below] + share * cuts[axis][below + 1];
        };
        const Complex scale = 1.0F / chip_.at(peak_);
        return std::min(rough, medianBackground([&](double range, double azimuth) {
                            return along(0, range) * scale * along(1, azimuth);
                        }));
    }

    /// Whether the peak is higher than noise or speckle would reach by chance.
    [[nodiscard]] bool standsOut(double background) const {
        return !(power_ < chancePeak * background);
    }

    void addCut(std::size_t axis, bool withPlot, Measurement& to) const {
        const auto [key, label] = axisNames.at(axis);
        if (!std::isfinite(widths_[axis])) {
            to.notes.push_back(fmt::format("The data resolve nothing in {}.", key));
            return;
        }
        const double step = widths_[axis] / stepsInWidth;
        const auto most = static_cast<std::size_t>(cutReach * stepsInWidth);
        const auto stepsInImage = [&](double sign) {
            std::size_t steps = 0;
            while (steps < most && chip_.contains(peak_ + sign * static_cast<double>(steps + 1) *
                                                              step * axes_[axis])) {
                ++steps;
            }
            return steps;
        };
        const std::size_t before = stepsInImage(-1);
        const Axis offsets{-step * static_cast<double>(before), step, before + stepsInImage(1) + 1};
        std::vector<double> measured(offsets.count);
        for (std::size_t i = 0; i < offsets.count; ++i) {
            measured[i] = chip_.powerAt(peak_ + offsets.at(i) * axes_[axis]);
        }
        const std::vector<double> whole = ideal_.cut(axes_[axis], step, most);
        const auto theory = std::span(whole).subspan(most - before, offsets.count);
        const ResponseShape is = shapeOf(measured, before, step);
        const ResponseShape should = shapeOf(theory, before, step);
        const auto add = [&](const char* name, const char* words, double ResponseShape::* figure,
                             const char* unit) {
            addFigure(to, fmt::format("{}_{}", key, name), fmt::format("{} {}", label, words),
                      is.*figure, unit, should.*figure);
        };
        add("width", "width", &ResponseShape::width, "m");
        add("pslr", "PSLR", &ResponseShape::peakSidelobe, "dB");
        add("islr", "ISLR", &ResponseShape::integratedSidelobes, "dB");
        if (offsets.count < 2 * most + 1) {
            to.notes.push_back(fmt::format("The image's edge shortens the {} cut.", key));
        } else if (!std::isfinite(is.peakSidelobe)) {
            to.notes.push_back(fmt::format("The peak is smeared in {} past the cut's ends.", key));
        }
        if (withPlot) {
            to.plots.push_back({fmt::format("{} cut", label),
                                {"Offset", "m"},
                                {"Level", "dB"},
                                {curveOf("Measured", offsets, measured, power_, Curve::Style::line),
                                 curveOf("Theory", offsets, theory, 1, Curve::Style::dashed)},
                                50});
        }
    }

private:
    /// Takes own(range, azimuth) from each pixel first.
    template <class Own>
    [[nodiscard]] double medianBackground(Own own) const {
        std::vector<double> powers;
        chip_.forEachPixel([&](Vec3 place, Complex value) {
            const auto [range, azimuth] = offsetOf(place);
            const auto [near, far] = std::minmax({std::abs(range), std::abs(azimuth)});
            if (near > backgroundFrom && far < chipReach - 1) {
                powers.push_back(powerOf(value - own(range, azimuth)));
            }
        });
        if (powers.size() < fewestBackgroundPixels) {
            return unknown;
        }
        return medianOf(std::move(powers)) / std::numbers::ln2;
    }

    [[nodiscard]] Vec3 reach() const {
        Vec3 sum;
        for (std::size_t axis = 0; axis < 2; ++axis) {
            const double width = std::min(widths_[axis], 1e9);
            sum = sum + width * Vec3{std::abs(axes_[axis].x), std::abs(axes_[axis].y), 0};
        }
        return static_cast<double>(chipReach) * sum;
    }

    IdealResponse ideal_;
    std::array<Vec3, 2> axes_;
    std::array<double, 2> widths_;
    Vec3 peak_;
    Chip chip_;
    double power_ = 0;
};

PointAnalysis::Probe PointAnalysis::probeKnown(std::size_t index) const {
    const KnownPoint& point = truth_.points[index];
    Probe probe(*image_, aperture_, point.position, point.apparentPlace);
    double radius = truth_.bare ? reachWhenBare : reachInClutter;
    for (const KnownPoint& other : truth_.points) {
        if (&other != &point) {
            radius = std::min(radius, probe.separation(other.apparentPlace) / 2);
        }
    }
    // Sidelobes and noise would win a wide search for a faint point, so it has to stand out.
    Probe near = probe;
    near.findPeak(std::min(radius, 1.0));
    const double expected = point.crossSection * std::pow(probe.ideal().gain(), 2);
    if (near.power() < 0.5 * expected) {
        probe.findPeak(radius);
        if (probe.power() < 4 * expected && probe.standsOut(probe.background())) {
            return probe;
        }
    }
    return near;
}

std::vector<Measurement> PointAnalysis::measureKnown(const std::stop_token& stop) const {
    std::vector<Measurement> all(truth_.points.size());
    tbb::parallel_for(std::size_t{0}, all.size(), [&](std::size_t i) {
        if (!stop.stop_requested()) {
            all[i] = describe(probeKnown(i), i, false);
        }
    });
    throwIfStopped(stop);
    return all;
}

Measurement PointAnalysis::measureNear(double x, double y) const {
    const Vec3 place{image_->info().x.values.clamp(x), image_->info().y.values.clamp(y), 0};
    Probe probe(*image_, aperture_, aperture_.image.positionAt(place.x, place.y), place);
    const auto nearest = std::ranges::min_element(truth_.points, {}, [&](const KnownPoint& point) {
        return probe.separation(point.apparentPlace);
    });
    const Probe clicked = probe;
    probe.findPeak(clickReach);
    if (nearest != truth_.points.end()) {
        const auto index = static_cast<std::size_t>(nearest - truth_.points.begin());
        const Probe known = probeKnown(index);
        if (std::min(clicked.separation(known.peak()), probe.separation(known.peak())) < 1) {
            return describe(known, index, true);
        }
    }
    return describe(probe, std::nullopt, true);
}

Measurement PointAnalysis::describe(const Probe& probe, std::optional<std::size_t> known,
                                    bool withPlots) const {
    const Vec3 peak = probe.peak();
    Measurement result{known ? fmt::format("Point {}", *known + 1) : "Peak", peak.x, peak.y, {}};
    if (probe.power() == 0 || probe.ideal().gain() == 0) {
        result.notes.emplace_back(probe.chip().contains(peak) ? "There is no echo here."
                                                              : "It lies outside the image.");
        return result;
    }
    const KnownPoint* point = known ? &truth_.points[*known] : nullptr;
    const double expected =
        point != nullptr ? point->crossSection * std::pow(probe.ideal().gain(), 2) : unknown;
    addFigure(result, "level", "Peak level", toDecibels(probe.power()), "dB", toDecibels(expected));

    // Without noise, the background of a bare scene is only the point's own sidelobes.
    if (const double noise = truth_.noisePower.value_or(unknown); noise != 0 || !truth_.bare) {
        const double background = probe.background();
        addFigure(result, "snr", "Signal-to-noise ratio", toDecibels(probe.power() / background),
                  "dB", toDecibels(expected / noise));
        if (std::isnan(background)) {
            result.notes.emplace_back(
                "The image has too little room around the peak to measure the noise.");
        }
        if (!probe.standsOut(background)) {
            result.notes.emplace_back("Nothing here stands out from the noise and clutter, so "
                                      "there is no more to measure.");
            return result;
        }
        if (background > 1.5 * noise) {
            result.notes.emplace_back("The measured noise includes the clutter, cross-talk and "
                                      "sidelobes around the peak. Theory has thermal noise alone.");
        }
        if (probe.power() < 100 * background) {
            result.notes.emplace_back("The peak is under 20 dB above its background, which "
                                      "disturbs the other figures.");
        }
    }
    if (probe.chip().isSampledWell()) {
        probe.addCut(0, withPlots, result);
        probe.addCut(1, withPlots, result);
    } else {
        result.notes.emplace_back("The pixels are too coarse for cuts, so the figures are those of "
                                  "the strongest pixel; lower image.spacing.");
    }
    if (point != nullptr) {
        const Vec3 shift = point->apparentPlace - point->place;
        addFigure(result, "error_x", "Position error in x", peak.x - point->place.x, "m", shift.x);
        addFigure(result, "error_y", "Position error in y", peak.y - point->place.y, "m", shift.y);
    }
    return result;
}

} // namespace cw::sar
