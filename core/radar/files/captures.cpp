#include "core/radar/files/captures.hpp"

#include <fmt/format.h>

namespace cw::radar {
namespace {

bool followsGap(const std::vector<SigmfCapture>& all, std::size_t i) {
    return all[i].globalIndex - all[i - 1].globalIndex != all[i].start - all[i - 1].start;
}

} // namespace

CapturePattern patternOf(const Container& container) {
    const std::vector<SigmfCapture>& all = container.captures;
    if (all.size() < 2) {
        return {};
    }
    CapturePattern pattern{all[1].start,
                           static_cast<double>(all.back().globalIndex - all[0].globalIndex) /
                               static_cast<double>(all.size() - 1),
                           {}};
    bool even = container.samples.length(Role::sample) == all.size() * pattern.length;
    for (std::size_t i = 1; i < all.size(); ++i) {
        const auto step = static_cast<double>(all[i].globalIndex - all[i - 1].globalIndex);
        even = even && all[i].start == i * pattern.length && std::abs(step - pattern.step) <= 1;
        if (!pattern.firstGap && followsGap(all, i)) {
            pattern.firstGap = all[i].start;
        }
    }
    pattern.length = even ? pattern.length : 0;
    return pattern;
}

void requireOneFrequency(const Container& container) {
    for (const SigmfCapture& capture : container.captures) {
        if (capture.frequency && capture.frequency != container.captures.front().frequency) {
            container.refuse(fmt::format("is retuned at sample {}; cut it there, or give one "
                                         "--carrier for all of it",
                                         capture.start));
        }
    }
}

void requireGapsBetweenPulses(const Container& container, std::size_t samples) {
    for (std::size_t i = 1; i < container.captures.size(); ++i) {
        if (followsGap(container.captures, i) && container.captures[i].start % samples != 0) {
            container.refuse(fmt::format("has a gap before sample {}, which is within a pulse of "
                                         "{}; cut it there, or check --samples",
                                         container.captures[i].start, samples));
        }
    }
}

} // namespace cw::radar
