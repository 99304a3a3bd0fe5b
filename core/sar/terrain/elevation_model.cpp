#include "core/sar/terrain/elevation_model.hpp"

#include "core/sar/terrain/ldem.hpp"
#include "core/sar/terrain/posts.hpp"
#include "core/scenario/words.hpp"

#include <fmt/format.h>

#include <numeric>

namespace cw::sar {
namespace {

namespace fs = std::filesystem;
using maps::Point;

/// Deeper than any ground. Files often mark voids with -32768 and less without saying so.
constexpr double lowestGround = -32'000;
constexpr double highestGround = 32'000;
/// The datum's height is interpolated between posts this far apart.
constexpr std::size_t datumStride = 16;

[[noreturn]] void refuse(const fs::path& file, std::string_view problem) {
    throw InputError(fmt::format("{}: {}", file.string(), problem));
}

/// A raster and its map, which is null in the local frame.
struct Source {
    std::unique_ptr<maps::Reader> reader;
    std::unique_ptr<maps::Projection> map;
};

Source openSource(const fs::path& file, Frame frame) {
    if (auto ldem = openLdem(file)) {
        if (frame != Frame::moon) {
            refuse(file, "is a LOLA model of the Moon, but the radar sees other ground; choose "
                         "another model");
        }
        return {std::move(ldem), plainDegrees()};
    }
    Source source{maps::openRaster(file), nullptr};
    const maps::Layout& layout = source.reader->layout();
    if (layout.isComplex) {
        refuse(file, "holds complex samples, not heights; choose an elevation model");
    }
    if (!layout.isPlaced || (layout.placement.crs.empty() && frame != Frame::local)) {
        refuse(file, "does not say where it lies; give it a map with gdal_translate -a_srs, and "
                     "corners with -a_ullr");
    }
    try {
        if (!layout.placement.crs.empty()) {
            source.map = maps::openProjection(layout.placement.crs, frame);
        }
    } catch (const InputError& error) {
        refuse(file, fmt::format("its coordinate system {}", error.what()));
    }
    if (frame == Frame::local) {
        if (source.map && source.map->facts().unit != 1) {
            refuse(file, "is not in metres, as the cube's local frame is; use a model whose "
                         "coordinates are the cube's x and y");
        }
        source.map.reset();
    }
    return source;
}

double metresPerUnit(const fs::path& file, const Source& source) {
    const std::string unit = lowerCase(trimmed(source.reader->layout().bands[0].unit));
    if (unit.empty() || unit == "unknown") {
        return source.map ? source.map->facts().verticalUnit : 1;
    }
    static const std::map<std::string, double> units{{"m", 1},
                                                     {"met", 1},
                                                     {"km", 1e3},
                                                     {"kilomet", 1e3},
                                                     {"cm", 1e-2},
                                                     {"centimet", 1e-2},
                                                     {"mm", 1e-3},
                                                     {"millimet", 1e-3},
                                                     {"dm", 0.1},
                                                     {"ft", 0.3048},
                                                     {"foot", 0.3048},
                                                     {"feet", 0.3048},
                                                     {"us survey f", 1200 / 3937.0},
                                                     {"us-ft", 1200 / 3937.0},
                                                     {"ftus", 1200 / 3937.0}};
    for (const auto& [name, metres] : units) {
        if (name.size() > 2 ? unit.starts_with(name) : unit == name) {
            return metres;
        }
    }
    refuse(file, fmt::format("has values in {}; give heights in metres, kilometres or feet",
                             inQuotes(unit)));
}

/// How far x goes in a turn of longitude, on a map where that is the same everywhere; else 0.
double turnOf(const maps::Projection& map) {
    if (map.facts().isGeographic) {
        return twoPi / map.facts().unit;
    }
    constexpr double step = 1e-2;
    const auto at = [&](double latitude) {
        return twoPi / step * (map.toMap({latitude, 1 + step}).x - map.toMap({latitude, 1}).x);
    };
    return at(0) > 0 && std::abs(at(0.7) / at(0) - 1) < 1e-9 ? at(0) : 0;
}

class ElevationModel final : public Elevation {
public:
    ElevationModel(const fs::path& file, const ModelOptions& options)
        : options_(options), source_(openSource(file, options.frame)),
          layout_(source_.reader->layout()), unit_(metresPerUnit(file, source_)),
          middle_(layout_.placement.at(0.5 * static_cast<double>(layout_.width - 1),
                                       0.5 * static_cast<double>(layout_.height - 1))),
          turn_(source_.map ? turnOf(*source_.map) : 0),
          posts_(file.string(), layout_.width, layout_.height, period(),
                 [this](const PixelRect& rect, std::span<double> values) { read(rect, values); }) {
        if (options.frame == Frame::earth) {
            chooseDatum(file);
        }
        if (period() > 0) {
            for (const double sign : {-1, 1}) {
                findPole(sign);
            }
        }
    }

