#include "core/cpu/migrator.hpp"

#include <stdexcept>

std::unique_ptr<cw::sar::Migrator> cw::cpu::makeMigrator(const sar::MigrationPlan&,
                                                         tbb::task_arena&) {
    throw std::logic_error("not built yet");
}
