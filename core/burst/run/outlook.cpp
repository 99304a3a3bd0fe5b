#include "core/burst/run/outlook.hpp"

#include "core/base/numbers.hpp"
#include "core/burst/clean/clean_stream.hpp"
#include "core/burst/engine/search.hpp"
#include "core/burst/view/spectrogram.hpp"

#include <fmt/format.h>

namespace cw::burst {
namespace {

std::vector<Figure> dmFigures(const Setup& setup) {
    const Band& band = setup.band();
    const double highest = setup.search.highestDm;
    if (band.channels() == 1) {
        return {{"dm", "DM", highest, dmUnit}};
    }
    return {{"min_dm", "Lowest DM", setup.search.lowestDm, dmUnit},
            {"max_dm", "Highest DM", highest, dmUnit},
            {"sweep", "Longest sweep", band.sweep(highest) * band.sampleTime, "s"},
            {"smearing", "Its part in the lowest channel",
             band.smear(highest, band.channels() - 1) * band.sampleTime, "s"},
            {"trials", "Trials", static_cast<double>(countTrials(setup.plan())), ""}};
}

/// An item is a tile.
Demand demandOf(const Setup& setup) {
    Demand demand = cleaningDemand(setup.info(), setup.clean);
    demand += searchDemand(setup.plan());
    return demand;
}

Cost costOf(const Setup& setup, const Demand& demand, double tiles) {
    const double reading = setup.info().secondsPerSample * tileSamples;
    return splitCost(reading * tiles, std::max(demand.secondsPerItem - reading, 0.0) * tiles);
}

} // namespace

int blockTiles(const Setup& setup, const RunContext& context) {
    const Demand demand = demandOf(setup);
    Backend& backend = *context.backend;
    const auto inTime = static_cast<std::size_t>(
        std::ceil(blockSeconds / costOf(setup, demand, 1).seconds(backend.name())));
    return static_cast<int>(std::min(
        {itemsInMemory(demand, backend, context.memory, "search.max_dm or the number of trials"),
         inTime, tilesPerRead(setup.info()), static_cast<std::size_t>(tilesOf(setup.info()))}));
}

std::vector<Figure> dataFigures(const Setup& setup) {
    const Band& band = setup.band();
    const auto samples = static_cast<double>(setup.info().samples);
    return {{"duration", "Duration", samples * band.sampleTime, "s"},
            {"sample_time", "Sample time", band.sampleTime, "s"},
            {"channels", "Channels", static_cast<double>(band.channels()), ""},
            {"top_frequency", "Highest channel", band.frequencies.front(), "Hz"},
            {"bottom_frequency", "Lowest channel", band.frequencies.back(), "Hz"}};
}

std::string tooShortToSearch(const SourceInfo& source) {
    return fmt::format("The data are too short to search, with {} samples. That takes {}.",
                       source.samples, fewestSamples);
}

Report outlookOf(const Setup& setup) {
    Report report{dataFigures(setup), setup.warnings};
    if (!setup.isSearchable()) {
        report.warnings.push_back(tooShortToSearch(setup.info()));
        return report;
    }
    const Demand demand = demandOf(setup);
    std::ranges::copy(dmFigures(setup), std::back_inserter(report.figures));
    report.figures.insert(
        report.figures.end(),
        {{"max_width", "Widest boxcar", setup.search.widest * setup.band().sampleTime, "s"},
         {"threshold", "Least S/N", setup.threshold(), ""},
         {"memory", "Least memory", demand.fixedBytes + demand.bytesPerItem, "B"}});
    if (const double alarms = setup.falseAlarms(setup.threshold()); alarms > 10) {
        report.warnings.push_back(
            fmt::format("Noise alone may give about {:.0f} candidates above S/N {}.", alarms,
                        setup.threshold()));
    }
    report.cost = costOf(setup, demand, static_cast<double>(tilesOf(setup.info())));
    return report;
}

} // namespace cw::burst
