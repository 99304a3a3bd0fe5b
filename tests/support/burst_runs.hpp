#pragma once

#include "core/burst/kind.hpp"
#include "tests/support/sar_runs.hpp"

namespace cw::test {

/// 12 s of 64 channels at L band in samples of 1 ms, with nothing in them but noise.
inline Scenario smallSurvey(std::string_view assignments = {}) {
    return with(with(Scenario(*burst::kind().schema),
                     "telescope.channels=64 telescope.sample_time=1ms telescope.duration=12s "
                     "burst=0"),
                assignments);
}

inline constexpr const char* threeBursts =
    "burst.1.time=2 burst.1.dm=100 burst.1.snr=30 burst.1.width=3ms "
    "burst.2.time=4.096 burst.2.dm=500 burst.2.snr=20 burst.2.width=20ms "
    "burst.3.time=9 burst.3.dm=250 burst.3.snr=45 burst.3.width=6ms ";

} // namespace cw::test
