#include "core/image/point_measure.hpp"

#include "core/base/quantile.hpp"
#include "core/sar/analysis/chip.hpp"
#include "core/signal/response.hpp"

#include <fmt/format.h>

namespace cw::image {
namespace {

/// In pixels: what is read to find a peak's rough width and its background.
constexpr std::size_t surroundings = 96;
/// In widths of the peak.
constexpr std::size_t cutReach = 10;
constexpr std::size_t stepsInWidth = 12;
/// The ratio of power to the background that speckle reaches by chance.
constexpr double chancePeak = 16;

/// The pixels around a place, and the strongest of those near it.
class Neighbourhood {
public:
    Neighbourhood(const Raster& image, double x, double y, std::size_t reach) {
        const auto around = [&](const Axis& axis, double place, std::size_t& first,
                                std::size_t& count) {
            const auto index =
                static_cast<std::size_t>(std::round((axis.clamp(place) - axis.start) / axis.step));
            first = index - std::min(index, reach + surroundings);
            count = std::min(index + reach + surroundings + 1, axis.count) - first;
            return static_cast<std::ptrdiff_t>(index - first);
        };
        const std::ptrdiff_t i = around(image.info().x.values, x, rect_.x, rect_.width);
        const std::ptrdiff_t j = around(image.info().y.values, y, rect_.y, rect_.height);
        values_.resize(rect_.width * rect_.height);
        image.read(rect_, values_);
        i_ = i;
        j_ = j;
        climb(static_cast<std::ptrdiff_t>(reach));
        // A finely sampled peak may top out farther off.
        while (climb(1)) {
        }
    }

    [[nodiscard]] std::size_t x() const { return rect_.x + static_cast<std::size_t>(i_); }
    [[nodiscard]] std::size_t y() const { return rect_.y + static_cast<std::size_t>(j_); }
    [[nodiscard]] double power() const { return powerOf(at(0, 0)); }

    /// The mean power of speckle with the pixels' median.
    [[nodiscard]] double background() const {
        std::vector<double> powers(values_.size());
        std::ranges::transform(values_, powers.begin(), powerOf);
        return medianOf(std::move(powers)) / std::numbers::ln2;
    }

    /// The pixels above half power along a direction, and the turns of phase from one to the next.
    [[nodiscard]] std::pair<double, double> lobe(std::ptrdiff_t di, std::ptrdiff_t dj) const {
        std::ptrdiff_t pixels = 1;
        std::complex<double> turn;
        for (const std::ptrdiff_t sense : {-1, 1}) {
            for (std::ptrdiff_t n = sense;; n += sense, ++pixels) {
                const std::ptrdiff_t later = std::max(n, n - sense);
                const std::complex<double> pair =
                    std::complex<double>(at(later * di, later * dj)) *
                    std::conj(std::complex<double>(at((later - 1) * di, (later - 1) * dj)));
                turn += pair;
                if (!(powerOf(at(n * di, n * dj)) > power() / 2)) {
                    break;
                }
            }
        }
        return {static_cast<double>(pixels), std::arg(turn) / twoPi};
    }

private:
    /// From the peak. Zero beyond the pixels that were read.
    [[nodiscard]] Complex at(std::ptrdiff_t di, std::ptrdiff_t dj) const {
        const auto i = static_cast<std::size_t>(i_ + di);
        const auto j = static_cast<std::size_t>(j_ + dj);
        return i < rect_.width && j < rect_.height ? values_[j * rect_.width + i] : Complex();
    }

    /// Moves to the strongest pixel within reach; false if it is there already.
    bool climb(std::ptrdiff_t reach) {
        std::pair<std::ptrdiff_t, std::ptrdiff_t> best{0, 0};
        for (std::ptrdiff_t dj = -reach; dj <= reach; ++dj) {
            for (std::ptrdiff_t di = -reach; di <= reach; ++di) {
                if (powerOf(at(di, dj)) > powerOf(at(best.first, best.second))) {
                    best = {di, dj};
                }
            }
        }
        i_ += best.first;
        j_ += best.second;
        return best.first != 0 || best.second != 0;
    }

