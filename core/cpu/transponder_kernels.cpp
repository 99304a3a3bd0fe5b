#include "core/cpu/transponder_kernels.hpp"

#include "core/cpu/highway.hpp"

#include <tbb/enumerable_thread_specific.h>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "core/cpu/transponder_kernels.cpp"
#include <hwy/foreach_target.h>

#include <hwy/contrib/math/math-inl.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace cw::HWY_NAMESPACE {
namespace {

#include "core/transponder/slice_lanes-inl.hpp"

using LevelTag = hn::CappedTag<transponder::Level, transponder::flagsInWord>;
using Levels = hn::Vec<LevelTag>;

CW_INLINE Levels load(const transponder::Level* from) {
    return hn::LoadU(LevelTag(), from);
}
template <class V>
CW_INLINE V least(V a, V b) {
    return hn::Min(a, b);
}
CW_INLINE Levels most(Levels a, Levels b) {
    return hn::Max(a, b);
}
CW_INLINE Levels halfway(Levels a, Levels b) {
    return hn::AverageRound(a, b);
}
CW_INLINE Levels sum(Levels a, Levels b) {
    return hn::SaturatedAdd(a, b);
}
CW_INLINE Levels excess(Levels a, Levels b) {
    return hn::SaturatedSub(a, b);
}
CW_INLINE Floats bitsAsNumber(Floats x) {
    return hn::ConvertTo(FloatTag(), hn::BitCast(IntTag(), x));
}

#include "core/transponder/engine/front-inl.hpp"

/// Of the cells from `first` on. Those from `end` on have a power of NaN.
CW_INLINE CellSums loadCells(const transponder::NoiseCell* cells, int first, int end) {
    CellSums values;
    hn::LoadInterleaved3(FloatTag(), &cells[first].re, values.sum.re, values.sum.im, values.power);
    values.power = hn::IfThenElse(hn::FirstN(FloatTag(), std::min(end - first, lanes)),
                                  values.power, splat<Floats>(NAN));
    return values;
}

#include "core/transponder/engine/noise-inl.hpp"

using namespace transponder;

/// Outputs of the decimating filter are made so many at a time, from inputs in the first cache.
constexpr int chunk = 128;

Planes planesIn(AlignedVector<float>& memory, int length, int channel) {
    const std::ptrdiff_t pitch = length + 2 * rowMargin;
    float* first = memory.data() + 2 * pitch * channel + rowMargin;
    return {first, first + pitch};
}

CW_INLINE void put(Phasor<Floats> values, Planes to) {
    store(values.re, to.re);
    store(values.im, to.im);
}

/// Both parts of a sample come in one load, and shifts split them.
template <class Pair, bool IsSigned>
void unpackPairs(const Conversion& conversion, const std::byte* stored, int count, Planes out) {
    constexpr int bits = 4 * sizeof(Pair);
    const auto scale = splat<Floats>(conversion.scale);
    const auto less = splat<Floats>(-conversion.middle);
    for (int i = 0; i < count; i += lanes) {
        const auto narrow =
            hn::LoadU(hn::Rebind<Pair, FloatTag>(), reinterpret_cast<const Pair*>(stored) + i);
        Ints pair;
        if constexpr (bits == 8) {
            pair = hn::PromoteTo(IntTag(), narrow);
        } else {
            pair = narrow;
        }
        const auto mask = splat<Ints>((1 << bits) - 1);
        const Ints re =
            IsSigned ? hn::ShiftRight<32 - bits>(hn::ShiftLeft<32 - bits>(pair)) : pair & mask;
        const Ints im = IsSigned ? hn::ShiftRight<bits>(pair) : hn::ShiftRight<bits>(pair) & mask;
        put({mulAdd(hn::ConvertTo(FloatTag(), re), scale, less),
             mulAdd(hn::ConvertTo(FloatTag(), im), scale, less)},
            out.from(i));
    }
}

/// For samples that follow each other, in whole vectors.
void unpack(const Conversion& conversion, const std::byte* stored, int count, Planes out) {
    const SampleFormat& format = conversion.format;
    const bool isSigned = format.number == SampleFormat::Number::signedInteger;
    const bool isUsual = format.isComplex && std::endian::native == std::endian::little;
    if (isUsual && format.width == 1) {
        (isSigned ? unpackPairs<std::int16_t, true>
                  : unpackPairs<std::int16_t, false>)(conversion, stored, count, out);
    } else if (isUsual && format.width == 2 && isSigned && format.order == std::endian::little) {
        unpackPairs<std::int32_t, true>(conversion, stored, count, out);
    } else {
        std::array<Complex, 2UL * chunk> samples;
        for (int first = 0; first < count; first += samples.size()) {
            const int some = std::min<int>(samples.size(), count - first);
            convertSamples(conversion,
                           reinterpret_cast<const char*>(stored) + first * format.size(),
                           std::span(samples).first(some));
            for (int i = 0; i < some; i += lanes) {
                const Phasor<Floats> values = load(&samples[i]);
                put({usable(values.re), usable(values.im)}, out.from(first + i));
            }
        }
    }
}

template <std::size_t Size = 1>
void gather(std::size_t size, const std::byte* from, std::size_t step, int count, std::byte* to) {
    if (size == Size) {
#pragma GCC unroll 8
        for (int i = 0; i < count; ++i) {
            std::memcpy(to + i * Size, from + i * step, Size);
        }
    } else if constexpr (Size < 16) {
        gather<2 * Size>(size, from, step, count, to);
    }
}

/// Adds what one phase of the filter makes of its own samples.
void addPhase(const FrontPlan& plan, int phase, Planes samples, int count, Planes out) {
    constexpr int together = flagsInWord / lanes < 4 ? flagsInWord / lanes : 4;
    for (int i = 0; i < count; i += together * lanes) {
        std::array<Phasor<Floats>, together> sums;
        CW_UNROLL
        for (int k = 0; k < together; ++k) {
            sums[k] = phase == 0 ? everywhere(0, 0) : out.at(i + k * lanes);
        }
        for (int j = phase, at = i; j < plan.layout.taps; j += plan.layout.decimation, ++at) {
            const Phasor<Floats> tap = everywhere(plan.filter[j].real(), plan.filter[j].imag());
            CW_UNROLL
            for (int k = 0; k < together; ++k) {
                sums[k] = timesPlus(tap, samples.at(at + k * lanes), sums[k]);
            }
        }
        CW_UNROLL
        for (int k = 0; k < together; ++k) {
            put(sums[k], out.from(i + k * lanes));
        }
    }
}

void decimate(const FrontPlan& plan, const std::byte* stored, Planes out) {
    const FrameLayout& layout = plan.layout;
    if (layout.decimation == 1 && layout.channels == 1) {
        unpack(plan.conversion, stored, layout.length, out);
        return;
    }
    constexpr std::size_t room = chunk + flagsInWord;
    alignas(64) std::array<std::byte, 16 * room> gathered{};
    alignas(64) std::array<float, 2 * room> parts;
    const Planes samples{parts.data(), parts.data() + room};
    const std::size_t step = plan.sampleBytes() * layout.decimation;
    for (int first = 0; first < layout.length; first += chunk) {
        const int count = std::min(chunk, layout.length - first);
        for (int phase = 0; phase < layout.decimation; ++phase) {
            const int needed = count + (layout.taps - 1 - phase) / layout.decimation;
            gather(plan.conversion.format.size(),
                   stored + first * step + phase * plan.sampleBytes(), step, needed,
                   gathered.data());
            unpack(plan.conversion, gathered.data(), roundUp(needed, lanes), samples);
            addPhase(plan, phase, samples, count, out.from(first));
        }
    }
}

/// In whole vectors of cells.
HWY_FLATTEN void measureCells(FrameLayout layout, Planes video, NoiseCell* cells) {
    const auto run = static_cast<float>(layout.run);
    const int count = layout.cells();
    for (int next = 0; next < count; next += lanes) {
        const int first = std::min(next, count - lanes);
        std::array<CellSums, lanes> sums;
        std::array<std::array<float, lanes>, 2> pivots;
        for (int cell = 0; cell < lanes; ++cell) {
            const Planes own = video.from(std::ptrdiff_t{first + cell} * layout.cellSamples());
            pivots[0][cell] = run * *own.re;
            pivots[1][cell] = run * *own.im;
            const Phasor<Floats> pivot = everywhere(pivots[0][cell], pivots[1][cell]);
            const auto sumRuns = [&](int length) HWY_ATTR {
                CellSums some{everywhere(0, 0), splat<Floats>(0)};
                for (int i = 0; i < 16 * length; i += lanes) {
                    some = addRun(some, own.from(i), length, pivot);
                }
                return some;
            };
            sums[cell] = layout.run == 1 ? sumRuns(1) : sumRuns(layout.run);
        }
        const CellSums cell =
            cellOfSums(layout,
                       {{totalsOf<lanes>([&](int i) HWY_ATTR { return sums[i].sum.re; }),
                         totalsOf<lanes>([&](int i) HWY_ATTR { return sums[i].sum.im; })},
                        totalsOf<lanes>([&](int i) HWY_ATTR { return sums[i].power; })},
                       {load(pivots[0].data()), load(pivots[1].data())});
        hn::StoreInterleaved3(cell.sum.re, cell.sum.im, cell.power, FloatTag(), &cells[first].re);
    }
}

/// Takes out the DC offset and brings 1090 MHz to the centre, in place and into `out`.
void centre(FrameLayout layout, NoiseCell quiet, Extent signal, Planes video, Complex* out) {
    for (const auto& [row, dc] : {std::pair(video.re, quiet.re), std::pair(video.im, quiet.im)}) {
        std::fill(row, row + signal.first, dc);
        std::fill(row + signal.end, row + layout.length, dc);
    }
    const Phasor<Floats> dc = everywhere(quiet.re, quiet.im);
    using Bits = hn::Vec<BitsTag>;
    Bits phase = hn::Iota(BitsTag(), 0) * splat<Bits>(layout.turn);
    const auto write = [&](const auto& mix) HWY_ATTR {
        for (std::ptrdiff_t i = 0; i < layout.length; i += lanes) {
            const Phasor<Floats> value = mix(minus(video.at(i), dc));
            put(value, video.from(i));
            store(value, out + i);
        }
    };
    if (layout.turn == 0) {
        write([](Phasor<Floats> value) HWY_ATTR { return value; });
        return;
    }
    write([&](Phasor<Floats> value) HWY_ATTR {
        value = turned(value, phase);
        phase = phase + splat<Bits>(layout.turn * lanes);
        return value;
    });
}

#include "core/cpu/transponder_search-inl.hpp"

VideoFrame makeFrame(const FrontPlan& plan, const std::byte* stored, Extent signal,
                     cpu::BankMemory& memory, std::span<NoiseCell> cells,
                     std::span<Complex> video) {
    const FrameLayout& layout = plan.layout;
    memory.planes.resize(2UL * layout.channels * (layout.length + 2 * rowMargin));
    for (int channel = 0; channel < layout.channels; ++channel) {
        const Planes planes = planesIn(memory.planes, layout.length, channel);
        decimate(plan, stored + channel * plan.conversion.format.size(), planes);
        measureCells(layout, planes, &cells[std::ptrdiff_t{channel} * layout.cells()]);
    }
    const Quiet quiet = findQuiet(layout, cells.data(), signal);
    VideoFrame frame;
    for (int channel = 0; channel < layout.channels; ++channel) {
        const auto own = video.subspan(std::ptrdiff_t{channel} * layout.length, layout.length);
        centre(layout, quiet[channel], signal, planesIn(memory.planes, layout.length, channel),
               own.data());
        frame.video[channel] = own;
    }
    frame.cells = cells.first(layout.cells());
    frame.quiet = quiet[0];
    frame.findings = search(plan.bank, planesIn(memory.planes, layout.length, 0), layout.length,
                            quiet[0].power, memory);
    return frame;
}

} // namespace
} // namespace cw::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace cw {
namespace {

using namespace transponder;

/// A vector may reach so far beyond the last.
constexpr std::size_t spareCells = 16;

HWY_EXPORT(makeFrame);
HWY_EXPORT(searchSamples);

/// A frame is made by the thread that asks for it, and so is still in its cache when it is read.
class CpuFrontEnd final : public FrontEnd {
public:
    explicit CpuFrontEnd(FrontPlan plan) : plan_(std::move(plan)) {}

