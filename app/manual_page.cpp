#include "app/manual_page.hpp"

#include "core/run/catalog.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

namespace cw::app {
namespace {

/// Text that roff shows as it is, even at the start of a line.
std::string roff(std::string_view text) {
    std::string escaped = "\\&";
    for (const char letter : text) {
        if (letter == '\\') {
            escaped += "\\e";
        } else if (letter == '-') {
            escaped += "\\-";
        } else {
            escaped += letter;
        }
    }
    return escaped;
}

std::string entry(std::string_view name, std::string_view value, std::string_view meaning) {
    return fmt::format(".TP\n\\fB{}\\fR \\fI{}\\fR\n{}\n", roff(name), roff(value), roff(meaning));
}

std::string entry(const CLI::Option& option) {
    if (option.get_positional()) {
        return entry(option.get_name(), {}, option.get_description());
    }
    const bool hasText = !option.get_option_text().empty() || option.get_expected_max() == 0;
    return entry(option.get_name(false, true),
                 hasText ? option.get_option_text() : option.get_type_name(),
                 option.get_description());
}

/// Those that `app` has too are only named.
std::string commandSection(const CLI::App& command, const CLI::App& app) {
    std::string usage = command.get_name();
    std::string entries;
    std::vector<std::string> common;
    for (const CLI::Option* option : command.get_options()) {
        if (option->get_positional()) {
            usage +=
                option->get_required() ? " " + option->get_name() : " [" + option->get_name() + "]";
        }
        const CLI::Option* general = app.get_option_no_throw(option->get_name());
        if (general != nullptr && entry(*general) == entry(*option)) {
            common.push_back("\\%\\fB" + roff(option->get_name()) + "\\fR");
        } else {
            entries += entry(*option);
        }
    }
    return fmt::format(".SS \"{}\"\n{}.\nIt takes the options {}.\n{}", roff(usage),
                       roff(command.get_description()), fmt::join(common, ", "), entries);
}

} // namespace

std::string manualSections(const CLI::App& app) {
    std::string page = ".SH OPTIONS\n";
    for (const CLI::Option* option : app.get_options()) {
        page += entry(*option);
    }
    page += ".SH COMMANDS\n";
    for (const CLI::App* command : app.get_subcommands({})) {
        page += commandSection(*command, app);
    }
    page += ".SH BUILT-IN SCENARIOS\n";
    for (const Example& example : examples()) {
        page += entry(fmt::format("{}{}", examplePrefix, example.name), {}, example.summary);
    }
    return page;
}

} // namespace cw::app
