#include "core/cpu/highway.hpp"
#include "core/cpu/patch_strips.hpp"
#include "core/cpu/sar_kernels.hpp"
#include "core/signal/fft.hpp"

#include <tbb/enumerable_thread_specific.h>
#include <tbb/parallel_for.h>

#include <algorithm>
#include <cstring>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "core/cpu/synthesizer.cpp"
#include <hwy/foreach_target.h>

#include <hwy/contrib/math/math-inl.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace cw::HWY_NAMESPACE {
namespace {

#include "core/cpu/vector_lanes-inl.hpp"

/// The antenna patterns of echo-inl.hpp take this one before their own.
CW_INLINE Floats sinc(Floats x);

#include "core/sar/engine/echo-inl.hpp"

/// Most scenes lie in the main lobe, where a Chebyshev fit is good to 1e-7 and needs no division.
CW_INLINE Floats sinc(Floats x) {
    const Floats square = x * x;
    if (hn::AllTrue(FloatTag(), square < splat<Floats>(1))) [[likely]] {
        return horner(square, 0.999999938F, -1.64492957F, 0.811689651F, -0.190524571F,
                      0.0257028329F, -0.00193834009F);
    }
    return sinc<Floats>(x);
}

/// Patches whose legs are traced before any is spread. Their paths stay in the first-level cache.
constexpr int chunk = 128;
/// A cell sums reflectivity x^p for each power of the taps' polynomials, which fills one cache
/// line. The taps themselves are then worked out once a cell and not once a patch.
constexpr int momentFloats = 2 * sar::spreadTerms;

/// Cells of moments that a thread holds at once, unless one grid has more.
constexpr int cellsInFlight = 1 << 18;

using EchoChunk = std::array<Echo<Floats>, chunk / lanes>;

/// Consecutive grids that are spread together, so that each of their legs is traced only once.
struct GridBatch {
    int first = 0;
    int count = 0;
    std::vector<int> legs{};
};

std::vector<GridBatch> batchesOf(const sar::EchoPlan& plan) {
    // With few patches, passing over the moments takes longer than tracing, so they must stay
    // cached.
    const bool isSparse = std::ssize(plan.patches.x) < 4 * std::ptrdiff_t{plan.cells};
    const int most = divideUp(isSparse ? cellsInFlight / 8 : cellsInFlight, plan.cells);
    const int size = divideUp(plan.grids, divideUp(plan.grids, most));
    std::vector<GridBatch> batches;
    for (int grid = 0; grid < plan.grids; ++grid) {
        GridBatch& batch =
            grid % size == 0 ? batches.emplace_back(GridBatch{grid}) : batches.back();
        ++batch.count;
        for (const int leg : plan.legsOfGrid[grid]) {
            if (std::ranges::count(batch.legs, leg) == 0) {
                batch.legs.push_back(leg);
            }
        }
    }
    return batches;
}

struct Workspace {
    AlignedVector<EchoChunk> paths; ///< [leg]
    AlignedVector<float> moments;   ///< [slot][cell][power][part]
    AlignedVector<Complex> grids;   ///< [grid][cell]
    AlignedVector<Complex> folded;
    AlignedVector<Complex> coarse;
    AlignedVector<float> rows; ///< one pair's spectrum, then the receiver's sum
};

class Synthesizer final : public sar::Synthesizer {
public:
    Synthesizer(const sar::EchoPlan& plan, tbb::task_arena& arena)
        : plan_(plan), arena_(arena), batches_(batchesOf(plan)),
          patches_(cpu::patchesInStrips(plan)), fft_(plan.fftSize, FftSign::forward),
          stride_(roundUp(plan.frequencies + plan.upsampler.stride + lanes, lanes)),
          response_(std::size_t{2} * plan.transmitters * stride_) {
        // Padding repeats the last patch with no reflectivity.
        const auto padded = roundUp<std::size_t>(patches_.size(), lanes);
        for (std::vector<double>* axis : {&patches_.x, &patches_.y, &patches_.z}) {
            axis->resize(padded, axis->empty() ? 0 : axis->back());
        }
        patches_.reflectivity.resize(padded);
        for (std::vector<double>& axis : patches_.velocity) {
            axis.resize(roundUp<std::size_t>(axis.size(), lanes));
        }
        patches_.hidden.resize(patches_.hidden.size() + lanes);
        for (std::size_t i = 0; i < plan.response.size(); ++i) {
            const std::size_t at = i / plan.frequencies * 2 * stride_ + i % plan.frequencies;
            response_[at] = plan.response[i].real();
            response_[at + stride_] = plan.response[i].imag();
        }
        for (int power = 0; power < sar::spreadTerms; ++power) {
            for (int i = 0; i < 2 * sar::spreadTaps; ++i) {
                tapsOfPower_[power][i] = plan.taps[i / 2][power];
            }
        }
    }

