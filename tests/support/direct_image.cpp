#include "tests/support/direct_image.hpp"

#include "core/base/random.hpp"

namespace cw::test {

sar::ImageGrid gridOf(const Setup& setup, double spacing, std::size_t width, std::size_t height) {
    return {setup.surface, Axis::around(3 * spacing, spacing, width),
            Axis::around(-spacing, spacing, height)};
}

std::vector<Complex> randomSamples(const sar::Collection& collection) {
    const Random random(3, "samples");
    std::vector<Complex> samples(collection.pulses * collection.samplesPerPulse());
    for (std::size_t i = 0; i < samples.size(); ++i) {
        samples[i] = random.complexNormal(i);
    }
    return samples;
}

DirectImage::DirectImage(const sar::Collection& collection, std::span<const Complex> samples,
                         const sar::FocusSettings& settings, int pixels) {
    const sar::ImageGrid& grid = settings.grid;
    const Random random(3, "samples");
    places_ = {0, grid.x.count - 1, grid.pixels() - grid.x.count, grid.pixels() - 1};
    while (std::ssize(places_) < pixels) {
        places_.push_back(static_cast<std::size_t>(random.uniform(places_.size()) *
                                                   static_cast<double>(grid.pixels())));
    }
    for (const std::size_t at : places_) {
        expected_.push_back(bench::directPixel(
            collection, samples,
            settings.positionAt(grid.x.at(at % grid.x.count), grid.y.at(at / grid.x.count))));
    }
}

double DirectImage::errorOf(std::span<const Complex> image) const {
    bench::RelativeError error;
    for (std::size_t i = 0; i < places_.size(); ++i) {
        error.add(image[places_[i]], expected_[i]);
    }
    return 20 * std::log10(error.value());
}

} // namespace cw::test