    [[nodiscard]] Point locate(Geodetic place) const override {
        Point point =
            source_.map ? source_.map->toMap(place) : Point{place.longitude, place.latitude};
        if (turn_ > 0) {
            point.x = middle_.x + std::remainder(point.x - middle_.x, turn_);
        }
        const maps::Placement& p = layout_.placement;
        const double x = point.x - p.first.x;
        const double y = point.y - p.first.y;
        const double area = p.perColumn.x * p.perRow.y - p.perColumn.y * p.perRow.x;
        return {(x * p.perRow.y - y * p.perRow.x) / area,
                (y * p.perColumn.x - x * p.perColumn.y) / area};
    }

    [[nodiscard]] double heightAt(Point post) const override {
        double height = 0;
        heightsAt({&post, 1}, {&height, 1});
        return height;
    }

    void heightsAt(std::span<const Point> points, std::span<double> heights) const override {
        (posts_.*(options_.isCubic ? &Posts::cubic : &Posts::linear))(points, heights);
        for (std::size_t i = 0; i < points.size(); ++i) {
            for (const Pole& pole : poles_) {
                if (const double past = points[i].y - pole.lastRow; past * pole.beyond > 0) {
                    const double t = std::min(past / pole.beyond, 1.0);
                    heights[i] = std::lerp(heights[i], heightOf(pole), t * t * (3 - 2 * t));
                }
            }
            heights[i] += options_.offset;
        }
    }

    [[nodiscard]] bool covers(Geodetic place) const override {
        const Point post = locate(place);
        return posts_.isMeasured(post.x, post.y);
    }

    [[nodiscard]] std::optional<Geodetic> middle() const override {
        return source_.map ? source_.map->toBody(middle_) : Geodetic{middle_.y, middle_.x};
    }

    [[nodiscard]] std::vector<std::string> warnings() const override { return warnings_; }

private:
    /// One that lies a little beyond the grid's first or last row. All meridians meet at one
    /// height.
    struct Pole {
        double lastRow;
        double beyond;
    };

    /// The columns in a turn, if the grid goes all the way round.
    [[nodiscard]] std::size_t period() const {
        const maps::Placement& p = layout_.placement;
        const double columns = turn_ / std::abs(p.perColumn.x);
        const bool closes = p.perColumn.y == 0 && p.perRow.x == 0 &&
                            columns < static_cast<double>(layout_.width) + 0.01 &&
                            std::abs(std::remainder(columns, 1)) < 0.01;
        return closes ? static_cast<std::size_t>(std::llround(columns)) : 0;
    }

    void findPole(double sign) {
        const double row = locate({sign * pi / 2, 0}).y;
        const double last = row > 0 ? static_cast<double>(layout_.height - 1) : 0;
        if (const double beyond = std::abs(row - last); beyond > 0.01 && beyond < 1) {
            poles_.push_back({last, row - last});
        }
    }

    [[nodiscard]] double heightOf(const Pole& pole) const {
        constexpr std::size_t meridians = 8;
        std::array<Point, meridians> points;
        for (std::size_t i = 0; i < meridians; ++i) {
            points[i] = {static_cast<double>(layout_.width * i) / meridians, pole.lastRow};
        }
        std::array<double, meridians> heights{};
        posts_.linear(points, heights);
        return std::reduce(heights.begin(), heights.end()) / meridians;
    }

