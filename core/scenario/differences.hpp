#pragma once

#include "core/scenario/scenario.hpp"

namespace cw {

struct Difference {
    /// As `--set` takes it. A list's own key stands for its number of items.
    std::string key;
    std::string before;
    std::string after;
};

/// In the order of the schema. Items that only one of the two has are counted, not compared.
std::vector<Difference> differences(const Scenario& before, const Scenario& after);

} // namespace cw
