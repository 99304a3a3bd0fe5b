#pragma once

#include "core/geometry/sgp4.hpp"

#include <filesystem>
#include <optional>
#include <string_view>
#include <vector>

namespace cw {

/// One two-line element set, as its file has it.
struct ElementSet {
    /// Empty where the file has no line for it.
    std::string name;
    /// The catalogue number, with an Alpha-5 letter spelled out: A0001 is 100001.
    int number = 0;
    std::array<std::string, 2> lines{};
    std::array<std::size_t, 2> lineNumbers{};

    /// Such as "TERRASAR-X (31698)".
    [[nodiscard]] std::string title() const;
};

/// A file of element sets. A set's digits are checked when it is used, so one bad set does not
/// spoil a catalogue. Every error is an InputError that names the file and the line.
class TleFile {
public:
    explicit TleFile(const std::filesystem::path& file);
    /// `source` names the text in messages.
    TleFile(std::string_view text, std::string source);

    /// At least one.
    [[nodiscard]] const std::vector<ElementSet>& sets() const { return sets_; }
    [[nodiscard]] MeanElements elements(const ElementSet& set) const;

    /// The satellite with this name or number, or with neither the only one. Of several sets for
    /// it, the one nearest to `time`, or without a time the newest.
    [[nodiscard]] MeanElements find(std::string_view name, std::optional<Instant> time = {}) const;

private:
    [[nodiscard]] std::vector<const ElementSet*> matches(std::string_view name) const;

    std::string source_;
    std::vector<ElementSet> sets_;
};

} // namespace cw
