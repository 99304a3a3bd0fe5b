#include "core/burst/run/tables.hpp"

#include <fmt/format.h>

namespace cw::burst {
namespace {

std::int64_t samplesIn(const SourceInfo& source, double seconds) {
    return std::llround(seconds / source.band.sampleTime);
}

/// A burst may have passed the top of the band before the recording began.
std::int64_t sampleOf(const SourceInfo& source, const Candidate& candidate) {
    return std::max<std::int64_t>(samplesIn(source, candidate.time), 0);
}

std::int64_t widthOf(const SourceInfo& source, const Candidate& candidate) {
    return std::max<std::int64_t>(samplesIn(source, candidate.width), 1);
}

int decimalsFor(double step) {
    return std::clamp(static_cast<int>(std::ceil(-std::log10(step))), 0, 9);
}

std::string linesOf(std::span<const Candidate> candidates, std::span<const Verdict> verdicts,
                    const auto& line) {
    std::string text;
    for (std::size_t index = 0; index < candidates.size(); ++index) {
        if (verdicts[index] != Verdict::reject) {
            text += line(candidates[index]);
        }
    }
    return text;
}

} // namespace

Listing candidateListing(const SourceInfo& source, std::span<const Candidate> candidates,
                         std::optional<std::span<const Verdict>> verdicts, std::size_t skipped) {
    const Band& band = source.band;
    const int timeDecimals = decimalsFor(band.sampleTime / 2);
    const int dmDecimals = band.channels() > 1 ? decimalsFor(1 / band.sweep(1)) : 0;
    Listing listing{"Candidates",
                    {{"snr", "S/N", "", 1},
                     {"dm", "DM", "pc/cm³", std::max(dmDecimals, 2)},
                     {"time_s", "Time", "s", timeDecimals},
                     {"width_s", "Width", "s", timeDecimals},
                     {"candidate", "Candidate", ""},
                     {"sample", "Sample", ""},
                     {"mjd", "MJD", "d", 9},
                     {"members", "Members", ""}}};
    if (verdicts) {
        listing.columns.push_back({"verdict", "Verdict", ""});
    }
    for (std::size_t index = 0; index < candidates.size(); ++index) {
        const Candidate& found = candidates[index];
        std::vector<double>& row = listing.rows.emplace_back(std::vector{
            found.snr, found.dm, found.time, found.width, static_cast<double>(skipped + index + 1),
            static_cast<double>(samplesIn(source, found.time)),
            source.observation.startMjd.value_or(NAN) + found.time / secondsPerDay,
            static_cast<double>(found.members)});
        if (verdicts) {
            row.push_back(static_cast<double>((*verdicts)[index]));
        }
    }
    return listing;
}

std::string heimdallText(const SourceInfo& source, std::span<const Candidate> candidates,
                         std::span<const Verdict> verdicts) {
    return linesOf(candidates, verdicts, [&](const Candidate& found) {
        const std::int64_t sample = sampleOf(source, found);
        const std::int64_t first = source.skipped + found.firstSample;
        return fmt::format("{:.6g}\t{}\t{:.6f}\t{}\t{}\t{:.7g}\t{}\t{}\t{}\n", found.snr, sample,
                           found.time, std::lround(std::log2(widthOf(source, found))), found.trial,
                           found.dm, found.members, std::clamp<std::int64_t>(first, 0, sample),
                           std::max(source.skipped + found.lastSample, sample));
    });
}

std::string prestoText(const SourceInfo& source, std::span<const Candidate> candidates,
                       std::span<const Verdict> verdicts) {
    // PRESTO's two decimals of DM would smear a burst at low frequencies.
    const int decimals = source.band.sweep(0.01) > 1 ? 4 : 2;
    return "# DM      Sigma      Time (s)     Sample    Downfact\n" +
           linesOf(candidates, verdicts, [&](const Candidate& found) {
               return fmt::format("{:7.{}f} {:7.2f} {:13.6f} {:10}     {:3}\n", found.dm, decimals,
                                  found.snr, found.time, sampleOf(source, found),
                                  widthOf(source, found));
           });
}

} // namespace cw::burst
