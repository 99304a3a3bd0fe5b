#include "core/radar/echo/speckle.hpp"

namespace cw::radar {
namespace {

/// In these units a patch's distance in metres is its delay in samples.
constexpr double sampleRate = speedOfLight / 2;
/// The farthest that a patch drifts, in cells.
constexpr double drift = 0.25;
/// Only its phases' randomness is wanted of the carrier. With so many turns in a cell, two
/// snapshots are alike about once in a million.
constexpr double carrier = 0x1p22 * sampleRate;

sar::Simulation cloudOf(std::span<const double> powers, double firstDelay,
                        std::vector<Complex> spectrum, const Random& random) {
    const std::size_t length = spectrum.size();
    // Delays wrap round after the length, and this keeps every patch in front of the antenna.
    const double distance = 2 * static_cast<double>(length);
    sar::Simulation cloud;
    cloud.time = {0, 1};
    cloud.tx = cloud.rx = std::vector<sar::Station>(cloud.time.size());
    sar::Collection& collection = cloud.collection;
    collection.receivers = collection.transmitters = 1;
    collection.pulses = cloud.time.size();
    collection.frequency = Axis::around(carrier, sampleRate / static_cast<double>(length), length);
    collection.waveform = std::move(spectrum);
    collection.referenceDelay.assign(collection.pulses, distance / sampleRate);
    collection.sceneCenter = {distance, 0, 0};

    const std::size_t perCell = Speckle::patchesPerCell(powers.size());
    const double share = 1 / static_cast<double>(perCell);
    for (std::size_t patch = 0; patch < powers.size() * perCell; ++patch) {
        if (const double power = powers[patch / perCell]; power > 0) {
            const double cell = (static_cast<double>(patch) + random.uniform(2 * patch)) * share;
            cloud.scene.position.push_back({distance + firstDelay + cell, 0, 0});
            cloud.scene.velocity.push_back({drift * (2 * random.uniform(2 * patch + 1) - 1), 0, 0});
            cloud.scene.reflectivity.emplace_back(std::sqrt(power * share));
        }
    }
    return cloud;
}

} // namespace

std::size_t Speckle::patchesPerCell(std::size_t cells) {
    constexpr std::size_t mostPatches = 1 << 20;
    return std::clamp<std::size_t>(mostPatches / cells, 2, 16);
}

std::size_t Speckle::bytesPerSnapshot(std::size_t length) {
    // The synthesizer's grid and its transform are each about three times as long.
    return 10 * length * sizeof(Complex) + 2 * sizeof(sar::Leg);
}

Speckle::Speckle(std::span<const double> powers, double firstDelay, std::vector<Complex> spectrum,
                 const Random& random, Backend& backend)
    : cloud_(cloudOf(powers, firstDelay, std::move(spectrum), random)), plan_(cloud_),
      synthesizer_(backend.sarKernels().synthesizer(plan_)) {
    cloud_.scene = {};
}

void Speckle::draw(std::span<const double> times, Complex* snapshots) {
    sar::EchoBlock block = plan_.block({0, 1});
    block.pulses.count = times.size();
    block.legs = std::vector(times.size(), block.legs.front());
    block.gridStarts = std::vector(times.size(), block.gridStarts.front());
    block.ramps = std::vector(times.size(), block.ramps.front());
    for (std::size_t i = 0; i < times.size(); ++i) {
        block.legs[i].time = times[i];
    }
    synthesizer_->synthesize(block, snapshots);
}

} // namespace cw::radar
