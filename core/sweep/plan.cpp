#include "core/sweep/plan.hpp"

#include "core/base/random.hpp"
#include "core/scenario/words.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

namespace cw::sweep {
namespace {

constexpr std::string_view seedKey = "seed";

} // namespace

Plan::Plan(Scenario base, const Request& request) : base_(std::move(base)), limit_(request.limit) {
    for (const auto& [key, values] : request.varied) {
        const Variable variable(base_, trimmed(key), request.fromOptions ? "--vary" : "");
        vary(variable, parseValueList(variable, values));
        text_ += fmt::format("--vary {}={}\n", variable.key(), values);
    }
    if (request.count > 0) {
        repeat(request.count);
    }
    for (const auto& [key, values] : request.drawn) {
        add(Variable(base_, trimmed(key), "--draw"));
        distributions_.emplace_back(variables_.back(), values);
        text_ += fmt::format("--draw {}={}\n", variables_.back().key(), values);
        if (!seed_) {
            variables_.back().refuse("each draw needs a seed of its own; add --count N");
        }
    }
    if (variables_.empty()) {
        throw InputError("a sweep needs something to change; add --vary KEY=A,B,C or --count N");
    }
    for (std::size_t variable = 0; variable < variables_.size(); ++variable) {
        if (variable != seed_ || distributions_.empty()) {
            requireEffect(variable);
        }
    }
}

void Plan::add(Variable variable) {
    for (const Variable& other : variables_) {
        if (other.overlaps(variable)) {
            variable.refuse(fmt::format("the sweep already changes {}; name it once", other.key()));
        }
    }
    variables_.push_back(std::move(variable));
}

void Plan::vary(Variable variable, std::vector<Value> values) {
    size_ *= values.size();
    if (size_ > limit_) {
        variable.refuse(
            fmt::format("makes {} points, and the limit is {}; give fewer values", size_, limit_));
    }
    if (variable.key() == seedKey) {
        seed_ = variables_.size();
    }
    add(std::move(variable));
    levels_.push_back(std::move(values));
}

void Plan::repeat(std::size_t count) {
    const Variable seed(base_, seedKey, "--count");
    // Sweeps from two seeds share no sample, so one can train a model and the other test it.
    constexpr std::int64_t seedsApart = 1'000'000;
    const auto seeds = static_cast<std::int64_t>(seed.field().maximum) / seedsApart;
    const std::int64_t first = std::get<std::int64_t>(seed.valueIn(base_)) % seeds * seedsApart;
    std::vector<Value> values;
    for (std::int64_t index = 0; std::cmp_less(index, count); ++index) {
        values.emplace_back(first + index);
    }
    vary(seed, std::move(values));
    repeated_ = true;
    text_ += fmt::format("--count {}\n", count);
}

void Plan::requireEffect(std::size_t variable) const {
    std::optional<std::string> why;
    // The last points have the longest lists, as a rule.
    for (std::size_t point = size_; point-- > 0;) {
        why = variables_[variable].whyIdle(scenario(point));
        if (!why) {
            return;
        }
    }
    variables_[variable].refuse("would change nothing, as " + why.value_or(""));
}

std::size_t Plan::stride(std::size_t variable) const {
    std::size_t points = 1;
    for (std::size_t later = variable + 1; later < levels_.size(); ++later) {
        points *= levels_[later].size();
    }
    return points;
}

std::size_t Plan::level(std::size_t point, std::size_t variable) const {
    return point / stride(variable) % levels_[variable].size();
}

Value Plan::value(std::size_t point, std::size_t variable) const {
    if (variable < levels_.size()) {
        return levels_[variable][level(point, variable)];
    }
    const std::size_t seeds = seed_.value_or(0);
    const auto seed = std::get<std::int64_t>(levels_[seeds][level(point, seeds)]);
    const Random random(static_cast<std::uint64_t>(seed), "draw " + variables_[variable].key());
    return distributions_[variable - levels_.size()].at(random.uniform(0));
}

bool Plan::holdsNumbers(std::size_t variable) const {
    for (std::size_t point = 0; point < size_; ++point) {
        if (std::isnan(numberOf(value(point, variable)))) {
            return false;
        }
    }
    return true;
}

Scenario Plan::applied(Scenario scenario, std::size_t point) const {
    for (const bool lengths : {true, false}) {
        for (std::size_t index = 0; index < variables_.size(); ++index) {
            const Variable& variable = variables_[index];
            // A field must not bring back an item that the list's length has dropped.
            const bool dropped = !variable.existsIn(scenario) &&
                                 std::ranges::any_of(variables_, [&](const Variable& other) {
                                     return other.isLengthOf(variable);
                                 });
            if (variable.isLength() == lengths && !dropped) {
                variable.apply(scenario, value(point, index));
            }
        }
    }
    return scenario;
}

std::string Plan::describe(std::size_t point) const {
    std::vector<std::string> parts;
    parts.reserve(variables_.size());
    for (std::size_t index = 0; index < variables_.size(); ++index) {
        parts.push_back(variables_[index].key() + '=' +
                        variables_[index].text(value(point, index)));
    }
    return fmt::to_string(fmt::join(parts, ", "));
}

} // namespace cw::sweep
