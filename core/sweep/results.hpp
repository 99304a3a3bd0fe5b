#pragma once

#include "core/sweep/plan.hpp"
#include "core/sweep/point.hpp"

#include <map>

namespace cw::sweep {

/// One figure at every point. NaN marks a point that lacks it.
struct Metric {
    std::string key;
    std::string label;
    std::string unit;
    std::vector<double> values;
    /// Empty if theory expects nothing of it.
    std::vector<double> predicted{};

    /// Its highest value less its lowest.
    [[nodiscard]] double spread() const;
};

/// `problem` is that of the first point.
InputError nothingPossible(const Plan& plan, const std::string& problem);

/// The points of a plan that have ended so far, as a table.
class Results {
public:
    explicit Results(std::shared_ptr<const Plan> plan);

    void add(const Point& point);

    [[nodiscard]] const Plan& plan() const { return *plan_; }
    /// For each point, whether it has run or proved impossible.
    [[nodiscard]] const std::vector<bool>& ended() const { return ended_; }
    [[nodiscard]] std::size_t endedCount() const { return endedCount_; }
    /// The reason for each impossible point.
    [[nodiscard]] const std::map<std::size_t, std::string>& problems() const { return problems_; }
    /// The points that ran, in order.
    [[nodiscard]] std::vector<std::size_t> finished() const;
    [[nodiscard]] const auto& thumbnails() const { return thumbnails_; }
    [[nodiscard]] const std::vector<Metric>& metrics() const { return metrics_; }
    /// Null if there is none.
    [[nodiscard]] const Metric* find(const std::string& key) const;
    /// The most telling first: those that change, led by those that the kind puts first.
    [[nodiscard]] std::vector<const Metric*> ranked(const Kind& kind) const;

    /// Throws InputError if every point is impossible.
    void requireAny() const;

    /// The warnings of one point, joined.
    [[nodiscard]] std::string warningsOf(std::size_t point) const;
    /// About the sweep as a whole: impossible points, the runs' warnings and idle fields.
    [[nodiscard]] std::vector<std::string> warnings() const;

private:
    [[nodiscard]] bool changesNothing(std::size_t variable) const;

    std::shared_ptr<const Plan> plan_;
    std::vector<bool> ended_;
    std::size_t endedCount_ = 0;
    std::vector<Metric> metrics_;
    std::map<std::string, std::size_t> metricByKey_;
    std::map<std::size_t, std::string> problems_;
    std::map<std::size_t, std::vector<std::string>> warnings_;
    std::map<std::size_t, std::shared_ptr<const Raster>> thumbnails_;
};

} // namespace cw::sweep
