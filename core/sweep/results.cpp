#include "core/sweep/results.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

namespace cw::sweep {
namespace {

/// Less than this many decibels is rounding or noise, and not the sweep's doing.
constexpr double tellingDecibels = 0.1;

std::string atPoints(const Plan& plan, std::size_t first, std::size_t count) {
    if (count == plan.size()) {
        return "At every point";
    }
    return count == 1 ? "At " + plan.describe(first)
                      : fmt::format("At {} and {} more", plan.describe(first), count - 1);
}

/// Warnings that differ only in their numbers and units are one.
std::string gist(const std::string& warning) {
    return warning.substr(0, warning.find_first_of("0123456789"));
}

} // namespace

double Metric::spread() const {
    double low = NAN;
    double high = NAN;
    for (const double value : values) {
        low = std::fmin(low, value);
        high = std::fmax(high, value);
    }
    return high > low ? high - low : 0;
}

InputError nothingPossible(const Plan& plan, const std::string& problem) {
    return InputError{
        fmt::format("no point of the sweep is possible. At {}: {}", plan.describe(0), problem)};
}

void Results::requireAny() const {
    if (problems_.size() == ended_.size()) {
        throw nothingPossible(*plan_, problems_.at(0));
    }
}

Results::Results(std::shared_ptr<const Plan> plan)
    : plan_(std::move(plan)), ended_(plan_->size()) {}

void Results::add(const Point& point) {
    endedCount_ += ended_.at(point.index) ? 0 : 1;
    ended_[point.index] = true;
    if (!point.problem.empty()) {
        problems_[point.index] = point.problem;
    }
    if (!point.warnings.empty()) {
        warnings_[point.index] = point.warnings;
    }
    if (point.thumbnail) {
        thumbnails_[point.index] = point.thumbnail;
    }
    for (const Figure& figure : point.figures) {
        const auto [place, isNew] = metricByKey_.try_emplace(figure.key, metrics_.size());
        if (isNew) {
            metrics_.push_back(
                {figure.key, figure.label, figure.unit, std::vector<double>(ended_.size(), NAN)});
        }
        Metric& metric = metrics_[place->second];
        const auto finite = [](double value) { return std::isfinite(value) ? value : NAN; };
        metric.values[point.index] = finite(figure.value);
        if (figure.predicted) {
            metric.predicted.resize(ended_.size(), NAN);
            metric.predicted[point.index] = finite(*figure.predicted);
        }
    }
}

std::vector<std::size_t> Results::finished() const {
    std::vector<std::size_t> points;
    for (std::size_t point = 0; point < ended_.size(); ++point) {
        if (ended_[point] && !problems_.contains(point)) {
            points.push_back(point);
        }
    }
    return points;
}

const Metric* Results::find(const std::string& key) const {
    const auto found = metricByKey_.find(key);
    return found == metricByKey_.end() ? nullptr : &metrics_[found->second];
}

std::vector<const Metric*> Results::ranked(const Kind& kind) const {
    const std::vector<std::string>& leading = kind.sweeps->leadingFigures;
    std::multimap<std::pair<int, std::ptrdiff_t>, const Metric*> sorted;
    for (const Metric& metric : metrics_) {
        const double spread = metric.spread();
        const bool telling = spread > (metric.unit == "dB" ? tellingDecibels : 0);
        const int weakness = (telling ? 0 : 1) + (spread > 0 ? 0 : 1);
        sorted.emplace(
            std::pair{weakness, std::ranges::find(leading, metric.key) - leading.begin()}, &metric);
    }
    std::vector<const Metric*> metrics;
    metrics.reserve(sorted.size());
    for (const auto& [rank, metric] : sorted) {
        metrics.push_back(metric);
    }
    return metrics;
}

std::string Results::warningsOf(std::size_t point) const {
    const auto found = warnings_.find(point);
    return found == warnings_.end() ? "" : fmt::to_string(fmt::join(found->second, " "));
}

bool Results::changesNothing(std::size_t variable) const {
    const std::size_t stride = plan_->stride(variable);
    bool compared = false;
    for (const std::size_t point : finished()) {
        if (plan_->level(point, variable) == 0 || !ended_[point - stride] ||
            problems_.contains(point - stride)) {
            continue;
        }
        compared = true;
        for (const Metric& metric : metrics_) {
            const double a = metric.values[point];
            const double b = metric.values[point - stride];
            if (a != b && !(std::isnan(a) && std::isnan(b))) {
                return false;
            }
        }
    }
    return compared;
}

std::vector<std::string> Results::warnings() const {
    struct Kin {
        std::string text;
        std::size_t first = 0;
        std::size_t count = 0;
    };
    std::vector<Kin> kinds;
    const auto note = [&](std::size_t point, const std::string& text) {
        const auto isKin = [&](const Kin& kin) { return gist(kin.text) == gist(text); };
        const auto found = std::ranges::find_if(kinds, isKin);
        ++(found == kinds.end() ? kinds.emplace_back(Kin{text, point}) : *found).count;
    };
    for (const auto& [point, problem] : problems_) {
        note(point, "Left out. " + problem);
    }
    for (const auto& [point, texts] : warnings_) {
        for (const std::string& text : texts) {
            note(point, text);
        }
    }
    std::vector<std::string> lines;
    lines.reserve(kinds.size());
    for (const Kin& kin : kinds) {
        lines.push_back(atPoints(*plan_, kin.first, kin.count) + ": " + kin.text);
    }
    for (std::size_t variable = 0; variable < plan_->levels().size(); ++variable) {
        if (endedCount_ == ended_.size() && changesNothing(variable)) {
            lines.push_back(plan_->variables()[variable].key() +
                            " changed no figure; check that the scenario lets it have an effect.");
        }
    }
    return lines;
}

} // namespace cw::sweep
