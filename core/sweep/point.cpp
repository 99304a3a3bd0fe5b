#include "core/sweep/point.hpp"

#include "core/run/packed_results.hpp"

namespace cw {

// NOLINTNEXTLINE(misc-use-anonymous-namespace): it is looked up in the namespace of its argument
static void listMembers(auto& transfer, Is<Truth> auto& truth) {
    transfer(truth.brightness, truth.unit, truth.columns, truth.targets);
}

namespace sweep {

// NOLINTNEXTLINE(misc-use-anonymous-namespace): it is looked up in the namespace of its argument
static void listMembers(auto& transfer, Is<Sample> auto& sample) {
    auto& point = sample.point;
    transfer(point.index, point.problem, point.figures, point.warnings, point.thumbnail,
             sample.grid.x, sample.grid.y, sample.image, sample.truth);
}

std::string pack(const Sample& sample) {
    return packed(sample);
}

Sample unpack(std::string_view bytes) {
    Sample sample;
    unpackInto(bytes, sample);
    return sample;
}

} // namespace sweep
} // namespace cw
