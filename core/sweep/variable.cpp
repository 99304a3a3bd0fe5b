#include "core/sweep/variable.hpp"

#include "core/scenario/keys.hpp"
#include "core/scenario/reference.hpp"
#include "core/scenario/units.hpp"
#include "core/scenario/values.hpp"
#include "core/scenario/words.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <utility>

namespace cw::sweep {
namespace {

constexpr std::size_t mostListedItems = 16;

Field lengthOf(const Section& list) {
    return {.key = list.key,
            .label = list.label + " count",
            .type = FieldType::integer,
            .initial = static_cast<std::int64_t>(list.minimumItems),
            .minimum = static_cast<double>(list.minimumItems),
            .maximum = static_cast<double>(list.maximumItems),
            .help = "The number of items. Added ones have default values."};
}

/// Lets `--set` say what is wrong with a key.
[[noreturn]] void refuseKey(Scenario scenario, std::string_view key, const std::string& text,
                            const std::string& origin) {
    std::string problem = unknownKeyProblem(scenario.schema(), key);
    try {
        applyAssignment(scenario, fmt::format("{}={}", key, text));
    } catch (const InputError& failure) {
        problem = failure.what();
        problem.erase(0, problem.find(": ") + 2);
    }
    throw InputError(origin.empty() ? problem : origin + ": " + problem);
}

/// Splits "2.x" into the item and "x".
std::pair<std::optional<std::int64_t>, std::string_view> splitItem(std::string_view name) {
    const std::string_view first = name.substr(0, name.find('.'));
    const std::optional<std::int64_t> number = parseWhole(first);
    return {number, number ? keyWithin(first, name) : name};
}

} // namespace

Variable::Variable(const Scenario& scenario, std::string_view key, std::string origin)
    : section_(findSection(scenario.schema(), key)), origin_(std::move(origin)) {
    if (section_ != nullptr && section_->isList()) {
        field_ = lengthOf(*section_);
        return;
    }
    std::optional<std::int64_t> number;
    for (const Section& section : scenario.schema().sections) {
        const auto [item, name] = splitItem(keyWithin(section.key, key));
        for (const Field* field : section.fields) {
            if (keyWithin(section.key, field->key) == name && (!item || section.isList())) {
                section_ = &section;
                declared_ = field;
                number = item;
            }
        }
    }
    if (declared_ == nullptr) {
        refuseKey(scenario, key, "0", origin_);
    }
    field_ = *declared_;
    std::string owner =
        section_->isList() ? "Every " + lowerCase(section_->label) : section_->label;
    if (number) {
        if (*number < 1 || std::cmp_greater(*number, section_->maximumItems)) {
            refuseKey(scenario, key, "0", origin_);
        }
        item_ = static_cast<std::size_t>(*number - 1);
        field_.key = itemKey(*section_, *declared_, *item_);
        owner = fmt::format("{} {}", section_->label, *number);
    }
    if (!section_->key.empty()) {
        field_.label = owner + ": " + field_.label;
    }
}

std::string Variable::unit() const {
    return std::string(unitSymbol(field_.unit));
}

bool Variable::isNumeric() const {
    return field_.type == FieldType::integer || field_.type == FieldType::quantity;
}

bool Variable::overlaps(const Variable& other) const {
    return section_ == other.section_ && declared_ == other.declared_ &&
           (!item_ || !other.item_ || item_ == other.item_);
}

bool Variable::isLengthOf(const Variable& other) const {
    return isLength() && !other.isLength() && section_ == other.section_;
}

bool Variable::existsIn(const Scenario& scenario) const {
    return isLength() || item_.value_or(0) < scenario.items(section_->key);
}

std::optional<std::string> Variable::whyIdle(const Scenario& scenario) const {
    if (!existsIn(scenario)) {
        return fmt::format("{} has no item {}", section_->key, item_.value_or(0) + 1);
    }
    const Condition* unmet = &section_->when;
    if (isLength()) {
        unmet = scenario.holds(*unmet) ? nullptr : unmet;
    } else {
        const std::size_t end = item_ ? *item_ + 1 : scenario.items(section_->key);
        for (std::size_t item = item_.value_or(0); item < end && unmet != nullptr; ++item) {
            unmet = scenario.unmetCondition(*declared_, item);
        }
    }
    if (unmet == nullptr) {
        return std::nullopt;
    }
    return "it has an effect only when " + conditionText(*unmet);
}

Value Variable::valueIn(const Scenario& scenario) const {
    if (isLength()) {
        return static_cast<std::int64_t>(scenario.items(section_->key));
    }
    return scenario.value(*declared_, item_.value_or(0));
}

std::string Variable::text(const Value& value) const {
    return formatValue(field_, value);
}

void Variable::apply(Scenario& scenario, const Value& value) const {
    const std::size_t count = scenario.items(section_->key);
    if (isLength()) {
        scenario.setItems(section_->key, static_cast<std::size_t>(std::get<std::int64_t>(value)));
    } else if (!item_) {
        for (std::size_t item = 0; item < count; ++item) {
            scenario.set(*declared_, value, item);
        }
    } else if (*item_ > count) {
        refuseKey(scenario, key(), text(value), origin_);
    } else {
        if (*item_ == count) {
            scenario.addItem(section_->key);
        }
        scenario.set(*declared_, value, *item_);
    }
}

void Variable::refuse(std::string_view problem) const {
    throw InputError(origin_.empty() ? fmt::format("{}: {}", label(), problem)
                                     : fmt::format("{}: {}: {}", origin_, key(), problem));
}

double numberOf(const Value& value) {
    if (const auto* whole = std::get_if<std::int64_t>(&value)) {
        return static_cast<double>(*whole);
    }
    const auto* number = std::get_if<double>(&value);
    return number != nullptr ? *number : NAN;
}

std::vector<Variable> variablesOf(const Scenario& scenario) {
    std::vector<Variable> all;
    const auto add = [&](const std::string& key) {
        if (Variable variable(scenario, key, {}); !variable.whyIdle(scenario)) {
            all.push_back(std::move(variable));
        }
    };
    for (const Section& section : scenario.schema().sections) {
        const std::size_t items = std::min(scenario.items(section.key), mostListedItems);
        if (section.isList()) {
            add(section.key);
        }
        for (const Field* field : section.fields) {
            if (field->type == FieldType::numbers) {
                continue;
            }
            for (std::size_t item = 0; item < items; ++item) {
                add(itemKey(section, *field, item));
            }
            if (items > 1) {
                add(field->key);
            }
        }
    }
    return all;
}

} // namespace cw::sweep
