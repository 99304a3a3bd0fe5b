#include "gpu/migrator.cuh"

#include <stdexcept>

std::unique_ptr<cw::sar::Migrator> cw::gpu::makeMigrator(const sar::MigrationPlan&, Device&) {
    throw std::logic_error("not built yet");
}
