#pragma once

#include "core/radar/design/prediction.hpp"

namespace cw::radar {

/// Says how far a report may lie from a target and still be that target's.
class Gate {
public:
    explicit Gate(const Design& design);

    /// Half the range and velocity that a target covers in a burst, with its main lobe.
    [[nodiscard]] Kinematics reach(const Kinematics& target) const;
    /// A report less a target. With one pulse rate, whole folds do not count.
    [[nodiscard]] Kinematics error(const Kinematics& report, const Kinematics& target) const;
    /// Below 1 if the report is the target's.
    [[nodiscard]] double distance(const Kinematics& report, const Kinematics& target) const;

    /// Where a report's target was some seconds before, and how far from there it may have been.
    struct Hindsight {
        Kinematics place;
        Kinematics reach;
        double seconds;
    };
    [[nodiscard]] Hindsight lookBack(const Kinematics& later, double seconds) const;
    /// Below 1 if a report of that time can be of the same target.
    [[nodiscard]] double distance(const Kinematics& earlier, const Hindsight& expected) const;

private:
    Kinematics folds_;
    bool resolvesFolds_;
    double burstSeconds_;
    double rangeStep_;
    Kinematics lobe_;
};

} // namespace cw::radar
