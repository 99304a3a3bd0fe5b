#include "core/io/read_file.hpp"
#include "core/scenario/keys.hpp"
#include "core/scenario/scenario.hpp"
#include "core/scenario/values.hpp"
#include "core/scenario/words.hpp"

#include <fmt/format.h>
#include <toml++/toml.h>

#include <algorithm>
#include <array>
#include <sstream>

namespace cw {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t largestFileMiB = 16;

std::string_view lineOf(std::string_view text, std::size_t number) {
    for (; number > 1 && text.find('\n') != std::string_view::npos; --number) {
        text.remove_prefix(text.find('\n') + 1);
    }
    return text.substr(0, text.find('\n'));
}

/// The likely cause of a syntax error, in terms of what people type.
std::string_view syntaxMend(std::string_view description, std::string_view line) {
    const auto has = [](std::string_view text, std::string_view part) {
        return text.find(part) != std::string_view::npos;
    };
    if (has(description, "utf-8") || line.find('\0') != std::string_view::npos) {
        return "save the file as UTF-8 text";
    }
    if (has(trimmed(line), "\r")) {
        return "save the file with LF or CRLF line endings";
    }
    if (has(description, "redefine")) {
        return "give each key and table once";
    }
    if (has(line, "“") || has(line, "”") || has(line, "‘") || has(line, "’")) {
        return "replace the curly quotes with straight ones";
    }
    line = trimmed(line.substr(0, line.find('#')));
    if (has(line, "\u00A0") || has(line, "\u200B") || has(line, "\uFEFF")) {
        return "retype the line, which holds an invisible character such as a no-break space";
    }
    if (!has(line, "=")) {
        return "a line holds key = value, a [table] or a # comment";
    }
    const std::string_view value = trimmed(line.substr(line.find('=') + 1));
    if (has(value, "\\")) {
        return "write paths with / or in 'single quotes'";
    }
    if (value.empty() || value.find_first_of("\"'[{") == 0) {
        return "give one value, and close its quotes and brackets";
    }
    if (has(value, ",")) {
        return "a number takes no comma: write decimals with a point, and thousands with no "
               "separator";
    }
    return R"(write words and numbers with units in quotes ("9.6 GHz"), and others as 0.5 or true)";
}

toml::table parseText(std::string_view text, const std::string& source) {
    try {
        return toml::parse(text);
    } catch (const toml::parse_error& error) {
        const std::size_t line = error.source().begin.line;
        throw InputError(fmt::format("{}:{}: not valid TOML ({}); {}", source, line,
                                     error.description(),
                                     syntaxMend(error.description(), lineOf(text, line))));
    }
}

std::string placeOf(const std::string& source, const toml::node& node) {
    return fmt::format("{}:{}", source, node.source().begin.line);
}

void checkVersion(const toml::table& root, const std::string& source) {
    const toml::node* node = root.get("format_version");
    if (node == nullptr) {
        return;
    }
    const std::int64_t version = node->is_number() ? node->value_or(std::int64_t{0})
                                                   : parseWhole(node->value_or("")).value_or(0);
    if (version > scenarioFormatVersion) {
        throw InputError(fmt::format("{}: format_version {} is newer than this program reads ({}); "
                                     "update Chirpwright",
                                     placeOf(source, *node), version, scenarioFormatVersion));
    }
    if (version < 1) {
        throw InputError(fmt::format("{}: format_version is not a version; write {}",
                                     placeOf(source, *node), scenarioFormatVersion));
    }
}

const Schema& schemaOf(const toml::table& root, std::span<const Schema* const> schemas,
                       const std::string& source) {
    const std::string kind = root["kind"].value_or(std::string());
    std::vector<std::string> kinds;
    for (const Schema* schema : schemas) {
        if (schema->kind == lowerCase(trimmed(kind))) {
            return *schema;
        }
        kinds.push_back(inQuotes(schema->kind));
    }
    if (const toml::node* node = root.get("kind")) {
        throw InputError(fmt::format("{}: unknown kind {}; use {}", placeOf(source, *node),
                                     inQuotes(kind), alternatives(kinds)));
    }
    throw InputError(fmt::format("{}:1: the scenario has no kind; start it with kind = {}", source,
                                 alternatives(kinds)));
}

class Reader {
public:
    Reader(const Schema& schema, const std::string& source, fs::path folder)
        : scenario_(schema, source), source_(source), folder_(std::move(folder)) {}

    Scenario read(const toml::table& root) && {
        addEntries(root, "", 0);
        while (!pending_.empty()) {
            const Entry entry = std::move(pending_.back());
            pending_.pop_back();
            readEntry(entry);
        }
        return std::move(scenario_);
    }

private:
    struct Entry {
        std::string key;
        const toml::node* node;
        std::size_t item;
    };

    [[noreturn]] void refuse(const Entry& entry, std::string_view problem) const {
        throw InputError(fmt::format("{}: {}", placeOf(source_, *entry.node), problem));
    }

    /// Stacks them last line first, so that mistakes are reported in the file's order.
    void addEntries(const toml::table& table, const std::string& prefix, std::size_t item) {
        const auto first = std::ssize(pending_);
        for (const auto& [key, node] : table) {
            pending_.push_back({prefix + std::string(key.str()), &node, item});
        }
        std::sort(pending_.begin() + first, pending_.end(), [](const Entry& a, const Entry& b) {
            return b.node->source().begin < a.node->source().begin;
        });
    }

