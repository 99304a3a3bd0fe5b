#pragma once

#include "core/scenario/field.hpp"

#include <optional>
#include <string_view>

namespace cw {

struct Span {
    double minimum;
    double maximum;
};

/// Appends a section to a schema, and declares the fields in it.
class SectionBuilder {
public:
    SectionBuilder(Schema& schema, Section section)
        : section_(schema.sections.emplace_back(std::move(section))) {}

    /// For a TOML table.
    SectionBuilder(Schema& schema, std::string_view key, const char* label, Condition when)
        : SectionBuilder(schema, {std::string(key), label, {}, 0, 0, 0, std::move(when)}) {}

    /// For a list of `least` to `most` tables.
    SectionBuilder(Schema& schema, std::string_view key, const char* label, Condition when,
                   std::size_t least, std::size_t most)
        : SectionBuilder(schema,
                         {std::string(key), label, {}, least, most, least, std::move(when)}) {}

    Field& add(Field& field, const char* name, const char* label, FieldType type, Value initial,
               const char* help) {
        field.key = section_.key.empty() ? name : section_.key + "." + name;
        field.label = label;
        field.type = type;
        field.initial = std::move(initial);
        field.help = help;
        section_.fields.push_back(&field);
        return field;
    }

    Field& quantity(Field& field, const char* name, const char* label, Unit unit,
                    std::optional<double> initial, Span span, const char* help) {
        field.unit = unit;
        field.minimum = span.minimum;
        field.maximum = span.maximum;
        return add(field, name, label, FieldType::quantity, initial ? Value(*initial) : Value(),
                   help);
    }

    Field& integer(Field& field, const char* name, const char* label,
                   std::optional<std::int64_t> initial, Span span, const char* help) {
        field.minimum = span.minimum;
        field.maximum = span.maximum;
        return add(field, name, label, FieldType::integer, initial ? Value(*initial) : Value(),
                   help);
    }

    Field& numbers(Field& field, const char* name, const char* label, Unit unit,
                   std::size_t columns, std::vector<double> initial, Span span, const char* help) {
        field.unit = unit;
        field.columns = columns;
        field.minimum = span.minimum;
        field.maximum = span.maximum;
        return add(field, name, label, FieldType::numbers, std::move(initial), help);
    }

    Field& flag(Field& field, const char* name, const char* label, bool initial, const char* help) {
        return add(field, name, label, FieldType::flag, initial, help);
    }

    /// The first choice is the default.
    Field& choice(Field& field, const char* name, const char* label,
                  std::initializer_list<const char*> choices, const char* help) {
        field.choices.assign(choices.begin(), choices.end());
        return add(field, name, label, FieldType::choice, field.choices.front(), help);
    }

private:
    Section& section_;
};

} // namespace cw
