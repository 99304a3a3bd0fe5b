#pragma once

// The false-alarm rate of cell averaging. A cell's power less a multiple of the average is a
// quadratic form of Gaussian noise, so the rate follows from eigenvalues.

#include <vector>

namespace cw::radar {

struct Mode {
    double power = 0;
    double weight = 0;
};

/// The average of some training cells. Powers are in units of the cell under test's mean.
struct Average {
    /// The eigenvalues of the cells' covariance over their number, and how many there are of each.
    std::vector<Mode> modes;
    /// The same, but weighted by the power that each adds to the average for each unit of power in
    /// the cell under test. Empty if that cell is independent.
    std::vector<Mode> leaks{};

    [[nodiscard]] double mean() const;
    /// How many independent cells would vary as much, once each mode is tilted.
    [[nodiscard]] double worth(double tilt) const;
};

/// A factor and its rate. False alarms mostly come when the training cells are weak: a mode's
/// power is then divided by 1 + tilt x power.
struct Operation {
    double tilt = 0;
    double factor = 0;
    double rate = 0;
    /// The sum of the shares of their power that the modes lose. It sets how steeply the rate
    /// falls with the factor.
    double depth = 0;
};

Operation operationAtTilt(const Average& average, double looks, double tilt);
Operation operationAtRate(const Average& average, double looks, double rate);
Operation operationAtFactor(const Average& average, double looks, double factor);

/// How many equal looks pass the same fixed threshold at that rate as independent looks with those
/// powers, which sum to 1.
double equalLooks(const std::vector<double>& powers, double rate);

} // namespace cw::radar
