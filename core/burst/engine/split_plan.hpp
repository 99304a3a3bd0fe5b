#pragma once

#include "core/burst/engine/search_plan.hpp"

namespace cw::burst {

/// A plan for processes that share a search by time. A tile of a coarse level may be longer than a
/// process's whole stretch, but takes little work. So each searches the fine levels of its stretch,
/// and passes on its channels at the next resolution, which one process searches for all.
struct SplitPlan {
    /// If there are coarse levels, it ends with the first of them, without its sums and trials.
    SearchPlan fine;
    /// It may have no levels.
    SearchPlan coarse;
    /// The most tiles that a search of the fine levels needs beyond its range.
    std::int64_t overlap = 0;
    /// What is passed on for each tile.
    std::size_t tileBytes = 0;
};

/// Where that is quickest. Reading and cleaning a tile takes `cleaning` seconds of a nominal core.
SplitPlan splitPlan(const SearchPlan& plan, std::size_t processes, double cleaning);

} // namespace cw::burst
