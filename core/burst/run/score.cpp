#include "core/burst/run/score.hpp"

#include "core/burst/run/verdicts.hpp"

#include <fmt/format.h>

#include <numeric>

namespace cw::burst {
namespace {

struct Match {
    const Expected* expected = nullptr;
    /// Null if it was missed.
    const Candidate* found = nullptr;
};

const Pulse& pulseOf(const Sky& sky, std::size_t item) {
    return item < sky.bursts.size() ? sky.bursts[item]
                                    : sky.pulsars[item - sky.bursts.size()].pulse;
}

std::size_t itemsOf(const Sky& sky) {
    return sky.bursts.size() + sky.pulsars.size();
}

/// A burst in a part of the band fixes its times at the band's ends this much less well.
double leverOf(const Pulse& pulse, const Band& band) {
    const double whole = band.frequencies.front() - band.frequencies.back();
    return pulse.subbandWidth > 0 ? std::max(whole / pulse.subbandWidth, 1.0) : 1;
}

/// Only whole pulses count. In theory, noise moves a pulse's S/N by one deviation.
void addTally(std::vector<Figure>& figures, std::span<const Match> matches, double threshold) {
    double pulses = 0;
    double chances = 0;
    std::vector<double> shares;
    for (const auto& [expected, found] : matches) {
        const double snr = expected->candidate.snr;
        if (expected->isWhole && snr > 0) {
            ++pulses;
            chances += std::erfc((threshold - snr) / std::numbers::sqrt2) / 2;
            if (found != nullptr) {
                shares.push_back(found->snr / snr);
            }
        }
    }
    if (pulses > 0) {
        figures.push_back({"pulses", "Whole pulses put in", pulses, ""});
        figures.push_back({"completeness", "Completeness",
                           static_cast<double>(shares.size()) / pulses, "", chances / pulses});
    }
    if (!shares.empty()) {
        std::ranges::sort(shares);
        const double median =
            std::midpoint(shares[(shares.size() - 1) / 2], shares[shares.size() / 2]);
        figures.push_back({"recovered", "S/N recovered", median, ""});
    }
}

Measurement measureBurst(const Match& match, std::size_t item, double threshold) {
    const Candidate& truth = match.expected->candidate;
    Measurement burst{fmt::format("Burst {}", item + 1), truth.time, truth.dm, {}};
    if (const Candidate* found = match.found) {
        burst.figures = {{"snr", "S/N", found->snr, "", truth.snr},
                         {"dm", "DM", found->dm, "pc/cm³", truth.dm},
                         {"time", "Time", found->time, "s", truth.time},
                         {"width", "Width", found->width, "s", truth.width}};
    } else {
        burst.notes.push_back(
            fmt::format("Not found. An ideal boxcar gets S/N {:.1f}, and the threshold is {:.1f}.",
                        truth.snr, threshold));
    }
    if (!match.expected->isWhole) {
        burst.notes.emplace_back("The data hold only a part of its sweep.");
    }
    return burst;
}

} // namespace

std::vector<Expected> expectedPulses(const Setup& setup) {
    std::vector<IdealBoxcar> boxcars(itemsOf(setup.sky));
    for (std::size_t item = 0; item < boxcars.size(); ++item) {
        boxcars[item] = idealBoxcar(pulseOf(setup.sky, item), setup.band());
    }
    std::vector<Expected> all;
    for (const TruePulse& pulse : setup.truth()) {
        const std::size_t item = pulse.item + (pulse.ofPulsar ? setup.sky.bursts.size() : 0);
        const double lag = boxcars[item].time - pulseOf(setup.sky, item).time;
        all.push_back({{pulse.snr, pulse.dm, setup.info().startTime() + pulse.time + lag,
                        boxcars[item].width},
                       item,
                       pulse.isWhole});
    }
    std::ranges::sort(
        all, {}, [](const Expected& pulse) { return std::pair(pulse.candidate.time, pulse.item); });
    return all;
}

void addScore(Report& report, const Setup& setup, std::span<const Expected> expected,
              std::span<const Candidate> candidates) {
    std::vector<Match> all;
    std::vector<std::vector<Match>> ofItem(itemsOf(setup.sky));
    std::vector<bool> explained(candidates.size());
    for (const Expected& pulse : expected) {
        const Candidate& truth = pulse.candidate;
        const auto index =
            candidateAt(setup.band(), candidates, truth.time, truth.dm,
                        truth.width * leverOf(pulseOf(setup.sky, pulse.item), setup.band()));
        const bool isFound = index && !explained[*index];
        if (isFound) {
            explained[*index] = true;
        }
        ofItem[pulse.item].push_back(
            all.emplace_back(Match{&pulse, isFound ? &candidates[*index] : nullptr}));
    }
    const double threshold = setup.threshold();
    addTally(report.figures, all, threshold);
    report.figures.push_back({"other_candidates", "Candidates not put in",
                              static_cast<double>(std::ranges::count(explained, false)), ""});
    const std::size_t bursts = setup.sky.bursts.size();
    for (std::size_t item = 0; item < bursts; ++item) {
        report.targets.push_back(measureBurst(ofItem[item].front(), item, threshold));
    }
    for (std::size_t item = bursts; item < ofItem.size(); ++item) {
        const Pulse& pulse = pulseOf(setup.sky, item);
        Measurement& pulsar =
            report.targets.emplace_back(Measurement{fmt::format("Pulsar {}", item - bursts + 1),
                                                    setup.info().startTime() + pulse.time,
                                                    pulse.dm,
                                                    {}});
        addTally(pulsar.figures, ofItem[item], threshold);
    }
}

Listing truthListing(std::span<const Expected> expected) {
    Listing listing{"Truth",
                    {{"snr", "S/N", ""},
                     {"dm", "DM", "pc/cm³"},
                     {"time_s", "Time", "s"},
                     {"width_s", "Width", "s"},
                     {"target", "Target", ""},
                     {"whole", "Whole", ""}}};
    for (const auto& [pulse, item, isWhole] : expected) {
        listing.rows.push_back({pulse.snr, pulse.dm, pulse.time, pulse.width,
                                static_cast<double>(item + 1), isWhole ? 1.0 : 0.0});
    }
    return listing;
}

} // namespace cw::burst
