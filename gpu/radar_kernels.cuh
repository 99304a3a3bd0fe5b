#pragma once

#include "core/radar/engine/kernels.hpp"
#include "gpu/device.cuh"

namespace cw::gpu {

std::unique_ptr<radar::Kernels> makeRadarKernels(Device& device);

std::unique_ptr<radar::Receiver> makeReceiver(const radar::ReceiverPlan& plan, Device& device);
std::unique_ptr<radar::RangeFilter> makeRangeFilter(const radar::ChainPlan& plan, Device& device);
std::unique_ptr<radar::DopplerFilter> makeDopplerFft(const radar::ChainPlan& plan, Device& device);
std::unique_ptr<radar::DopplerFilter> makeDopplerBank(const radar::ChainPlan& plan, Device& device);
std::unique_ptr<radar::Detector> makeDetector(const radar::ChainPlan& plan, Device& device);

} // namespace cw::gpu
