#pragma once

#include "core/sar/omegak/migrator.hpp"
#include "gpu/device.cuh"

namespace cw::gpu {

std::unique_ptr<sar::Migrator> makeMigrator(const sar::MigrationPlan& plan, Device& device);

} // namespace cw::gpu
