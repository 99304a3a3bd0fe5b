#pragma once

#include <array>
#include <cstdint>

namespace cw::stream {

/// Any number of times in a fixed space, each to within 1 %.
class Latencies {
public:
    void add(double seconds);
    [[nodiscard]] std::uint64_t count() const { return count_; }
    /// The time that this share of them does not exceed. There must be one.
    [[nodiscard]] double quantile(double share) const;

private:
    static constexpr double shortest = 1e-7;
    static constexpr int binsPerOctave = 48;

    std::array<std::uint64_t, std::size_t{32} * binsPerOctave> bins_{};
    std::uint64_t count_ = 0;
};

} // namespace cw::stream
