#include "core/scan/setup.hpp"

#include "core/sar/engine/stages.hpp"
#include "core/sar/model/imaging.hpp"
#include "core/scan/fields.hpp"
#include "core/scenario/units.hpp"

#include <fmt/format.h>

#include <limits>

namespace cw::scan {
namespace {

constexpr double infinity = std::numeric_limits<double>::infinity();
constexpr double fewestPixels = 64;
constexpr double mostPixels = 8192;
constexpr double usualPixels = 2048;
constexpr double usualPixelsOfSlice = 512;
constexpr double usualSlices = 128;
/// Room for sidelobes, in resolution cells.
constexpr double margin = 12;
/// A sinc's -3 dB width, in resolution cells.
constexpr double halfPowerWidth = 0.886;

/// Rounded up to two digits, so that the axes read well.
double roundedUp(double value) {
    const double scale = std::pow(10.0, 1 - std::floor(std::log10(value)));
    return std::ceil(value * scale) / scale;
}

} // namespace

Setup::Setup(Scenario scenario, const std::stop_token& stop) : scenario_(std::move(scenario)) {
    if (scenario_.paths(fields().input.files).empty()) {
        simulate();
    } else {
        recorded_ = readSweeps(scenario_, stop);
        frequency_ = recorded_->frequency();
        const Recording& files = recorded_->recording();
        layout_ = layOut(scenario_, files.source, files.places, files.count(),
                         wavelengthAt(frequency_.last()));
        echoes_ = findEchoes(scenario_, *recorded_);
    }
    echoes_.strongest = std::max(echoes_.strongest, rangeCell());
    chooseGrid();
    if (layout_.isPlanar) {
        chooseDepths();
    }
}

void Setup::simulate() {
    const Fields& f = fields();
    const double start = given(scenario_, f.band.start).value_or(8e9);
    const double stop = given(scenario_, f.band.stop).value_or(12e9);
    if (start <= 0 || stop <= start) {
        scenario_.reject(scenario_.isAuto(f.band.start) ? f.band.stop : f.band.start,
                         fmt::format("gives a band from {} to {}; make it rise from above 0",
                                     formatFigure(start, "Hz"), formatFigure(stop, "Hz")));
    }
    const std::size_t length = countOf(scenario_, f.band.frequencies);
    frequency_ = {start, (stop - start) / static_cast<double>(length - 1), length};
    const double count = static_cast<double>(scenario_.integer(f.layout.positions)) *
                         given(scenario_, f.layout.rows).value_or(1);
    if (count > 1 << 22 || count * static_cast<double>(length) > mostSamples) {
        scenario_.reject(f.layout.positions,
                         fmt::format("takes the scan past {} positions or {} samples; lower it, "
                                     "scan.rows or band.frequencies",
                                     1 << 22, mostSamples));
    }
    layout_ = layOut(scenario_, {}, {}, static_cast<std::size_t>(count), wavelengthAt(stop));
    targets_ = targetsOf(scenario_, layout_);

    const auto frontOf = [&](const Target& target) {
        return (layout_.isPlanar ? -target.center.z : target.center.x) - target.radius;
    };
    const double half = unambiguousRange() / 2;
    echoes_ = {targets_.empty() ? 0 : infinity, half, targets_.empty() ? 2 * half : 0};
    for (const Target& target : targets_) {
        echoes_.nearest = std::min(echoes_.nearest, frontOf(target));
        echoes_.farthest = std::max(echoes_.farthest, frontOf(target) + target.radius);
    }
    if (!targets_.empty()) {
        echoes_.strongest = frontOf(std::ranges::max(targets_, {}, &Target::crossSection));
    }
}

double Setup::wavelengthAt(double hertz) const {
    return speedOfLight / refractiveIndex(scenario_) / hertz;
}

double Setup::rangeCell() const {
    return wavelengthAt(frequency_.step * static_cast<double>(frequency_.count)) / 2;
}

double Setup::unambiguousRange() const {
    return wavelengthAt(recorded_ ? 1 / recorded_->longestDelay() : frequency_.step) / 2;
}

double Setup::sineAt(double range) const {
    const sar::Bounds& e = layout_.extent;
    const double half = std::max(e.right - e.left, e.top - e.bottom) / 2;
    return half / std::hypot(half, range);
}

double Setup::widestSine() const {
    return std::min(wavelengthAt(frequency_.middle()) / (4 * layout_.step), 1.0);
}

double Setup::crossRangeCell(double range) const {
    return wavelengthAt(frequency_.middle()) / (4 * sineAt(range));
}

double Setup::reach() const {
    const sar::Bounds& e = layout_.extent;
    return std::hypot(layout_.isPlanar ? depths_.last() : settings_.grid.x.last(),
                      (e.top - e.bottom) / 2, (e.right - e.left) / 2);
}

sar::Collection Setup::collectionOf(const std::vector<Vec3>& positions, double depth) const {
    const double index = refractiveIndex(scenario_);
    const Vec3 offset{0, scenario_.quantity(fields().layout.separation) / 2, 0};
    const Vec3 lift{0, 0, layout_.isPlanar ? depth : 0};
    sar::Collection c;
    c.receivers = 1;
    c.transmitters = 1;
    c.pulses = positions.size();
    c.frequency = {index * frequency_.start, index * frequency_.step, frequency_.count};
    c.waveform.assign(frequency_.count, 1);
    for (const Vec3 position : positions) {
        c.txPosition.push_back(position + lift - offset);
        c.rxPosition.push_back(position + lift + offset);
    }
    c.referenceDelay.assign(c.pulses, -scenario_.quantity(fields().path.delay) / index);
    return c;
}

sar::Collection Setup::collection(double depth) const {
    sar::Collection c = collectionOf(layout_.position, depth);
    c.sceneCenter = {settings_.grid.x.middle(), settings_.grid.y.middle(), 0};
    return c;
}

sar::Bounds Setup::regionOfTargets() const {
    const double across = margin * crossRangeCell(echoes_.farthest);
    const double along = layout_.isPlanar ? across : margin * rangeCell();
    sar::Bounds region{infinity, -infinity, infinity, -infinity};
    for (const auto& [shape, center, radius, crossSection] : targets_) {
        region = region.united({center.x - radius - along, center.x + radius + along,
                                center.y - radius - across, center.y + radius + across});
    }
    return region;
}

sar::Bounds Setup::regionOfEchoes() const {
    const sar::Bounds& e = layout_.extent;
    const double far = std::min(echoes_.farthest + margin * rangeCell(), unambiguousRange());
    // Past the ends of the scan, as far as the step gives no ghosts. A plane has less of that.
    const double reach = layout_.isPlanar ? echoes_.farthest * std::min(widestSine(), 0.5)
                                          : far * std::min(widestSine(), 0.9);
    const auto beyond = [&](double length) {
        return std::max(reach - length / 2, std::min(0.1 * length, far / 2));
    };
    const double y = beyond(e.top - e.bottom);
    const double x = beyond(e.right - e.left);
    return layout_.isPlanar ? sar::Bounds{e.left - x, e.right + x, e.bottom - y, e.top + y}
                            : sar::Bounds{0, far, e.bottom - y, e.top + y};
}

/// For the strongest echo in front of the scan, unless the region then takes too many pixels.
double Setup::chooseSpacing(const sar::Bounds& region) const {
    const sar::ImageFields& f = fields().image;
    const sar::Bounds& e = layout_.extent;
    const Vec3 middle = 0.5 * Vec3{e.left + e.right, e.bottom + e.top};
    // These few positions bound the spatial frequencies.
    sar::Collection outline = collectionOf(
        {{middle.x, e.bottom}, {e.left, middle.y}, middle, {e.right, middle.y}, {middle.x, e.top}},
        given(scenario_, fields().volume.depth).value_or(echoes_.strongest));
    outline.sceneCenter = middle + Vec3{layout_.isPlanar ? 0 : echoes_.strongest, 0};
    const double fine = sar::focusSettings(scenario_, f, outline, std::nullopt).grid.x.step;
    if (!scenario_.isAuto(f.spacing) || !scenario_.isAuto(f.width)) {
        return fine;
    }
    const double side = std::max(region.right - region.left, region.top - region.bottom);
    const double most = layout_.isPlanar
                            ? usualPixelsOfSlice
                            : std::clamp(2 * side / rangeCell(), usualPixels, mostPixels);
    // A small image costs nothing, and reads better with pixels to spare.
    return side / fine > most ? roundedUp(side / most) : std::min(fine, roundedUp(side / 256));
}

void Setup::chooseGrid() {
    const sar::ImageFields& f = fields().image;
    sar::Bounds region = targets_.empty() ? regionOfEchoes() : regionOfTargets();
    const double spacing = chooseSpacing(region);
    // Behind a rail lies only the mirror image.
    const double front =
        layout_.isPlanar
            ? -infinity
            : std::max(spacing, std::min(wavelengthAt(frequency_.middle()), region.right / 50));
    region.left = std::max(region.left, front);

    Scenario filled = scenario_;
    filled.set(f.spacing, spacing);
    const auto fill = [&](const Field& size, const Field& center, double low, double high,
                          double limit, double best) {
        const auto wanted = given(scenario_, center);
        double half = wanted ? std::max(high - *wanted, *wanted - low) : (high - low) / 2;
        half = wanted && *wanted > limit ? std::min(half, *wanted - limit) : half;
        const double pixels = given(scenario_, size)
                                  .value_or(std::clamp(2 * std::floor(half / spacing),
                                                       wanted ? 2 : fewestPixels, mostPixels));
        half = std::floor(pixels / 2) * spacing;
        const double middle = 2 * half < high - low ? std::clamp(best, low + half, high - half)
                                                    : std::max((low + high) / 2, limit + half);
        filled.set(size, static_cast<std::int64_t>(pixels));
        filled.set(center, wanted.value_or(std::ceil(middle / spacing - 1e-6) * spacing));
    };
    fill(f.width, f.centerX, region.left, region.right, front,
         layout_.isPlanar ? (region.left + region.right) / 2 : echoes_.strongest);
    fill(f.height, f.centerY, region.bottom, region.top, -infinity,
         (region.bottom + region.top) / 2);
    settings_ = sar::focusSettings(filled, f, collectionOf(layout_.position, echoes_.strongest),
                                   std::nullopt);
}

void Setup::chooseDepths() {
    const VolumeFields& f = fields().volume;
    const double cell = rangeCell();
    // An echo from aside lies less deep than it is far.
    const double shallow = recorded_ ? 0.85 * echoes_.nearest - cell : echoes_.nearest - 4 * cell;
    const double deep = recorded_ ? echoes_.farthest : echoes_.farthest + 4 * cell;
    const auto farthest = given(scenario_, f.farthest);
    const double first = given(scenario_, f.nearest)
                             .value_or(std::min(std::max(shallow, std::min(cell, deep / 8)),
                                                farthest.value_or(infinity) / 2));
    const double last = farthest.value_or(std::max(deep, first + cell));
    if (last <= first) {
        scenario_.reject(f.farthest, "must lie beyond volume.nearest; raise it");
    }
    const double count =
        given(scenario_, f.slices)
            .value_or(std::clamp(std::ceil(2 * (last - first) / cell) + 1, 8.0, usualSlices));
    depths_ = {first, (last - first) / (count - 1), static_cast<std::size_t>(count)};
}

std::vector<std::string> Setup::warnings() const {
    std::vector<std::string> all = layout_.warnings;
    if (recorded_) {
        std::ranges::copy(recorded_->recording().warnings, std::back_inserter(all));
    }
    if (const double sine = sineAt(echoes_.strongest); sine > 1.001 * widestSine()) {
        all.push_back(fmt::format(
            "From {}, the scan spans {:.0f} degrees either way, but its step of {} samples only "
            "{:.0f}, so wide beams give ghosts; measure with steps under {}.",
            formatFigure(echoes_.strongest, "m"), std::asin(sine) / degree,
            formatFigure(layout_.step, "m"), std::asin(widestSine()) / degree,
            formatFigure(layout_.step * widestSine() / sine, "m")));
    }
    const double shown = layout_.isPlanar ? depths_.last() : settings_.grid.x.last();
    if (const double far = recorded_ ? shown : echoes_.farthest;
        far > unambiguousRange() + 2 * settings_.grid.x.step) {
        all.push_back(fmt::format("The {} past the unambiguous range of {}, where echoes "
                                  "repeat; that takes finer steps in frequency.",
                                  recorded_ ? "image reaches" : "targets reach",
                                  formatFigure(unambiguousRange(), "m")));
    }
    if (!layout_.isPlanar && settings_.grid.x.start < 0) {
        all.emplace_back("The image reaches behind the rail, where it only mirrors the front; "
                         "raise image.center_x.");
    }
    return all;
}

Report Setup::report() const {
    const sar::Bounds& e = layout_.extent;
    const sar::ImageGrid& grid = settings_.grid;
    const auto count = [](const char* key, const char* label, std::size_t value) {
        return Figure{key, label, static_cast<double>(value), ""};
    };
    Report report{
        {{"range_resolution", "Range resolution", halfPowerWidth * rangeCell(), "m"},
         {"cross_range_resolution", "Cross-range resolution",
          halfPowerWidth * crossRangeCell(echoes_.strongest), "m"},
         {"echo_range", "Range of the strongest echo", echoes_.strongest, "m"},
         {"unambiguous_range", "Unambiguous range", unambiguousRange(), "m"},
         {"unambiguous_angle", "Unambiguous angle", std::asin(widestSine()) / degree, "deg"},
         count("positions", "Positions", layout_.position.size()),
         {"step", "Step", layout_.step, "m"},
         {"length", layout_.isPlanar ? "Length along y" : "Length", e.top - e.bottom, "m"},
         count("frequencies", "Frequencies", frequency_.count),
         {"first_frequency", "First frequency", frequency_.start, "Hz"},
         {"last_frequency", "Last frequency", frequency_.last(), "Hz"},
         count("image_width", "Image width", grid.x.count),
         count("image_height", "Image height", grid.y.count),
         {"pixel_spacing", "Pixel spacing", grid.x.step, "m"}},
        warnings()};
    if (layout_.isPlanar) {
        const auto next = std::ranges::find(report.figures, "length", &Figure::key);
        report.figures.insert(next, {"width", "Length along x", e.right - e.left, "m"});
        report.figures.push_back(count("slices", "Slices", depths_.count));
    }
    if (recorded_ && !recorded_->recording().parameter.empty()) {
        const std::string& name = recorded_->recording().parameter;
        report.figures.push_back(
            {"parameter", "S-parameter", std::stod(name.substr(1)), "", std::nullopt, name});
    }
    report.cost =
        sar::costOf({static_cast<double>(layout_.position.size()), 1,
                     static_cast<double>(frequency_.count), static_cast<double>(grid.pixels())});
    return report;
}

} // namespace cw::scan
