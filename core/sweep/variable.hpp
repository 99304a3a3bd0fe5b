#pragma once

#include "core/scenario/scenario.hpp"

namespace cw::sweep {

/// What a sweep can change: a field, in one item of a list or in all, or the length of a list.
class Variable {
public:
    /// `key` is as `--set` takes it, and `origin` names the variable's source in messages.
    /// Throws InputError.
    Variable(const Scenario& scenario, std::string_view key, std::string origin);

    [[nodiscard]] const std::string& key() const { return field_.key; }
    /// Such as "Satellite 2: Phase offset".
    [[nodiscard]] const std::string& label() const { return field_.label; }
    [[nodiscard]] std::string unit() const;
    /// Its type and limits. A list's length is an integer.
    [[nodiscard]] const Field& field() const { return field_; }
    [[nodiscard]] bool isLength() const { return declared_ == nullptr; }
    [[nodiscard]] bool isNumeric() const;
    /// Whether both set the same value of a scenario.
    [[nodiscard]] bool overlaps(const Variable& other) const;
    /// Whether this is the length of the list that `other` lies in.
    [[nodiscard]] bool isLengthOf(const Variable& other) const;
    /// Whether the scenario has the item that it names.
    [[nodiscard]] bool existsIn(const Scenario& scenario) const;
    /// Why it has no effect on the scenario; nothing if it has one.
    [[nodiscard]] std::optional<std::string> whyIdle(const Scenario& scenario) const;

    /// That of the first item, if it stands for all.
    [[nodiscard]] Value valueIn(const Scenario& scenario) const;
    [[nodiscard]] std::string text(const Value& value) const;
    /// Like `--set`, it appends the item after a list's last.
    void apply(Scenario& scenario, const Value& value) const;

    /// Throws InputError "ORIGIN: KEY: problem".
    [[noreturn]] void refuse(std::string_view problem) const;

private:
    Field field_;
    const Section* section_ = nullptr;
    const Field* declared_ = nullptr;
    std::optional<std::size_t> item_;
    std::string origin_;
};

/// NaN for a value that is no number, such as "auto".
double numberOf(const Value& value);

/// Those that have an effect on the scenario, in the order of its schema. Of a long list they
/// name only the first items, and lists of numbers are left out.
std::vector<Variable> variablesOf(const Scenario& scenario);

} // namespace cw::sweep
