#include "core/image/study.hpp"

#include "core/image/fields.hpp"
#include "core/scenario/units.hpp"

#include <fmt/format.h>

namespace cw::image {
namespace {

// In pixels, between the grids of two images.
constexpr double harmlessOffset = 0.1;
constexpr double largestOffset = 0.5;

/// The first pixel and the count along one axis. A crop that would stick out is moved in.
std::pair<std::size_t, std::size_t> cropAlong(const Scenario& scenario, const RasterAxis& along,
                                              const Field& center, const Field& size) {
    const Axis& axis = along.values;
    const std::size_t count =
        scenario.isAuto(size) ? axis.count : std::min(countOf(scenario, size), axis.count);
    const double middle = scenario.isAuto(center) ? axis.middle() : scenario.quantity(center);
    if (std::abs(axis.clamp(middle) - middle) > axis.step / 2) {
        scenario.reject(center, fmt::format("lies outside the image; keep it from {:.7g} to {:.7g}",
                                            axis.start, axis.last()));
    }
    const auto index =
        static_cast<std::size_t>(std::round((axis.clamp(middle) - axis.start) / axis.step));
    return {std::min(index - std::min(index, count / 2), axis.count - count), count};
}

/// The most by which the same pixel of two images lies apart, in pixels.
double offsetBetween(const Contents& a, const Contents& b) {
    const bool byPosition = a.position && b.position;
    const auto placeOf = [&](const Contents& image, std::size_t i, std::size_t j) {
        const Vec3 onAxes{image.info().x.values.at(i), image.info().y.values.at(j), 0};
        return byPosition ? image.position(onAxes.x, onAxes.y).value_or(onAxes) : onAxes;
    };
    const double pixel = std::min(distance(placeOf(a, 0, 0), placeOf(a, 1, 0)),
                                  distance(placeOf(a, 0, 0), placeOf(a, 0, 1)));
    double largest = 0;
    for (const std::size_t i : {std::size_t{0}, a.info().x.values.count - 1}) {
        for (const std::size_t j : {std::size_t{0}, a.info().y.values.count - 1}) {
            largest = std::max(largest, distance(placeOf(a, i, j), placeOf(b, i, j)) / pixel);
        }
    }
    return largest;
}

std::string gridInWords(const RasterInfo& info) {
    return fmt::format("{} x {} pixels of {} x {}", info.x.values.count, info.y.values.count,
                       formatFigure(info.x.values.step, info.x.unit),
                       formatFigure(info.y.values.step, info.y.unit));
}

void requireOneGrid(const Scenario& scenario, const Contents& a, const Contents& b,
                    Report& report) {
    const Field& files = fields().files;
    const std::vector<std::string>& names = scenario.paths(files);
    for (const auto& [name, image] : {std::pair{names[0], &a}, {names[1], &b}}) {
        if (!image->info().hasPhase) {
            scenario.reject(files, name + " has no phase to interfere; name two complex images");
        }
    }
    const bool sameSize = a.info().x.values.count == b.info().x.values.count &&
                          a.info().y.values.count == b.info().y.values.count;
    const double offset = offsetBetween(a, b);
    if (!sameSize || offset > largestOffset) {
        const std::string first = gridInWords(a.info());
        const std::string second = gridInWords(b.info());
        scenario.reject(
            files, fmt::format("{} and {} lie on different grids ({}); focus both about one scene "
                               "centre with the same --spacing, --size and --center, or onto one "
                               "map",
                               names[0], names[1],
                               first != second
                                   ? first + " against " + second
                                   : fmt::format("their corners are {:.1f} pixels apart", offset)));
    }
    if (offset > harmlessOffset) {
        report.warnings.push_back(fmt::format("The two grids are up to {:.1f} pixels apart, which "
                                              "lowers the coherence and adds fringes.",
                                              offset));
    }
}

} // namespace

Study::Study(const Scenario& scenario) {
    const Fields& f = fields();
    const std::vector<std::string>& names = scenario.paths(f.files);
    if (names.empty() || names.size() > 2) {
        scenario.reject(f.files, fmt::format("names {} images; name one to inspect, or two to "
                                             "interfere",
                                             names.size()));
    }
    for (const std::string& name : names) {
        std::ranges::copy(files_.emplace_back(openImage(name))->contents().warnings,
                          std::back_inserter(report_.warnings));
    }
    if (files_.size() == 2) {
        requireOneGrid(scenario, files_[0]->contents(), files_[1]->contents(), report_);
    }
    const RasterInfo& info = contents().info();
    std::tie(crop_.x, crop_.width) = cropAlong(scenario, info.x, f.centerX, f.width);
    std::tie(crop_.y, crop_.height) = cropAlong(scenario, info.y, f.centerY, f.height);
    report_.figures = figuresOf(contents());

    const double secondsPerPixel = files_.size() == 2 ? 8e-8 : 1e-8;
    const double seconds = secondsPerPixel * static_cast<double>(crop_.width * crop_.height);
    report_.cost = {seconds, seconds};
}

Site Study::site() const {
    Site both = contents().site;
    const std::string& other = files_.back()->contents().site.classification;
    if (!other.empty() && other != both.classification) {
        both.classification += (both.classification.empty() ? "" : " and ") + other;
    }
    return both;
}

std::vector<Figure> figuresOf(const Contents& contents) {
    const RasterInfo& info = contents.info();
    std::vector<Figure> figures{
        {"width", "Image width", static_cast<double>(info.x.values.count), ""},
        {"height", "Image height", static_cast<double>(info.y.values.count), ""},
        {"spacing_x", "Spacing in x", info.x.values.step, info.x.unit},
        {"spacing_y", "Spacing in y", info.y.values.step, info.y.unit}};
    figures.insert(figures.end(), contents.figures.begin(), contents.figures.end());
    return figures;
}

} // namespace cw::image
