#pragma once

#include "core/burst/engine/search.hpp"

namespace cw::test {

/// Cleaned samples on the host, as [channel][sample].
struct Waterfall {
    Waterfall(burst::Band grid, int count);

    void addNoise();
    /// A boxcar whose centre passes channel 0 at `sample`, smeared within each channel, with the
    /// same sum in each.
    void addBurst(double dm, double sample, double width, double fluence);

    /// In the order of their levels, trials and times.
    [[nodiscard]] std::vector<burst::Hit> search(const burst::SearchPlan& plan, Backend& backend,
                                                 int blockTiles, float threshold) const;

    burst::Band band;
    int samples;
    std::vector<std::vector<float>> values;
};

/// One of S/N 0 if there is none.
burst::Hit strongest(std::span<const burst::Hit> hits);

} // namespace cw::test
