#pragma once

#include "core/transponder/messages/cpr.hpp"

#include <array>

namespace cw::transponder {

/// Follows one aircraft's compact positions, and gives only the places that it is sure of.
class Locator {
public:
    struct Heard {
        CompactPosition position;
        double time = 0;
        /// In feet, or NaN.
        double altitude = 0;
        bool isRepaired = false;
    };

    /// `centre` is the receiver, or any place within its reach.
    std::optional<LatLon> locate(const Heard& heard, std::optional<LatLon> centre);

private:
    struct Placed {
        LatLon place;
        double time = 0;

        [[nodiscard]] bool isFreshAt(double now) const;
        [[nodiscard]] bool reaches(LatLon other, const Heard& heard) const;
    };
    struct Paired {
        LatLon place;
        /// Whether the two messages bear each other out.
        bool isSound = false;
    };

    [[nodiscard]] std::optional<Paired> pair(const Heard& heard,
                                             std::optional<LatLon> centre) const;
    LatLon accept(LatLon place, double time);

    /// Even and odd.
    std::array<std::optional<Heard>, 2> latest_;
    std::optional<Placed> last_;
    /// From a doubtful pair, until another pair confirms it.
    std::optional<Placed> doubted_;
};

} // namespace cw::transponder
