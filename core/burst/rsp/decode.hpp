#pragma once

// The samples of RSP_CEP, one at a time.

#include "core/base/scalar_lanes.hpp"

namespace cw::scalar {

CW_INLINE float signedBits(std::int32_t word, int skipped, int bits) {
    return static_cast<float>(word << skipped >> (32 - bits));
}

#include "core/burst/rsp/decode-inl.hpp"

} // namespace cw::scalar
