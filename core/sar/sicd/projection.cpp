#include "core/sar/sicd/projection.hpp"

#include "core/scenario/words.hpp"

namespace cw::sar::sicd {
namespace {

using Ends = std::array<Platform, 2>;

/// The mean over transmitter and receiver.
struct Contour {
    double range = 0;
    double rate = 0;
};

Platform platformAt(const std::vector<Vec3>& path, double time) {
    return {time, evaluate(path, time), evaluate(derivative(path), time)};
}

Contour contourThrough(Vec3 point, const Ends& ends) {
    Contour contour;
    for (const Platform& end : ends) {
        contour.range += distance(end.position, point) / 2;
        contour.rate += dot(end.velocity, unit(end.position - point)) / 2;
    }
    return contour;
}

/// Finds a place's contour, by the rule of each type of grid.
struct ContourOfPlace {
    const Projection& projection;
    const Ends& ends;
    double xrow;
    double ycol;
    double time;

    Contour operator()(Projection::Plane /*grid*/) const {
        return contourThrough(projection.onPlane(xrow, ycol), ends);
    }

    Contour operator()(const Projection::PolarFormat& grid) const {
        const double angle = evaluate(grid.angle, time);
        const double scale = evaluate(grid.scale, angle);
        const double along = xrow * std::cos(angle) + ycol * std::sin(angle);
        const double across = ycol * std::cos(angle) - xrow * std::sin(angle);
        const double perAngle = evaluate(derivative(grid.scale), angle) * along + scale * across;
        const Contour center = contourThrough(projection.center, ends);
        return {center.range + scale * along,
                center.rate + perAngle * evaluate(derivative(grid.angle), time)};
    }

    Contour operator()(Projection::RangeDoppler grid) const {
        const Contour center = contourThrough(projection.center, ends);
        return {center.range + xrow,
                center.rate - length(ends[0].velocity) * grid.azimuthScale * ycol};
    }

