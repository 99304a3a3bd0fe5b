#include "core/burst/half.hpp"

#include <Eigen/Core>

namespace cw::burst {

Half toHalf(float value) {
    return Half{Eigen::numext::bit_cast<std::uint16_t>(Eigen::half(value))};
}

float toFloat(Half value) {
    return Eigen::numext::bit_cast<Eigen::half>(static_cast<std::uint16_t>(value));
}

} // namespace cw::burst
