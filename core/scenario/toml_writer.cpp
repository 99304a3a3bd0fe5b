#include "core/scenario/keys.hpp"
#include "core/scenario/number_list.hpp"
#include "core/scenario/scenario.hpp"
#include "core/scenario/toml_text.hpp"

#include <fmt/format.h>

namespace cw {
namespace {

namespace fs = std::filesystem;

/// Links in the folders are followed, since ".." follows them too; the file keeps its own name.
std::string relativeTo(const fs::path& folder, const std::string& path) {
    if (path.empty() || path == "-") { // standard input
        return path;
    }
    const fs::path file = fs::absolute(path);
    if (folder.empty()) {
        return file;
    }
    std::error_code error;
    const fs::path parent = fs::relative(file.parent_path(), fs::absolute(folder), error);
    return error ? file : (parent / file.filename()).lexically_normal();
}

std::string tomlValue(const Scenario& scenario, const Field& field, std::size_t item,
                      const fs::path& folder) {
    const Value& value = scenario.value(field, item);
    if (const auto* paths = std::get_if<std::vector<std::string>>(&value)) {
        std::vector<std::string> relative = *paths;
        for (std::string& path : relative) {
            path = relativeTo(folder, path);
        }
        return tomlStrings(relative);
    }
    const std::string text = scenario.text(field, item);
    if (field.type == FieldType::numbers) {
        return "[" + formatNumberList(scenario.numbers(field, item), field.columns) + "]";
    }
    if (scenario.isAuto(field, item) || field.type == FieldType::choice ||
        field.type == FieldType::text ||
        (field.type == FieldType::quantity && field.unit != Unit::none)) {
        return tomlString(text);
    }
    return field.type == FieldType::path ? tomlString(relativeTo(folder, text)) : text;
}

/// The key of the innermost table that holds a list.
std::string_view tableAround(const Schema& schema, const Section& list) {
    std::string_view around;
    for (const Section& table : schema.sections) {
        if (!keyWithin(table.key, list.key).empty() && table.key.size() > around.size()) {
            around = table.key;
        }
    }
    return around;
}

/// Without these lines an empty list would be read back with its default items.
std::string emptyLists(const Scenario& scenario, std::string_view table) {
    std::string lines;
    for (const Section& list : scenario.schema().sections) {
        if (scenario.items(list.key) == 0 && tableAround(scenario.schema(), list) == table) {
            lines += fmt::format("{} = []\n", keyWithin(table, list.key));
        }
    }
    return lines;
}

} // namespace

std::string toToml(const Scenario& scenario, const fs::path& folder) {
    std::string top = fmt::format("kind = {}\nformat_version = {}\n",
                                  tomlString(scenario.schema().kind), scenarioFormatVersion);
    std::string tables;
    std::string idle; // last, out of a reader's way
    for (const Section& section : scenario.schema().sections) {
        std::string& group = scenario.holds(section.when) ? tables : idle;
        std::string& out = section.key.empty() ? top : group;
        for (std::size_t item = 0; item < scenario.items(section.key); ++item) {
            if (!section.key.empty()) {
                out +=
                    section.isList() ? "\n[[" + section.key + "]]\n" : "\n[" + section.key + "]\n";
            }
            for (const Field* field : section.fields) {
                out += fmt::format("{} = {}\n", keyWithin(section.key, field->key),
                                   tomlValue(scenario, *field, item, folder));
            }
        }
        if (!section.key.empty()) {
            out += emptyLists(scenario, section.key);
        }
    }
    return top + emptyLists(scenario, "") + tables + idle;
}

} // namespace cw
