#include "core/burst/rsp/index_list.hpp"

#include "core/base/error.hpp"
#include "core/scenario/words.hpp"

#include <fmt/format.h>

namespace cw::burst::rsp {
namespace {

constexpr std::int64_t mostIndices = 1 << 17;

/// Nothing unless `text` is one number, or two with a separator.
std::optional<std::pair<std::int64_t, std::int64_t>> rangeOf(std::string_view text) {
    std::string_view first = text;
    std::string_view last = text;
    for (const std::string_view separator : {"..", ":", "-"}) {
        if (const std::size_t at = text.find(separator); at != std::string_view::npos) {
            first = text.substr(0, at);
            last = text.substr(at + separator.size());
            break;
        }
    }
    const std::optional<std::int64_t> from = parseWhole(trimmed(first));
    const std::optional<std::int64_t> to = parseWhole(trimmed(last));
    return from && to ? std::optional(std::pair(*from, *to)) : std::nullopt;
}

} // namespace

std::vector<int> parseIndexList(std::string_view text, int highest) {
    text = trimmed(text);
    if (text.starts_with('[')) {
        if (!text.ends_with(']')) {
            throw InputError("the list has no closing bracket; put all of it on one line");
        }
        text = text.substr(1, text.size() - 2);
    }
    std::vector<int> indices;
    for (const std::string& item : splitAtCommas(text)) {
        const std::size_t star = item.find('*');
        const bool repeats = star != std::string::npos;
        const auto times = repeats ? parseWhole(trimmed(item.substr(0, star))) : 1;
        const auto range = rangeOf(repeats ? item.substr(star + 1) : item);
        if (!times || *times < 1 || !range || range->first > range->second) {
            throw InputError(inQuotes(item) + " is no number and no rising range; write them as "
                                              "in 0, 2..3");
        }
        const auto [first, last] = *range;
        if (first < 0 || last > highest) {
            throw InputError(
                fmt::format("{} is out of range; give from 0 to {}", inQuotes(item), highest));
        }
        if (*times > (mostIndices - std::ssize(indices)) / (last - first + 1)) {
            throw InputError(fmt::format("the list is too long; give at most {}", mostIndices));
        }
        for (std::int64_t i = 0; i < *times * (last - first + 1); ++i) {
            indices.push_back(static_cast<int>(first + i % (last - first + 1)));
        }
    }
    return indices;
}

} // namespace cw::burst::rsp
