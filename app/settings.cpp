#include "app/commands.hpp"

#include "core/scenario/keys.hpp"
#include "core/scenario/reference.hpp"
#include "core/scenario/values.hpp"

#include <fmt/format.h>

namespace cw::app {
namespace {

/// Nothing if the field has an effect in any item that sets it. A file's value counts only if it is
/// not the default, as saved files hold every field, and if no option is what made it idle.
std::optional<std::string> idleWarning(const Scenario& scenario, const Field& field,
                                       std::size_t items) {
    std::optional<std::string> warning;
    for (std::size_t item = 0; item < items; ++item) {
        const std::string& origin = scenario.origin(field, item);
        const bool assigned = origin == assignmentOrigin;
        if (!assigned && scenario.value(field, item) == checkedValue(field, field.initial)) {
            continue;
        }
        const Condition* unmet = scenario.unmetCondition(field, item);
        if (unmet == nullptr) {
            return std::nullopt;
        }
        if (assigned || !scenario.origin(*unmet->field, item).starts_with("--")) {
            warning = fmt::format("{}: {} has an effect only when {}", origin, field.key,
                                  conditionText(*unmet));
        }
    }
    return warning;
}

} // namespace

void applySettings(Scenario& scenario, const Options& options) {
    for (const auto& [option, key, text, addsItem] : options.shorthands) {
        const Field* field = findField(scenario.schema(), key);
        if (field == nullptr) {
            throw InputError(fmt::format("{}: does not apply to {} data; leave it out", option,
                                         scenario.schema().kind));
        }
        const std::size_t dot = key.find('.');
        const std::string section = key.substr(0, dot == std::string::npos ? 0 : dot);
        const std::size_t first = addsItem ? scenario.items(section) : 0;
        if (addsItem) {
            scenario.addItem(section);
        }
        for (std::size_t item = first; item < scenario.items(section); ++item) {
            scenario.setText(*field, text, item, option);
        }
    }
    for (const std::string& assignment : options.assignments) {
        applyAssignment(scenario, assignment);
    }
}

std::vector<std::string> idleSettings(const Scenario& scenario) {
    std::vector<std::string> warnings;
    for (const Section& section : scenario.schema().sections) {
        for (const Field* field : section.fields) {
            if (auto warning = idleWarning(scenario, *field, scenario.items(section.key))) {
                warnings.push_back(*std::move(warning));
            }
        }
    }
    return warnings;
}

} // namespace cw::app