    void chooseDatum(const fs::path& file) {
        const std::string& declared = source_.map->facts().verticalDatum;
        const std::string name = file.filename().string();
        if (options_.datum == Datum::ellipsoid) {
            return;
        }
        if (options_.datum == Datum::automatic) {
            if (declared.empty()) {
                warnings_.push_back(fmt::format(
                    "{} does not say what its heights count from, so they are taken as above the "
                    "ellipsoid; set terrain.datum to ellipsoid, or to geoid for heights above sea "
                    "level as in SRTM and Copernicus.",
                    name));
                return;
            }
            if (std::isfinite(source_.map->datumHeight(middle_))) {
                datum_ = [this](Point point) { return source_.map->datumHeight(point); };
                return;
            }
            warnings_.push_back(fmt::format(
                "{} counts from {}, for which PROJ has no grid here, so EGM96 stands in and may be "
                "a metre or two off; install the grid, or set terrain.datum and terrain.offset.",
                name, inQuotes(declared)));
        }
        const std::shared_ptr<const maps::Projection> geoid =
            maps::openProjection("EPSG:4326+5773", Frame::earth);
        datum_ = [this, geoid](Point point) {
            return geoid->datumHeight(geoid->toMap(source_.map->toBody(point)));
        };
        if (!std::isfinite(datum_(middle_))) {
            refuse(file, "needs the EGM96 geoid, which PROJ lacks here; install its grid, or set "
                         "terrain.datum to ellipsoid and terrain.offset to the geoid's height");
        }
    }

    void read(const PixelRect& rect, std::span<double> values) const {
        source_.reader->read(0, rect, values);
        const double radius = options_.frame == Frame::moon ? lunarSphere.equatorial : 0;
        for (double& value : values) {
            value *= unit_;
            // Some models of the Moon hold distances from its centre.
            value -= value > radius / 2 ? radius : 0;
            value = value > lowestGround && value < highestGround ? value : std::nan("");
        }
        if (datum_) {
            addDatum(rect, values);
        }
    }

    void addDatum(const PixelRect& rect, std::span<double> values) const {
        const double usual = datum_(middle_);
        const auto datumAt = [&](std::size_t i, std::size_t j) {
            const double height =
                datum_(layout_.placement.at(static_cast<double>(rect.x + i * datumStride),
                                            static_cast<double>(rect.y + j * datumStride)));
            return std::isfinite(height) ? height : usual;
        };
        const std::size_t columns = rect.width / datumStride + 2;
        std::vector<double> lattice(columns * (rect.height / datumStride + 2));
        for (std::size_t i = 0; i < lattice.size(); ++i) {
            lattice[i] = datumAt(i % columns, i / columns);
        }
        const auto way = [](std::size_t i) {
            return static_cast<double>(i % datumStride) / datumStride;
        };
        for (std::size_t i = 0; i < values.size(); ++i) {
            const std::size_t x = i % rect.width;
            const std::size_t y = i / rect.width;
            const double* cell = &lattice[y / datumStride * columns + x / datumStride];
            values[i] += std::lerp(std::lerp(cell[0], cell[1], way(x)),
                                   std::lerp(cell[columns], cell[columns + 1], way(x)), way(y));
        }
    }

    ModelOptions options_;
    Source source_;
    maps::Layout layout_;
    double unit_;
    Point middle_;
    double turn_;
    Posts posts_;
    std::vector<Pole> poles_;
    /// The height of what the file counts from, at a point of its map. It may be empty.
    std::function<double(Point)> datum_;
    std::vector<std::string> warnings_;
};

} // namespace

std::shared_ptr<const Elevation> openElevationModel(const fs::path& file,
                                                    const ModelOptions& options) {
    return std::make_shared<const ElevationModel>(file, options);
}

} // namespace cw::sar
