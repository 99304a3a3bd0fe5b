#include "core/cpu/burst_kernels.hpp"

#include "core/burst/clean/cleaner.hpp"
#include "core/burst/detection/gather_kernel.hpp"
#include "core/burst/engine/dedisperser.hpp"
#include "core/burst/rsp/power_kernel.hpp"
#include "core/burst/view/picture_kernel.hpp"

namespace cw::cpu {
namespace {

class BurstKernels final : public burst::Kernels {
public:
    explicit BurstKernels(tbb::task_arena& arena) : arena_(&arena) {}

    std::unique_ptr<burst::GatherKernel> gatherKernel() override {
        return makeGatherKernel(*arena_);
    }

    std::unique_ptr<burst::PictureKernel> pictureKernel() override {
        return makePictureKernel(*arena_);
    }

    std::unique_ptr<burst::rsp::PowerKernel>
    powerKernel(const burst::rsp::PowerPlan& plan) override {
        return makePowerKernel(plan, *arena_);
    }

    std::unique_ptr<burst::Cleaner> cleaner(const burst::SpectrumRules& rules) override {
        return makeCleaner(rules, *arena_);
    }

    std::unique_ptr<burst::Dedisperser> dedisperser(const burst::SearchPlan& plan,
                                                    const burst::Rings& rings) override {
        return makeDedisperser(plan, rings, *arena_);
    }

private:
    tbb::task_arena* arena_;
};

} // namespace

std::unique_ptr<burst::Kernels> makeBurstKernels(tbb::task_arena& arena) {
    return std::make_unique<BurstKernels>(arena);
}

} // namespace cw::cpu
