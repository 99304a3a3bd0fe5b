#include "core/burst/clean/cleaner.hpp"
#include "core/cpu/burst_kernels.hpp"
#include "core/cpu/highway.hpp"
#include "core/cpu/workers.hpp"

#include <atomic>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "core/cpu/burst_cleaner.cpp"
#include <hwy/foreach_target.h>

#include <hwy/contrib/math/math-inl.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace cw::HWY_NAMESPACE {
namespace {

#include "core/cpu/vector_lanes-inl.hpp"

CW_INLINE Floats lesser(Floats a, Floats b) {
    return hn::Min(a, b);
}
CW_INLINE Floats greater(Floats a, Floats b) {
    return hn::Max(a, b);
}
CW_INLINE Floats magnitude(Floats x) {
    return hn::Abs(x);
}

#include "core/burst/clean/cleaning-inl.hpp"
#include "core/cpu/half_lanes-inl.hpp"
#include "core/cpu/lane_fft-inl.hpp"

using burst::CellTable;
using burst::Half;
using burst::Measured;
using burst::Remedy;
using burst::segmentSamples;
using burst::SpectrumRules;

/// The lanes lie along the channels.
template <class T>
struct Segment {
    const T* values = nullptr;
    const std::uint8_t* lost = nullptr;
    std::ptrdiff_t channels = 0;

    [[nodiscard]] CW_INLINE const T* at(int place, int channel) const {
        return values + place * channels + channel;
    }
    /// Asks for samples, which need not exist, to be brought to the second cache.
    CW_INLINE void foresee(int place, int channel) const {
        __builtin_prefetch(at(place, channel), 0, 2);
    }
    [[nodiscard]] CW_INLINE Floats samples(int place, int channel) const {
        if (lost[place] != 0) [[unlikely]] {
            return splat<Floats>(missing);
        }
        if constexpr (std::is_same_v<T, float>) {
            return load(at(place, channel));
        } else {
            const auto bytes = hn::LoadU(hn::Rebind<T, FloatTag>(), at(place, channel));
            return hn::ConvertTo(FloatTag(), hn::PromoteTo(IntTag(), bytes));
        }
    }
};

template <class Visit>
CW_INLINE void visitSegment(const burst::SpectrumLayout& layout, const burst::RawSegments& raw,
                            std::ptrdiff_t index, const Visit& visit) {
    const std::byte* spectra = raw.spectra + index * segmentSamples * layout.bytes();
    const std::uint8_t* lost = raw.lost + index * segmentSamples;
    if (layout.type == burst::SampleType::uint8) {
        visit(Segment{reinterpret_cast<const std::uint8_t*>(spectra), lost, layout.channels});
    } else {
        visit(Segment{reinterpret_cast<const float*>(spectra), lost, layout.channels});
    }
}

/// A few spectra at a time pass across all channels, so that memory is read in order.
constexpr int spectraAtOnce = 8;

template <class T>
void measureCells(const Segment<T>& segment, const CellTable<Measured>& table,
                  CellSums<Floats>* cells) {
    const int groups = divideUp(static_cast<int>(segment.channels), lanes);
    for (int group = 0; group < groups; ++group) {
        cells[group].begin([&](int place) { return segment.samples(place, group * lanes); });
    }
    for (int first = 0; first < segmentSamples; first += spectraAtOnce) {
        for (int group = 0; group < groups; ++group) {
            CellSums<Floats> sums = cells[group];
            CW_UNROLL
            for (int i = 0; i < spectraAtOnce; ++i) {
                segment.foresee(first + i + spectraAtOnce, group * lanes);
                sums.add(segment.samples(first + i, group * lanes));
            }
            cells[group].count = sums.count;
            cells[group].latest = sums.latest;
            cells[group].former = sums.former;
            cells[group].age = sums.age;
            cells[group].squares = sums.squares;
            cells[group].peak = sums.peak;
            if ((first + spectraAtOnce) % burst::sliceSamples == 0) {
                cells[group].endSlice();
            }
        }
    }
    for (int channel = 0; channel < segment.channels; channel += lanes) {
        cells[channel / lanes].finish(
            [&](Measured column, Floats value) { store(value, table.row(0, column) + channel); });
    }
}

void measureSegment(const burst::SpectrumLayout& layout, const burst::RawSegments& raw,
                    std::ptrdiff_t index, const CellTable<Measured>& table, float* scratch) {
    visitSegment(layout, raw, index, [&](const auto& segment) {
        measureCells(segment, table.from(index), reinterpret_cast<CellSums<Floats>*>(scratch));
    });
}

template <bool Gaps>
CW_INLINE CellRemedy<Floats, Gaps> remedyAt(const CellTable<Remedy>& table, int channel) {
    return CellRemedy<Floats, Gaps>(
        [&](Remedy column) { return load(table.row(0, column) + channel); });
}

using Fixes = std::array<SpectrumFix, segmentSamples>;

/// Returns how many samples are kept.
template <bool Gaps, class T>
int findFixes(const SpectrumRules& rules, const Segment<T>& segment, const CellTable<Remedy>& table,
              Fixes& fixes) {
    constexpr int together = 4;
    int kept = 0;
    for (int first = 0; first < segmentSamples; first += together) {
        std::array<SpectrumSums<Floats>, together> sums;
        CW_UNROLL
        for (int i = 0; i < together; ++i) {
            sums[i].begin();
        }
        for (int channel = 0; channel < segment.channels; channel += lanes) {
            const auto remedy = remedyAt<Gaps>(table, channel);
            CW_UNROLL
            for (int i = 0; i < together; ++i) {
                segment.foresee(first + i + spectraAtOnce, channel);
                sums[i].add(remedy, segment.samples(first + i, channel), first + i);
            }
        }
        const auto total = [](Floats parts) {
            return hn::GetLane(hn::SumOfLanes(FloatTag(), parts));
        };
        CW_UNROLL
        for (int i = 0; i < together; ++i) {
            const float count = total(sums[i].count);
            fixes[first + i] = fixOf(rules, count, total(sums[i].sum), total(sums[i].squares));
            kept += static_cast<int>(count);
        }
    }
    float squares = 0;
    float freedom = 0;
    for (const SpectrumFix& fix : fixes) {
        squares += fix.squares;
        freedom += fix.freedom;
    }
    const float boost = boostOf(squares, freedom);
    for (SpectrumFix& fix : fixes) {
        fix.scale *= boost;
    }
    return kept;
}

/// A strip of channels is turned in the cache, so that each row is written in one piece.
template <bool Gaps, class T>
void writeCells(const SpectrumRules& rules, const Segment<T>& segment,
                const CellTable<Remedy>& table, const Fixes& fixes, const burst::ChannelRows& rows,
                int sample) {
    constexpr int stripChannels = 64 / sizeof(T);
    constexpr int lineSamples = 64 / sizeof(Half);
    alignas(64) std::array<std::array<Half, segmentSamples>, stripChannels> strip;
    const int channels = rules.layout.channels;
    for (int top = 0; top < channels; top += stripChannels) {
        const int count = std::min(stripChannels, channels - top);
        std::array<Half*, stripChannels> outs{};
        for (int i = 0; i < count; ++i) {
            outs[i] = rows.at(rules.layout.placeOf(top + i), sample);
        }
        for (int first = 0; first < segmentSamples; first += lanes) {
            // No processor foresees where the next strip begins, or where this one goes.
            CW_UNROLL
            for (int i = 0; i < lanes; ++i) {
                segment.foresee(first + i, top + stripChannels);
            }
            for (int i = 0; first % lineSamples == 0 && i < count; ++i) {
                __builtin_prefetch(outs[i] + first, 1, 2);
            }
            for (int group = 0; group < count; group += lanes) {
                const auto remedy = remedyAt<Gaps>(table, top + group);
                Square square;
                CW_UNROLL
                for (int i = 0; i < lanes; ++i) {
                    const SpectrumFix& fix = fixes[first + i];
                    square[i] = remedy.cleaned(segment.samples(first + i, top + group), first + i,
                                               splat<Floats>(fix.shift), splat<Floats>(fix.scale));
                }
                transpose(square);
                CW_UNROLL
                for (int i = 0; i < lanes; ++i) {
                    store(square[i], &strip[group + i][first]);
                }
            }
        }
        for (int i = 0; i < count; ++i) {
            std::ranges::copy(strip[i], outs[i]);
        }
    }
}

int applySegment(const SpectrumRules& rules, const burst::RawSegments& raw, std::ptrdiff_t index,
                 const CellTable<Remedy>& table, const burst::ChannelRows& rows, int sample) {
    int kept = 0;
    Fixes fixes;
    visitSegment(rules.layout, raw, index, [&](const auto& segment) {
        if (rules.gaps) {
            kept = findFixes<true>(rules, segment, table, fixes);
            writeCells<true>(rules, segment, table, fixes, rows, sample);
        } else {
            kept = findFixes<false>(rules, segment, table, fixes);
            writeCells<false>(rules, segment, table, fixes, rows, sample);
        }
    });
    return kept;
}

} // namespace
} // namespace cw::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace cw {

