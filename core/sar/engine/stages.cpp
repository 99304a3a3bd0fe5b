#include "core/sar/engine/stages.hpp"

#include "core/sar/engine/body_echoes.hpp"

#include <algorithm>

namespace cw::sar {
namespace {

constexpr double complexBytes = sizeof(Complex);

// Seconds on one nominal core.
constexpr double pixelLookSeconds = 0.25e-9;
constexpr double fftPointSeconds = 4e-9;
constexpr double linePatchSeconds = 10e-9;
constexpr double spreadSeconds(bool weighted) {
    return weighted ? 2e-9 : 1.3e-9;
}

} // namespace

Demand demandOf(const EchoPlan& plan) {
    const auto patches = static_cast<double>(plan.patches.size());
    const double pairs = plan.receivers * plan.transmitters;
    const double cells = static_cast<double>(plan.grids) * plan.cells;
    // The scene, the plan and the back end each hold the patches.
    const double held = 3 * patches * (sizeof(Vec3) + complexBytes) +
                        static_cast<double>(plan.pulses) * (plan.receivers + plan.transmitters) *
                            (sizeof(Station) + sizeof(Vec3));
    Demand demand{
        held + 3.0 * sizeof(std::uint32_t) * static_cast<double>(plan.patches.hidden.size()),
        complexBytes * (cells + 2 * pairs * plan.fftSize),
        patches * plan.grids * spreadSeconds(plan.weighted) +
            pairs * plan.fftSize * fftPointSeconds + 1e-9 * (3 * cells + pairs * plan.frequencies)};
    if (plan.bodies) {
        demand += {static_cast<double>(plan.bodies->bytes()), complexBytes * cells,
                   linePatchSeconds * static_cast<double>(plan.bodies->patches())};
    }
    return demand;
}

Demand demandOf(const ImageGrid& grid, const ProfileLayout& layout, std::size_t pairs) {
    const auto pixels = static_cast<double>(grid.pixels());
    const auto looks = static_cast<double>(pairs);
    const double expansionBytes = pixels / (tileRows * tileColumns) * sizeof(Expansion<6>);
    return {0, looks * (complexBytes * layout.stride + expansionBytes),
            looks * pixelLookSeconds * pixels};
}

Demand demandOf(const CompressionPlan& plan, std::size_t pairs) {
    const auto looks = static_cast<double>(pairs);
    return {0, looks * complexBytes * 2 * plan.fftSize,
            looks * (fftPointSeconds * plan.fftSize + 0.5e-9 * plan.layout.stride)};
}

Cost costOf(const JobSize& job) {
    // Planning, laying the scene and flying the pulses, which the host does for either back end.
    const double host = 2e-3 + 60e-9 * job.patches + 0.25e-6 * job.pulses * job.pairs;
    const double transformsPerSample = job.isHeld ? 1 : 3;
    // Factorized, a pixel takes about as long as this many looks.
    constexpr double mostLooks = 250;
    const double kernels =
        job.pairs * (job.pulses * (job.patches * spreadSeconds(job.weighted) +
                                   job.frequencies * transformsPerSample * fftPointSeconds) +
                     std::min(job.pulses, mostLooks) * job.pixels * pixelLookSeconds);
    return splitCost(host, kernels);
}

std::size_t pulsesPerBlock(const Demand& demand, Backend& backend, std::size_t memory) {
    return itemsPerBlock(demand, backend, memory, "the image or the scene");
}

} // namespace cw::sar
