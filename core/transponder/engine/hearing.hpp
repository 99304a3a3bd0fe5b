#pragma once

#include "core/transponder/engine/front_plan.hpp"

namespace cw::transponder {

inline constexpr int shortBits = 56;
inline constexpr int longBits = 112;
inline constexpr int mostChips = firstDataChip + 2 * longBits;

/// How far a message's parity vouches for it, from the least to the most.
enum class Proof {
    none,
    needsAddress, ///< it holds if its address has been confirmed
    sufficient,
    confirms ///< it holds, and confirms its address
};

/// Where a Mode S reply may be.
struct Lead {
    /// Of its first pulse, in samples of the frame's video, and good to half a chip.
    double centre = 0;
    bool hasPreamble = true;
};

/// An attempt to read a Mode S reply, whether or not it gave a message.
struct Hearing {
    /// Of its first pulse, in samples of the frame's video.
    double centre = 0;
    bool hasPreamble = true;
    int bits = shortBits;
    std::array<std::uint8_t, longBits / 8> bytes{};
    float amplitude = 0;
    /// From the preamble alone, which a later reply leaves as it is.
    float firstAmplitude = 0;
    /// The power of noise that would explain how far the video is from the model.
    float misfit = 0;
    /// The same for the worst of its first eight bits, and of its last.
    std::array<float, 2> endMisfits{};

    /// The expected number of wrong bits, after any repair.
    float doubt = 0;
    Proof proof = Proof::none;
    std::uint32_t address = 0;
    /// The bits of an overlaid address that may have been misread.
    std::uint32_t doubtfulAddress = 0;
    int repairedBits = 0;
    bool isGarbled = false;

    [[nodiscard]] int chips() const { return firstDataChip + 2 * bits; }
    [[nodiscard]] int format() const { return std::min(bytes[0] >> 3U, 24); }
    [[nodiscard]] bool bit(int i) const { return (bytes[i >> 3] << (i & 7) & 0x80) != 0; }
    [[nodiscard]] float power() const { return amplitude * amplitude; }
    /// Whether another attempt could not be expected to change it.
    [[nodiscard]] bool isSettled() const {
        return proof == Proof::confirms || (proof != Proof::none && doubt < 0.01F);
    }
    [[nodiscard]] bool isBetterThan(const Hearing& other) const {
        return proof != other.proof ? proof > other.proof : doubt < other.doubt;
    }
};

} // namespace cw::transponder
