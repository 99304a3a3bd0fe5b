#include "core/transponder/messages/codes.hpp"
#include "core/transponder/secondary/mode_ac.hpp"
#include "core/transponder/secondary/pulse_window.hpp"

namespace cw::transponder {
namespace {

/// Sums over the samples of some pulses: each channel times the conjugate of the sum.
struct Products {
    float sum = 0;
    Complex difference{};
    Complex control{};

    [[nodiscard]] float ratio() const { return difference.real() / sum; }
};

/// In microseconds from the reply's time.
std::vector<float> middlesOf(const Reply& reply) {
    std::vector<float> middles;
    if (reply.mode == Mode::ac) {
        const unsigned framed = 1U << lastSlot | unsigned{pulsesOfCode(reply.code)} << 1U | 1U;
        for (int slot = 0; slot <= lastSlot; ++slot) {
            if ((framed >> (lastSlot - slot) & 1U) != 0) {
                middles.push_back(Pulse{pulseWidth / 2}.moved(slot).at);
            }
        }
        return middles;
    }
    middles = {0.25F, 1.25F, 3.75F, 4.75F};
    for (int bit = 0; bit < 8 * reply.length; ++bit) {
        const bool isOne = (reply.bytes[bit / 8] >> (7 - bit % 8) & 1) != 0;
        middles.push_back(static_cast<float>(8 + bit) + (isOne ? 0.25F : 0.75F));
    }
    return middles;
}

std::vector<Products> productsOf(const Video& video, const Reply& reply) {
    const auto windowOf = [&](std::span<const Complex> channel) {
        PulseWindow window(video, channel, 2e-6, 1e-6 * std::max(23, 10 + 8 * reply.length));
        window.moveTo(reply.time);
        return window;
    };
    const PulseWindow sum = windowOf(video.sum);
    const PulseWindow difference = windowOf(video.difference);
    const PulseWindow control = windowOf(video.control);
    std::vector<Products> pulses;
    for (const float middle : middlesOf(reply)) {
        const auto [first, row] = sum.place(sum.local(reply.time) + middle);
        Products pulse;
        for (int tap = 0; tap < sum.shape().taps; ++tap) {
            const Complex z = sum.samples(first)[tap];
            pulse.sum += row.gate[tap] * (std::norm(z) - sum.noise());
            pulse.difference += row.gate[tap] * difference.samples(first)[tap] * std::conj(z);
            pulse.control += row.gate[tap] * control.samples(first)[tap] * std::conj(z);
        }
        pulses.push_back(pulse);
    }
    return pulses;
}

/// Keeps the largest set of pulses that come from one direction. Another reply that touches a
/// pulse pulls its ratios aside, and by another amount each time, since the phases differ.
void dropGarbled(std::vector<Products>& pulses, float noise) {
    const auto agrees = [&](const Products& pulse, const Products& model) {
        if (model.sum <= 0) {
            return false;
        }
        const Complex ratio = model.difference / model.sum;
        const Complex control = model.control / model.sum;
        // Over the noise, since the square of a power may not fit a float.
        const float snr = pulse.sum / noise;
        const float miss = std::norm(pulse.difference / noise - ratio * snr) +
                           std::norm(pulse.control / noise - control * snr);
        const float size = 2 + std::norm(ratio) + std::norm(control);
        return miss < size * snr * (10 + 1e-4F * snr);
    };
    constexpr std::size_t mostModels = 16;
    Products best;
    std::ptrdiff_t most = 0;
    for (std::size_t i = 0; i < pulses.size(); i += divideUp(pulses.size(), mostModels)) {
        const std::ptrdiff_t count = std::ranges::count_if(
            pulses, [&](const Products& pulse) { return agrees(pulse, pulses[i]); });
        if (count > most) {
            most = count;
            best = pulses[i];
        }
    }
    // A pulse agrees with itself, which shows nothing.
    if (most > 1) {
        std::erase_if(pulses, [&](const Products& pulse) { return !agrees(pulse, best); });
    }
}

} // namespace

void measureChannels(const Video& video, Reply& reply) {
    if (video.difference.empty()) {
        return;
    }
    std::vector<Products> pulses = productsOf(video, reply);
    dropGarbled(pulses, video.noise);
    Products all;
    for (const Products& pulse : pulses) {
        all.sum += pulse.sum;
        all.difference += pulse.difference;
        all.control += pulse.control;
    }
    if (all.sum > 0) {
        reply.monopulse = all.ratio();
        reply.control = 10 * std::log10(std::max(std::norm(all.control / all.sum), 1e-10F));
    }
}

} // namespace cw::transponder
