#pragma once

#include "core/radar/engine/chain_plan.hpp"

#include <algorithm>

namespace cw::radar {

using Covariance = std::complex<double>;

/// How noise is shared among a map's cells, before their moduli are taken. The covariance of two
/// cells is the product of one part for each axis.
struct Correlation {
    /// The mean of x[r + lag] conj(x[r]), from 1 at lag 0.
    std::vector<Covariance> range;
    /// [row][lag]: the mean of x[row + lag] conj(x[row]). There is one row if all are alike.
    std::vector<std::vector<Covariance>> doppler;

    /// For columns, and for rows, within twice the window's reach of each other. Rows wrap round.
    [[nodiscard]] Covariance ofColumns(int a, int b) const {
        return a >= b ? range[a - b] : std::conj(range[b - a]);
    }
    [[nodiscard]] Covariance ofRows(int a, int b) const {
        const auto& lags = doppler[wrap(std::min(a, b), static_cast<int>(doppler.size()))];
        return a >= b ? lags[a - b] : std::conj(lags[b - a]);
    }
    bool operator==(const Correlation&) const = default;
};

/// What the plan's filters make of noise with those lags, or of white noise if there are none. One
/// typical hypothesis stands for all, as they share their thresholds.
Correlation correlationOf(const ChainPlan& plan, const CfarWindow& window,
                          const std::vector<Covariance>& sampleLags);

/// The same for one row, far from any notch, and for lags up to the greatest reach.
Correlation typicalCorrelationOf(const ChainPlan& plan, const std::vector<Covariance>& sampleLags);

/// Where the bank's filters reach past an end of range, their pulses cancel less well, and the rows
/// around the notch hold more noise than the others.
struct NotchEnds {
    /// [row][column] for a sample of such rows, over their noise far from the ends.
    std::vector<std::vector<double>> powers;
    /// Their share of all rows.
    double share = 0;

    bool operator==(const NotchEnds&) const = default;
};

/// Empty without both a bank and a canceller.
NotchEnds notchEndsOf(const ChainPlan& plan, const std::vector<Covariance>& sampleLags);

/// The cells that are worth one independent cell in a long average along an axis.
double spreadOf(const std::vector<Covariance>& lags);

} // namespace cw::radar
