#include "core/radar/files/stream_cut.hpp"

#include "core/cpu/fir.hpp"

#include <tbb/parallel_for.h>

#include <algorithm>

namespace cw::radar {
namespace {

template <class T>
std::vector<T> withFirst(T first, std::vector<T> rest) {
    rest.insert(rest.begin(), first);
    return rest;
}

Shape shapeOfCut(const SampleArray& stream, std::size_t pulses, std::size_t samples) {
    Slab pulse = stream.whole();
    stream.narrow(pulse, Role::sample, 0, samples);
    return withFirst(pulses, pulse.count);
}

/// Its axes are the pulses and then those of the stream.
class WholeCut final : public StoredArray {
public:
    WholeCut(SampleArray stream, PulseGrid grid, std::size_t pulses, std::size_t samples)
        : StoredArray(stream.stored->format(), shapeOfCut(stream, pulses, samples)),
          stream_(std::move(stream)), grid_(std::move(grid)),
          sampleAxis_(std::ranges::find(stream_.roles, Role::sample) - stream_.roles.begin()) {}

    void read(const Slab& slab, std::span<char> bytes) const override {
        const std::size_t pulses = slab.count[0];
        const std::size_t pulseBytes = bytes.size() / pulses;
        const auto readPulses = [&](std::size_t first, std::size_t count) {
            Slab part{{slab.start.begin() + 1, slab.start.end()},
                      {slab.count.begin() + 1, slab.count.end()}};
            part.start[sampleAxis_] += startOf(slab.start[0] + first);
            part.count[sampleAxis_] *= count;
            stream_.stored->read(part, bytes.subspan(first * pulseBytes, count * pulseBytes));
        };
        const std::size_t last = slab.start[0] + pulses - 1;
        if (sampleAxis_ == 0 &&
            startOf(last) - startOf(slab.start[0]) == (pulses - 1) * slab.count[1]) {
            readPulses(0, pulses);
        } else {
            tbb::parallel_for(std::size_t{0}, pulses, [&](std::size_t q) { readPulses(q, 1); });
        }
    }

private:
    [[nodiscard]] std::size_t startOf(std::size_t pulse) const {
        return static_cast<std::size_t>(grid_.startOf(pulse));
    }

    SampleArray stream_;
    PulseGrid grid_;
    std::size_t sampleAxis_;
};

/// Complex floats as [pulse][channel][sample].
class InterpolatedCut final : public StoredArray {
public:
    InterpolatedCut(SampleArray stream, PulseGrid grid, std::size_t pulses, std::size_t samples)
        : StoredArray({.order = std::endian::native},
                      {pulses, stream.length(Role::channel), samples}),
          stream_(std::move(stream)), grid_(std::move(grid)) {}

    void read(const Slab& slab, std::span<char> bytes) const override {
        const std::size_t pulseBytes = bytes.size() / slab.count[0];
        tbb::parallel_for(std::size_t{0}, slab.count[0], [&](std::size_t q) {
            readPulse(slab, slab.start[0] + q, reinterpret_cast<Complex*>(&bytes[q * pulseBytes]));
        });
    }

private:
    static constexpr std::size_t reach = 24;
    using Taps = std::array<float, 2 * reach>;

    /// A sinc under a Blackman window, for a place `fraction` past tap reach - 1. It is true to
    /// -70 dB over the middle 86 % of the band.
    static Taps tapsFor(double fraction) {
        Taps taps{};
        // From one tap to the next the sine changes only its sign, and the window turns by a step.
        double sine = std::sin(pi * fraction) / pi;
        std::complex<double> turn = std::polar(1.0, pi * (1 - fraction) / reach - pi);
        const std::complex<double> step = std::polar(1.0, pi / reach);
        for (std::size_t tap = 0; tap < taps.size(); ++tap, sine = -sine, turn *= step) {
            const double x = static_cast<double>(tap) - (reach - 1) - fraction;
            const double window = 0.34 + turn.real() * (0.5 + 0.16 * turn.real());
            taps[tap] = static_cast<float>(std::abs(x) < 1 ? sinc(x) * window : sine / x * window);
        }
        return taps;
    }

    void readPulse(const Slab& slab, std::size_t pulse, Complex* out) const {
        const double start = grid_.startOf(pulse) + static_cast<double>(slab.start[2]);
        const auto whole = static_cast<std::size_t>(start);
        const std::size_t samples = slab.count[2];
        // Beyond its ends the stream is taken to be zero.
        const std::size_t before = std::min(whole, reach - 1);
        const std::size_t end = std::min(whole + samples + reach, stream_.length(Role::sample));
        Slab needed = stream_.whole();
        stream_.narrow(needed, Role::sample, whole - before, end - whole + before);
        stream_.narrow(needed, Role::channel, slab.start[1], slab.count[1]);
        std::vector<char> bytes(stream_.stored->bytesOf(needed));
        stream_.stored->read(needed, bytes);

        const Packing packing = stream_.packingOf(needed);
        const Taps taps = tapsFor(start - static_cast<double>(whole));
        std::vector<Complex> row(samples + taps.size());
        for (int channel = 0; channel < packing.channels; ++channel) {
            convertSamples(packing.conversion,
                           &bytes[packing.partOf(channel, 0) * packing.conversion.format.width],
                           std::span(row).subspan(reach - 1 - before, packing.samples));
            cpu::correlate(taps, row.data(), {out + channel * samples, samples});
        }
    }

    SampleArray stream_;
    PulseGrid grid_;
};

} // namespace

double PulseGrid::startOf(std::size_t pulse) const {
    const std::size_t perFrame = pulsesPerBurst * intervals.size();
    const std::size_t frame = pulse / perFrame;
    double start = first + static_cast<double>(frame) * frameLength;
    std::size_t left = pulse % perFrame;
    for (const double interval : intervals) {
        const std::size_t passed = std::min(left, pulsesPerBurst);
        start += static_cast<double>(passed) * interval;
        left -= passed;
    }
    return start;
}

bool PulseGrid::isWhole() const {
    const auto whole = [](double value) { return value == std::floor(value); };
    return whole(frameLength) && std::ranges::all_of(intervals, whole);
}

SampleArray cutIntoPulses(const SampleArray& stream, const PulseGrid& grid, std::size_t pulses,
                          std::size_t samples) {
    if (grid.isWhole()) {
        return {std::make_shared<WholeCut>(stream, grid, pulses, samples),
                withFirst(Role::pulse, stream.roles), stream.gain};
    }
    return {std::make_shared<InterpolatedCut>(stream, grid, pulses, samples),
            {Role::pulse, Role::channel, Role::sample}};
}

} // namespace cw::radar
