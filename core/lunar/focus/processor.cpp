#include "core/lunar/focus/processor.hpp"

#include "core/lunar/fields.hpp"
#include "core/run/blocks.hpp"

#include <future>

namespace cw::lunar {
namespace {

/// The most work that an interruption should lose.
constexpr double stripSeconds = 2;
constexpr std::size_t fewestFrames = 8;
/// Narrower strips would spend most of their time on the pulses that they share.
constexpr std::size_t fewestColumns = 256;

// Bytes for each pixel of a strip.
constexpr double engineBytes = 5 * sizeof(Complex) + 3 * sizeof(float);
constexpr double exposureBytes = 3 * sizeof(Complex);
/// A strip, and the copies that the journal makes of it.
constexpr double storedCopies = 4;
/// Pulses are held for the strip, for the next one, and by the collect.
constexpr double heldSpans = 3;
/// The engine's blocks, and the recovery's, get at least this much for each byte of a strip.
constexpr double roomForBlocks = 0.5;

struct Shape {
    std::size_t columns = 0;
    /// What is left of the memory for the engine; 0 for no limit.
    std::size_t spareBytes = 0;
};

/// An item is a column of cells.
Demand heldBesideEngine(const Processor& processor, bool keepPixels) {
    const TrackGrid& grid = processor.grid();
    const Collect& collect = processor.collect();
    const Sweep& sweep = processor.lighting().sweep();
    const auto pixels = static_cast<double>(grid.x.looks * grid.y.pixels.count);
    const double stored = static_cast<double>(grid.y.cells().count * sizeof(Stokes)) +
                          (keepPixels ? pixels * polarisations * sizeof(Complex) : 0);
    const double bytesPerMetre = heldSpans * collect.bytesPerSecond() * collect.duration() /
                                 std::max(sweep.length, 2 * sweep.reach);
    return {bytesPerMetre * 2 * sweep.reach,
            bytesPerMetre * grid.x.cells().step + exposureBytes * pixels + storedCopies * stored};
}

Shape shapeStrips(const Processor& processor, bool keepPixels, const RunContext& context) {
    const TrackGrid& grid = processor.grid();
    const std::size_t all = grid.x.cells().count;
    const Demand held = heldBesideEngine(processor, keepPixels);
    const double engine = engineBytes * static_cast<double>(grid.x.looks * grid.y.pixels.count);
    const double seconds = pixelPulseSeconds *
                           pixelPulsesOf(processor.collect(), grid, processor.lighting().sweep()) /
                           static_cast<double>(all) / context.backend->cores();
    std::size_t cells = std::min(itemsInMemory({(1 + roomForBlocks) * held.fixedBytes,
                                                (1 + roomForBlocks) * (held.bytesPerItem + engine)},
                                               *context.backend, context.memory,
                                               "the beam, the bandwidth or the grid"),
                                 std::max(static_cast<std::size_t>(stripSeconds / seconds),
                                          divideUp(fewestColumns, grid.x.looks)));
    if (context.onFrame) {
        cells = std::min(cells, divideUp(all, fewestFrames));
    }
    // Even lengths leave no sliver at the end.
    cells = divideUp(all, divideUp(all, cells));
    const double bytes = held.fixedBytes + held.bytesPerItem * static_cast<double>(cells);
    return {cells * grid.x.looks,
            context.memory > 0 ? context.memory - static_cast<std::size_t>(bytes) : 0};
}

} // namespace

/// Reads one strip's pulses while it focuses the strip before, and stores the one before that.
class Processor::Pass {
public:
    Pass(const Processor& processor, Columns all, bool keepPixels, const StripTakers& takers,
         const RunContext& context)
        : processor_(processor), all_(all), keepPixels_(keepPixels), takers_(takers),
          context_(context), shape_(shapeStrips(processor, keepPixels, context)) {}

    void run() {
        // A simulation needs the back end, and so takes its turn.
        const bool simulated = processor_.collect().simulated();
        const auto readFrom = [&](std::size_t first) {
            const Columns columns{first, std::min(shape_.columns, all_.end() - first)};
            return std::async(simulated ? std::launch::deferred : std::launch::async, &Pass::read,
                              this, columns, simulated ? stage(columns, 0, 0.5) : quietContext());
        };
        for (auto next = readFrom(all_.first); next.valid();) {
            Reading reading = next.get();
            const Columns columns = reading.exposure.columns;
            if (columns.end() < all_.end()) {
                next = readFrom(columns.end());
            }
            if (reading.pulses) {
                expose(reading, stage(columns, simulated ? 0.5 : 0, 1));
            }
            showStored();
            stored_ =
                std::async(std::launch::async, &Pass::store, this, std::move(reading.exposure));
        }
        showStored();
    }

private:
    struct Reading {
        Exposure exposure;
        /// Null if there are none.
        std::unique_ptr<Pulses> pulses{};
    };

