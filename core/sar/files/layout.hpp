#pragma once

#include "core/sar/collection.hpp"

#include <array>

namespace cw::sar {

/// The values of the `frame` attribute, in the order of Frame.
inline constexpr std::array frameNames{"local", "earth", "moon"};

inline const char* nameOf(Frame frame) {
    return frameNames.at(static_cast<std::size_t>(frame));
}

/// The attributes of /cube that hold text.
inline constexpr std::array circumstanceTexts{
    std::pair{"collector", &Circumstances::collector},
    std::pair{"core_name", &Circumstances::coreName},
    std::pair{"classification", &Circumstances::classification},
    std::pair{"mode", &Circumstances::mode},
    std::pair{"tx_polarisation", &Circumstances::txPolarisation},
    std::pair{"rx_polarisation", &Circumstances::rxPolarisation}};

/// Whether a file holds each pulse as its spectrum or in fast time.
enum class SampleDomain { frequency, time };

inline const char* samplesName(SampleDomain domain) {
    return domain == SampleDomain::time ? "/cube/echoes" : "/cube/samples";
}

} // namespace cw::sar
