#include "core/cpu/radar_unpacker.hpp"

#include <tbb/parallel_for.h>

#include <atomic>

namespace cw::cpu {
namespace {

bool allUsable(std::span<const Complex> samples) {
    int faults = 0;
    for (const float part :
         std::span(reinterpret_cast<const float*>(samples.data()), 2 * samples.size())) {
        faults += radar::isUsable(part) ? 0 : 1;
    }
    return faults == 0;
}

} // namespace

bool unpack(const radar::Packing& packing, const char* bytes, Complex* samples,
            tbb::task_arena& arena) {
    const Conversion& conversion = packing.conversion;
    const auto width = static_cast<std::ptrdiff_t>(conversion.format.width);
    // Where a pulse's samples lie far apart, a tile's rows share the cache lines that they load.
    const int usualTile = std::abs(conversion.toNextSample) * width > 64 ? 32 : 4096;
    const int tileSamples = packing.packetSamples > 0 ? packing.packetSamples : usualTile;
    constexpr int tileRows = 32;
    std::atomic<bool> usable = true;
    const auto unpackRows = [&](int firstRow) {
        const int endRow = std::min(firstRow + tileRows, packing.rows());
        for (int first = 0; first < packing.samples; first += tileSamples) {
            for (int row = firstRow; row < endRow; ++row) {
                const std::span out(samples + std::ptrdiff_t{row} * packing.samples + first,
                                    std::min(tileSamples, packing.samples - first));
                convertSamples(conversion, bytes + packing.partOf(row, first) * width, out);
                if (packing.needsChecking() && !allUsable(out)) {
                    usable = false;
                }
            }
        }
    };
    arena.execute([&] { tbb::parallel_for(0, packing.rows(), tileRows, unpackRows); });
    return usable;
}

} // namespace cw::cpu
