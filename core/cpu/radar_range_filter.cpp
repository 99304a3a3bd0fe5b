#include "core/cpu/highway.hpp"
#include "core/cpu/lane_fft.hpp"
#include "core/cpu/overlap_save.hpp"
#include "core/cpu/radar_kernels.hpp"
#include "core/cpu/workers.hpp"
#include "core/signal/fft.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "core/cpu/radar_range_filter.cpp"
#include <hwy/foreach_target.h>

#include <hwy/contrib/math/math-inl.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace cw::HWY_NAMESPACE {
namespace {

#include "core/cpu/vector_lanes-inl.hpp"

#include "core/cpu/lane_fft-inl.hpp"

using radar::ChainPlan;

/// The profile of the first filter for a pulse, counting through all streams.
Complex* profileOf(const ChainPlan& plan, Complex* profiles, std::ptrdiff_t pulse) {
    return profiles + pulse / plan.pulses * plan.range.count() * plan.profileSize() +
           pulse % plan.pulses * plan.stride();
}

/// Filters of one tap.
class Scaler final : public radar::RangeFilter {
public:
    Scaler(const ChainPlan& plan, tbb::task_arena& arena) : plan_(plan), workers_(arena, 0) {}

    void apply(const Complex* samples, int streams, Complex* profiles) override {
        workers_.run(std::ptrdiff_t{streams} * plan_.pulses, plan_.stride() * plan_.range.count(),
                     [&](std::ptrdiff_t pulse, float* /*scratch*/) {
                         scale(samples + pulse * plan_.samples, profileOf(plan_, profiles, pulse));
                     });
    }

private:
    void scale(const Complex* samples, Complex* profile) const {
        const int ranges = plan_.ranges;
        for (const Complex tap : plan_.range.filters) {
            for (int r = 0; r < ranges; r += lanes) {
                store(times(loadWithin(samples, r, ranges), splatPhasor(tap)), profile + r);
            }
            profile += plan_.profileSize();
        }
    }

    const ChainPlan& plan_;
    cpu::Workers workers_;
};

/// The transform of dechirped samples, which may have any size.
class BeatTransform final : public radar::RangeFilter {
public:
    BeatTransform(const ChainPlan& plan, tbb::task_arena& arena)
        : plan_(plan), room_(roundUp(plan.range.beatSize, 16)),
          fft_(plan.range.beatSize, FftSign::forward), workers_(arena, 4 * room_) {}

    void apply(const Complex* samples, int streams, Complex* profiles) override {
        workers_.run(std::ptrdiff_t{streams} * plan_.pulses, 4.0 * plan_.range.beatSize,
                     [&](std::ptrdiff_t pulse, float* scratch) {
                         transform(samples + pulse * plan_.samples,
                                   profileOf(plan_, profiles, pulse),
                                   reinterpret_cast<Complex*>(scratch));
                     });
    }

private:
    /// The padding of `windowed` is never written, and so stays zero.
    void transform(const Complex* samples, Complex* profile, Complex* windowed) const {
        const int count = plan_.samples;
        const Complex* window = plan_.range.filters.data();
        for (int t = 0; t < count; t += lanes) {
            store(times(loadWithin(samples, t, count), loadWithin(window, t, count)), windowed + t);
        }
        Complex* beats = windowed + room_;
        fft_(windowed, beats);
        for (int r = 0, ranges = plan_.ranges; r < ranges; r += lanes) {
            const Phasor<Floats> beat = load(beats + r);
            store({beat.re, hn::Neg(beat.im)}, profile + r);
        }
    }