    void synthesize(const sar::EchoBlock& block, Complex* samples) override {
        arena_.execute([&] {
            tbb::parallel_for(std::size_t{0}, block.pulses.count, [&](std::size_t pulse) {
                synthesizePulse(block, pulse, samples, workspaces_.local());
            });
        });
    }

private:
    [[nodiscard]] std::size_t gridStride() const { return plan_.cells + sar::spreadTerms; }

    void synthesizePulse(const sar::EchoBlock& block, std::size_t pulse, Complex* samples,
                         Workspace& work) const {
        work.grids.assign(plan_.grids * gridStride(), {});
        work.folded.resize(plan_.fftSize);
        work.coarse.resize(plan_.fftSize + lanes);
        work.rows.resize(4 * stride_);
        work.paths.resize(plan_.legs);
        for (const GridBatch& batch : batches_) {
            spread(batch, &block.legs[pulse * plan_.legs], work);
        }
        if (!block.bodyGrids.empty()) {
            addBodies(&block.bodyGrids[2 * pulse * plan_.grids * plan_.cells], work);
        }
        for (int m = 0; m < plan_.receivers; ++m) {
            const std::size_t received = pulse * plan_.receivers + m;
            for (int n = 0; n < plan_.transmitters; ++n) {
                fold(plan_.gridOfPair[m * plan_.transmitters + n],
                     block.gridStarts[received * plan_.transmitters + n], work);
                fft_(work.folded, work.coarse);
                addTransmitter(n, work);
            }
            finishRow(block.ramps[received], m, block.pulses.first + pulse, work,
                      samples + (m * block.pulses.count + pulse) * plan_.frequencies);
        }
    }

    void addBodies(const float* parts, Workspace& work) const {
        for (int grid = 0; grid < plan_.grids; ++grid, parts += std::ptrdiff_t{2} * plan_.cells) {
            for (int cell = 0; cell < plan_.cells; ++cell) {
                work.grids[grid * gridStride() + cell] +=
                    Complex(parts[cell], parts[plan_.cells + cell]);
            }
        }
    }

    /// 0 for each patch from `at` on that is hidden from the leg, and else 1.
    [[nodiscard]] CW_INLINE Floats seen(const sar::Leg& leg, std::size_t at) const {
        const auto words = hn::LoadU(BitsTag(), &patches_.hidden[leg.word * patches_.shaded + at]);
        const auto hidden =
            hn::And(hn::TestBit(words, hn::Set(BitsTag(), 1U << leg.bit)),
                    hn::FirstN(BitsTag(), std::min<std::size_t>(lanes, patches_.shaded - at)));
        return hn::IfThenZeroElse(hn::RebindMask(FloatTag(), hidden), splat<Floats>(1));
    }

    /// In short loops, whose turns the processor can overlap. In one it would wait for each root.
    void trace(const sar::Leg& leg, std::size_t first, int vectors, EchoChunk& paths) const {
        std::array<std::array<Floats, 3>, chunk / lanes> places;
        for (int i = 0; i < vectors; ++i) {
            std::array<std::array<Doubles, 2>, 6> wide;
            auto& [x, y, z, cell, fraction, turns] = wide;
            CW_UNROLL
            for (int half = 0; half < 2; ++half) {
                const std::size_t at =
                    first + static_cast<std::size_t>(i * lanes + half * lanes / 2);
                x[half] = load(&patches_.x[at]);
                y[half] = load(&patches_.y[at]);
                z[half] = load(&patches_.z[at]);
                if (at < patches_.movers()) {
                    x[half] = moved(x[half], load(&patches_.velocity[0][at]), leg);
                    y[half] = moved(y[half], load(&patches_.velocity[1][at]), leg);
                    z[half] = moved(z[half], load(&patches_.velocity[2][at]), leg);
                }
                traceLeg(leg, plan_.scale, x[half], y[half], z[half], cell[half], fraction[half],
                         turns[half]);
            }
            paths[i].cell = narrow(cell);
            paths[i].fraction = narrow(fraction);
            paths[i].factor.re = narrow(turns);
            if (plan_.weighted) {
                places[i] = {narrow(x), narrow(y), narrow(z)};
            }
        }
        for (int i = 0; i < vectors; ++i) {
            paths[i].factor = unitPhasor(paths[i].factor.re);
        }
        for (int i = 0; plan_.weighted && i < vectors; ++i) {
            const auto& [x, y, z] = places[i];
            paths[i].factor = scaled(paths[i].factor, legGain(leg, x, y, z));
        }
        for (int i = 0; i < vectors; ++i) {
            if (const std::size_t at = first + static_cast<std::size_t>(i) * lanes;
                at < patches_.shaded) {
                paths[i].factor = scaled(paths[i].factor, seen(leg, at));
            }
        }
    }

