#include "core/lunar/signal/gate.hpp"

#include "core/cpu/sample_loops.hpp"

namespace cw::lunar {

std::size_t Gate::sizeFor(const Header& header, double spread) {
    // A filtered chirp rings for some cells past its ends.
    const double ringing = 24 / header.bandwidth;
    return fastFftSize(static_cast<std::size_t>(
        std::ceil((spread + header.pulseLength + ringing) * header.sampleRate)));
}

Gate::Gate(const Header& header, double rate, double spread)
    : rate_(rate), size_(sizeFor(header, spread)), forward_(size_, FftSign::forward),
      inverse_(size_, FftSign::inverse) {
    const auto size = static_cast<double>(size_);
    const auto half = static_cast<std::size_t>(header.bandwidth / header.sampleRate * size / 2);
    frequency_ = Axis::around(header.carrier, rate / size, 2 * half);
    waveform_ =
        Waveform{header.sweep, header.carrier, header.bandwidth, header.pulseLength}.spectrum(
            frequency_);
    const auto bins = static_cast<float>(frequency_.count);
    for (const Complex value : waveform_) {
        filter_.push_back(std::conj(value) / bins);
    }
    level_ = std::sqrt(size * header.pulseLength * rate / bins);
}

SampleRange Gate::around(double time) const {
    const auto size = static_cast<std::int64_t>(size_);
    const std::int64_t first = std::llround(time * rate_) - size / 2;
    return {first, first + size};
}

double Gate::offsetOf(double time) const {
    return time * rate_ - static_cast<double>(around(time).first);
}

// The mixer also moves the band's lowest frequency to the transform's first bin.
void Gate::toSpectrum(const Passage& passage, float scale, Room& room, Complex* spectrum) const {
    const double offset = offsetOf(passage.time);
    const double step = (passage.frequency + frequency_.start - frequency_.middle()) / rate_;
    cpu::mix(room.samples, step * offset - passage.turns, -step, 1, room.samples.data());
    forward_(room.samples, room.bins);
    cpu::mix(std::span(room.bins).first(frequency_.count), 0, offset / static_cast<double>(size_),
             static_cast<float>(scale / level_), spectrum);
}

void Gate::toSamples(const Passage& passage, const Complex* spectrum, Room& room) const {
    const auto size = static_cast<double>(size_);
    const double offset = offsetOf(passage.time);
    const double step = (passage.frequency + frequency_.start - frequency_.middle()) / rate_;
    std::ranges::fill(std::span(room.bins).subspan(frequency_.count), Complex());
    cpu::mix({spectrum, frequency_.count}, 0, -offset / size, static_cast<float>(level_ / size),
             room.bins.data());
    inverse_(room.bins, room.samples);
    cpu::mix(room.samples, passage.turns - step * offset, step, 1, room.samples.data());
}

void Gate::compress(const Complex* spectrum, Room& room) const {
    std::ranges::fill(room.bins, Complex());
    cpu::addProducts(filter_, spectrum, room.bins.data());
    inverse_(room.bins, room.samples);
}

} // namespace cw::lunar