    const ChainPlan& plan_;
    std::size_t room_;
    Fft fft_;
    cpu::Workers workers_;
};

/// Works on a square of values. Meanwhile, as many are fetched from `wanted`.
void transformRows(float* values, const float* twiddles, const Complex* wanted) {
    PhasorSquare square;
    CW_UNROLL
    for (std::ptrdiff_t i = 0; i < lanes; ++i) {
        prefetch(wanted + i * lanes);
        square[i] = times(loadValue(values, i), loadValue(twiddles, i));
    }
    transpose(square);
    square = smallFft<-1>(square);
    CW_UNROLL
    for (int i = 0; i < lanes; ++i) {
        storeValue(square[i], values, i);
    }
}

/// Swaps the real and imaginary parts, since between two swaps a forward transform is an inverse.
void multiplyAndTransformRows(const float* spectrum, const float* filter, const float* twiddles,
                              float* out, const Complex* wanted) {
    PhasorSquare square;
    CW_UNROLL
    for (int i = 0; i < lanes; ++i) {
        const Phasor<Floats> value = times(loadValue(spectrum, i), loadValue(filter, i));
        square[i] = {value.im, value.re};
    }
    square = smallFft<-1>(square);
    transpose(square);
    CW_UNROLL
    for (std::ptrdiff_t i = 0; i < lanes; ++i) {
        prefetch(wanted + i * lanes);
        storeValue(times(square[i], loadValue(twiddles, i)), out, i);
    }
}

void setLane(AlignedVector<float>& values, int index, int lane, Complex value) {
    values[index * valueFloats + lane] = value.real();
    values[index * valueFloats + lanes + lane] = value.imag();
}

/// Overlap-save. A segment is a matrix with a vector in each row, and its transform is one down the
/// columns, a twiddle, and one along the rows (Bailey's four steps). The spectrum stays scrambled.
class Convolver final : public radar::RangeFilter {
public:
    Convolver(const ChainPlan& plan, tbb::task_arena& arena)
        : plan_(plan), segments_(radar::overlapSave(plan, radar::bestSegmentSize(plan))),
          rows_(segments_.size / lanes), fft_(rows_), twiddles_(rows_ * valueFloats),
          spectra_(2 * segments_.spectra.size()), workers_(arena, 2 * valueFloats * rows_) {
        const std::vector<Complex> natural = std::move(segments_.spectra);
        for (int k = 0; k < rows_; ++k) {
            const int row = fft_.slot(k);
            const std::complex<double> step = std::polar(1.0, -twoPi * k / segments_.size);
            std::complex<double> twiddle = 1;
            for (int lane = 0; lane < lanes; ++lane, twiddle *= step) {
                setLane(twiddles_, row, lane, Complex(twiddle));
                for (int f = 0; f < plan.range.count(); ++f) {
                    setLane(spectra_, f * rows_ + row / lanes * lanes + lane, row % lanes,
                            natural[f * segments_.size + lane * rows_ + k]);
                }
            }
        }
    }

    void apply(const Complex* samples, int streams, Complex* profiles) override {
        const std::ptrdiff_t segments = segments_.segments;
        workers_.run(segments * streams * plan_.pulses,
                     1.5 * segments_.size * (1 + plan_.range.count()),
                     [&](std::ptrdiff_t task, float* scratch) {
                         const std::ptrdiff_t pulse = task / segments;
                         filter(samples + pulse * plan_.samples,
                                static_cast<int>(task % segments) * segments_.step,
                                profileOf(plan_, profiles, pulse), scratch);
                     });
    }

private:
    static_assert(radar::leastSegmentSize >= lanes * lanes);

    void filter(const Complex* samples, int first, Complex* profile, float* spectrum) const {
        const std::ptrdiff_t rows = rows_;
        const std::ptrdiff_t count = plan_.samples;
        for (std::ptrdiff_t row = 0; row < rows; ++row) {
            storeValue(loadWithin(samples, first + row * lanes, count), spectrum, row);
        }
        fft_.toScrambled(spectrum);
        const Complex* next = samples + std::min(first + rows * lanes, count);
        const int kept = std::min(segments_.step, plan_.ranges - first);
        const int filters = plan_.range.count();
        profile += first;
        for (int f = 0; f < filters; ++f, profile += plan_.profileSize()) {
            float* product = f + 1 < filters ? spectrum + rows * valueFloats : spectrum;
            for (std::ptrdiff_t top = 0; top < rows; top += lanes) {
                const std::ptrdiff_t at = top * valueFloats;
                if (f == 0) {
                    transformRows(spectrum + at, &twiddles_[at], next + top * lanes);
                }
                multiplyAndTransformRows(spectrum + at, &spectra_[f * rows * valueFloats + at],
                                         &twiddles_[at], product + at,
                                         profile + (top * lanes < kept ? top * lanes : 0));
            }
            fft_.fromScrambled(product);
            for (int i = 0; i < kept; i += lanes, product += valueFloats) {
                store({load(product + lanes), load(product)}, profile + i, kept - i);
            }
        }
    }

    const ChainPlan& plan_;
    radar::OverlapSave segments_;
    int rows_;
    cpu::LaneFft fft_;
    AlignedVector<float> twiddles_;
    AlignedVector<float> spectra_;
    cpu::Workers workers_;
};

std::unique_ptr<radar::RangeFilter> makeRangeFilter(const ChainPlan& plan, tbb::task_arena& arena) {
    if (plan.range.beatSize > 0) {
        return std::make_unique<BeatTransform>(plan, arena);
    }
    if (plan.range.taps == 1) {
        return std::make_unique<Scaler>(plan, arena);
    }
    return std::make_unique<Convolver>(plan, arena);
}

} // namespace
} // namespace cw::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace cw {

HWY_EXPORT(makeRangeFilter);

std::unique_ptr<radar::RangeFilter> cpu::makeRangeFilter(const radar::ChainPlan& plan,
                                                         tbb::task_arena& arena) {
    return HWY_DYNAMIC_DISPATCH(makeRangeFilter)(plan, arena);
}

} // namespace cw
#endif
