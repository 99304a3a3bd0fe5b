#include "core/sweep/metric_plot.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

namespace cw::sweep {
namespace {

using Words = std::vector<std::string>;

/// Past this many, curves cannot be told apart, and the points are drawn as one cloud.
constexpr std::size_t mostCurves = 12;

std::string shortText(const Plan& plan, std::size_t point, std::size_t index) {
    const Variable& variable = plan.variables()[index];
    const std::string text = variable.text(plan.value(point, index));
    const FieldType type = variable.field().type;
    const bool isFile = type == FieldType::path || type == FieldType::paths;
    if (text.ends_with(" deg") && !isFile) {
        return text.substr(0, text.size() - 4) + "°";
    }
    return isFile ? std::filesystem::path(text).filename().string() : text;
}

std::string labelled(const Plan& plan, std::size_t point, std::size_t index) {
    return plan.variables()[index].label() + " = " + shortText(plan, point, index);
}

std::string joined(const Plan& plan, std::size_t point, std::size_t first, std::size_t end,
                   const auto& word) {
    Words words;
    for (std::size_t index = first; index < end; ++index) {
        words.push_back(word(plan, point, index));
    }
    return fmt::to_string(fmt::join(words, ", "));
}

/// As a false-alarm rate does, whose values would otherwise crowd at zero.
bool spansDecades(const Variable& variable, const std::vector<double>& values) {
    const auto [least, greatest] = std::ranges::minmax(values);
    return variable.field().type == FieldType::quantity && variable.unit().empty() && least > 0 &&
           greatest > 999 * least;
}

} // namespace

MetricPlot::MetricPlot(const Plan& plan) {
    const std::size_t fixed = plan.levels().size();
    const bool alongDraw = fixed == 1 && plan.variables().size() > 1;
    const std::size_t along = alongDraw ? 1 : 0;
    const Variable& variable = plan.variables()[along];
    const bool numeric = plan.holdsNumbers(along);
    const bool counted = plan.isRepeated() && plan.variables().size() == 1;
    axis_ = {counted ? "Sample" : variable.label(), numeric ? variable.unit() : ""};

    std::map<std::string, double> places;
    Words legend;
    for (std::size_t point = 0; point < plan.size(); ++point) {
        if (numeric) {
            x_.push_back(counted ? static_cast<double>(point) : numberOf(plan.value(point, along)));
            continue;
        }
        const std::string text = variable.text(plan.value(point, along));
        const auto [place, isNew] = places.try_emplace(text, places.size() + 1);
        if (isNew) {
            legend.push_back(fmt::format("{} {}", place->second, shortText(plan, point, along)));
        }
        x_.push_back(place->second);
    }
    if (!numeric && legend.size() <= mostCurves) {
        axis_.label += fmt::format(" ({})", fmt::join(legend, ", "));
    }
    if (numeric && spansDecades(variable, x_)) {
        std::ranges::transform(x_, x_.begin(), [](double x) { return std::log10(x); });
        axis_.label += " (power of ten)";
    }
    const bool anyOrder = !numeric || variable.key() == "seed";
    groupSeries(plan);
    if (anyOrder || plan.isRepeated() || plan.variables().size() > fixed) {
        style_ = Curve::Style::points;
    }
}

void MetricPlot::groupSeries(const Plan& plan) {
    const std::size_t fixed = plan.levels().size();
    const std::size_t grouping = plan.isRepeated() && fixed > 1 ? fixed - 1 : fixed;
    const std::size_t repeats = plan.stride(grouping - 1);
    const std::size_t curves = plan.stride(0) / repeats;
    series_.resize(curves <= mostCurves ? curves : 1);
    for (std::size_t point = 0; point < plan.size(); ++point) {
        Series& series = series_[point / repeats % series_.size()];
        if (series.points.empty() && series_.size() > 1) {
            series.label = joined(plan, point, 1, grouping, shortText);
        }
        series.points.push_back(point);
    }
    if (series_.size() > 1) {
        legend_ = joined(plan, 0, 1, grouping, [](const Plan& of, std::size_t, std::size_t index) {
            return of.variables()[index].label();
        });
    }
    for (Series& series : series_) {
        std::ranges::sort(series.points, {},
                          [&](std::size_t point) { return std::pair{x_[point], point}; });
    }
    if (curves > mostCurves) {
        style_ = Curve::Style::points;
    }
}

Plot MetricPlot::plot(const Metric& metric) const {
    // The title says which target it is of.
    const std::size_t colon = metric.label.find(": ");
    const std::string quantity = metric.label.substr(colon == std::string::npos ? 0 : colon + 2);
    Plot plot{metric.label, axis_, {quantity, metric.unit}, {}};
    const auto add = [&](const Series& series, const std::string& lone,
                         const std::vector<double>& values, Curve::Style style) {
        Curve& curve = plot.curves.emplace_back();
        curve.label = series.label.empty() ? lone : series.label;
        curve.style = style;
        for (const std::size_t point : series.points) {
            curve.x.push_back(x_[point]);
            curve.y.push_back(values[point]);
        }
    };
    const bool predicted = !metric.predicted.empty();
    for (const Series& series : series_) {
        add(series, predicted ? "Measured" : "", metric.values, style_);
        if (predicted) {
            add(series, "Theory", metric.predicted, Curve::Style::dashed);
        }
    }
    if (!legend_.empty()) {
        plot.title += " by " + legend_ + (predicted ? " (dashed: theory)" : "");
    }
    return plot;
}

std::string caption(const Plan& plan, std::size_t point) {
    return joined(plan, point, 0, plan.levels().size(), shortText);
}

std::string longCaption(const Plan& plan, std::size_t point) {
    return joined(plan, point, 0, plan.variables().size(), labelled);
}

} // namespace cw::sweep
