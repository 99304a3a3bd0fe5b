#pragma once

#include "core/run/kind.hpp"

namespace cw::lunar {

Report check(const Scenario& scenario, const PictureReader& readPicture);
RunResult run(const Scenario& scenario, const RunContext& context);

} // namespace cw::lunar
