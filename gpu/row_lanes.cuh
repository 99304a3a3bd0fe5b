#pragma once

// The shared maths of rows, for one CUDA thread.

#include "core/sar/engine/rows.hpp"
#include "gpu/device.cuh"
#include "gpu/thread_lanes.cuh"

namespace cw::gpu {

#include "core/sar/engine/rows-inl.hpp"

#include "core/sar/engine/drape-inl.hpp"

/// A RowSet with its tables on the device.
struct DeviceRows {
    sar::RowLayout layout;
    float* values;
    const sar::Look* looks;
    const sar::Region* regions;
    int lookCount;
    bool centered;

    [[nodiscard]] __device__ sar::Look look(int region, int index) const {
        return uncentered(looks[index], centered, regions[region].center);
    }
    [[nodiscard]] __device__ float* row(int region, int index) const {
        return values + (static_cast<std::size_t>(region) * lookCount + index) * layout.floats();
    }
};

class UploadedRows {
public:
    UploadedRows(const sar::RowSet& rows, Device& device)
        : looks_(device.upload(rows.looks)), regions_(device.upload(rows.regions)),
          view_{rows.layout,
                rows.values,
                looks_.data(),
                regions_.data(),
                static_cast<int>(looks_.size()),
                rows.centered} {}

    [[nodiscard]] const DeviceRows& view() const { return view_; }

private:
    Buffer<sar::Look> looks_;
    Buffer<sar::Region> regions_;
    DeviceRows view_;
};

struct ReadOnly {
    __device__ float operator()(const float* from) const { return __ldg(from); }
};

} // namespace cw::gpu