    void load(const Batch& batch) override { batch_ = batch; }

    VideoFrame frame(int index) override {
        const FrameLayout& layout = plan_.layout;
        const auto channels = static_cast<std::size_t>(layout.channels);
        Scratch& own = scratch_.local();
        own.cells.resize(channels * layout.cells() + spareCells);
        own.video.resize(channels * layout.length);
        const std::byte* stored =
            batch_.stored + plan_.sampleBytes() * layout.decimation * layout.hop * index;
        return HWY_DYNAMIC_DISPATCH(makeFrame)(plan_, stored, batch_.signalIn(layout, index),
                                               own.bank, own.cells, own.video);
    }

private:
    struct Scratch {
        cpu::BankMemory bank;
        std::vector<NoiseCell> cells;
        AlignedVector<Complex> video;
    };

    FrontPlan plan_;
    Batch batch_;
    tbb::enumerable_thread_specific<Scratch> scratch_;
};

class CpuTransponderKernels final : public Kernels {
public:
    std::unique_ptr<FrontEnd> frontEnd(const FrontPlan& plan, int /*mostFrames*/) override {
        return std::make_unique<CpuFrontEnd>(plan);
    }
};

} // namespace

std::unique_ptr<Kernels> cpu::makeTransponderKernels() {
    return std::make_unique<CpuTransponderKernels>();
}

Findings cpu::searchVideo(const Bank& bank, std::span<const Complex> video, float noise,
                          BankMemory& memory) {
    return HWY_DYNAMIC_DISPATCH(searchSamples)(bank, video, noise, memory);
}

} // namespace cw
#endif
