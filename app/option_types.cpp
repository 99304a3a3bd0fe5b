#include "app/option_types.hpp"

#include "core/base/error.hpp"
#include "core/scenario/units.hpp"
#include "core/scenario/values.hpp"
#include "core/scenario/words.hpp"

#include <fmt/format.h>

namespace cw::app {

using Words = std::vector<std::string>;

void addRepeated(CLI::App& app, const std::string& name, const std::string& placeholder,
                 const std::function<void(const std::string&)>& take, const std::string& help) {
    app.add_option_function<Words>(
           name, [take](const Words& values) { std::ranges::for_each(values, take); }, help)
        ->allow_extra_args(false)
        ->option_text(placeholder);
}

void addChecked(CLI::App& app, const Field& field, const std::function<void(const Value&)>& take) {
    const auto read = [field, take](const std::string& text) {
        try {
            take(checkedValue(field, parseValue(field, text)));
        } catch (const InputError& failure) {
            throw InputError(fmt::format("{}: {}", field.key, failure.what()));
        }
    };
    addRepeated(app, field.key, field.label, read, field.help);
}

void addCount(CLI::App& app, const std::string& name, int& count, int most,
              const std::string& help) {
    addChecked(
        app,
        {.key = name,
         .label = "N",
         .type = FieldType::integer,
         .initial = std::int64_t{1},
         .minimum = 1,
         .maximum = static_cast<double>(most),
         .help = help},
        [&count](const Value& value) { count = static_cast<int>(std::get<std::int64_t>(value)); });
}

void addQuantity(CLI::App& app, const Field& field, double& quantity) {
    addChecked(app, field, [&quantity](const Value& value) { quantity = std::get<double>(value); });
}

void addBitRate(CLI::App& app, const std::string& name, double& rate, const std::string& help) {
    const auto read = [name, &rate](const std::string& text) {
        std::string_view number = trimmed(text);
        for (const std::string_view unit : {"bit/s", "b/s", "bps", "bit"}) {
            number.remove_suffix(number.ends_with(unit) ? unit.size() : 0);
        }
        try {
            rate = parseQuantity(std::string(number) + "Hz", Unit::hertz);
        } catch (const InputError&) {
            rate = 0;
        }
        if (rate < 1e3) {
            throw InputError(fmt::format("{}: {} is no rate of 1 kbit/s or more; write it as in "
                                         "10Gbit/s",
                                         name, inQuotes(text)));
        }
    };
    addRepeated(app, name, "BITS_PER_S", read, help);
}

} // namespace cw::app
