#pragma once

#include "core/run/kind.hpp"
#include "core/sar/source.hpp"

namespace cw::sar {

/// The cube of `scenario` as raw echoes, compressed pulses and Doppler spectra and, with
/// `withPairs`, the image of each pair. They hold no samples: each makes its receiver's anew.
std::vector<LazyRaster> cubeViews(const Scenario& scenario, const Collection& collection,
                                  bool withPairs);

} // namespace cw::sar
