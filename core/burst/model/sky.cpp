#include "core/burst/model/sky.hpp"

#include "core/burst/model/profile.hpp"
#include "core/burst/model/pulse_train.hpp"

namespace cw::burst {

std::vector<TruePulse> listPulses(const Sky& sky, const Band& band, std::int64_t samples) {
    const double start = -band.sampleTime / 2;
    const double end = start + static_cast<double>(samples) * band.sampleTime;
    std::vector<TruePulse> all;
    const auto add = [&](const Pulse& pulse, double time, double snr, std::size_t item,
                         bool ofPulsar) {
        const double last = time + band.sweep(pulse.dm) * band.sampleTime;
        all.push_back({time, pulse.dm, pulse.width, snr, static_cast<int>(item), ofPulsar,
                       time - pulse.width / 2 >= start && last + pulse.width / 2 <= end});
    };
    for (std::size_t item = 0; item < sky.bursts.size(); ++item) {
        add(sky.bursts[item], sky.bursts[item].time, sky.bursts[item].snr, item, false);
    }
    for (std::size_t item = 0; item < sky.pulsars.size(); ++item) {
        const Pulse& pulse = sky.pulsars[item].pulse;
        const double period = sky.pulsars[item].period;
        const PulseTrain train(sky, item);
        const double earliest = start - band.sweep(pulse.dm) * band.sampleTime;
        const auto stop = std::llround(std::ceil((end - pulse.time) / period));
        for (auto k = std::llround(std::ceil((earliest - pulse.time) / period)); k < stop; ++k) {
            if (const double strength = train.strength(k); strength > 0) {
                add(pulse, pulse.time + static_cast<double>(k) * period, pulse.snr * strength, item,
                    true);
            }
        }
    }
    return all;
}

IdealBoxcar idealBoxcar(const Pulse& pulse, const Band& band) {
    const SweptPulse::Boxcar best =
        SweptPulse(pulse, band).bestBoxcar(pulse.time / band.sampleTime);
    return {pulse.time + best.center * band.sampleTime, best.width * band.sampleTime};
}

} // namespace cw::burst
