#include "core/transponder/secondary/blankets.hpp"

#include "core/transponder/secondary/mode_ac.hpp"

#include <algorithm>
#include <optional>

namespace cw::transponder {
namespace {

/// Any stretch of a Mode S message that is this long holds a whole pulse.
constexpr double cellSeconds = 2e-6;
constexpr double preamble = 8e-6;
constexpr double shortest = 44e-6;

/// Follows the power both ways from one bracket, for as long as it keeps up.
std::optional<Blanket> blanketAround(const Video& video, double time, double earliest,
                                     double latest) {
    const auto cell = static_cast<std::ptrdiff_t>(std::lround(cellSeconds * video.rate));
    const auto indexOf = [&](double t) {
        return std::clamp<std::ptrdiff_t>(std::lround((t - video.start) * video.rate), 0,
                                          std::ssize(video.sum));
    };
    const auto powerFrom = [&](std::ptrdiff_t first) {
        float energy = 0;
        for (const Complex sample : video.sum.subspan(first, cell)) {
            energy += std::norm(sample);
        }
        return energy / static_cast<float>(cell) - video.noise;
    };
    const std::ptrdiff_t lowest = indexOf(earliest);
    const std::ptrdiff_t highest = indexOf(latest);
    std::ptrdiff_t first = indexOf(time);
    std::ptrdiff_t end = first;
    float sum = 0;
    float count = 0;
    const auto takes = [&](float power) {
        const float mean = count > 0 ? sum / count : power;
        if (power < std::max(0.15F * mean, 0.5F * video.noise)) {
            return false;
        }
        // A stronger reply may stand on it.
        sum += std::min(power, 3 * mean);
        ++count;
        return true;
    };
    while (end + cell <= highest && takes(powerFrom(end))) {
        end += cell;
    }
    while (first - cell >= lowest && takes(powerFrom(first - cell))) {
        first -= cell;
    }
    if (static_cast<double>(end - first) < shortest * video.rate) {
        return std::nullopt;
    }
    return Blanket{video.start + static_cast<double>(first) / video.rate - preamble,
                   video.start + static_cast<double>(end) / video.rate + cellSeconds / 2,
                   std::sqrt(2 * sum / count)};
}

} // namespace

std::vector<Blanket> findBlankets(const Video& video, std::span<const double> brackets,
                                  std::span<const Reply> modeS) {
    std::vector<Blanket> blankets;
    for (const Reply& reply : modeS) {
        blankets.push_back({reply.time, reply.time + preamble + 8e-6 * reply.length,
                            static_cast<float>(std::sqrt(fromDecibels(reply.level)))});
    }
    // Such a stretch is full of brackets, and they show how far the video can be trusted.
    constexpr std::size_t crowd = 8;
    constexpr double crowdSeconds = 16e-6;
    double known = -HUGE_VAL;
    std::size_t decoded = 0;
    std::size_t last = 0;
    for (std::size_t i = 0; i + crowd < brackets.size(); ++i) {
        const double time = brackets[i];
        for (; decoded < modeS.size() && blankets[decoded].start <= time + preamble; ++decoded) {
            known = std::max(known, blankets[decoded].end);
        }
        if (time < known || brackets[i + crowd] - time > crowdSeconds) {
            continue;
        }
        last = std::max(last, i);
        while (last + 1 < brackets.size() && brackets[last + 1] - brackets[last] < crowdSeconds) {
            ++last;
        }
        if (const auto blanket = blanketAround(video, time, std::max(time - beforeBracket, known),
                                               brackets[last] + afterBracket)) {
            blankets.push_back(*blanket);
            known = blanket->end;
        }
    }
    std::ranges::sort(blankets, {}, &Blanket::start);
    return blankets;
}

} // namespace cw::transponder
