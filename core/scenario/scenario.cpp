#include "core/scenario/scenario.hpp"

#include "core/scenario/keys.hpp"
#include "core/scenario/values.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace cw {
namespace {

struct Position {
    std::size_t section;
    std::size_t item;
    std::size_t field;
};

/// A field outside any list has the same value for every item.
Position positionOf(const Schema& schema, const Field& field, std::size_t item) {
    for (std::size_t index = 0; index < schema.sections.size(); ++index) {
        const Section& section = schema.sections[index];
        const auto found = std::ranges::find(section.fields, &field);
        if (found != section.fields.end()) {
            return {index, section.isList() ? item : 0,
                    static_cast<std::size_t>(found - section.fields.begin())};
        }
    }
    throw std::logic_error(fmt::format("kind {} has no field {}", schema.kind, field.key));
}

std::size_t indexOf(const Schema& schema, std::string_view key) {
    const Section* section = findSection(schema, key);
    if (section == nullptr) {
        throw std::logic_error(fmt::format("kind {} has no section {}", schema.kind, key));
    }
    return static_cast<std::size_t>(section - schema.sections.data());
}

void checkLength(const Section& section, std::size_t count) {
    if (!section.isList()) {
        throw std::logic_error(section.key + " is not a list");
    }
    if (count < section.minimumItems || count > section.maximumItems) {
        throw InputError(fmt::format("{}: cannot have {} items; give from {} to {}", section.key,
                                     count, section.minimumItems, section.maximumItems));
    }
}

} // namespace

FieldError::FieldError(const std::string& place, const Field& field, std::size_t item,
                       std::string problem)
    : InputError(place + ": " + problem), field_(&field), item_(item),
      problem_(std::move(problem)) {}

Scenario::Scenario(const Schema& schema, std::string source)
    : schema_(&schema), source_(std::move(source)) {
    for (const Section& section : schema.sections) {
        const std::size_t count =
            section.isList() ? std::max(section.initialItems, section.minimumItems) : 1;
        sections_.emplace_back(count, defaultItem(section));
    }
}

Scenario::Item Scenario::defaultItem(const Section& section) {
    std::vector<Entry> entries;
    for (const Field* field : section.fields) {
        try {
            entries.push_back({checkedValue(*field, field->initial), {}});
        } catch (const InputError& failure) {
            throw std::logic_error(fmt::format("the default of {} {}", field->key, failure.what()));
        }
    }
    return std::make_shared<const std::vector<Entry>>(std::move(entries));
}

const Scenario::Entry& Scenario::entry(const Field& field, std::size_t item) const {
    const Position at = positionOf(*schema_, field, item);
    return (*sections_[at.section].at(at.item))[at.field];
}

const Value& Scenario::value(const Field& field, std::size_t item) const {
    return entry(field, item).value;
}

bool Scenario::isAuto(const Field& field, std::size_t item) const {
    return std::holds_alternative<std::monostate>(value(field, item));
}

bool Scenario::flag(const Field& field, std::size_t item) const {
    return std::get<bool>(value(field, item));
}

std::int64_t Scenario::integer(const Field& field, std::size_t item) const {
    return std::get<std::int64_t>(value(field, item));
}

double Scenario::quantity(const Field& field, std::size_t item) const {
    return std::get<double>(value(field, item));
}

const std::string& Scenario::word(const Field& field, std::size_t item) const {
    return std::get<std::string>(value(field, item));
}

const std::vector<std::string>& Scenario::paths(const Field& field) const {
    return std::get<std::vector<std::string>>(value(field));
}

const std::vector<double>& Scenario::numbers(const Field& field, std::size_t item) const {
    return std::get<std::vector<double>>(value(field, item));
}

std::string Scenario::text(const Field& field, std::size_t item) const {
    return formatValue(field, value(field, item));
}

const std::string& Scenario::origin(const Field& field, std::size_t item) const {
    return entry(field, item).origin;
}

