#include "core/base/error.hpp"
#include "maps/gdal.hpp"

#include <fmt/format.h>
#include <tbb/enumerable_thread_specific.h>

#include <mutex>
#include <regex>

namespace cw::maps::gdal {
namespace {

constexpr double unknown = std::numeric_limits<double>::quiet_NaN();
constexpr std::size_t longestCrs = 20'000;

/// One way between two systems. PROJ's objects serve one thread each.
class Transform {
public:
    Transform(const OGRSpatialReference& from, const OGRSpatialReference& to, bool mayGuess) {
        OGRCoordinateTransformationOptions options;
        options.SetBallparkAllowed(mayGuess);
        model_.reset(OGRCreateCoordinateTransformation(&from, &to, options));
    }

    [[nodiscard]] bool exists() const { return model_ != nullptr; }

    Vec3 operator()(Vec3 v) const {
        auto& own = copies_.local();
        if (!own && model_) {
            const std::scoped_lock lock(mutex_);
            own.reset(model_->Clone());
        }
        const bool done = own && own->Transform(1, &v.x, &v.y, &v.z) != 0;
        return done && std::isfinite(v.x + v.y + v.z) ? v : Vec3{unknown, unknown, unknown};
    }

private:
    std::unique_ptr<OGRCoordinateTransformation> model_;
    mutable std::mutex mutex_;
    mutable tbb::enumerable_thread_specific<std::unique_ptr<OGRCoordinateTransformation>> copies_;
};

OGRSpatialReference horizontalPart(OGRSpatialReference crs) {
    crs.StripVertical();
    crs.DemoteTo2D(nullptr);
    crs.SetAxisMappingStrategy(OAMS_TRADITIONAL_GIS_ORDER);
    return crs;
}

/// Longitudes and latitudes in degrees. The Moon's maps differ in radius, but not in their angles.
OGRSpatialReference globeOf(const OGRSpatialReference& crs, Frame frame) {
    return parseCrs(frame == Frame::earth ? "EPSG:4326"
                                          : fmt::format("+proj=longlat +R={}", crs.GetSemiMajor()));
}

Projection::Facts factsOf(const OGRSpatialReference& crs, const OGRSpatialReference& flat) {
    const bool geographic = flat.IsGeographic() != 0;
    Projection::Facts facts{wktOf(flat), flat.GetName() != nullptr ? flat.GetName() : "",
                            geographic,
                            geographic ? flat.GetAngularUnits() : flat.GetLinearUnits()};
    if (crs.IsVertical() != 0) {
        const char* name = crs.GetAttrValue("VERT_CS");
        facts.verticalDatum = name != nullptr ? name : "an unnamed datum";
        facts.verticalUnit = crs.GetTargetLinearUnits("VERT_CS");
    } else if (crs.GetAxesCount() == 3) {
        facts.verticalDatum = "the ellipsoid";
    }
    return facts;
}

class ProjProjection final : public Projection {
public:
    ProjProjection(const OGRSpatialReference& crs, const OGRSpatialReference& flat,
                   const OGRSpatialReference& globe)
        : facts_(factsOf(crs, flat)), toMap_(globe, flat, true), toBody_(flat, globe, true) {
        if (!toMap_.exists() || !toBody_.exists()) {
            throw InputError("has no conversion to latitude and longitude; choose another");
        }
        if (crs.IsVertical() != 0) {
            toEllipsoid_.emplace(crs, parseCrs("EPSG:4979"), false);
        }
    }

    [[nodiscard]] const Facts& facts() const override { return facts_; }

    [[nodiscard]] Point toMap(Geodetic place) const override {
        const Vec3 point =
            toMap_({std::remainder(place.longitude, twoPi) / degree, place.latitude / degree});
        return {point.x, point.y};
    }

    [[nodiscard]] Geodetic toBody(Point point) const override {
        const Vec3 place = toBody_({point.x, point.y});
        return {std::abs(place.y) <= 90 ? place.y * degree : unknown, place.x * degree};
    }

    [[nodiscard]] double datumHeight(Point point) const override {
        return toEllipsoid_ ? (*toEllipsoid_)({point.x, point.y}).z : 0;
    }

private:
    Facts facts_;
    Transform toMap_;
    Transform toBody_;
    std::optional<Transform> toEllipsoid_;
};

} // namespace

OGRSpatialReference parseCrs(const std::string& text) {
    static const std::regex namesFile(R"((init|grids|file)\s*=\s*\S*/|(FILE|GRIDS")[^\]]*/)",
                                      std::regex::icase);
    if (text.size() > longestCrs || std::regex_search(text, namesFile)) {
        throw InputError("is too long or names a file; give a code such as EPSG:32611");
    }
    OGRSpatialReference crs;
    const std::array<const char*, 3> limits{"ALLOW_NETWORK_ACCESS=NO", "ALLOW_FILE_ACCESS=NO"};
    if (crs.SetFromUserInput(text.c_str(), limits.data()) != OGRERR_NONE) {
        throw InputError("is not a coordinate system that GDAL knows; give a code such as "
                         "EPSG:32611, a PROJ string or WKT");
    }
    crs.SetAxisMappingStrategy(OAMS_TRADITIONAL_GIS_ORDER);
    return crs;
}

std::string wktOf(const OGRSpatialReference& crs) {
    char* text = nullptr;
    const std::array<const char*, 2> options{"FORMAT=WKT2_2019"};
    crs.exportToWkt(&text, options.data());
    const std::unique_ptr<char, decltype(&VSIFree)> owner(text, VSIFree);
    return text != nullptr ? text : "";
}

std::unique_ptr<Projection> openProjection(const std::string& text, Frame frame) {
    const OGRSpatialReference crs = parseCrs(text);
    const OGRSpatialReference flat = horizontalPart(crs);
    if (flat.IsGeographic() == 0 && flat.IsProjected() == 0) {
        throw InputError("is not a map of a body; choose a projected or a geographic system");
    }
    const double radius = flat.GetSemiMajor();
    if (frame != Frame::local && std::abs(radius / bodyOf(frame).equatorial - 1) > 0.01) {
        throw InputError(fmt::format(
            "maps a body of radius {:.0f} km, but the radar sees the {}", radius / 1e3,
            frame == Frame::earth
                ? "Earth; use a map of that"
                : "Moon; use one such as IAU_2015:30100, or a PROJ string with +R=1737400"));
    }
    return std::make_unique<ProjProjection>(crs, flat, globeOf(flat, frame));
}

} // namespace cw::maps::gdal
