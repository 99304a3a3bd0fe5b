#pragma once

// Real faults on the first CUDA device, made through its driver beside the product's back end.

#include <cstddef>
#include <memory>

namespace cw::test {

/// Holds all of the device's free memory while it lives.
std::shared_ptr<void> takeDeviceMemory();

/// Launches a kernel that traps. Every later CUDA call in this process then fails.
void breakDevice();

} // namespace cw::test