bool Scenario::holds(const Condition& condition, std::size_t item) const {
    if (condition.field == nullptr) {
        return true;
    }
    const std::string value = text(*condition.field, item);
    // A condition that lists no values asks only that there be one.
    return condition.values.empty() ? !value.empty()
                                    : std::ranges::count(condition.values, value) > 0;
}

bool Scenario::applies(const Field& field, std::size_t item) const {
    return unmetCondition(field, item) == nullptr;
}

const Condition* Scenario::unmetCondition(const Field& field, std::size_t item) const {
    std::vector<const Field*> needed{&field};
    for (std::size_t next = 0; next < needed.size(); ++next) {
        const Field& current = *needed[next];
        const Section& section = schema_->sections[positionOf(*schema_, current, item).section];
        for (const Condition* condition : {&section.when, &current.when}) {
            if (!holds(*condition, item)) {
                return condition;
            }
            if (condition->field != nullptr && std::ranges::count(needed, condition->field) == 0) {
                needed.push_back(condition->field);
            }
        }
    }
    return nullptr;
}

void Scenario::set(const Field& field, Value value, std::size_t item, const std::string& origin) {
    const Position at = positionOf(*schema_, field, item);
    Item& shared = sections_[at.section].at(at.item);
    std::vector<Entry> entries = *shared;
    try {
        entries[at.field] = {checkedValue(field, std::move(value)), origin};
    } catch (const InputError& failure) {
        throw error(origin, field, item, failure.what());
    }
    shared = std::make_shared<const std::vector<Entry>>(std::move(entries));
}

void Scenario::setText(const Field& field, std::string_view text, std::size_t item,
                       const std::string& origin) {
    Value parsed;
    try {
        parsed = parseValue(field, text);
    } catch (const InputError& failure) {
        throw error(origin, field, item, failure.what());
    }
    set(field, std::move(parsed), item, origin);
}

std::size_t Scenario::items(std::string_view section) const {
    return sections_[indexOf(*schema_, section)].size();
}

void Scenario::setItems(std::string_view section, std::size_t count) {
    const std::size_t index = indexOf(*schema_, section);
    checkLength(schema_->sections[index], count);
    sections_[index].resize(count, defaultItem(schema_->sections[index]));
}

void Scenario::addItem(std::string_view section) {
    setItems(section, items(section) + 1);
}

void Scenario::removeItem(std::string_view section, std::size_t item) {
    const std::size_t index = indexOf(*schema_, section);
    std::vector<Item>& list = sections_[index];
    if (item >= list.size()) {
        throw std::out_of_range(fmt::format("{} has no item {}", section, item + 1));
    }
    checkLength(schema_->sections[index], list.size() - 1);
    list.erase(list.begin() + static_cast<std::ptrdiff_t>(item));
}

FieldError Scenario::error(const std::string& origin, const Field& field, std::size_t item,
                           const std::string& problem) const {
    const Position at = positionOf(*schema_, field, item);
    const std::string key = itemKey(schema_->sections[at.section], field, at.item);
    return {origin.empty() ? key : origin + ": " + key, field, at.item, problem};
}

void Scenario::reject(const Field& field, const std::string& problem, std::size_t item) const {
    // An empty list can be the very thing that is wrong.
    const Position at = positionOf(*schema_, field, item);
    const bool given = at.item < sections_[at.section].size() && !origin(field, item).empty();
    throw error(given ? origin(field, item) : source_, field, item, problem);
}

bool Scenario::operator==(const Scenario& other) const {
    const auto sameList = [](const std::vector<Item>& a, const std::vector<Item>& b) {
        return std::ranges::equal(a, b,
                                  [](const Item& x, const Item& y) { return x == y || *x == *y; });
    };
    return schema_ == other.schema_ && std::ranges::equal(sections_, other.sections_, sameList);
}

} // namespace cw
