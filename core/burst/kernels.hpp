#pragma once

// All that a back end does in a search for bursts. Pointers are device memory.

#include <memory>

namespace cw::burst {

class Cleaner;
class Dedisperser;
class GatherKernel;
class PictureKernel;
struct SearchPlan;
struct SpectrumRules;
struct Rings;

namespace rsp {
class PowerKernel;
struct PowerPlan;
} // namespace rsp

class Kernels {
public:
    virtual ~Kernels() = default;

    virtual std::unique_ptr<GatherKernel> gatherKernel() = 0;
    virtual std::unique_ptr<PictureKernel> pictureKernel() = 0;
    virtual std::unique_ptr<rsp::PowerKernel> powerKernel(const rsp::PowerPlan& plan) = 0;

    virtual std::unique_ptr<Cleaner> cleaner(const SpectrumRules& rules) = 0;
    /// The plan and the rings outlive what is made from them.
    virtual std::unique_ptr<Dedisperser> dedisperser(const SearchPlan& plan,
                                                     const Rings& rings) = 0;
};

} // namespace cw::burst
