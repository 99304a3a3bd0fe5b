#pragma once

#include "core/base/backend.hpp"

#include <optional>
#include <stop_token>
#include <vector>

namespace cw::bench {

struct Result {
    std::string name;
    std::string backend;
    std::string device;
    double seconds = 0; ///< the median
    double rate = 0;
    std::string rateUnit;
    /// The rate of the plain loop in double that checks the result, on one core; 0 if not timed.
    double plainRate = 0;
    /// Relative L2, against a sum in double, or the share of replies missed or invented. A latency
    /// has none.
    std::optional<double> error;
    /// Of a search for bursts: the median of its S/N over that of brute force.
    std::optional<double> snrKept;
};

/// Those that run when none is named: all that open no window.
std::vector<std::string> usualNames();
/// Throws InputError, with the nearest name, unless a workload has this one.
void requireKnown(const std::string& name);

struct Settings {
    int repeat = 1;
    /// Those of the back end; 0 for all.
    int threads = 0;
    std::stop_token stop;
    /// The body for `rays`; empty for a built-in one.
    std::string mesh{};
};

/// Runs a workload once to warm up and then `repeat` times. Throws InputError for an unknown name.
std::vector<Result> run(const std::string& name, Backend& backend, const Settings& settings);

} // namespace cw::bench
