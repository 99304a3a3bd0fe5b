#pragma once

#include "core/sar/omegak/migrator.hpp"

#include <tbb/task_arena.h>

#include <memory>

namespace cw::cpu {

std::unique_ptr<sar::Migrator> makeMigrator(const sar::MigrationPlan& plan, tbb::task_arena& arena);

} // namespace cw::cpu
