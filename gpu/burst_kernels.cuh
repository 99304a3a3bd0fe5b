#pragma once

#include "core/burst/kernels.hpp"
#include "gpu/device.cuh"

namespace cw::gpu {

std::unique_ptr<burst::Kernels> makeBurstKernels(Device& device);

std::unique_ptr<burst::GatherKernel> makeGatherKernel(Device& device);
std::unique_ptr<burst::PictureKernel> makePictureKernel(Device& device);
std::unique_ptr<burst::rsp::PowerKernel> makePowerKernel(const burst::rsp::PowerPlan& plan,
                                                         Device& device);

std::unique_ptr<burst::Dedisperser> makeDedisperser(const burst::SearchPlan& plan,
                                                    const burst::Rings& rings, Device& device);

std::unique_ptr<burst::Cleaner> makeCleaner(const burst::SpectrumRules& rules, Device& device);

} // namespace cw::gpu
