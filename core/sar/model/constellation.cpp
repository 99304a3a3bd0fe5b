#include "core/sar/model/constellation.hpp"

#include "core/geometry/orbit.hpp"
#include "core/sar/fields.hpp"
#include "core/sar/model/imported_orbits.hpp"
#include "core/sar/terrain/setting.hpp"

#include <fmt/format.h>
#include <tbb/parallel_for.h>

namespace cw::sar {
namespace {

/// The formation's centre first, then each member.
using Paths = std::vector<Path>;

View readView(const Scenario& scenario) {
    const PlatformFields& f = fields().platform;
    const bool circles = chosen<PathType>(scenario, f.path) == PathType::circle;
    const View view{scenario.quantity(f.lookAngle) * degree,
                    circles ? 0 : scenario.quantity(f.squint) * degree,
                    chosen<Side>(scenario, f.side)};
    if (std::abs(view.squint) > view.look - 1e-6) {
        scenario.reject(f.squint, fmt::format("must be smaller than the look angle of {}",
                                              scenario.text(f.lookAngle)));
    }
    return view;
}

Formation readFormation(const Scenario& scenario) {
    const FormationFields& f = fields().formation;
    return {chosen<FormationShape>(scenario, f.shape), scenario.items(satelliteSection),
            scenario.quantity(f.spacing), scenario.quantity(f.amplitude),
            scenario.quantity(f.phase) * degree};
}

Orbit readOrbit(const Scenario& scenario, Geodetic target) {
    const PlatformFields& f = fields().platform;
    const OrbitElements elements{
        wgs84.equatorial + scenario.quantity(f.altitude), scenario.quantity(f.eccentricity),
        scenario.quantity(f.inclination) * degree, scenario.quantity(f.perigee) * degree};
    if (elements.semiMajorAxis * (1 - elements.eccentricity) <
        wgs84.equatorial + f.altitude.minimum) {
        scenario.reject(f.eccentricity,
                        "takes the orbit into the atmosphere; lower it or raise the altitude");
    }
    const auto placed =
        placeOrbit(elements, target, readView(scenario), chosen<Pass>(scenario, f.pass));
    if (const auto* reach = std::get_if<LatitudeSpan>(&placed)) {
        if (reach->lowest > reach->highest) {
            const double limb = std::asin(wgs84.polar / elements.semiMajorAxis);
            scenario.reject(
                f.lookAngle,
                fmt::format("misses the Earth from this orbit; keep it below {:.1f} deg",
                            std::floor(10 * limb / degree) / 10));
        }
        scenario.reject(fields().scene.latitude,
                        fmt::format("is out of reach: this orbit and view pass over latitudes from "
                                    "{:.2f} to {:.2f} deg; move the scene, or change the "
                                    "inclination, look angle or side",
                                    reach->lowest / degree, reach->highest / degree));
    }
    return std::get<Orbit>(placed);
}

Paths orbitalPaths(const Scenario& scenario, Geodetic target, const Formation& formation) {
    const Orbit orbit = readOrbit(scenario, target);
    Paths paths{orbit};
    for (std::size_t i = 0; i < formation.members; ++i) {
        paths.emplace_back(orbit.neighbour(formation.member(i)));
    }
    return paths;
}

Paths airbornePaths(const Scenario& scenario, Geodetic target, const Formation& formation) {
    if (formation.shape != FormationShape::pearls) {
        scenario.reject(fields().formation.shape,
                        "needs an orbit; fly aircraft as pearls and give each its offsets");
    }
    const PlatformFields& f = fields().platform;
    const Flight flight{scenario.quantity(f.height), scenario.quantity(f.speed),
                        scenario.quantity(f.heading) * degree};
    const View view = readView(scenario);
    const Path path = chosen<PathType>(scenario, f.path) == PathType::circle
                          ? circularPath(target, flight, view.look, view.side)
                          : straightPath(target, flight, view);
    Paths paths{path};
    for (std::size_t i = 0; i < formation.members; ++i) {
        const double lead = formation.member(i).along / flight.speed;
        paths.emplace_back([=](double time) { return path(time + lead); });
    }
    return paths;
}

} // namespace

std::vector<std::size_t> transmittingSatellites(const Scenario& scenario) {
    std::vector<std::size_t> rows;
    for (std::size_t i = 0; i < scenario.items(satelliteSection); ++i) {
        if (scenario.flag(fields().satellite.transmits, i)) {
            rows.push_back(i);
        }
    }
    if (rows.empty()) {
        scenario.reject(fields().satellite.transmits, "must be true for at least one satellite");
    }
    return rows;
}

double antennaPattern(const Station& station, Vec3 target) {
    const Vec3 direction = unit(target - station.position);
    return sinc(dot(direction, station.apertureLength)) *
           sinc(dot(direction, station.apertureHeight));
}

Vec3 Constellation::Satellite::believedPosition(const Motion& motion) const {
    return motion.position + TrackFrame(motion).toWorld(offset);
}

Constellation::Constellation(const Scenario& scenario)
    : place_(sceneCentre(scenario)), target_(toCartesian(wgs84, place_)),
      transmitters_(transmittingSatellites(scenario)),
      pulses_(countOf(scenario, fields().radar.pulses)),
      prf_(scenario.quantity(fields().radar.prf)),
      jitter_(countOf(scenario, fields().seed), "phase noise"),
      spotlight_(scenario.word(fields().antenna.pointing) == "spotlight"),
      movesInFlight_(scenario.flag(fields().effects.motion)),
      hasPatterns_(scenario.flag(fields().effects.antennaPatterns)) {
    const Fields& f = fields();
    const double wavelength = speedOfLight / scenario.quantity(f.radar.carrier);
    apertureLength_ = scenario.quantity(f.antenna.length) / wavelength;
    apertureHeight_ = scenario.quantity(f.antenna.height) / wavelength;
    const auto type = chosen<PathType>(scenario, f.platform.path);
    const auto designedPaths = type == PathType::orbit ? orbitalPaths : airbornePaths;
    const Paths paths = type == PathType::imported
                            ? importPaths(scenario)
                            : designedPaths(scenario, place_, readFormation(scenario));
    centre_ = paths.front();
    reference_ = centre_(0);
    for (std::size_t i = 0; i + 1 < paths.size(); ++i) {
        Satellite& satellite = satellites_.emplace_back(readSatellite(scenario, i, paths[i + 1]));
        const Motion motion = satellite.path(0);
        satellite.boresight =
            TrackFrame(motion).fromWorld(unit(target_ - satellite.believedPosition(motion)));
    }
    requireAboveHorizon(scenario);
}

Paths Constellation::importPaths(const Scenario& scenario) {
    const ImportedOrbits orbits(scenario);
    const Instant middle = orbits.middle(place_, static_cast<double>(pulses_) / prf_);
    middleTime_ = orbits.centre().format(middle);
    known_ = orbits.known(middle);
    const std::size_t count = scenario.items(satelliteSection);
    Formation formation = readFormation(scenario);
    for (std::size_t i = 0; i < count; ++i) {
        formation.members -= orbits.own(i) ? 1 : 0;
    }
    Paths paths{orbits.centre().path(middle)};
    for (std::size_t i = 0, member = 0; i < count; ++i) {
        const std::optional<Ephemeris>& own = orbits.own(i);
        paths.push_back(own ? own->path(middle)
                            : neighbourOf(paths.front(), formation.member(member++)));
    }
    return paths;
}

Constellation::Satellite Constellation::readSatellite(const Scenario& scenario, std::size_t index,
                                                      Path path) {
    const SatelliteFields& f = fields().satellite;
    const auto read = [&](const Field& field) { return scenario.quantity(field, index); };
    Satellite satellite{std::move(path),
                        {read(f.offsetAlong), read(f.offsetAcross), read(f.offsetUp)},
                        {read(f.errorAlong), read(f.errorAcross), read(f.errorUp)},
                        read(f.errorPeriod)};
    if (scenario.flag(fields().effects.clockErrors)) {
        satellite.clockOffset = read(f.clockOffset);
        satellite.clockDrift = read(f.clockDrift);
        satellite.phaseOffset = read(f.phaseOffset) / 360;
        satellite.phaseNoise = read(f.phaseNoise) / 360;
    }
    return satellite;
}

void Constellation::requireAboveHorizon(const Scenario& scenario) const {
    const Vec3 up = compassAt(place_).up;
    for (std::size_t i = 0; i < satellites_.size(); ++i) {
        const auto isHidden = [&](std::size_t pulse) {
            const Satellite& satellite = satellites_[i];
            const Vec3 position = satellite.believedPosition(satellite.path(timeOf(pulse)));
            return !(dot(position - target_, up) > 1e-3);
        };
        if (isHidden(pulses_ / 2)) {
            scenario.reject(fields().satellite.offsetUp,
                            "leaves this satellite below the scene's horizon; raise it, or bring "
                            "it closer to the formation's centre",
                            i);
        }
        constexpr std::size_t steps = 16;
        for (std::size_t step = 0; step <= steps; ++step) {
            if (isHidden((pulses_ - 1) * step / steps)) {
                scenario.reject(fields().radar.pulses,
                                "last until the scene is over the horizon; use fewer pulses or a "
                                "higher pulse rate");
            }
        }
    }
}

double Constellation::timeOf(std::size_t pulse) const {
    return Axis::around(0, 1, pulses_).at(pulse) / prf_;
}

std::vector<Figure> Constellation::passFigures() const {
    if (middleTime_.empty()) {
        return {};
    }
    const View view = viewOf(reference_, target_);
    // The time is rounded, so the squint's last digits mean nothing. Adding 0 mends a minus zero.
    return {{"look_angle", "Look angle at " + middleTime_, view.look / degree, "deg"},
            {"squint", "Squint", std::round(100 * view.squint / degree) / 100 + 0.0, "deg"}};
}

Motion Constellation::motionOf(std::size_t satellite, double time) const {
    const Satellite& flown = satellites_.at(satellite);
    const Motion motion = flown.path(time);
    return {flown.believedPosition(motion), motion.velocity, motion.up};
}

cw::Beam Constellation::beamOf(std::size_t satellite, double time) const {
    return aim(satellites_.at(satellite), satellites_[satellite].path(time));
}

cw::Beam Constellation::aim(const Satellite& satellite, const Motion& motion) const {
    const Vec3 believed = satellite.believedPosition(motion);
    const Vec3 boresight =
        spotlight_ ? unit(target_ - believed) : TrackFrame(motion).toWorld(satellite.boresight);
    return {believed, boresight, unit(perpendicular(motion.velocity, boresight)), apertureLength_,
            apertureHeight_};
}

Constellation::Pose Constellation::poseOf(const Satellite& satellite, double time) const {
    const Motion motion = satellite.path(time);
    const cw::Beam beam = aim(satellite, motion);
    const double swing =
        satellite.errorPeriod > 0 ? std::cos(twoPi * time / satellite.errorPeriod) : 1;
    Station station{beam.origin + swing * TrackFrame(motion).toWorld(satellite.error)};
    if (hasPatterns_) {
        station.apertureLength = beam.length * beam.lengthwise;
        station.apertureHeight = beam.height * cross(beam.boresight, beam.lengthwise);
    }
    return {beam.origin, motion.velocity, station};
}

void Constellation::flyPulse(std::size_t pulse, std::size_t slot, Simulation& simulation) const {
    Collection& collection = simulation.collection;
    const double time = timeOf(pulse);
    std::vector<Pose> poses;
    poses.reserve(satellites_.size());
    // A clock that is ahead sends early, and then finds every echo late.
    for (const Satellite& satellite : satellites_) {
        const double jitter =
            std::numbers::sqrt2 *
            jitter_.complexNormal(pulse * satellites_.size() + poses.size()).real();
        Station& station = poses.emplace_back(poseOf(satellite, time)).station;
        station.delay = -(satellite.clockOffset + satellite.clockDrift * time);
        station.phase = satellite.phaseOffset + satellite.phaseNoise * jitter;
    }

    double outward = 0;
    for (std::size_t n = 0; n < transmitters_.size(); ++n) {
        const Pose& pose = poses[transmitters_[n]];
        collection.txPosition[n * collection.pulses + slot] = pose.believed;
        simulation.tx[n * collection.pulses + slot] = pose.station;
        outward += distance(pose.believed, target_) / static_cast<double>(transmitters_.size());
    }

    for (std::size_t m = 0; m < satellites_.size(); ++m) {
        Pose pose = poses[m];
        if (movesInFlight_) {
            const Vec3 back = pose.believed - target_;
            const double flight =
                (outward + length(back)) / (speedOfLight - dot(pose.velocity, unit(back)));
            pose = poseOf(satellites_[m], time + flight);
        }
        pose.station.delay = -poses[m].station.delay;
        pose.station.phase = -poses[m].station.phase;
        const std::size_t index = m * collection.pulses + slot;
        collection.rxPosition[index] = pose.believed;
        collection.referenceDelay[index] =
            (outward + distance(pose.believed, target_)) / speedOfLight;
        simulation.rx[index] = pose.station;
    }
}

Simulation Constellation::fly(std::span<const std::size_t> pulses) const {
    Simulation simulation;
    simulation.tx.resize(transmitters_.size() * pulses.size());
    simulation.rx.resize(satellites_.size() * pulses.size());
    Collection& collection = simulation.collection;
    collection.frame = Frame::earth;
    collection.sceneCenter = target_;
    collection.groundHeight = place_.height;
    collection.transmitters = transmitters_.size();
    collection.receivers = satellites_.size();
    collection.pulses = pulses.size();
    collection.txPosition.resize(simulation.tx.size());
    collection.rxPosition.resize(simulation.rx.size());
    collection.referenceDelay.resize(simulation.rx.size());
    tbb::parallel_for(tbb::blocked_range<std::size_t>(0, pulses.size(), 256), [&](auto slots) {
        for (std::size_t slot = slots.begin(); slot < slots.end(); ++slot) {
            flyPulse(pulses[slot], slot, simulation);
        }
    });
    return simulation;
}

} // namespace cw::sar
