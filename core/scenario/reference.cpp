#include "core/scenario/reference.hpp"

#include "core/scenario/values.hpp"
#include "core/scenario/words.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace cw {
namespace {

std::string onlyWhen(const Condition& condition) {
    return condition.field == nullptr ? "" : " Only when " + conditionText(condition) + ".";
}

std::string tableCell(std::string_view text) {
    std::string cell;
    for (const char c : text) {
        if (c == '|' || c == '*' || c == '<') {
            cell += '\\';
        }
        cell += c;
    }
    return cell;
}

std::string heading(const Section& section) {
    std::string about = "At the top of the file.";
    if (section.isList()) {
        about = fmt::format("`[[{}]]`: from {} to {} items, {} by default.", section.key,
                            section.minimumItems, section.maximumItems,
                            std::max(section.initialItems, section.minimumItems));
    } else if (!section.key.empty()) {
        about = fmt::format("`[{}]`.", section.key);
    }
    return fmt::format("\n### {}\n\n{}{}\n\n", section.label, about, onlyWhen(section.when));
}

} // namespace

std::string conditionText(const Condition& condition) {
    std::vector<std::string> values = condition.values;
    std::ranges::replace(values, std::string(), std::string("empty"));
    return fmt::format("{} is {}", condition.field->key,
                       values.empty() ? "given" : alternatives(values));
}

std::string fieldReference(const Schema& schema) {
    std::string page = fmt::format("## kind = \"{}\"\n", schema.kind);
    for (const Section& section : schema.sections) {
        page += heading(section) + "| Key | Default | Takes | Meaning |\n|---|---|---|---|\n";
        for (const Field* field : section.fields) {
            page +=
                fmt::format("| `{}` | {} | {} | {} |\n", field->key,
                            tableCell(formatValue(*field, field->initial)), allowedValues(*field),
                            tableCell(field->help + onlyWhen(field->when)));
        }
    }
    return page;
}

} // namespace cw