    static void addMoments(const EchoChunk& a, const EchoChunk& b, const Complex* reflectivity,
                           int vectors, float* moments) {
        // For each patch: the echo times (1, x), and (1, x^2, x^4, x^6). Their products are its
        // moments.
        alignas(64) std::array<float, std::size_t{4} * chunk> echoes;
        alignas(64) std::array<float, std::size_t{4} * chunk> powers;
        alignas(64) std::array<std::int32_t, chunk> offsets;
        for (std::ptrdiff_t i = 0; i < vectors; ++i) {
            const Echo<Floats> path = joinLegs(a[i], b[i]);
            const Phasor<Floats> echo = times(path.factor, load(reflectivity + i * lanes));
            const Floats x = path.fraction;
            const Floats square = x * x;
            const Floats fourth = square * square;
            hn::StoreInterleaved4(echo.re, echo.im, echo.re * x, echo.im * x, FloatTag(),
                                  &echoes[4 * i * lanes]);
            hn::StoreInterleaved4(splat<Floats>(1), square, fourth, fourth * square, FloatTag(),
                                  &powers[4 * i * lanes]);
            hn::Store(hn::ShiftLeft<4>(toInts(path.cell)), IntTag(), &offsets[i * lanes]);
        }
        static_assert(momentFloats == 1 << 4);
        for (std::ptrdiff_t i = 0; i < std::ptrdiff_t{vectors} * lanes; ++i) {
            const Floats echo = hn::LoadDup128(FloatTag(), &echoes[4 * i]);
            const Floats power = hn::LoadDup128(FloatTag(), &powers[4 * i]);
            float* cell = moments + offsets[i];
            CW_UNROLL
            for (int part = 0; part < momentFloats; part += lanes) {
                const auto which =
                    hn::IndicesFromVec(FloatTag(), hn::ShiftRight<2>(hn::Iota(IntTag(), part)));
                store(mulAdd(echo, hn::TableLookupLanes(power, which), load(cell + part)),
                      cell + part);
            }
        }
    }

    void spread(const GridBatch& batch, const sar::Leg* legs, Workspace& work) const {
        const std::size_t slotFloats = std::size_t{momentFloats} * plan_.cells;
        work.moments.resize(std::max(work.moments.size(), batch.count * slotFloats));
        for (std::size_t first = 0; first < patches_.size(); first += chunk) {
            const int vectors =
                static_cast<int>(std::min<std::size_t>(chunk, patches_.size() - first)) / lanes;
            for (const int leg : batch.legs) {
                trace(legs[leg], first, vectors, work.paths[leg]);
            }
            for (int slot = 0; slot < batch.count; ++slot) {
                const auto [a, b] = plan_.legsOfGrid[batch.first + slot];
                addMoments(work.paths[a], work.paths[b], &patches_.reflectivity[first], vectors,
                           &work.moments[slot * slotFloats]);
            }
        }
        for (int slot = 0; slot < batch.count; ++slot) {
            takeMoments(&work.moments[slot * slotFloats],
                        &work.grids[(batch.first + slot) * gridStride()]);
        }
    }

