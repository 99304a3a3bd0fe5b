#pragma once

#include "core/io/atomic_file.hpp"
#include "tests/ui/rasters.hpp"
#include "tests/ui/window/user.hpp"

#include <QThread>

#include <atomic>
#include <thread>

namespace cw::test {

/// A kind whose runs the test can hold still. Frame n of four has n times the source's size.
struct Toy {
    Field size{.key = "source.size",
               .label = "Size",
               .unit = Unit::metre,
               .initial = 2.0,
               .minimum = 1,
               .maximum = 5000,
               .help = "From end to end."};
    Field shape{.key = "source.shape",
                .label = "Shape",
                .type = FieldType::choice,
                .initial = std::string("rod"),
                .choices = {"rod", "ring"},
                .help = "Its outline."};
    Field hole{.key = "source.hole",
               .label = "Hole",
               .unit = Unit::metre,
               .initial = 1.0,
               .when = {&shape, {"ring"}},
               .help = "Across the ring's hole."};
    Field broken{.key = "source.broken",
                 .label = "Broken",
                 .type = FieldType::flag,
                 .initial = false,
                 .help = "Makes the run fail."};
    Field delay{.key = "echo.delay",
                .label = "Delay",
                .unit = Unit::second,
                .initial = 0.0,
                .help = "Unused."};
    Field method{.key = "source.method",
                 .label = "Method",
                 .type = FieldType::choice,
                 .initial = std::string("only"),
                 .choices = {"only"},
                 .help = "No choice at all."};
    Schema schema{"toy",
                  {{"source", "Source", {&size, &shape, &hole, &broken, &method}},
                   {"echo", "Echo", {&delay}, 1, 3, 1}}};

    Cost cost;
    std::atomic<int> framesAllowed = 4;
    std::atomic<bool> deaf = false;
    std::atomic<int> framesSent = 0;
    std::atomic<int> runs = 0;
    std::atomic<int> callsOnTheGuiThread = 0;
    std::array<std::weak_ptr<const Raster>, 4> frames;
};

inline std::unique_ptr<Toy> toy;

inline void noteThread() {
    toy->callsOnTheGuiThread += QThread::currentThread() == qApp->thread() ? 1 : 0;
}

inline Report checkToy(const Scenario& scenario, const PictureReader& /*readPicture*/) {
    noteThread();
    const double size = scenario.quantity(toy->size);
    if (scenario.applies(toy->hole) && scenario.quantity(toy->hole) >= size) {
        scenario.reject(toy->hole, "must be less than the size");
    }
    Report report{{{"twice", "Twice the size", 2 * size, "m"}}, {}};
    if (size > 4000) {
        report.warnings.emplace_back("the source is <i>very</i> large");
    }
    report.cost = toy->cost;
    return report;
}

inline RunResult runToy(const Scenario& scenario, const RunContext& context) {
    noteThread();
    ++toy->runs;
    if (scenario.flag(toy->broken)) {
        throw std::runtime_error("the <b>source</b> broke");
    }
    std::shared_ptr<const Raster> frame;
    for (int n = 1; n <= 4; ++n) {
        while (n > toy->framesAllowed) {
            if (context.stop.stop_requested() && !toy->deaf) {
                throw Cancelled();
            }
            std::this_thread::sleep_for(std::chrono::milliseconds(1));
        }
        const auto amplitude = static_cast<float>(n * scenario.quantity(toy->size));
        frame =
            rasterOf(200, 200, [&](auto x, auto y) { return x == 7 && y == 9 ? amplitude : 0; });
        toy->frames.at(n - 1) = frame;
        context.onProgress(n / 4.0);
        context.onFrame(frame);
        ++toy->framesSent;
    }
    for (const std::filesystem::path& file : context.datasets) {
        writeFile(file, scenario.text(toy->size));
    }
    return {{{{"measured", "Measured", frame->peak(), "m"}}, {}, {}, toy->cost}, {frame}};
}

inline ui::Study toyStudy() {
    static Kind kind;
    kind.schema = &toy->schema;
    kind.check = checkToy;
    kind.run = runToy;
    return {&kind, Scenario(toy->schema)};
}

inline float peakShown(const User& user) {
    return user.view().raster() ? user.view().raster()->peak() : 0;
}

} // namespace cw::test
