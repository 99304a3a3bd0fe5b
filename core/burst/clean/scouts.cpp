#include "core/burst/clean/scouts.hpp"

namespace cw::burst {
namespace {

constexpr int habitSegments = 2 * segmentsAhead;

std::vector<int> pick(std::span<const int> places, std::size_t count) {
    std::vector<int> picked(count);
    for (std::size_t i = 0; i < count; ++i) {
        picked[i] = places[(2 * i + 1) * places.size() / (2 * count)];
    }
    return picked;
}

} // namespace

Scouts::Scouts(std::span<const int> places, const MeasuredRing& cells, double baselineSamples,
               bool findsBad)
    : readings_(std::min<std::size_t>(bandProbes, places.size())), habits_(readings_.size()),
      levels_(pick(places, readings_.size()), cells, baselineSamples), findsBad_(findsBad) {}

Common Scouts::read(std::int64_t segment) {
    if (levels_.isJolted(segment)) {
        joltedUntil_ = segment + 1;
    }
    Common common{segment <= joltedUntil_};
    levels_.read(segment, common.jolted, 0, readings_);
    const auto median = [&](const auto& valueOf) {
        return bandMedian(readings_.size(), [&](std::size_t i) {
            return readings_[i].exists ? std::optional(valueOf(readings_[i])) : std::nullopt;
        });
    };
    common.rise = median([](const Reading& reading) { return reading.rise; });
    common.sharpness = 1 / std::max(1.0F, median([&](const Reading& reading) {
                                        return std::abs(reading.rise - common.rise);
                                    }));
    for (const Measure measure : {&Activity::peak, &Activity::any}) {
        common.activity.*measure = std::max(0.0F, median([&](const Reading& reading) {
                                                return common.activityOf(reading).*measure;
                                            }));
    }
    cells_ = std::min(cells_ + 1, habitSegments);
    common.step = 1 / static_cast<float>(cells_);
    if (!findsBad_) {
        return common;
    }
    for (std::size_t i = 0; i < habits_.size(); ++i) {
        habits_[i].learn(common.ownRise(readings_[i]), readings_[i].swell, common.step);
    }
    const auto usual = [&](float Habits::* habit) {
        return std::max(1.0F, bandMedian(habits_.size(), [&](std::size_t i) {
                            return std::optional(habits_[i].*habit);
                        }));
    };
    // On noise, one cell's wander has a variance of 5.
    common.worst = {usual(&Habits::wander) * (1 + 4 * std::sqrt(5 * common.step)),
                    usual(&Habits::swell) * 2.5F};
    return common;
}

} // namespace cw::burst
