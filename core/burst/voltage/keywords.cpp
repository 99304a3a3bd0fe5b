#include "core/burst/voltage/keywords.hpp"

#include "core/base/error.hpp"
#include "core/io/whole_number.hpp"
#include "core/scenario/units.hpp"
#include "core/scenario/words.hpp"

#include <fmt/format.h>

#include <charconv>

namespace cw::burst {

void Keywords::add(std::string_view key, std::string_view value) {
    value = trimmed(value);
    if (!value.empty() && value != "unset") {
        values_.try_emplace(std::string(trimmed(key)), value);
    }
}

std::string Keywords::text(const std::string& key) const {
    return has(key) ? values_.at(key) : "";
}

std::optional<double> Keywords::ifNumber(const std::string& key) const {
    const std::string plain = plainNumber(text(key));
    const char* end = plain.data() + plain.size();
    double value = 0;
    const auto [stop, error] = std::from_chars(plain.data(), end, value);
    return error == std::errc() && stop == end && std::isfinite(value) ? std::optional(value)
                                                                       : std::nullopt;
}

double Keywords::number(const std::string& key, double least, double most) const {
    const std::optional<double> value = ifNumber(key);
    if (!value || *value < least || *value > most) {
        refuse(key,
               fmt::format("and must be a number from {} to {}; mend the header", least, most));
    }
    return *value;
}

std::int64_t Keywords::whole(const std::string& key, double least, double most,
                             std::optional<std::int64_t> otherwise) const {
    if (otherwise && !has(key)) {
        return *otherwise;
    }
    const std::optional<std::int64_t> value = asWhole(number(key, least, most));
    if (!value) {
        refuse(key, "and must be a whole number; mend the header");
    }
    return *value;
}

void Keywords::refuse(const std::string& key, std::string_view problem) const {
    throw InputError(fmt::format("{}: {} is {}, {}", file_.string(), key,
                                 has(key) ? inQuotes(text(key)) : "missing", problem));
}

} // namespace cw::burst
