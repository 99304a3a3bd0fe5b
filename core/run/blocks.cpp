#include "core/run/blocks.hpp"

#include "core/base/stop.hpp"
#include "core/scenario/units.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace cw {
namespace {

using Clock = std::chrono::steady_clock;

constexpr double mebibyte = 1 << 20;

} // namespace

Demand& Demand::operator+=(const Demand& other) {
    fixedBytes += other.fixedBytes;
    bytesPerItem += other.bytesPerItem;
    secondsPerItem += other.secondsPerItem;
    return *this;
}

double budgetOf(Backend& backend, std::size_t memory) {
    const double free = 0.9 * static_cast<double>(backend.freeMemory());
    return memory > 0 ? std::min(static_cast<double>(memory), free) : free;
}

std::size_t itemsInMemory(const Demand& demand, Backend& backend, std::size_t memory,
                          std::string_view smaller) {
    const double budget = budgetOf(backend, memory);
    const double least = demand.fixedBytes + demand.bytesPerItem;
    if (least > budget) {
        const bool limited = budget == static_cast<double>(memory);
        const char* otherWay = backend.sharesHostMemory() ? "" : "use --backend cpu, or ";
        throw InputError(fmt::format(
            "this job needs {} of memory, and {} {}; {}make {} smaller", formatFigure(least, "B"),
            limited ? "--memory allows" : "the " + backend.name() + " back end has",
            formatFigure(budget, "B"), limited ? "raise it, or " : otherWay, smaller));
    }
    // Larger blocks are no faster, and take longer to allocate.
    const double room =
        std::min(budget - demand.fixedBytes, std::max(256.0, 4 * backend.cores()) * mebibyte);
    return static_cast<std::size_t>(std::max(room / demand.bytesPerItem, 1.0));
}

std::size_t itemsPerBlock(const Demand& demand, Backend& backend, std::size_t memory,
                          std::string_view smaller) {
    const double cores = backend.cores();
    const double most =
        std::min(static_cast<double>(itemsInMemory(demand, backend, memory, smaller)),
                 std::ceil(blockSeconds / demand.secondsPerItem) * cores);
    // Whole rounds of items leave no core idle.
    return static_cast<std::size_t>(most < cores ? most : std::floor(most / cores) * cores);
}

Cost splitCost(double host, double kernels) {
    constexpr double coresInGpu = 220;
    return {host + kernels, host + kernels / coresInGpu};
}

void throwIfStopped(const RunContext& context) {
    throwIfStopped(context.stop);
}

void FramePacer::offer(const RunContext& context,
                       const std::function<std::shared_ptr<const Raster>()>& make) {
    const Clock::time_point start = Clock::now();
    if (!context.onFrame || start < next_) {
        return;
    }
    const std::shared_ptr<const Raster> frame = make();
    if (!frame) {
        return;
    }
    context.onFrame(frame);
    // Frames take a tenth of the time at most, and leave the window time to follow the mouse.
    // Without a device, drawing them may well take the run's own cores.
    const std::chrono::milliseconds pause(context.backend->sharesHostMemory() ? 200 : 40);
    next_ = start + std::max<Clock::duration>(10 * (Clock::now() - start), pause);
}

Figure Stopwatch::figure() const {
    const std::chrono::duration<double> elapsed = Clock::now() - start_;
    return {"seconds", "Time taken", elapsed.count(), "s"};
}

} // namespace cw
