#include "core/transponder/secondary/pulse_meter.hpp"

namespace cw::transponder {
namespace {

/// Of a unit pulse that many samples from its middle, after a filter as wide as the rate. Its
/// ringing is left out, since that differs from receiver to receiver.
float heightAt(const PulseShape& shape, float offset) {
    constexpr int pieces = 32;
    const double width = pulseWidth * shape.samplesPerMicrosecond;
    double height = 0;
    for (int piece = 0; piece < pieces; ++piece) {
        height += sinc(offset + width * ((piece + 0.5) / pieces - 0.5)) * width / pieces;
    }
    return std::abs(offset) < width / 2 + 1 ? static_cast<float>(std::max(height, 0.0)) : 0;
}

PulseShape shapeAt(double rate) {
    PulseShape shape{.rate = rate, .samplesPerMicrosecond = static_cast<float>(rate * 1e-6)};
    const float reach = 0.32F * shape.samplesPerMicrosecond + 1.1F;
    shape.taps = std::min(roundUp(static_cast<int>(std::ceil(2 * reach)), 4), PulseShape::mostTaps);
    for (int phase = 0; phase < PulseShape::phases; ++phase) {
        PulseShape::Row& row = shape.rows[phase];
        row.lead = 1 - static_cast<float>(shape.taps) / 2 -
                   (static_cast<float>(phase) + 0.5F) / PulseShape::phases;
        float taken = 0;
        for (int tap = 0; tap < shape.taps; ++tap) {
            const float offset = row.lead + static_cast<float>(tap);
            const float height = heightAt(shape, offset);
            row.heights[PulseShape::mostTaps + tap] = height;
            row.gate[tap] = std::min(1.6F * height, 1.0F);
            row.surround[tap] = std::clamp(reach - std::abs(offset), 0.0F, 1.0F);
            row.gateSum += row.gate[tap];
            taken += row.gate[tap] * height * height;
            shape.energy += height * height / PulseShape::phases;
        }
        for (std::size_t part = 0; part < row.weights.size(); ++part) {
            row.weights[part] = row.gate[part / 2] / taken;
        }
        row.weightSum = row.gateSum / taken;
    }
    return shape;
}

} // namespace

const PulseShape& PulseShape::of(double rate) {
    thread_local PulseShape shape;
    if (shape.rate != rate) {
        shape = shapeAt(rate);
    }
    return shape;
}

PulseMeter::PulseMeter(const Video& video, std::span<const Complex> channel, double before,
                       double after)
    : shape_(PulseShape::of(video.rate)), channel_(channel), start_(video.start),
      before_(static_cast<std::ptrdiff_t>(before * video.rate)),
      after_(static_cast<std::ptrdiff_t>(after * video.rate)),
      noise_(std::max(video.noise, 1e-20F)), floor_(0.8F * std::sqrt(noise_)),
      scatter_(std::sqrt(noise_ / (2 * shape_.energy))),
      steps_(shape_.samplesPerMicrosecond * PulseShape::phases),
      bias_((farthest + 1 - static_cast<float>(shape_.taps) / 2) * PulseShape::phases),
      interval_(1 / video.rate),
      earliest_(static_cast<float>(shape_.taps - before_) / shape_.samplesPerMicrosecond),
      latest_(static_cast<float>(after_ - shape_.taps) / shape_.samplesPerMicrosecond) {}

void PulseMeter::moveTo(double time) {
    // Off the round fractions, at which rounding would depend on where the video starts.
    const auto index = static_cast<std::ptrdiff_t>((time - start_) * shape_.rate + 0.487);
    origin_ = start_ + static_cast<double>(index) * interval_;
    from_ = earliest_;
    to_ = latest_;
    if (index >= before_ && index + after_ <= std::ssize(channel_)) {
        samples_ = channel_.data() + index;
        return;
    }
    padded_.assign(static_cast<std::size_t>(before_ + after_), Complex());
    const std::ptrdiff_t end = std::min(index + after_, std::ssize(channel_));
    for (std::ptrdiff_t i = std::max<std::ptrdiff_t>(index - before_, 0); i < end; ++i) {
        padded_[i - index + before_] = channel_[i];
    }
    samples_ = padded_.data() + before_;
}

float PulseMeter::skew(float at) const {
    const auto [first, row] = place(at);
    const Complex* z = samples(first);
    Quad sums{};
    Quad moments{};
    Quad offsets = row.lead + Quad{0, 1, 2, 3};
    for (int tap = 0; tap < shape_.taps; tap += 4, offsets += 4) {
        const Quad envelope = rootsOf(powersAt(z + tap)) - floor_;
        const Quad weights = quadAt(&row.surround[tap]) * (envelope > 0 ? envelope : Quad{});
        sums += weights;
        moments += weights * offsets;
    }
    const float sum = sumOf(sums) * shape_.samplesPerMicrosecond;
    return sum > 0 && sum < INFINITY ? sumOf(moments) / sum : 0;
}

Pulse PulseMeter::near(float at, float step) const {
    for (int tries = 0; tries < 3; ++tries) {
        const float move = skew(at);
        at += move;
        if (std::abs(move) < step) {
            break;
        }
    }
    return {at, amplitude(at)};
}

float PulseMeter::excess(float from, float to, float power) const {
    const int first = place(std::max(from, from_)).first + shape_.taps / 2;
    const int count = std::max(place(std::min(to, to_)).first + shape_.taps / 2 - first, 0);
    const auto noises = static_cast<float>(count);
    return (energyOf(samples(first), count) - power * shape_.energy - noises * noise_) /
           (std::sqrt(noises + 1) * noise_);
}

bool PulseMeter::holdsMore(float from, float to, float power) const {
    return excess(from, to, power) > 4;
}

bool PulseMeter::holdsLess(float from, float to, float power) const {
    return excess(from, to, power) < -3;
}

} // namespace cw::transponder