HWY_EXPORT(measureSegment);
HWY_EXPORT(applySegment);

namespace {

/// For each channel.
constexpr std::size_t sumFloats = sizeof(HWY_NAMESPACE::CellSums<float>) / sizeof(float);

class CpuCleaner final : public burst::Cleaner {
public:
    CpuCleaner(const burst::SpectrumRules& rules, tbb::task_arena& arena)
        : rules_(rules),
          workers_(arena, sumFloats * roundUp(rules.layout.channels, burst::channelGroup)) {}

    void measure(const burst::RawSegments& raw,
                 const burst::CellTable<burst::Measured>& cells) override {
        workers_.run(raw.count, cycles(), [&](std::ptrdiff_t index, float* scratch) {
            HWY_DYNAMIC_DISPATCH(measureSegment)(rules_.layout, raw, index, cells, scratch);
        });
    }

    void apply(const burst::RawSegments& raw, const burst::CellTable<burst::Remedy>& remedies,
               const burst::ChannelRows& rows, int first) override {
        workers_.run(raw.count, cycles(), [&](std::ptrdiff_t index, float* /*scratch*/) {
            const int sample = first + static_cast<int>(index) * burst::segmentSamples;
            kept_ += HWY_DYNAMIC_DISPATCH(applySegment)(rules_, raw, index, remedies.from(index),
                                                        rows, sample);
        });
    }

    [[nodiscard]] std::uint64_t kept() const override { return kept_; }

private:
    [[nodiscard]] double cycles() const {
        return 0.5 * burst::segmentSamples * (rules_.layout.channels + burst::channelGroup);
    }

    burst::SpectrumRules rules_;
    cpu::Workers workers_;
    std::atomic<std::uint64_t> kept_ = 0;
};

} // namespace

std::unique_ptr<burst::Cleaner> cpu::makeCleaner(const burst::SpectrumRules& rules,
                                                 tbb::task_arena& arena) {
    return std::make_unique<CpuCleaner>(rules, arena);
}

} // namespace cw
#endif