    PixelRect rect_;
    std::vector<Complex> values_;
    std::ptrdiff_t i_ = 0;
    std::ptrdiff_t j_ = 0;
};

struct Cut {
    const char* name;
    /// A rough width's length along it.
    Vec3 width;
    std::string unit;
    std::optional<double> expected;
};

/// The power along a cut, over the peak's, as far as the chip goes. It gives the peak's index too.
std::pair<std::vector<double>, std::size_t> powerAlong(const sar::Chip& chip, Vec3 peak,
                                                       Vec3 step) {
    constexpr auto most = static_cast<int>(cutReach * stepsInWidth);
    const double top = chip.powerAt(peak);
    std::vector<double> power;
    std::size_t before = 0;
    for (int n = -most; n <= most; ++n) {
        if (const Vec3 place = peak + n * step; chip.contains(place)) {
            power.push_back(chip.powerAt(place) / top);
            before += n < 0 ? 1 : 0;
        }
    }
    return {power, before};
}

void addCut(const sar::Chip& chip, Vec3 peak, const Cut& cut, Measurement& to) {
    // The rough width counts whole pixels, so a first cut finds the scale of the second.
    Vec3 step = (1.0 / stepsInWidth) * cut.width;
    const auto [rough, roughPeak] = powerAlong(chip, peak, step);
    if (const double steps = shapeOf(rough, roughPeak, 1).width; std::isfinite(steps)) {
        step = steps / stepsInWidth * step;
    }
    const auto [power, before] = powerAlong(chip, peak, step);
    const ResponseShape shape = shapeOf(power, before, length(step));
    const auto add = [&](const char* key, const char* label, double value, const std::string& unit,
                         std::optional<double> predicted) {
        if (std::isfinite(value)) {
            to.figures.push_back({fmt::format("{}_{}", key, cut.name),
                                  fmt::format("{} in {}", label, cut.name), value, unit,
                                  predicted});
        }
    };
    add("width", "Width", shape.width, cut.unit, cut.expected);
    add("pslr", "PSLR", shape.peakSidelobe, "dB", std::nullopt);
    add("islr", "ISLR", shape.integratedSidelobes, "dB", std::nullopt);
    if (power.size() <= 2 * cutReach * stepsInWidth) {
        to.notes.push_back(fmt::format("The image's edge shortens the cut along {}.", cut.name));
    }
    Curve curve{"Measured", {}, {}, Curve::Style::line};
    for (std::size_t i = 0; i < power.size(); ++i) {
        curve.x.push_back((static_cast<double>(i) - static_cast<double>(before)) * length(step));
        curve.y.push_back(toDecibels(std::max(power[i], 1e-12)));
    }
    to.plots.push_back({fmt::format("Cut along {}", cut.name),
                        {"Offset", cut.unit},
                        {"Level", "dB"},
                        {curve},
                        50});
}

} // namespace

Measurement measurePoint(const Raster& image, double x, double y, std::size_t reach,
                         const std::array<std::optional<double>, 2>& widths) {
    const RasterInfo& info = image.info();
    const Axis& xs = info.x.values;
    const Axis& ys = info.y.values;
    const Neighbourhood near(image, x, y, reach);
    Measurement result{"Peak", xs.at(near.x()), ys.at(near.y()), {}};
    if (near.power() == 0) {
        result.notes.emplace_back("There is no echo here.");
        return result;
    }
    const double background = near.background();
    result.figures.push_back({"level", "Peak level", toDecibels(near.power()), "dB"});
    if (background > 0) {
        result.figures.push_back(
            {"contrast", "Over the background", toDecibels(near.power() / background), "dB"});
    }
    if (!info.hasPhase || near.power() < chancePeak * background) {
        result.notes.emplace_back(info.hasPhase ? "Nothing here stands out from the noise and "
                                                  "clutter, so there is no more to measure."
                                                : "Cuts need the phase, which this image lacks.");
        return result;
    }
    const auto [wide, turnsX] = near.lobe(1, 0);
    const auto [high, turnsY] = near.lobe(0, 1);
    // No window widens a peak so much that its band is wider than this.
    const auto extent = [](double pixels, double step) { return std::min(2 / pixels, 0.9) / step; };
    const Vec3 widthX{wide * xs.step, 0, 0};
    const Vec3 widthY{0, high * ys.step, 0};
    const Vec3 pixel{result.x, result.y, 0};
    const sar::Chip chip(image, pixel, 2.0 * cutReach * (widthX + widthY),
                         {{turnsX / xs.step, turnsY / ys.step, 0},
                          {extent(wide, xs.step), extent(high, ys.step), 0}});
    const Vec3 peak = chip.climb(pixel);
    result.x = peak.x;
    result.y = peak.y;
    result.figures.front().value = toDecibels(chip.powerAt(peak));
    addCut(chip, peak, {"x", widthX, info.x.unit, widths[0]}, result);
    addCut(chip, peak, {"y", widthY, info.y.unit, widths[1]}, result);
    return result;
}

} // namespace cw::image
