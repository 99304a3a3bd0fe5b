#include "core/burst/rsp/power_kernel.hpp"
#include "core/cpu/burst_kernels.hpp"
#include "core/cpu/highway.hpp"
#include "core/cpu/workers.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "core/cpu/burst_powers.cpp"
#include <hwy/foreach_target.h>

#include <hwy/contrib/math/math-inl.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace cw::HWY_NAMESPACE {
namespace {

#include "core/cpu/vector_lanes-inl.hpp"

#include "core/cpu/lane_fft-inl.hpp"

CW_INLINE Floats signedBits(Ints word, int skipped, int bits) {
    return hn::ConvertTo(FloatTag(),
                         hn::ShiftRightSame(hn::ShiftLeftSame(word, skipped), 32 - bits));
}

#include "core/burst/rsp/decode-inl.hpp"
#include "core/burst/rsp/power-inl.hpp"

using burst::rsp::LaneColumns;
using burst::rsp::PowerShape;

/// Loads a word from each of some beamlets.
struct Words {
    std::ptrdiff_t first;
    /// The bytes from one to the next, or 0 if the beamlets do not fill a vector.
    int pitch;
    Ints offsets;

    __attribute__((always_inline)) Ints operator()(const std::byte* end) const {
        const auto* words = reinterpret_cast<const std::int32_t*>(end + first - 4);
        if (pitch == 8) {
            return hn::ConcatOdd(IntTag(), hn::LoadU(IntTag(), words - 1 + lanes),
                                 hn::LoadU(IntTag(), words - 1));
        }
        return pitch == 4 ? hn::LoadU(IntTag(), words) : hn::GatherOffset(IntTag(), words, offsets);
    }
};

/// One pass of one spectrum. It goes frame by frame, so that each packet is fetched once.
template <std::size_t Length>
void sumFrames(const PowerShape& shape, const LaneColumns& lane, const std::byte* const* rows,
               const float* weights, float* sums) {
    const std::ptrdiff_t pitch = shape.columns;
    for (std::size_t k = 0; k < Length; ++k) {
        std::fill_n(sums + k * pitch, roundUp(lane.beamlets, lanes), 0.0F);
    }
    for (int frame = 0; frame < shape.average; ++frame, rows += shape.fine) {
        for (int beamlet = 0; beamlet < lane.beamlets; beamlet += lanes) {
            const int left = lane.beamlets - beamlet;
            const Words words{std::ptrdiff_t{beamlet} * lane.toNextBeamlet,
                              left >= lanes ? lane.toNextBeamlet : 0,
                              hn::Min(hn::Iota(IntTag(), 0), splat<Ints>(left - 1)) *
                                  splat<Ints>(lane.toNextBeamlet)};
            std::array<Floats, Length> powers;
            CW_UNROLL
            for (std::size_t k = 0; k < Length; ++k) {
                powers[k] = load(sums + k * pitch + beamlet);
            }
            addFrame(shape, rows, weights, words, powers);
            CW_UNROLL
            for (std::size_t k = 0; k < Length; ++k) {
                store(powers[k], sums + k * pitch + beamlet);
            }
        }
    }
}

auto frameSummer(int length) {
    constexpr std::array summers{sumFrames<1>, sumFrames<2>, sumFrames<4>, sumFrames<8>,
                                 sumFrames<16>};
    return summers[std::countr_zero<unsigned>(length)];
}

} // namespace
} // namespace cw::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace cw {

HWY_EXPORT(frameSummer);

namespace {

class CpuPowerKernel final : public burst::rsp::PowerKernel {
public:
    CpuPowerKernel(burst::rsp::PowerPlan plan, tbb::task_arena& arena)
        : plan_(std::move(plan)), workers_(arena, 0) {}

    void sum(std::span<const std::byte* const> rows, float* powers) override {
        const burst::rsp::PowerShape& shape = plan_.shape;
        const auto sumFrames = HWY_DYNAMIC_DISPATCH(frameSummer)(shape.passLength());
        const auto cycles =
            static_cast<double>(2 * shape.hop() * shape.passes() * plan_.lanes.front().beamlets);
        const auto task = [&](std::ptrdiff_t index, float* /*scratch*/) {
            const burst::rsp::LaneColumns& lane = plan_.lanes[index / shape.spectra];
            const auto spectrum = static_cast<int>(index % shape.spectra);
            for (int pass = 0; pass < shape.passes(); ++pass) {
                sumFrames(shape, lane, &rows[index * shape.hop()],
                          &plan_.weights[std::size_t{2} * pass * shape.fine],
                          powers + shape.placeOf(spectrum, pass, 0) + lane.firstColumn);
            }
        };
        workers_.run(std::ssize(plan_.lanes) * shape.spectra, cycles, task);
    }

private:
    burst::rsp::PowerPlan plan_;
    cpu::Workers workers_;
};

} // namespace

std::unique_ptr<burst::rsp::PowerKernel> cpu::makePowerKernel(const burst::rsp::PowerPlan& plan,
                                                              tbb::task_arena& arena) {
    return std::make_unique<CpuPowerKernel>(plan, arena);
}

} // namespace cw
#endif
