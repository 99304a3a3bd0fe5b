#pragma once

#include "core/radar/run/setup.hpp"

namespace cw::radar {

/// Of the cells of a simulation that lie clear of its targets.
struct FalseAlarms {
    double cells = 0;
    double crossings = 0;

    void add(const FalseAlarms& more) {
        cells += more.cells;
        crossings += more.crossings;
    }
};

/// The setup has a study, and the crossings are in ascending order.
FalseAlarms falseAlarmsIn(const Setup& setup, const Block& block, std::span<const Cell> crossings);

} // namespace cw::radar
