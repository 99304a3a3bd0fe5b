#pragma once

#include "core/transponder/engine/front_plan.hpp"

#include <bit>

namespace cw::transponder {

/// Calls `visit` with each point that is flagged, ascending.
template <class Visit>
void forFlagged(std::span<const Flags> words, const Visit& visit) {
    for (int word = 0; word < std::ssize(words); ++word) {
        for (Flags left = words[word]; left != 0; left &= left - 1) {
            visit(word * flagsInWord + std::countr_zero(left));
        }
    }
}

} // namespace cw::transponder
