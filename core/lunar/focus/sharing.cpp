#include "core/lunar/focus/sharing.hpp"

#include "core/io/packing.hpp"
#include "core/lunar/products/checkpoint.hpp"
#include "core/run/team.hpp"

#include <fmt/format.h>

namespace cw::lunar {
namespace {

constexpr std::size_t largestPart = std::size_t{128} << 20;
/// Neighbouring parts both read the pulses that light their border, so they are many beams long.
constexpr double beamsInPart = 32;

/// Of columns of cells.
std::vector<Share> cutTrack(const Processor& processor, bool keepPixels,
                            const RunContext& context) {
    const TrackGrid& grid = processor.grid();
    const std::size_t columnBytes =
        grid.y.cells().count * sizeof(Stokes) +
        (keepPixels ? polarisations * grid.x.looks * grid.y.pixels.count * sizeof(Complex) : 0);
    const std::size_t room =
        context.memory > 0 ? std::min(context.memory / 8, largestPart) : largestPart;
    const double longest =
        beamsInPart * 2 * processor.lighting().sweep().reach / grid.x.cells().step;
    return sharesOf(*context.team, grid.x.cells().count,
                    std::min(room / columnBytes, static_cast<std::size_t>(longest)), 1, 1);
}

/// Takes so many values off the start of each row.
template <class T>
void dropFromRows(std::vector<T>& values, std::size_t width, std::size_t count) {
    std::vector<T> kept;
    for (std::size_t row = 0; row < values.size(); row += width) {
        std::copy_n(&values[row + count], width - count, std::back_inserter(kept));
    }
    values = std::move(kept);
}

/// An earlier run may have cut its strips elsewhere.
Strip fromColumn(std::size_t first, Strip strip, const TrackGrid& grid) {
    if (first > strip.columns.first) {
        const std::size_t dropped = first - strip.columns.first;
        dropFromRows(strip.cells, grid.cellsOf(strip.columns).width, dropped / grid.x.looks);
        dropFromRows(strip.pixels, strip.columns.count, dropped);
        strip.pixelPulses *=
            1 - static_cast<double>(dropped) / static_cast<double>(strip.columns.count);
        strip.columns = {first, strip.columns.count - dropped};
    }
    return strip;
}

} // namespace

void shareStrips(const Processor& processor, std::size_t done, bool keepPixels, TargetMeter& meter,
                 const std::function<void(const Strip&)>& take, const RunContext& context) {
    const TrackGrid& grid = processor.grid();
    std::vector<Columns> stretches;
    Parts parts;
    parts.keptByTaker = true;
    for (const auto [first, count] : cutTrack(processor, keepPixels, context)) {
        const std::size_t start = first * grid.x.looks;
        stretches.push_back({start, std::min(count * grid.x.looks, grid.x.pixels.count - start)});
        parts.finished.push_back(stretches.back().end() <= done);
    }
    parts.count = stretches.size();
    parts.plan = fmt::format("{} stretches of {} columns, {} pixels", parts.count,
                             grid.x.pixels.count, keepPixels ? "with" : "without");
    parts.compute = [&](std::size_t part, const RunContext& own) {
        std::vector<std::string> strips;
        const StripTakers takers{
            [&](Columns columns, Pulses& pulses) { meter.measureWithin(columns, pulses, own); },
            [&](const Strip& strip) { strips.push_back(packStrip(strip)); }};
        processor.focus(stretches[part], keepPixels, takers, own);
        return packed(strips, meter.findings(), processor.collect().findings());
    };
    parts.take = [&](std::size_t /*part*/, std::string_view bytes) {
        std::vector<std::string> strips;
        std::string points;
        std::string pulses;
        unpackInto(bytes, strips, points, pulses);
        meter.adopt(points);
        processor.collect().adoptFindings(pulses);
        for (const std::string& one : strips) {
            if (Strip strip = unpackStrip(one); strip.columns.end() > done) {
                take(fromColumn(done, std::move(strip), grid));
            }
        }
    };
    context.team->share(parts, context);
}

} // namespace cw::lunar
