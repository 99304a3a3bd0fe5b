#include "core/sar/engine/merge_filter.hpp"

#include "core/signal/linear_system.hpp"

#include <algorithm>

namespace cw::sar {
namespace {

constexpr double middleTap = 0.5 * (mergeTaps - 1);

double chebyshevNode(int node, int nodes) {
    return std::cos(pi * (node + 0.5) / nodes);
}

/// Exact at Chebyshev's frequencies over the band, which spreads the error nearly evenly.
std::vector<double> designWeights(double edge, double offset) {
    std::vector<double> waves;
    std::vector<double> wanted;
    for (int node = 0; node < mergeTaps; ++node) {
        // The sum of a cosine and a sine at opposite frequencies stands for both.
        const double angle = twoPi * edge * chebyshevNode(node, mergeTaps);
        const auto wave = [&](double at) { return std::cos(angle * at) + std::sin(angle * at); };
        for (int tap = 0; tap < mergeTaps; ++tap) {
            waves.push_back(wave(tap - middleTap));
        }
        wanted.push_back(wave(offset));
    }
    return solve(waves, wanted, mergeTaps);
}

} // namespace

MergeFilter::MergeFilter(double edge) : edge_(edge) {
    std::vector<double> powers;
    std::vector<double> values;
    for (int node = 0; node < terms; ++node) {
        const double offset = 0.5 * chebyshevNode(node, terms);
        for (int power = 0; power < terms; ++power) {
            powers.push_back(std::pow(offset, power));
        }
        std::ranges::copy(designWeights(edge, offset), std::back_inserter(values));
    }
    const std::vector<double> solved = solve(powers, values, terms);
    for (std::size_t i = 0; i < solved.size(); ++i) {
        polynomials_[i / mergeTaps][i % mergeTaps] = static_cast<float>(solved[i]);
    }
    // The error peaks at the band's edge, in its middle, and between the nodes.
    for (int peak = 0; peak <= mergeTaps / 2; ++peak) {
        error_ = std::max(error_, errorAt(edge * std::cos(pi * peak / mergeTaps)));
    }
}

double MergeFilter::errorAt(double cycles) const {
    constexpr int places = 8;
    double power = 0;
    for (int place = 0; place < places; ++place) {
        const double fraction = (place + 0.5) / places;
        const MergeWeights weights = weightsAt(fraction);
        std::complex<double> miss = -1;
        for (int tap = 0; tap < mergeTaps; ++tap) {
            miss += double{weights.taps[tap]} *
                    std::polar(1.0, twoPi * cycles * (tap - middleTap + 0.5 - fraction));
        }
        power += std::norm(miss) / places;
    }
    return std::sqrt(power);
}

const MergeFilter& MergeFilter::within(double error) {
    static const std::vector<MergeFilter> filters = [] {
        std::vector<MergeFilter> all;
        for (int hundredths = 40; hundredths >= 12; --hundredths) {
            all.push_back(MergeFilter(0.01 * hundredths));
        }
        return all;
    }();
    const auto found =
        std::ranges::find_if(filters, [&](const MergeFilter& one) { return one.error_ <= error; });
    return found == filters.end() ? filters.back() : *found;
}

MergeWeights MergeFilter::weightsAt(double fraction) const {
    const auto x = static_cast<float>(fraction - 0.5);
    MergeWeights weights{};
    for (int power = terms - 1; power >= 0; --power) {
        for (int tap = 0; tap < mergeTaps; ++tap) {
            weights.taps[tap] = weights.taps[tap] * x + polynomials_[power][tap];
        }
    }
    return weights;
}

} // namespace cw::sar