    [[nodiscard]] RunContext quietContext() const {
        RunContext quiet = context_;
        quiet.memory = shape_.spareBytes;
        quiet.onProgress = {};
        quiet.onFrame = {};
        return quiet;
    }

    /// For the part of a strip's work between two shares of it.
    [[nodiscard]] RunContext stage(Columns columns, double from, double to) {
        RunContext context = quietContext();
        context.onProgress = [=, this](double share) {
            if (stored_.valid() &&
                stored_.wait_for(std::chrono::seconds(0)) == std::future_status::ready) {
                showStored();
            }
            if (context_.onProgress) {
                const double done = static_cast<double>(columns.first) +
                                    std::lerp(from, to, share) * static_cast<double>(columns.count);
                context_.onProgress(done / static_cast<double>(all_.end()));
            }
        };
        return context;
    }

    [[nodiscard]] Reading read(Columns columns, const RunContext& context) const {
        throwIfStopped(context);
        const Lighting& lighting = processor_.lighting();
        Reading reading{{columns, lighting.latticeOf(columns)}};
        const std::vector<Vec3>& places = reading.exposure.lattice.places;
        const auto [from, to] = lighting.spanLighting(places);
        auto pulses = from < to ? processor_.collect().pulses(from, to, context) : nullptr;
        if (pulses && !pulses->sights().empty()) {
            reading.exposure.gains =
                lighting.gains(places, *pulses, processor_.settings_.rangeWindow);
            reading.exposure.pulses = pulses->sights().size();
            reading.pulses = std::move(pulses);
        }
        return reading;
    }

    void expose(Reading& reading, const RunContext& context) const {
        const TrackGrid& grid = processor_.grid();
        const Axis x = grid.axisOf(reading.exposure.columns);
        sar::Job job{reading.pulses.get(), processor_.settingsFor(x, grid.y.pixels)};
        job.imageInfo.x.values = x;
        job.imageInfo.y.values = grid.y.pixels;
        reading.exposure.images = sar::process(job, context);
        reading.exposure.images.sum.reset();
        if (takers_.lit) {
            takers_.lit(reading.exposure.columns, *reading.pulses);
        }
    }

    [[nodiscard]] Strip store(Exposure exposure) const {
        Strip strip = develop(exposure, processor_.grid(), processor_.leastGain_, keepPixels_);
        exposure = {};
        if (takers_.store) {
            takers_.store(strip);
        }
        return strip;
    }

    void showStored() {
        if (stored_.valid()) {
            const Strip strip = stored_.get();
            if (takers_.show) {
                takers_.show(strip);
            }
        }
    }

    const Processor& processor_;
    Columns all_;
    bool keepPixels_;
    const StripTakers& takers_;
    const RunContext& context_;
    Shape shape_;
    /// Its destructor waits, so that a finished strip is kept whatever ends the next one.
    std::future<Strip> stored_;
};

Processor::Processor(const Scenario& scenario, const Collect& collect)
    : collect_(&collect), grid_(scenario, collect), lighting_(collect, grid_),
      leastGain_(lighting_.fullGain() *
                 std::sqrt(fromDecibels(scenario.quantity(fields().image.leastGain)))) {
    const auto& f = fields().image;
    settings_.rangeWindow = chosen<Taper>(scenario, f.rangeWindow);
    settings_.keepPairs = true;
    settings_.method = chosen<sar::Method>(scenario, f.method);
    settings_.tolerance = scenario.quantity(f.tolerance);
    settings_.ground = grid_.ground;
}

sar::FocusSettings Processor::settingsFor(const Axis& x, const Axis& y) const {
    sar::FocusSettings settings = settings_;
    settings.grid = {grid_.ground->planeAt(x.middle(), y.middle()), x, y};
    return settings;
}

void Processor::focus(Columns columns, bool keepPixels, const StripTakers& takers,
                      const RunContext& context) const {
    if (columns.count > 0) {
        Pass(*this, columns, keepPixels, takers, context).run();
    }
}

double pixelPulsesOf(const Collect& collect, const TrackGrid& grid, const Sweep& sweep) {
    return static_cast<double>(polarisations * grid.x.pixels.count * grid.y.pixels.count) *
           std::max(sweep.dwell / collect.pulseInterval(), 1.0);
}

} // namespace cw::lunar
