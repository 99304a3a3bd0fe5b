#include "core/cpu/overlap_save.hpp"

#include "core/signal/fft.hpp"

#include <algorithm>
#include <bit>

namespace cw::radar {
namespace {

int stepOf(const ChainPlan& plan, int size) {
    return size - plan.range.taps + 1;
}

int segmentsOf(const ChainPlan& plan, int size) {
    return divideUp(plan.ranges, stepOf(plan, size));
}

/// In passes over one value. All filters share the forward transform, so their number scales the
/// cost of every size alike, and matters only through the cache that their spectra fill.
double costOf(const ChainPlan& plan, int size) {
    constexpr double copies = 4;
    constexpr double nearBytes = 32 << 10;
    constexpr double farBytes = 512 << 10;
    const double bytes = static_cast<double>(size) * sizeof(Complex);
    const double misses = 2 * std::max(0.0, std::log2(bytes / nearBytes)) +
                          2 * std::max(0.0, std::log2(bytes * (3 + plan.range.count()) / farBytes));
    return (std::log2(size) + copies + misses) * size * segmentsOf(plan, size);
}

} // namespace

OverlapSave overlapSave(const ChainPlan& plan, int size) {
    OverlapSave result{size, stepOf(plan, size), segmentsOf(plan, size), {}};
    // The filters correlate, so their transform has the other sign.
    const Fft fft(size, FftSign::inverse);
    AlignedVector<Complex> taps(size);
    AlignedVector<Complex> spectrum(size);
    const std::vector<Complex>& filters = plan.range.filters;
    for (auto filter = filters.begin(); filter != filters.end(); filter += plan.range.taps) {
        std::transform(filter, filter + plan.range.taps, taps.begin(),
                       [&](Complex tap) { return tap / static_cast<float>(size); });
        fft(taps, spectrum);
        result.spectra.insert(result.spectra.end(), spectrum.begin(), spectrum.end());
    }
    return result;
}

int bestSegmentSize(const ChainPlan& plan) {
    int best =
        std::max(static_cast<int>(std::bit_ceil<unsigned>(plan.range.taps)), leastSegmentSize);
    for (int size = best; segmentsOf(plan, size) > 1;) {
        size *= 2;
        if (costOf(plan, size) < costOf(plan, best)) {
            best = size;
        }
    }
    return best;
}

} // namespace cw::radar
