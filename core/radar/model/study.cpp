#include "core/radar/model/study.hpp"

#include "core/geometry/beam.hpp"
#include "core/radar/echo/speckle.hpp"
#include "core/radar/model/world.hpp"

namespace cw::radar {

Study::Study(const Scenario& scenario) : world_(std::make_shared<const World>(scenario)) {}

const Sensor& Study::sensor() const {
    return world_->radar.sensor;
}

std::size_t Study::bytesPerStream() const {
    return targets() * (sizeof(Complex) + sensor().pulses * sizeof(Arrival)) +
           world_->clutterSnapshots() * Speckle::bytesPerSnapshot(world_->speckleLength());
}

std::unique_ptr<Feed> Study::open(Backend& backend) const {
    return openFeed(*world_, backend);
}

Report Study::report() const {
    return reportOn(*world_);
}

const Waveform& Study::waveform() const {
    return world_->radar.waveform;
}

double Study::lastRange() const {
    return world_->radar.lastRange;
}

double Study::beamwidth() const {
    return beamwidthOf(world_->antenna.length);
}

std::size_t Study::targets() const {
    return world_->targets.size();
}

int Study::swerling(std::size_t target) const {
    return world_->targets.at(target).swerling;
}

Truth Study::truth(std::size_t target, double time) const {
    const Course& course = world_->targets.at(target).course;
    return {course.rangeAt(time), course.velocityAt(time), course.acceleration,
            world_->targets[target].azimuth};
}

Exposure Study::exposure(std::size_t target, std::size_t frame, std::size_t burst,
                         std::size_t beam) const {
    return world_->exposure(world_->targets.at(target), frame, burst, beam);
}

double Study::jamming(std::size_t beam) const {
    return std::pow(world_->jammerAmplitude(beam), 2);
}

} // namespace cw::radar
