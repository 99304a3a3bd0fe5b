#include "core/sar/cphd/common_axis.hpp"

#include <fmt/format.h>

#include <limits>

namespace cw::sar::cphd {
namespace {

/// An offset of this many samples errs by -80 dB at the farthest delay.
constexpr double negligibleOffset = 3e-5;
/// The standard lets saved delays fill up to 1 / 1.1 of those that the samples tell apart.
constexpr double leastFill = 0.8;
constexpr double mostFill = 0.95;
/// Well below the tenth of the power at which the occupied band ends.
constexpr float weak = 0.125F;
constexpr double mostGrowth = 64;
constexpr double mostFrequencies = 1 << 24;

/// The middle of the saved delays, unless that is about zero or they are not known.
double centreOf(const Vector& vector) {
    const double centre = (vector.earliest + vector.latest) / 2;
    const double share = std::abs(centre) * vector.frequency.step;
    return share > 1e-3 && share < 1e3 ? centre : 0;
}

double fillOf(const Vector& vector) {
    const double centre = centreOf(vector);
    const double fill =
        2 * std::max(vector.latest - centre, centre - vector.earliest) * vector.frequency.step;
    return fill > leastFill ? std::min(fill, mostFill) : leastFill;
}

Axis keptFrequencies(const Vector& vector) {
    return {vector.frequency.at(vector.kept.first), vector.frequency.step, vector.kept.count};
}

} // namespace

// With the finest step of all, no vector's delays alias.
CommonAxis::CommonAxis(std::span<const Vector* const> vectors, const File& file)
    : frequency_((*std::ranges::min_element(vectors, {}, [](const Vector* vector) {
                     return vector->frequency.step;
                 }))->frequency) {
    double fill = 0;
    for (const Vector* vector : vectors) {
        fill = isAligned(*vector) ? fill : std::max(fill, fillOf(*vector));
    }
    if (fill > 0) {
        resampler_.emplace(fill);
    }
    constexpr double infinity = std::numeric_limits<double>::infinity();
    double first = infinity;
    double last = -infinity;
    double lowest = infinity;
    double highest = -infinity;
    double longest = 0;
    for (const Vector* vector : vectors) {
        const Axis own = keptFrequencies(*vector);
        const double spill = resampler_ && !isAligned(*vector)
                                 ? static_cast<double>(resampler_->reach()) * own.step
                                 : 0;
        first = std::min(first, std::round(placeOf(own.start - spill)));
        last = std::max(last, std::round(placeOf(own.last() + spill)));
        lowest = std::min(lowest, vector->lowest());
        highest = std::max(highest, vector->highest());
        longest = std::max(longest, static_cast<double>(vector->frequency.count));
    }
    const double count = std::max(last - first + 1, 2.0);
    if (count > std::min(mostGrowth * (longest + 64), mostFrequencies)) {
        file.bytes.refuse(fmt::format("the vectors' frequencies differ so much that one axis would "
                                      "need {:.15g} of them; check SC0 and SCSS, or choose one "
                                      "cphd.channel",
                                      count));
    }
    frequency_ = {frequency_.start + first * frequency_.step, frequency_.step,
                  static_cast<std::size_t>(count)};
    const auto index = [&](double hertz) {
        return static_cast<std::size_t>(std::clamp(std::round(placeOf(hertz)), 0.0, count - 1));
    };
    band_ = {index(lowest), index(highest) - index(lowest) + 1};
}

bool CommonAxis::isAligned(const Vector& vector) const {
    const Axis own = keptFrequencies(vector);
    const double first = std::round(placeOf(own.start));
    return std::abs(placeOf(own.start) - first) < negligibleOffset &&
           std::abs(placeOf(own.last()) - first - static_cast<double>(own.count - 1)) <
               negligibleOffset;
}

std::vector<Complex> CommonAxis::waveform() const {
    std::vector<Complex> spectrum(frequency_.count, weak);
    std::ranges::fill(std::span(spectrum).subspan(band_.first, band_.count), 1);
    return spectrum;
}

double CommonAxis::extraDelay(const Vector& vector) const {
    return resampler_ && !isAligned(vector) ? centreOf(vector) : 0;
}

bool CommonAxis::place(const Vector& vector, const SampleFormat& format, const char* bytes,
                       Complex gains, std::vector<Complex>& scratch, std::span<Complex> row) const {
    const Axis own = keptFrequencies(vector);
    const char* stored = bytes + vector.kept.first * format.size();
    std::size_t first = 0;
    std::size_t count = own.count;
    bool finite = false;
    if (!resampler_ || isAligned(vector)) {
        first = static_cast<std::size_t>(std::lround(placeOf(own.start)));
        finite = decode(format, stored, gains, row.subspan(first, count));
    } else {
        const double ratio = frequency_.step / own.step;
        const std::size_t padding = resampler_->padding();
        scratch.resize(own.count + 2 * padding);
        std::ranges::fill(std::span(scratch).first(padding), 0);
        std::ranges::fill(std::span(scratch).last(padding), 0);
        const auto samples = std::span(scratch).subspan(padding, own.count);
        finite = decode(format, stored, static_cast<float>(ratio) * gains, samples);
        if (const double centre = centreOf(vector); centre != 0) {
            advance(samples, own, centre);
        }
        const double spill = static_cast<double>(resampler_->reach()) * own.step;
        first = static_cast<std::size_t>(std::max(std::ceil(placeOf(own.start - spill)), 0.0));
        count =
            std::min(static_cast<std::size_t>(placeOf(own.last() + spill)) + 1, row.size()) - first;
        (*resampler_)(samples.data(), {(frequency_.at(first) - own.start) / own.step, ratio, count},
                      &row[first]);
    }
    std::ranges::fill(row.first(first), 0);
    std::ranges::fill(row.subspan(first + count), 0);
    for (const auto outside : {row.first(band_.first), row.subspan(band_.first + band_.count)}) {
        for (Complex& sample : outside) {
            sample /= weak;
        }
    }
    return finite;
}

} // namespace cw::sar::cphd
