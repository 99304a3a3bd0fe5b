#pragma once

#include <array>
#include <cmath>
#include <cstdint>
#include <memory>
#include <span>
#include <vector>

namespace cw::transponder {

inline constexpr double replyFrequency = 1090e6;

enum class Mode { s, ac };

/// The sum channel around a reply, in decibels of full scale.
struct Trace {
    /// Of the first level, in seconds from the reply's time.
    double start = 0;
    double rate = 0;
    std::vector<float> levels;
};

struct Reply {
    /// Of its first pulse's leading edge, in seconds from the first sample.
    double time = 0;
    Mode mode = Mode::s;

    /// Mode S: the message after any repair, and its 7 or 14 bytes.
    std::array<std::uint8_t, 14> bytes{};
    int length = 0;
    /// Mode S: from the address field, or from the parity that it overlays.
    std::uint32_t icao = 0;
    int repairedBits = 0;

    /// Mode A/C: the octal digits A, B, C and D, so 07700 for squawk 7700.
    std::uint16_t code = 0;
    /// Mode A/C: whether the special position pulse follows.
    bool hasIdent = false;

    /// The pulses' power in decibels of full scale, and above the noise.
    float level = 0;
    float snr = 0;
    /// Whether another reply overlapped it.
    bool isGarbled = false;
    /// With three channels: the real part of difference / sum, and control over sum in decibels.
    float monopulse = NAN;
    float control = NAN;
    /// Null unless traces are kept.
    std::shared_ptr<const Trace> trace{};

    [[nodiscard]] std::span<const std::uint8_t> message() const {
        return std::span(bytes).first(static_cast<std::size_t>(length));
    }
};

} // namespace cw::transponder
