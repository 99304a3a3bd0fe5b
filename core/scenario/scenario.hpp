#pragma once

#include "core/base/error.hpp"
#include "core/scenario/field.hpp"

#include <algorithm>
#include <filesystem>
#include <memory>
#include <optional>
#include <span>
#include <string_view>

namespace cw {

inline constexpr std::int64_t scenarioFormatVersion = 1;
/// The origin of a value that applyAssignment set.
inline constexpr const char* assignmentOrigin = "--set";

/// A bad value, with the field to flag. what() is "FILE:LINE: KEY: problem" where that is known.
class FieldError : public InputError {
public:
    /// `place` ends with the key.
    FieldError(const std::string& place, const Field& field, std::size_t item, std::string problem);

    [[nodiscard]] const Field& field() const { return *field_; }
    [[nodiscard]] std::size_t item() const { return item_; }
    /// What is wrong and how to mend it, without the place.
    [[nodiscard]] const std::string& problem() const { return problem_; }

private:
    const Field* field_;
    std::size_t item_;
    std::string problem_;
};

/// A valid value for every field of a schema. `item` picks a row of a list, counting from 0.
/// Copies are cheap, and each may go to its own thread.
class Scenario {
public:
    /// Every field at its default. `source` names the scenario in messages.
    explicit Scenario(const Schema& schema, std::string source = {});

    [[nodiscard]] const Schema& schema() const { return *schema_; }

    [[nodiscard]] const Value& value(const Field& field, std::size_t item = 0) const;
    [[nodiscard]] bool isAuto(const Field& field, std::size_t item = 0) const;
    [[nodiscard]] bool flag(const Field& field, std::size_t item = 0) const;
    [[nodiscard]] std::int64_t integer(const Field& field, std::size_t item = 0) const;
    [[nodiscard]] double quantity(const Field& field, std::size_t item = 0) const;
    /// A choice or a path. Paths are ready to open.
    [[nodiscard]] const std::string& word(const Field& field, std::size_t item = 0) const;
    [[nodiscard]] const std::vector<std::string>& paths(const Field& field) const;
    [[nodiscard]] const std::vector<double>& numbers(const Field& field,
                                                     std::size_t item = 0) const;
    /// As a person would type it, such as "9.6 GHz"; setText reads it back exactly.
    [[nodiscard]] std::string text(const Field& field, std::size_t item = 0) const;
    [[nodiscard]] bool holds(const Condition& condition, std::size_t item = 0) const;
    /// Whether the field has an effect: its condition and its section's hold, and the fields that
    /// those name have an effect too.
    [[nodiscard]] bool applies(const Field& field, std::size_t item = 0) const;
    /// A condition that keeps the field from applying; null if it applies.
    [[nodiscard]] const Condition* unmetCondition(const Field& field, std::size_t item = 0) const;
    /// Where the value was given, such as "a.toml:12" or "--set"; empty for a default or an edit.
    [[nodiscard]] const std::string& origin(const Field& field, std::size_t item = 0) const;

    /// Both throw FieldError and leave the scenario as it was.
    void set(const Field& field, Value value, std::size_t item = 0, const std::string& origin = {});
    void setText(const Field& field, std::string_view text, std::size_t item = 0,
                 const std::string& origin = {});

    [[nodiscard]] std::size_t items(std::string_view section) const;
    /// Drops the last items or appends default ones. Like the next two, it throws InputError
    /// rather than pass the section's limits.
    void setItems(std::string_view section, std::size_t count);
    /// Appends an item with default values.
    void addItem(std::string_view section);
    void removeItem(std::string_view section, std::size_t item);

    /// Throws a FieldError that names where the value came from, for checks across fields.
    [[noreturn]] void reject(const Field& field, const std::string& problem,
                             std::size_t item = 0) const;

    /// Compares values, wherever they came from.
    bool operator==(const Scenario& other) const;

private:
    struct Entry {
        Value value;
        std::string origin;

        bool operator==(const Entry& other) const { return value == other.value; }
    };
    using Item = std::shared_ptr<const std::vector<Entry>>;

    static Item defaultItem(const Section& section);
    [[nodiscard]] const Entry& entry(const Field& field, std::size_t item) const;
    [[nodiscard]] FieldError error(const std::string& origin, const Field& field, std::size_t item,
                                   const std::string& problem) const;

    const Schema* schema_;
    std::string source_;
    /// [section][item][field]. Copies share an item until one of them changes it.
    std::vector<std::vector<Item>> sections_;
};

/// A choice's place in its field's list, which follows the order of `Enum`.
template <class Enum>
Enum chosen(const Scenario& scenario, const Field& field, std::size_t item = 0) {
    return static_cast<Enum>(std::ranges::find(field.choices, scenario.word(field, item)) -
                             field.choices.begin());
}

inline std::size_t countOf(const Scenario& scenario, const Field& field) {
    return static_cast<std::size_t>(scenario.integer(field));
}

/// Applies `--set`'s "KEY=VALUE". Items count from 1, as in "satellite.2.transmits=false"; one
/// past the last appends an item. "satellite.transmits=false" sets every item, and "satellite=4"
/// sets how many there are.
void applyAssignment(Scenario& scenario, std::string_view assignment);

/// TOML with every default filled in. Paths are relative to `folder`, or absolute without one.
std::string toToml(const Scenario& scenario, const std::filesystem::path& folder = {});

/// Reads TOML whose `kind` is that of one of `schemas`. `source` names the text in messages, and
/// its paths are relative to `folder` when one is given. Throws InputError.
Scenario fromToml(std::string_view toml, std::span<const Schema* const> schemas,
                  const std::string& source, const std::filesystem::path& folder = {});

Scenario readScenario(const std::filesystem::path& file, std::span<const Schema* const> schemas);

} // namespace cw
