#pragma once

#include "app/bench/direct_sums.hpp"
#include "tests/support/engine_fixtures.hpp"

namespace cw::test {

inline constexpr Surface earth{{wgs84.equatorial, 0, 0}, {0, 1, 0}, {0, 0, 1}, wgs84};
inline constexpr Surface moon{{0, 0, lunarSphere.polar}, {1, 0, 0}, {0, 1, 0}, lunarSphere};

/// Not quite centred on the scene.
sar::ImageGrid gridOf(const Setup& setup, double spacing, std::size_t width, std::size_t height);

std::vector<Complex> randomSamples(const sar::Collection& collection);

/// The direct sum at pixels all over an image, its corners too.
class DirectImage {
public:
    DirectImage(const sar::Collection& collection, std::span<const Complex> samples,
                const sar::FocusSettings& settings, int pixels);

    /// The relative error in decibels.
    [[nodiscard]] double errorOf(std::span<const Complex> image) const;

private:
    std::vector<std::size_t> places_;
    std::vector<bench::Exact> expected_;
};

} // namespace cw::test
