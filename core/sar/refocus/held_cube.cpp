#include "core/sar/refocus/held_cube.hpp"

namespace cw::sar {
namespace {

constexpr std::size_t mostBytes = std::size_t{512} << 20;

} // namespace

bool HeldCube::fits(std::size_t samples, std::size_t memory) {
    return samples * sizeof(Complex) <= (memory > 0 ? memory / 4 : mostBytes);
}

HeldCube::HeldCube(const Source& source, const RunContext& context, bool isReadAgain)
    : source_(&source) {
    const std::size_t count = collection().pulses * collection().samplesPerPulse();
    // A device simulates about as fast as the host could feed it.
    if (isReadAgain && source.simulation() != nullptr && context.backend->sharesHostMemory() &&
        fits(count, context.memory)) {
        samples_.resize(count);
    }
}

Job HeldCube::job() {
    if (pulsesKept_ == collection().pulses) {
        return {static_cast<CubeReader*>(this)};
    }
    Job job = source_->job();
    if (!samples_.empty()) {
        pulsesKept_ = 0;
        job.onSamples = std::bind_front(&HeldCube::keep, this);
    }
    return job;
}

std::span<Complex> HeldCube::rows(std::size_t receiver, PulseBlock block) {
    const std::size_t length = collection().frequency.count;
    return std::span(samples_).subspan((receiver * collection().pulses + block.first) * length,
                                       block.count * length);
}

void HeldCube::keep(PulseBlock block, std::span<const Complex> samples) {
    for (std::size_t m = 0; m < collection().receivers; ++m) {
        const std::span<Complex> kept = rows(m, block);
        std::ranges::copy(samples.subspan(m * kept.size(), kept.size()), kept.begin());
    }
    pulsesKept_ = block.first == pulsesKept_ ? pulsesKept_ + block.count : pulsesKept_;
}

void HeldCube::read(PulseBlock block, std::span<Complex> samples) {
    for (std::size_t m = 0; m < collection().receivers; ++m) {
        const std::span<const Complex> kept = rows(m, block);
        std::ranges::copy(kept, samples.subspan(m * kept.size()).begin());
    }
}

} // namespace cw::sar
