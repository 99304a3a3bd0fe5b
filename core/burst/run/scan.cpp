#include "core/burst/run/scan.hpp"

#include "core/burst/clean/relay.hpp"
#include "core/burst/detection/rounds.hpp"
#include "core/burst/engine/split_plan.hpp"
#include "core/burst/run/outlook.hpp"
#include "core/io/packing.hpp"
#include "core/run/team.hpp"

#include <fmt/format.h>

namespace cw::burst {

// NOLINTNEXTLINE(misc-use-anonymous-namespace): it is looked up in the namespace of its argument
static void listMembers(auto& transfer, Is<CleanRecord> auto& record) {
    transfer(record.level, record.noise, record.masked, record.clipped, record.spectra);
}

namespace {

constexpr std::size_t mostPassedBytes = std::size_t{128} << 20;
/// Parts are no longer than so many times what they read twice, so that a rerun loses little.
constexpr std::int64_t overlapsToAPart = 32;

float hitThreshold(const Setup& setup) {
    return static_cast<float>(searchShare * setup.threshold());
}

void drain(Search& search, Scan& scan, const RunContext& context) {
    while (!search.isDrained()) {
        throwIfStopped(context);
        scan.add(search.drain());
    }
}

/// Returns what the plan passes on.
std::vector<Half> scanRange(const Setup& setup, const SearchPlan& plan, TileRange own, Scan& scan,
                            const RunContext& context) {
    const int block = blockTiles(setup, context);
    CleanStream stream(*setup.source, setup.clean, *context.backend,
                       Shifts(setup.clean).startFor(own.first, 0), tilesOf(setup.info()), block);
    Search search(plan, *context.backend, block, hitThreshold(setup), own);
    stream.skipTo(own.first, context.stop);
    stream.measureNext(own.end);
    scan.overview.moveTo(own.first * tileSamples);
    FramePacer frames;
    for (std::int64_t done = own.first; done < search.inputEnd();) {
        const ChannelRows rows = search.input();
        const int count = stream.next(rows);
        throwIfStopped(context);
        done += count;
        if (done <= own.end) {
            scan.overview.add(rows, count);
        }
        if (done == own.end) {
            scan.cleaning = stream.record();
        }
        // The host decides on the next block's masks while the back end searches this one.
        stream.measureNext(done < own.end ? own.end : search.inputEnd());
        scan.add(search.push(count, [&] { stream.decideNext(); }));
        throwIfStopped(context);
        if (context.onProgress) {
            context.onProgress(static_cast<double>(done) / static_cast<double>(search.inputEnd()));
        }
        frames.offer(context, [&] { return scan.overview.frame(); });
    }
    drain(search, scan, context);
    return search.takePassed();
}

void shareScan(const Setup& setup, Scan& scan, const RunContext& context) {
    Team& team = *context.team;
    const SplitPlan plan = splitPlan(setup.plan(), team.size(),
                                     cleaningDemand(setup.info(), setup.clean).secondsPerItem);
    const std::size_t most =
        std::min<std::size_t>(overlapsToAPart * (plan.overlap + Shifts(setup.clean).period()),
                              mostPassedBytes / std::max<std::size_t>(plan.tileBytes, 1));
    const std::vector<Share> shares = sharesOf(team, tilesOf(setup.info()), most, 1, 1);
    std::optional<Search> coarse;
    if (team.leads() && !plan.coarse.levels.empty()) {
        coarse.emplace(plan.coarse, *context.backend, 1, hitThreshold(setup));
    }
    Parts parts{fmt::format("{} tiles in {} stretches, with {} coarse levels",
                            tilesOf(setup.info()), shares.size(), plan.coarse.levels.size()),
                shares.size(),
                {},
                {}};
    parts.compute = [&](std::size_t part, const RunContext& own) {
        const auto first = static_cast<std::int64_t>(shares[part].first);
        const TileRange range{first, first + static_cast<std::int64_t>(shares[part].count)};
        Scan seen(setup, *own.backend);
        const std::vector<Half> passed = scanRange(setup, plan.fine, range, seen, own);
        return packed(seen.clusterer.pack(), seen.overview.pack(), seen.cleaning, passed);
    };
    parts.take = [&](std::size_t /*part*/, std::string_view bytes) {
        std::string cells;
        std::string pictures;
        CleanRecord cleaning;
        std::vector<Half> passed;
        unpackInto(bytes, cells, pictures, cleaning, passed);
        scan.clusterer.addPacked(cells);
        scan.overview.addPacked(pictures);
        scan.cleaning.append(cleaning);
        if (coarse) {
            scan.add(coarse->pushPassed(passed));
        }
    };
    parts.serve = [source = setup.source, cleaning = setup.clean](std::string_view errand,
                                                                  const RunContext& own) {
        return serveRound(*source, cleaning, errand, own);
    };
    team.share(parts, context);
    if (coarse) {
        drain(*coarse, scan, context);
    }
}

} // namespace

Scan::Scan(const Setup& setup, Backend& backend)
    : clusterer(setup.band()),
      overview(setup.info(), setup.search.lowestDm, setup.search.highestDm, backend) {}

void Scan::add(std::span<const Hit> hits) {
    clusterer.add(hits);
    overview.add(hits);
}

void scanAll(const Setup& setup, Scan& scan, const RunContext& context) {
    if (context.team) {
        shareScan(setup, scan, context);
    } else {
        scanRange(setup, setup.plan(), {0, tilesOf(setup.info())}, scan, context);
    }
}

} // namespace cw::burst
