#include "app/bench/direct_sums.hpp"

namespace cw::bench {
namespace {

Exact turn(double turns) {
    return std::polar(1.0, twoPi * (turns - std::rint(turns)));
}

Exact stationFactor(const sar::Station& station, double referenceRange, double frequency,
                    Vec3 patch) {
    const double range = distance(patch, station.position);
    const Vec3 direction = unit(patch - station.position);
    const double gain = sinc(dot(direction, station.apertureLength)) *
                        sinc(dot(direction, station.apertureHeight)) *
                        (referenceRange > 0 ? referenceRange / range : 1);
    return gain * turn(station.phase - frequency * (range / speedOfLight + station.delay));
}

} // namespace

Exact directSample(const sar::Simulation& simulation, std::size_t receiver, std::size_t pulse,
                   std::size_t frequency) {
    const sar::Collection& c = simulation.collection;
    const double hertz = c.frequency.at(frequency);
    const std::size_t received = receiver * c.pulses + pulse;
    Exact sum;
    for (std::size_t i = 0; i < simulation.scene.position.size(); ++i) {
        Vec3 patch = simulation.scene.position[i];
        if (!simulation.scene.velocity.empty()) {
            patch = patch + simulation.time[pulse] * simulation.scene.velocity[i];
        }
        Exact incident;
        for (std::size_t n = 0; n < c.transmitters; ++n) {
            incident += Exact(c.waveform[n * c.frequency.count + frequency]) *
                        stationFactor(simulation.tx[n * c.pulses + pulse],
                                      simulation.referenceRange, hertz, patch);
        }
        sum += incident * Exact(simulation.scene.reflectivity[i]) *
               stationFactor(simulation.rx[received], simulation.referenceRange, hertz, patch);
    }
    return sum * turn(hertz * c.referenceDelay[received]);
}

Exact directPixel(const sar::Collection& collection, std::span<const Complex> samples, Vec3 point) {
    const sar::Collection& c = collection;
    const std::size_t count = c.frequency.count;
    Exact sum;
    for (std::size_t received = 0; received < c.receivers * c.pulses; ++received) {
        const double weight =
            c.beams.empty() ? 1 : c.beams[received].weight(point - c.rxPosition[received]);
        for (std::size_t n = 0; n < c.transmitters && weight > 0; ++n) {
            const double path = distance(c.txPosition[n * c.pulses + received % c.pulses], point) +
                                distance(c.rxPosition[received], point);
            const double delay = path / speedOfLight - c.referenceDelay[received];
            const Exact step = turn(c.frequency.step * delay);
            Exact phasor = weight * turn(c.frequency.start * delay);
            for (std::size_t k = 0; k < count; ++k, phasor *= step) {
                sum += Exact(samples[received * count + k]) *
                       std::conj(Exact(c.waveform[n * count + k])) * phasor;
            }
        }
    }
    double energy = 0;
    for (const Complex value : c.waveform) {
        energy += std::norm(Exact(value));
    }
    return sum / (static_cast<double>(c.receivers * c.pulses) * energy);
}

Exact directLook(const sar::Look& look, const sar::ProfileLayout& layout, const float* profile,
                 Vec3 point) {
    const double path = distance(look.tx, point) + distance(look.rx, point);
    const double bin = (path - look.firstPath) * layout.binsPerMetre;
    const double fraction = bin - std::floor(bin);
    const float* re = profile + static_cast<std::size_t>(bin);
    const float* im = re + layout.stride;
    return ((1 - fraction) * Exact(re[0], im[0]) + fraction * Exact(re[1], im[1])) *
           turn((path - look.phasePath) * layout.turnsPerMetre);
}

} // namespace cw::bench
