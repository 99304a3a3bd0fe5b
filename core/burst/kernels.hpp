#pragma once

// All that a back end does in a search for bursts. Pointers are device memory.

#include <memory>

namespace cw::burst {

class Dedisperser;
struct SearchPlan;
struct Rings;

class Kernels {
public:
    virtual ~Kernels() = default;

    /// The plan and the rings outlive what is made from them.
    virtual std::unique_ptr<Dedisperser> dedisperser(const SearchPlan& plan,
                                                     const Rings& rings) = 0;
};

} // namespace cw::burst