    void readEntry(const Entry& entry) {
        const Schema& schema = scenario_.schema();
        const Section* section = entry.key.empty() ? nullptr : findSection(schema, entry.key);
        const auto liesWithin = [&](const Section& other) {
            return !keyWithin(entry.key, other.key).empty();
        };
        if (const Field* field = findField(schema, entry.key)) {
            readField(*field, entry);
        } else if (section != nullptr && section->isList()) {
            readList(entry);
        } else if (section != nullptr || std::ranges::any_of(schema.sections, liesWithin)) {
            if (!entry.node->is_table()) {
                refuse(entry,
                       fmt::format("{0} is one table; write [{0}] above its fields", entry.key));
            }
            addEntries(*entry.node->as_table(), entry.key + ".", entry.item);
        } else if (entry.key != "kind" && entry.key != "format_version") {
            refuse(entry, unknownKeyProblem(schema, entry.key));
        }
    }

    void readList(const Entry& entry) {
        const toml::array* list = entry.node->as_array();
        if (list == nullptr || (!list->empty() && !list->is_array_of_tables())) {
            refuse(entry, fmt::format("{0} is a list; write [[{0}]] above each item", entry.key));
        }
        try {
            scenario_.setItems(entry.key, list->size());
        } catch (const InputError& failure) {
            refuse(entry, failure.what());
        }
        for (std::size_t item = list->size(); item-- > 0;) {
            addEntries(*(*list)[item].as_table(), entry.key + ".", item);
        }
    }

    void readField(const Field& field, const Entry& entry) {
        const toml::node& node = *entry.node;
        const std::string place = placeOf(source_, node);
        if (field.type == FieldType::paths && (node.is_array() || node.is_string())) {
            scenario_.set(field, readPaths(entry), entry.item, place);
        } else if (field.type == FieldType::numbers && node.is_array()) {
            scenario_.setText(field, numberListText(entry), entry.item, place);
        } else if (field.type == FieldType::text && node.is_number()) {
            scenario_.setText(field, numberText(entry, node), entry.item, place);
        } else if (field.type == FieldType::text && node.is_date_time()) {
            scenario_.setText(field, (std::ostringstream() << *node.as_date_time()).str(),
                              entry.item, place);
        } else if (const auto* text = node.as_string()) {
            scenario_.setText(field, field.type == FieldType::path ? resolved(**text) : **text,
                              entry.item, place);
        } else if (const auto* flag = node.as_boolean()) {
            scenario_.set(field, **flag, entry.item, place);
        } else if (const auto* whole = node.as_integer()) {
            scenario_.set(field, **whole, entry.item, place);
        } else if (const auto* number = node.as_floating_point()) {
            scenario_.set(field, **number, entry.item, place);
        } else {
            refuse(entry, fmt::format("{}: cannot be a list, table or date; write {}", entry.key,
                                      allowedValues(field)));
        }
    }

    [[nodiscard]] std::vector<std::string> readPaths(const Entry& entry) const {
        if (const auto* text = entry.node->as_string()) {
            return (*text)->empty() ? std::vector<std::string>{} : std::vector{resolved(**text)};
        }
        std::vector<std::string> paths;
        for (const toml::node& node : *entry.node->as_array()) {
            if (!node.is_string()) {
                refuse(entry, entry.key + ": holds a value that is not a file name in quotes");
            }
            paths.push_back(resolved(node.as_string()->get()));
        }
        return paths;
    }

    /// An array of numbers or of rows, as a person would type it.
    [[nodiscard]] std::string numberListText(const Entry& entry) const {
        std::vector<std::string> parts;
        for (const toml::node& node : *entry.node->as_array()) {
            if (!node.is_array()) {
                parts.push_back(numberText(entry, node));
                continue;
            }
            std::vector<std::string> row;
            for (const toml::node& number : *node.as_array()) {
                row.push_back(numberText(entry, number));
            }
            parts.push_back(fmt::format("[{}]", fmt::join(row, ",")));
        }
        return fmt::format("[{}]", fmt::join(parts, ","));
    }

    [[nodiscard]] std::string numberText(const Entry& entry, const toml::node& node) const {
        if (const std::optional<double> number = node.value<double>()) {
            return fmt::to_string(*number);
        }
        const std::string text = node.value_or(std::string());
        if (text.empty() || text.find_first_of(",;[]") != std::string::npos) {
            refuse({entry.key, &node, entry.item},
                   entry.key + R"(: holds a value that is not one number; write 2.5 or "2.5 km")");
        }
        return text;
    }

    [[nodiscard]] std::string resolved(const std::string& path) const {
        if (folder_.empty() || path.empty() || path == "-" || fs::path(path).is_absolute()) {
            return path;
        }
        const fs::path file = fs::absolute(folder_) / path;
        std::error_code error;
        const fs::path parent = fs::weakly_canonical(file.parent_path(), error);
        return error ? file : parent / file.filename();
    }

    Scenario scenario_;
    std::string source_;
    fs::path folder_;
    std::vector<Entry> pending_;
};

} // namespace

Scenario fromToml(std::string_view toml, std::span<const Schema* const> schemas,
                  const std::string& source, const fs::path& folder) {
    const toml::table root = parseText(toml, source);
    checkVersion(root, source);
    return Reader(schemaOf(root, schemas, source), source, folder).read(root);
}

Scenario readScenario(const fs::path& file, std::span<const Schema* const> schemas) {
    const std::string text = readFile(file, largestFileMiB, "a scenario");
    // A pipe lies in no folder of the user's.
    const fs::path folder = fs::is_regular_file(file) ? fs::absolute(file).parent_path() : "";
    return fromToml(text, schemas, file.string(), folder);
}

} // namespace cw
