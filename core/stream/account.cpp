#include "core/stream/account.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace cw::stream {
namespace {

struct Refusal {
    Verdict verdict;
    const char* key;
    const char* label;
    const char* adjective;
};

constexpr std::array<Refusal, 4> refusals{{
    {Verdict::tooShort, "short", "Too short", "too short"},
    {Verdict::oversized, "oversized", "Oversized", "oversized"},
    {Verdict::foreign, "foreign", "Foreign", "foreign"},
    {Verdict::damaged, "damaged", "Damaged", "damaged"},
}};

std::string inWords(const Counts& counts, const Refusal& refusal) {
    const auto& [reason, length] =
        counts.firstOfVerdict.at(static_cast<std::size_t>(refusal.verdict));
    const std::uint64_t count = counts.of(refusal.verdict);
    return fmt::format("{} {} {} (the first had {} bytes, and {})", count,
                       count == 1 ? "packet was" : "packets were", refusal.adjective, length,
                       reason);
}

} // namespace

double lossBetween(const Counts& earlier, const Counts& later) {
    const auto lost = static_cast<double>(later.lost - earlier.lost);
    return lost > 0 ? lost / (lost + static_cast<double>(later.taken - earlier.taken)) : 0;
}

void addFigures(Report& report, const Flow& flow, const Latencies& latencies,
                const Counts& counts) {
    std::vector<Figure>& figures = report.figures;
    figures.insert(figures.end(), {{"rate", "Rate", flow.bitsPerSecond, "bit/s"},
                                   {"loss", "Loss", 100 * flow.loss, "%"},
                                   {"ring_fill", "Ring fill", 100 * flow.fill, "%"}});
    if (latencies.count() > 0) {
        figures.insert(figures.end(),
                       {{"latency", "Latency", latencies.quantile(0.5), "s"},
                        {"latency_p99", "Its 99th percentile", latencies.quantile(0.99), "s"}});
    }
    const auto add = [&](const char* key, const char* label, std::uint64_t count, bool always) {
        if (always || count > 0) {
            figures.push_back({key, label, static_cast<double>(count), ""});
        }
    };
    std::uint64_t skipped = counts.repeated + counts.late + counts.stray;
    for (const Refusal& refusal : refusals) {
        skipped += counts.of(refusal.verdict);
    }
    add("packets", "Packets", counts.taken, true);
    add("lost", "Lost", counts.lost, true);
    add("reordered", "Out of order", counts.reordered, false);
    add("dropped_blocks", "Blocks dropped", counts.droppedBlocks, true);
    add("skipped", "Skipped", skipped, true);
    for (const Refusal& refusal : refusals) {
        add(refusal.key, refusal.label, counts.of(refusal.verdict), false);
    }
    add("repeated", "Repeated", counts.repeated, false);
    add("late", "Too late", counts.late, false);
    add("stray", "Out of sequence", counts.stray, false);
    add("breaks", "Breaks in the count", counts.breaks, false);
}

void addWarnings(Report& report, const RingState& state, std::uint64_t overflows) {
    const Counts& counts = state.counts;
    std::vector<std::string>& warnings = report.warnings;
    for (const Refusal& refusal : refusals) {
        if (counts.of(refusal.verdict) > 0) {
            warnings.push_back("Skipped: " + inWords(counts, refusal) + ".");
        }
    }
    if (counts.blocks > 0) {
        for (const int lane : state.silentLanes) {
            warnings.push_back(fmt::format(
                "Nothing has come from lane {}, counting from 0. Check its port or its file.",
                lane));
        }
    }
    if (counts.blocks > 0 && counts.stray > counts.taken / 10) {
        warnings.emplace_back("Many packets were numbered far from the rest. Check that the lanes "
                              "share one clock, and that only one sender uses the ports.");
    }
    if (counts.breaks > 0) {
        warnings.emplace_back("The sender's count broke, as after a restart.");
    }
    if (counts.droppedBlocks > 0) {
        warnings.push_back(fmt::format(
            "The processing did not keep up, so {} of {} blocks were dropped whole. Ask less of "
            "it, or raise stream.ring if it lags only at times.",
            counts.droppedBlocks, counts.blocks));
    }
    if (overflows > 0) {
        warnings.push_back(fmt::format(
            "{} packets reached this machine but found the receive buffer full.", overflows));
    }
}

std::string whyUseless(const Counts& counts, const std::string& protocol) {
    const Refusal& commonest = *std::ranges::max_element(
        refusals, {}, [&](const Refusal& refusal) { return counts.of(refusal.verdict); });
    if (counts.of(commonest.verdict) == 0) {
        return counts.bytes > 0 ? "no packet held samples" : "";
    }
    return fmt::format("no packet was {} as the scenario describes it: {}", protocol,
                       inWords(counts, commonest));
}

} // namespace cw::stream
