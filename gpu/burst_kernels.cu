#include "gpu/burst_kernels.cuh"

#include "core/burst/clean/cleaner.hpp"
#include "core/burst/detection/gather_kernel.hpp"
#include "core/burst/engine/dedisperser.hpp"
#include "core/burst/rsp/power_kernel.hpp"
#include "core/burst/view/picture_kernel.hpp"

namespace cw::gpu {
namespace {

class BurstKernels final : public burst::Kernels {
public:
    explicit BurstKernels(Device& device) : device_(&device) {}

    std::unique_ptr<burst::GatherKernel> gatherKernel() override {
        return makeGatherKernel(*device_);
    }

    std::unique_ptr<burst::PictureKernel> pictureKernel() override {
        return makePictureKernel(*device_);
    }

    std::unique_ptr<burst::rsp::PowerKernel>
    powerKernel(const burst::rsp::PowerPlan& plan) override {
        return makePowerKernel(plan, *device_);
    }

    std::unique_ptr<burst::Cleaner> cleaner(const burst::SpectrumRules& rules) override {
        return makeCleaner(rules, *device_);
    }

    std::unique_ptr<burst::Dedisperser> dedisperser(const burst::SearchPlan& plan,
                                                    const burst::Rings& rings) override {
        return makeDedisperser(plan, rings, *device_);
    }

private:
    Device* device_;
};

} // namespace

std::unique_ptr<burst::Kernels> makeBurstKernels(Device& device) {
    return std::make_unique<BurstKernels>(device);
}

} // namespace cw::gpu