    Contour operator()(const Projection::ZeroDoppler& grid) const {
        const double closest = evaluate(grid.closestTime, ycol);
        const Vec3 velocity = projection.paths.referenceAt(closest).velocity;
        const double speedSquared = grid.rateScale(xrow, ycol) * dot(velocity, velocity);
        const double since = time - closest;
        const double range =
            std::sqrt(std::pow(grid.closestRange + xrow, 2) + speedSquared * since * since);
        return {range, speedSquared * since / range};
    }
};

std::vector<Vec3> readPath(XmlElement element) {
    std::vector<Vec3> path;
    for (const auto& [name, part] : {std::pair{"X", &Vec3::x}, {"Y", &Vec3::y}, {"Z", &Vec3::z}}) {
        const std::vector<double> coefficients = nga::readPolynomial(element.at(name));
        path.resize(std::max(path.size(), coefficients.size()));
        for (std::size_t i = 0; i < coefficients.size(); ++i) {
            path[i].*part = coefficients[i];
        }
    }
    return path;
}

/// That of the first channel in the image.
XmlElement receiverPath(XmlElement sicd) {
    const auto indexed = [&](const char* path, const std::string& index) {
        const std::vector<XmlElement> all = sicd.all(path);
        const auto found = std::ranges::find_if(
            all, [&](XmlElement one) { return one.textOr("@index", "") == index; });
        return found != all.end() ? *found : sicd.at(path);
    };
    const XmlElement channel = indexed("RadarCollection/RcvChannels/ChanParameters",
                                       sicd.textOr("ImageFormation/RcvChanProc/ChanIndex", "1"));
    return indexed("Position/RcvAPC/RcvAPCPoly", channel.textOr("RcvAPCIndex", "1"));
}

Paths readPaths(XmlElement sicd) {
    Paths paths{readPath(sicd.at("Position/ARPPoly"))};
    // Before 1.4 a bistatic image was described by its reference point alone.
    if (sicd.textOr("CollectionInfo/CollectType", "") == "BISTATIC" &&
        sicd.find("SCPCOA/Bistatic")) {
        paths.transmitter = readPath(sicd.at("Position/TxAPCPoly"));
        paths.receiver = readPath(receiverPath(sicd));
        paths.ground = readPath(sicd.at("Position/GRPPoly"));
    }
    return paths;
}

decltype(Projection::grid) readGrid(XmlElement sicd) {
    const std::string type = sicd.text("Grid/Type");
    if (type == "RGZERO") {
        const XmlElement inca = sicd.at("RMA/INCA");
        return Projection::ZeroDoppler{nga::readPolynomial(inca.at("TimeCAPoly")),
                                       inca.number("R_CA_SCP"),
                                       nga::readPolynomial2(inca.at("DRateSFPoly"))};
    }
    if (type == "RGAZIM" && sicd.find("RgAzComp")) {
        return Projection::RangeDoppler{sicd.number("RgAzComp/AzSF")};
    }
    if (type == "RGAZIM") {
        return Projection::PolarFormat{nga::readPolynomial(sicd.at("PFA/PolarAngPoly")),
                                       nga::readPolynomial(sicd.at("PFA/SpatialFreqSFPoly"))};
    }
    if (type != "PLANE" && type != "XRGYCR" && type != "XCTYAT") {
        sicd.at("Grid/Type").refuse("is " + inQuotes(type) + ", which is no grid of SICD's");
    }
    return Projection::Plane{};
}

} // namespace

Platform Paths::referenceAt(double time) const {
    return platformAt(reference, time);
}

Ends Paths::endsAt(double time) const {
    if (!isBistatic()) {
        return {referenceAt(time), referenceAt(time)};
    }
    const auto flight = [&](const std::vector<Vec3>& path) {
        return distance(evaluate(path, time), evaluate(ground, time)) / speedOfLight;
    };
    return {platformAt(transmitter, time - flight(transmitter)),
            platformAt(receiver, time + flight(receiver))};
}

Surface Projection::ground() const {
    const Geodetic place = toGeodetic(wgs84, center);
    const Compass compass = compassAt(place);
    return {center,
            compass.east,
            compass.north,
            {wgs84.equatorial + place.height, wgs84.polar + place.height}};
}

// Newton's method from the centre, which keeps to its side of the track.
std::optional<Vec3> Projection::meet(const Surface& surface, double xrow, double ycol) const {
    const double moment = time(xrow, ycol);
    const Ends ends = paths.endsAt(moment);
    const Contour wanted = std::visit(ContourOfPlace{*this, ends, xrow, ycol, moment}, grid);
    const auto miss = [&](Vec3 place) {
        const Contour contour = contourThrough(surface.at(place.x, place.y), ends);
        return Vec3{contour.range - wanted.range, contour.rate - wanted.rate, 0};
    };
    const Vec3 offset = center - surface.origin;
    Vec3 place{dot(offset, surface.xAxis), dot(offset, surface.yAxis), 0};
    constexpr int mostSteps = 30;
    for (int i = 0; i < mostSteps; ++i) {
        const Vec3 error = miss(place);
        const Vec3 perX = miss(place + Vec3{1, 0, 0}) - error;
        const Vec3 perY = miss(place + Vec3{0, 1, 0}) - error;
        const Vec3 step =
            (1 / cross(perX, perY).z) * Vec3{cross(error, perY).z, cross(perX, error).z, 0};
        place = place - step;
        if (length(step) < 1e-5) {
            return place;
        }
    }
    return std::nullopt;
}

Projection readProjection(XmlElement sicd) {
    return {nga::readXyz(sicd.at("GeoData/SCP/ECF")),
            nga::readXyz(sicd.at("Grid/Row/UVectECF")),
            nga::readXyz(sicd.at("Grid/Col/UVectECF")),
            nga::readPolynomial2(sicd.at("Grid/TimeCOAPoly")),
            readPaths(sicd),
            readGrid(sicd)};
}

} // namespace cw::sar::sicd
