#pragma once

#include "core/transponder/engine/front_plan.hpp"

#include <bit>

namespace cw::transponder {

/// Calls `visit` with each point that is flagged, ascending.
template <class Visit>
void forFlagged(std::span<const Flags> words, const Visit& visit) {
    // Where flags are many, a branch for each word would cost more than the visits.
    constexpr int stretch = 256;
    const auto size = static_cast<int>(words.size());
    for (int first = 0; first < size; first += stretch) {
        std::array<int, stretch + 1> busy;
        int count = 0;
        for (int word = first; word < std::min(first + stretch, size); ++word) {
            busy[count] = word;
            count += words[word] != 0 ? 1 : 0;
        }
        Flags done = 0;
        for (int i = 0; i < count;) {
            const Flags left = words[busy[i]] ^ done;
            visit(busy[i] * flagsInWord + std::countr_zero(left));
            const auto isLast = static_cast<Flags>((left & (left - 1)) == 0);
            done = (done | (left & -left)) & (isLast - 1);
            i += static_cast<int>(isLast);
        }
    }
}

} // namespace cw::transponder
