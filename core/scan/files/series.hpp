#pragma once

#include "core/scan/files/labels.hpp"

namespace cw::scan {

/// Names that differ only in their numbers, such as those of a scan's files.
class Series {
public:
    explicit Series(const std::vector<std::string>& names);

    /// A name that does not follow the pattern of most. The rest is only of use without one.
    [[nodiscard]] std::optional<std::size_t> stranger() const { return stranger_; }
    /// The names' indices by their numbers, so that 2 comes before 10, and -5 before both.
    [[nodiscard]] std::vector<std::size_t> order() const;
    /// The numbers that have a unit or decimals, or with `allArePositions` any that change.
    [[nodiscard]] std::vector<Scale> scales(bool allArePositions) const;
    /// The steps that one counter or two stand for, with gaps where a number is missing. It is
    /// empty if the numbers do not count evenly.
    [[nodiscard]] std::vector<Vec3> cells() const;

private:
    /// One for each number that changes from name to name.
    std::vector<Scale> numbers_;
    std::size_t count_;
    std::optional<std::size_t> stranger_;
};

} // namespace cw::scan
