#pragma once

#include "core/sweep/value_lists.hpp"

namespace cw::sweep {

/// A sweep as the user gave it.
struct Request {
    struct Entry {
        std::string key;
        std::string values;
    };

    std::vector<Entry> varied;
    /// Drawn at random for each point, from its seed.
    std::vector<Entry> drawn{};
    /// If above 0, each combination of values runs with this many seeds.
    std::size_t count = 0;
    /// Whether messages name the command line's options and keys, or the fields' labels.
    bool fromOptions = true;
    std::size_t limit = mostPoints;
};

/// The points of a sweep: every combination of the varied values, the last changing fastest.
class Plan {
public:
    /// Throws InputError for a bad key or value, too many points or a field without effect.
    Plan(Scenario base, const Request& request);

    [[nodiscard]] const Scenario& base() const { return base_; }
    [[nodiscard]] std::size_t size() const { return size_; }
    /// The varied ones, then the seed of a count, then the drawn ones.
    [[nodiscard]] const std::vector<Variable>& variables() const { return variables_; }
    /// The values of each variable that is not drawn.
    [[nodiscard]] const std::vector<std::vector<Value>>& levels() const { return levels_; }
    /// Whether the last of those is the seed of a count.
    [[nodiscard]] bool isRepeated() const { return repeated_; }

    /// Which of its levels a variable has at a point.
    [[nodiscard]] std::size_t level(std::size_t point, std::size_t variable) const;
    /// How many points lie between a variable's levels.
    [[nodiscard]] std::size_t stride(std::size_t variable) const;
    [[nodiscard]] Value value(std::size_t point, std::size_t variable) const;
    /// Whether each of a variable's values is a number.
    [[nodiscard]] bool holdsNumbers(std::size_t variable) const;
    [[nodiscard]] Scenario scenario(std::size_t point) const { return applied(base_, point); }
    /// Another scenario with the point's values. Throws InputError if it cannot take them.
    [[nodiscard]] Scenario applied(Scenario scenario, std::size_t point) const;
    /// Such as "satellite=2, seed=7".
    [[nodiscard]] std::string describe(std::size_t point) const;
    /// The options that give this plan, one a line.
    [[nodiscard]] const std::string& text() const { return text_; }

private:
    void add(Variable variable);
    void vary(Variable variable, std::vector<Value> values);
    void repeat(std::size_t count);
    void requireEffect(std::size_t variable) const;

    Scenario base_;
    std::vector<Variable> variables_;
    std::vector<std::vector<Value>> levels_;
    std::vector<Distribution> distributions_;
    std::optional<std::size_t> seed_;
    std::size_t size_ = 1;
    std::size_t limit_;
    bool repeated_ = false;
    std::string text_;
};

} // namespace cw::sweep
