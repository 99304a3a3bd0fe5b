#pragma once

#include "app/bench/bench.hpp"

#include <functional>

namespace cw::bench {

struct Trial : Settings {
    Backend& backend;

    /// Runs `work` once to warm up, and then gives the median time of the repeats.
    [[nodiscard]] double time(const std::function<void()>& work) const;
    /// The same for work that times itself.
    [[nodiscard]] double median(const std::function<double()>& secondsOfWork) const;
    void throwIfStopped() const;
};

Result datacube(const Trial& trial);
Result backprojection(const Trial& trial, double trackDegrees);
Result factorized(const Trial& trial);
Result omegaK(const Trial& trial);
Result lunar(const Trial& trial);
Result rangeDoppler(const Trial& trial);
Result dopplerBank(const Trial& trial);
Result burstLBand(const Trial& trial, bool everySample);
Result burstLowBand(const Trial& trial);
Result rays(const Trial& trial);
Result decode(const Trial& trial);
std::vector<Result> cfar(const Trial& trial);
std::vector<Result> radiate(const Trial& trial);
std::vector<Result> window(const Trial& trial);

} // namespace cw::bench
