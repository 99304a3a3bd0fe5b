#pragma once

#include <sys/resource.h>

namespace cw::test {

/// Lets this process allocate 2 GiB, so that a reader which believes an absurd header fails.
inline void capMemory() {
    // The sanitizers map terabytes.
#if !defined(__SANITIZE_ADDRESS__) && !defined(__SANITIZE_THREAD__)
    constexpr rlimit cap{rlim_t{2} << 30, rlim_t{2} << 30};
    setrlimit(RLIMIT_DATA, &cap);
#endif
}

} // namespace cw::test
