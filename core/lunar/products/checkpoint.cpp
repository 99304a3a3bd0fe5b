#include "core/lunar/products/checkpoint.hpp"

#include "core/base/stop.hpp"
#include "core/io/packing.hpp"

#include <fmt/format.h>

namespace cw::lunar {
namespace {

/// All that the strips depend on, but for the files that the scenario names and the program.
std::string identityOf(const Scenario& scenario, const TrackGrid& grid, bool keepPixels,
                       const Backend& backend) {
    std::string text = fmt::format("{} {}\n{}", backend.name(), keepPixels, toToml(scenario));
    // An elevation model may lie in further files, such as a label's image.
    constexpr int steps = 64;
    for (int step = 0; step <= steps; ++step) {
        const double x = std::lerp(grid.x.pixels.start, grid.x.pixels.last(), 1.0 * step / steps);
        text += fmt::format(" {}", length(grid.ground->at(x, grid.y.pixels.middle())));
    }
    return text;
}

} // namespace

// NOLINTNEXTLINE(misc-use-anonymous-namespace): it is looked up in the namespace of its argument
static void listMembers(auto& transfer, Is<Strip> auto& strip) {
    transfer(strip.columns, strip.cells, strip.pixels, strip.pixelPulses, strip.method);
}

std::string packStrip(const Strip& strip) {
    return packed(strip);
}

Strip unpackStrip(std::string_view bytes) {
    Strip strip;
    unpackInto(bytes, strip);
    return strip;
}

Checkpoint::Checkpoint(const Scenario& scenario, const Inputs& inputs, const TrackGrid& grid,
                       bool keepPixels, const RunContext& context)
    : inputs_(&inputs), stop_(context.stop),
      journal_(context.datasets.at(0),
               inputs.key(identityOf(scenario, grid, keepPixels, *context.backend), context.stop)) {
}

void Checkpoint::recover(const StripVisitor& take) {
    journal_.recover(
        [&](std::size_t /*index*/, std::string_view bytes) {
            const Strip strip = unpackStrip(bytes);
            ++strips_;
            columns_ = strip.columns.end();
            take(strip);
        },
        stop_);
}

void Checkpoint::add(const Strip& strip) {
    if (inputs_->anyChanged()) {
        throw std::runtime_error("an input changed while it was being read; run again");
    }
    journal_.add(strips_, packStrip(strip));
    ++strips_;
    columns_ = strip.columns.end();
}

void Checkpoint::replay(const StripVisitor& take) const {
    for (std::size_t index = 0; index < strips_; ++index) {
        throwIfStopped(stop_);
        const Strip strip = unpackStrip(journal_.read(index));
        take(strip);
    }
}

} // namespace cw::lunar