    /// Turns each cell's moments into taps on the grid, and leaves the moments zero.
    void takeMoments(float* moments, Complex* grid) const {
        // Cells far enough apart that one's store is done before the next one's load.
        for (std::ptrdiff_t start = 0; start < sar::spreadTerms; ++start) {
            for (std::ptrdiff_t cell = start; cell < plan_.cells; cell += sar::spreadTerms) {
                float* sums = moments + cell * momentFloats;
                if (sums[0] == 0 && sums[1] == 0 && sums[2] == 0 && sums[3] == 0) {
                    continue;
                }
                auto* out = reinterpret_cast<float*>(grid + cell);
                CW_UNROLL
                for (int part = 0; part < 2 * sar::spreadTaps; part += lanes) {
                    Floats taps = load(out + part);
                    CW_UNROLL
                    for (std::ptrdiff_t power = 0; power < sar::spreadTerms; ++power) {
                        double both = 0;
                        std::memcpy(&both, sums + 2 * power, sizeof both);
                        taps = mulAdd(hn::BitCast(FloatTag(), splat<Doubles>(both)),
                                      load(&tapsOfPower_[power][part]), taps);
                    }
                    store(taps, out + part);
                }
                std::fill_n(sums, momentFloats, 0.0F);
            }
        }
    }

    void fold(int grid, int start, Workspace& work) const {
        std::ranges::fill(work.folded, Complex{});
        const Complex* cells = &work.grids[grid * gridStride()];
        for (int cell = 0, at = start; cell < plan_.cells; at = 0) {
            const int count = std::min(plan_.cells - cell, plan_.fftSize - at);
            multiplyAdd(cells + cell, &plan_.precompensation[at], count, &work.folded[at]);
            cell += count;
        }
    }

    void addTransmitter(int transmitter, Workspace& work) const {
        float* pair = work.rows.data();
        float* sum = pair + 2 * stride_;
        const Upsampler& filter = plan_.upsampler;
        if (filter.factor > 1) {
            upsample<sar::spreadTaps>(filter, work.coarse.data(),
                                      divideUp(plan_.frequencies, filter.factor), pair,
                                      pair + stride_);
        }
        const float* response = &response_[std::size_t{2} * transmitter * stride_];
        for (int k = 0; k < plan_.frequencies; k += lanes) {
            const Phasor<Floats> echo =
                filter.factor > 1 ? planar(pair + k) : load(&work.coarse[k]);
            const Phasor<Floats> total =
                transmitter == 0 ? times(echo, planar(response + k))
                                 : timesPlus(echo, planar(response + k), planar(sum + k));
            store(total.re, sum + k);
            store(total.im, sum + stride_ + k);
        }
    }

    void finishRow(sar::Ramp ramp, int receiver, std::size_t pulse, const Workspace& work,
                   Complex* row) const {
        for (int k = 0; k < plan_.frequencies; k += lanes) {
            const Ints index = hn::Iota(IntTag(), 0) + splat<Ints>(k);
            Phasor<Floats> sample = applyRamp(planar(&work.rows[2 * stride_ + k]), ramp,
                                              hn::ConvertTo(FloatTag(), index));
            if (plan_.noiseAmplitude > 0) {
                sample = addNoise(sample, plan_.noiseAmplitude, plan_.noiseKey, receiver, pulse,
                                  hn::BitCast(BitsTag(), index));
            }
            store(sample, row + k, plan_.frequencies - k);
        }
    }

    [[nodiscard]] CW_INLINE Phasor<Floats> planar(const float* re) const {
        return {load(re), load(re + stride_)};
    }

    const sar::EchoPlan& plan_;
    tbb::task_arena& arena_;
    std::vector<GridBatch> batches_;
    sar::Patches patches_;
    Fft fft_;
    std::size_t stride_;
    AlignedVector<float> response_; ///< [transmitter][part][frequency]
    std::array<std::array<float, momentFloats>, sar::spreadTerms> tapsOfPower_{};
    tbb::enumerable_thread_specific<Workspace> workspaces_;
};

std::unique_ptr<sar::Synthesizer> makeSynthesizer(const sar::EchoPlan& plan,
                                                  tbb::task_arena& arena) {
    return std::make_unique<Synthesizer>(plan, arena);
}

} // namespace
} // namespace cw::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace cw {

HWY_EXPORT(makeSynthesizer);

std::unique_ptr<sar::Synthesizer> cpu::makeSynthesizer(const sar::EchoPlan& plan,
                                                       tbb::task_arena& arena) {
    return HWY_DYNAMIC_DISPATCH(makeSynthesizer)(plan, arena);
}

} // namespace cw
#endif
