#include "core/transponder/secondary/pulse_window.hpp"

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

PulseShape::Grid gridOf(const PulseShape& shape, float step) {
    constexpr int phases = PulseShape::phases;
    PulseShape::Grid grid;
    for (int k = 0; k < PulseShape::Grid::teeth; ++k) {
        grid.times[k] = static_cast<float>(k) * step;
        const auto shift = std::lround(grid.times[k] * shape.samplesPerMicrosecond * phases);
        for (int phase = 0; phase < phases; ++phase) {
            const auto own = (phase + shift) & (phases - 1);
            grid.places[phase][k] = {static_cast<std::int16_t>((phase + shift - own) / phases),
                                     static_cast<std::int16_t>(2 * own * PulseShape::mostTaps)};
        }
    }
    return grid;
}

PulseShape shapeAt(double rate) {
    PulseShape shape{.rate = rate, .samplesPerMicrosecond = static_cast<float>(rate * 1e-6)};
    const float reach = 0.32F * shape.samplesPerMicrosecond + 1.1F;
    shape.taps = std::min(roundUp(static_cast<int>(std::ceil(2 * reach)), 4), PulseShape::mostTaps);
    for (int phase = 0; phase < PulseShape::phases; ++phase) {
        PulseShape::Row& row = shape.rows[phase];
        const float lead = 1 - static_cast<float>(shape.taps) / 2 -
                           (static_cast<float>(phase) + 0.5F) / PulseShape::phases;
        float taken = 0;
        for (int tap = 0; tap < shape.taps; ++tap) {
            const float offset = lead + static_cast<float>(tap);
            const float height = heightAt(shape, offset);
            row.heights[PulseShape::mostTaps + tap] = height;
            row.gate[tap] = std::min(1.6F * height, 1.0F);
            row.surround[tap] = std::clamp(reach - std::abs(offset), 0.0F, 1.0F);
            row.moments[tap] = row.surround[tap] * offset / shape.samplesPerMicrosecond;
            row.gateSum += row.gate[tap];
            taken += row.gate[tap] * height * height;
            shape.energy += height * height / PulseShape::phases;
        }
        for (int part = 0; part < 2 * PulseShape::mostTaps; ++part) {
            shape.weights[2 * PulseShape::mostTaps * phase + part] = row.gate[part / 2] / taken;
        }
    }
    const float step = std::max(0.25F, 1 / shape.samplesPerMicrosecond);
    shape.slots = {gridOf(shape, -slotSpacing), gridOf(shape, slotSpacing)};
    shape.scans = {gridOf(shape, -step), gridOf(shape, step)};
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

const std::array<Complex, partsOfTurn> phasorsOfParts = [] {
    std::array<Complex, partsOfTurn> phasors;
    for (int part = 0; part < partsOfTurn; ++part) {
        phasors[part] = Complex(std::polar(1.0, twoPi * part / partsOfTurn));
    }
    return phasors;
}();

PulseWindow::PulseWindow(const Video& video, std::span<const Complex> channel, double before,
                         double after)
    : shape_(PulseShape::of(video.rate)), channel_(channel), start_(video.start),
      before_(static_cast<std::ptrdiff_t>(before * video.rate)),
      after_(static_cast<std::ptrdiff_t>(after * video.rate)),
      noise_(std::max(video.noise, 1e-30F)), interval_(1 / video.rate),
      steps_(shape_.samplesPerMicrosecond * PulseShape::phases),
      bias_((farthest + 1 - static_cast<float>(shape_.taps) / 2) * PulseShape::phases),
      earliest_(static_cast<float>(shape_.taps - before_) / shape_.samplesPerMicrosecond),
      latest_(static_cast<float>(after_ - shape_.taps - 2) / shape_.samplesPerMicrosecond) {}

const Complex* PulseWindow::pad(std::ptrdiff_t index) {
    padded_.assign(static_cast<std::size_t>(before_ + after_), Complex());
    const std::ptrdiff_t end = std::min(index + after_, std::ssize(channel_));
    for (std::ptrdiff_t i = std::max<std::ptrdiff_t>(index - before_, 0); i < end; ++i) {
        padded_[i - index + before_] = channel_[i];
    }
    return padded_.data() + before_;
}

} // namespace cw::transponder
