#include "core/sar/model/ambiguities.hpp"

#include "core/geometry/ground_view.hpp"
#include "core/sar/model/constellation.hpp"
#include "core/sar/model/imaging.hpp"

namespace cw::sar {
namespace {

/// Beyond these the patterns' sidelobes add under 0.01 dB.
constexpr int azimuthOrders = 8;
constexpr int rangeOrders = 2000;
constexpr std::size_t subBands = 32;

/// The ground across the track as a circle about the body's centre, through the scene's centre.
class GroundCircle : public GroundView {
public:
    GroundCircle(const Motion& radar, const Surface& surface) : radar_(radar.position) {
        const double radius = length(surface.origin);
        const Vec3 toCenter = surface.origin - radius * surface.up() - radar_;
        height = length(toCenter) - radius;
        curvature = 1 / radius;
        down_ = unit(toCenter);
        out_ = unit(perpendicular(surface.origin - radar_, down_));
    }

    /// Positive on the scene's side.
    [[nodiscard]] double lookTo(Vec3 point) const {
        return std::atan2(dot(point - radar_, out_), dot(point - radar_, down_));
    }
    [[nodiscard]] Vec3 sightAt(double look) const {
        return std::cos(look) * down_ + std::sin(look) * out_;
    }

private:
    Vec3 radar_;
    Vec3 down_;
    Vec3 out_;
};

/// [transmitter][sub-band]: the matched filter's gain.
std::vector<double> subBandGains(const Collection& c, Taper window) {
    const std::vector<double> taper = rangeWeights(c, window);
    const std::size_t count = c.frequency.count;
    std::vector<double> gains(c.transmitters * subBands);
    for (std::size_t i = 0; i < c.waveform.size(); ++i) {
        gains[i * subBands / count] += taper[i % count] * powerOf(c.waveform[i]);
    }
    return gains;
}

} // namespace

std::optional<Lengths> groundAt(const Motion& radar,
                                const std::function<Vec3(double x, double y)>& ground, double range,
                                double rangeRate, Lengths start) {
    const auto miss = [&](double x, double y) {
        const Vec3 sight = ground(x, y) - radar.position;
        return Vec3{length(sight) - range, -dot(unit(sight), radar.velocity) - rangeRate, 0};
    };
    const double probe = 1e-6 * range;
    auto [x, y] = start;
    for (int iteration = 0; iteration < 30; ++iteration) {
        const Vec3 here = miss(x, y);
        const Vec3 alongX = (1 / probe) * (miss(x + probe, y) - here);
        const Vec3 alongY = (1 / probe) * (miss(x, y + probe) - here);
        const double determinant = cross(alongX, alongY).z;
        const double dx = cross(here, alongY).z / determinant;
        const double dy = cross(alongX, here).z / determinant;
        x -= dx;
        y -= dy;
        const double moved = std::sqrt(dx * dx + dy * dy);
        if (moved < 1e-3 * probe) {
            return Lengths{x, y};
        }
        if (!(moved < 10 * range)) {
            break;
        }
    }
    return std::nullopt;
}

// By Parseval, a ghost's energy in the image is the sum of its power over pulses and frequencies.
// Pairs add coherently there, which holds while the formation is short beside the aperture.
double Ambiguities::azimuth() const {
    const Collection& c = sketch.collection;
    const Surface surface = imageSurface(c);
    const auto ground = [&](double x, double y) { return surface.at(x, y); };
    const double wavelength = speedOfLight / c.frequency.middle();
    const std::vector<double> gains = subBandGains(c, settings.rangeWindow);
    const std::vector<double> taper = taperWeights(settings.azimuthWindow, c.pulses);
    const auto powerFrom = [&](Vec3 ghost, std::size_t q) {
        const auto leg = [&](const Station& station) {
            const double extra =
                distance(station.position, ghost) - distance(station.position, surface.origin);
            return antennaPattern(station, ghost) * std::polar(1.0, -twoPi * extra / wavelength);
        };
        std::complex<double> back;
        for (std::size_t m = 0; m < c.receivers; ++m) {
            back += leg(sketch.rx[m * c.pulses + q]);
        }
        std::array<std::complex<double>, subBands> out{};
        for (std::size_t n = 0; n < c.transmitters; ++n) {
            const std::complex<double> one = leg(sketch.tx[n * c.pulses + q]);
            for (std::size_t band = 0; band < subBands; ++band) {
                out[band] += gains[n * subBands + band] * one;
            }
        }
        double power = 0;
        for (const std::complex<double> sum : out) {
            power += std::norm(taper[q] * back * sum);
        }
        return power;
    };
    double own = 0;
    double ghosts = 0;
    for (std::size_t q = 0; q < c.pulses; ++q) {
        own += powerFrom(surface.origin, q);
        const Vec3 sight = surface.origin - track[q].position;
        const double ownRate = -dot(unit(sight), track[q].velocity);
        for (const int sign : {-1, 1}) {
            std::optional<Lengths> place = Lengths{};
            for (int order = 1; order <= azimuthOrders && place; ++order) {
                place = groundAt(track[q], ground, length(sight),
                                 ownRate + sign * order * prf * wavelength / 2, *place);
                ghosts += place ? powerFrom(surface.at(place->x, place->y), q) : 0;
            }
        }
    }
    return ghosts / own;
}

// A range cell's ground returns in proportion to G^2 / (R^3 sin(incidence)).
double Ambiguities::range() const {
    const Vec3 center = sketch.collection.sceneCenter;
    const Motion& radar = track[track.size() / 2];
    const GroundCircle ground(radar, imageSurface(sketch.collection));
    const Station& antenna = sketch.tx[sketch.collection.pulses / 2];
    const auto powerFrom = [&](double look, double range) {
        const double pattern = sinc(dot(ground.sightAt(look), antenna.apertureHeight));
        // Near nadir the cell's width is set by the pulse, not by the slope.
        const double slope = std::max(std::sin(ground.incidenceAt(std::abs(look))), 0.01);
        return std::pow(pattern, 4) / (std::pow(range, 3) * slope);
    };
    const double own = distance(radar.position, center);
    double others = 0;
    for (int order = -rangeOrders; order <= rangeOrders; ++order) {
        const double range = own + order * speedOfLight / (2 * prf);
        if (const auto look = ground.lookAtRange(range); look && order != 0) {
            others += powerFrom(*look, range);
        }
    }
    return others / powerFrom(ground.lookTo(center), own);
}

double swathOfBeam(const Motion& radar, const Surface& surface, double beamWidth) {
    const GroundCircle ground(radar, surface);
    const double look = ground.lookTo(surface.origin);
    return ground.arcTo(look + beamWidth / 2) - ground.arcTo(std::max(look - beamWidth / 2, 0.0));
}

} // namespace cw::sar
