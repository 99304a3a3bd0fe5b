#include "core/radar/run/map_reel.hpp"

#include "core/radar/run/block_size.hpp"
#include "core/radar/run/cuts.hpp"

#include <array>
#include <mutex>
#include <utility>

namespace cw::radar {
namespace {

constexpr const char* following = "Strongest";

std::string capitalised(std::string text) {
    text.front() = static_cast<char>(std::toupper(text.front()));
    return text;
}

/// The leading detection in the map's beam, or else its strongest cell.
Marker::Place defaultCursor(const Design& design, const Finds& finds, const MapIndex& map,
                            const Raster& raster) {
    if (const Detection* leader = finds.leader(design, map.frame, map.beam)) {
        return placeOf(design, map, *leader);
    }
    const Survey peak = raster.survey();
    const RasterInfo& info = raster.info();
    return {info.x.values.at(peak.x), info.y.values.at(peak.y)};
}

} // namespace

struct MapReel::State {
    /// It outlives the processor, wherever that is let go.
    std::shared_ptr<const Setup> setup;
    Finds finds;
    std::mutex mutex{};
    std::optional<Processor> processor{};
    std::size_t memory = 0;
    /// The last one shown, until the finds or the processor change.
    std::shared_ptr<const Raster> raster{};
    MapIndex shown{};

    void release() {
        raster.reset();
        processor.reset();
    }

    /// Makes the reel that was shown before the last two let go of its processor.
    static void noteUse(const std::shared_ptr<State>& state) {
        static std::mutex guard;
        static std::array<std::weak_ptr<State>, 2> latest;
        std::shared_ptr<State> idle;
        if (const std::scoped_lock lock(guard); latest[0].lock() != state) {
            idle = std::exchange(latest[1], std::exchange(latest[0], state)).lock();
        }
        // One that is busy is not idle.
        if (idle && idle != state) {
            if (const std::unique_lock lock(idle->mutex, std::try_to_lock); lock) {
                idle->release();
            }
        }
    }

    Processor& processorFor(const RunContext& context) {
        if (!processor || processor->backend() != context.backend || memory != context.memory) {
            release();
            Block largest = largestBlock(*setup->source, setup->design, context, {});
            largest.frames = 1;
            memory = context.memory;
            return processor.emplace(*setup->source, setup->design, context.backend, largest,
                                     false);
        }
        return *processor;
    }

    void search(std::size_t frame, const RunContext& context) {
        const Design& design = setup->design;
        Processor& chains = processorFor(context);
        const std::vector<Block> blocks = blocksOf(design.sensor, chains.largest(), frame, 1);
        std::vector<Sighting> sightings;
        for (auto block = blocks.begin(); block != blocks.end(); ++block) {
            const auto crossings = chains.process(*block, {block + 1, blocks.end()}, context);
            std::ranges::copy(findSightings(design, *block, chains.chain(block->burst), crossings),
                              std::back_inserter(sightings));
        }
        finds.add(frame, resolveFrame(design, sightings));
        raster.reset();
    }

    std::shared_ptr<const Raster> picture(const MapIndex& map, const RunContext& context) {
        Processor& chains = processorFor(context);
        if (!raster || shown != map) {
            raster.reset();
            raster = chains.picture(map, describeMap(*setup, finds, map), context);
            shown = map;
        }
        return raster;
    }
};

MapReel::MapReel(std::shared_ptr<const Setup> setup, Finds finds, std::size_t opening)
    : setup_(std::move(setup)), opening_(opening), state_(std::make_shared<State>()) {
    state_->setup = setup_;
    state_->finds = std::move(finds);
}

Axis MapReel::times() const {
    return {0, setup_->design.sensor.framePeriod, setup_->design.sensor.frames};
}

std::vector<Selector> MapReel::selectors() const {
    const Design& design = setup_->design;
    std::vector<Selector> selectors;
    const auto add = [&](Selector selector, std::size_t count, const auto& nameOf) {
        if (count > 1) {
            for (std::size_t index = 0; index < count; ++index) {
                selector.options.push_back(nameOf(index));
            }
            selectors.push_back(std::move(selector));
        }
    };
    add({design.sensor.beamAzimuths.empty() ? "Channel" : "Beam", {following}}, design.beams(),
        [&](std::size_t beam) { return capitalised(beamName(design, beam)); });
    add({"Pulse rate", {}}, design.bursts.size(),
        [&](std::size_t burst) { return burstName(design, burst); });
    const std::vector<Hypothesis>& hypotheses = design.bursts.front().hypotheses;
    add({"Hypothesis", {following}}, hypotheses.size(),
        [&](std::size_t index) { return hypotheses[index].name; });
    return selectors;
}

MapChoice MapReel::choiceOf(const Cue& cue) const {
    const Design& design = setup_->design;
    std::size_t selector = 0;
    // In the order of selectors(). `extra` counts the options before the first item's.
    const auto next = [&](std::size_t count, std::size_t extra) -> std::optional<std::size_t> {
        if (count < 2 || selector >= cue.choices.size()) {
            return std::nullopt;
        }
        const std::size_t option = cue.choices[selector++];
        return option >= extra && option < count + extra ? std::optional(option - extra)
                                                         : std::nullopt;
    };
    MapChoice choice{.frame = std::min(cue.frame, design.sensor.frames - 1), .cursor = cue.cursor};
    choice.beam = next(design.beams(), 1);
    choice.burst = next(design.bursts.size(), 0).value_or(0);
    choice.hypothesis = next(design.bursts.front().hypotheses.size(), 1);
    return choice;
}

Still MapReel::show(const Cue& cue, const RunContext& context) const {
    const Design& design = setup_->design;
    const MapChoice choice = choiceOf(cue);
    const std::scoped_lock lock(state_->mutex);
    State::noteUse(state_);
    const Finds& finds = state_->finds;
    if (!finds.knows(choice.frame)) {
        state_->search(choice.frame, context);
    }
    const MapIndex map = chooseMap(design, finds, choice);
    Still still;
    still.raster = state_->picture(map, context);
    still.found = finds.listing(design, map.frame);
    for (const Detection& detection : finds.in(map.frame)) {
        still.places.push_back(placeOf(design, map, detection));
    }
    still.cursor = cue.cursor ? *cue.cursor : defaultCursor(design, finds, map, *still.raster);
    still.cuts = cutsThrough(*still.raster, design.bursts[map.burst].plan, still.cursor);
    // In the order of selectors(), and past the option that follows.
    for (const auto& [count, option] :
         {std::pair{design.beams(), map.beam + 1},
          {design.bursts.size(), map.burst},
          {design.bursts.front().hypotheses.size(), map.hypothesis + 1}}) {
        if (count > 1) {
            still.choices.push_back(option);
        }
    }
    return still;
}

MapIndex MapReel::openingMap() const {
    const std::scoped_lock lock(state_->mutex);
    return chooseMap(setup_->design, state_->finds, {opening_});
}

} // namespace cw::radar
