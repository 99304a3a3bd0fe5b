#include "core/burst/voltage/spectrometer_plan.hpp"

#include "core/base/error.hpp"
#include "core/scenario/units.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <bit>

namespace cw::burst {
namespace {

constexpr int mostFineChannels = 16384;
constexpr int mostChannels = 65536;
constexpr int longestSegment = 1 << 23;
/// The values of one piece.
constexpr double largestPiece = 1 << 26;
/// With fewer samples in a spectrum, the tail of the noise would pass for interference.
constexpr int leastAverage = 16;
/// What the defaults leave of a short recording.
constexpr double fewestSpectra = 4096;

int strideOf(const VoltageInfo& voltages, int fine) {
    return voltages.isReal ? 2 * fine : fine;
}

/// The fine samples to each side that one depends on, in the lowest channel.
double marginOf(const VoltageInfo& voltages, double dm, int fine) {
    const bool filters = strideOf(voltages, fine) > 1;
    const double width = voltages.channelWidth() / fine;
    const double center =
        std::ranges::min(voltages.frequencies) - (voltages.channelWidth() - width) / 2;
    const double edge = center - width / 2 * (filters ? 1 + fineRollOff : 1);
    if (dm == 0) {
        return filters ? 32 : 0;
    }
    if (edge <= 0) {
        return std::numeric_limits<double>::infinity();
    }
    const double sweep = (dispersionDelay(dm, edge) - dispersionDelay(dm, center)) * width;
    // A chirp rings on past its end, for some lengths of a Fresnel zone.
    return 32 + sweep + 4 * std::sqrt(sweep);
}

/// At least half of a segment is kept.
bool fitsSegment(const VoltageInfo& voltages, double dm, int fine) {
    const unsigned longest = std::bit_floor<unsigned>(longestSegment / strideOf(voltages, fine));
    return 4 * marginOf(voltages, dm, fine) <= longest;
}

/// The seconds of sweep across each hertz in the middle of the band that a search is to expect.
/// A coherent DM counts as known to 0.2 %.
double expectedSweep(const VoltageInfo& voltages, double dm) {
    const auto [low, high] = std::ranges::minmax(voltages.frequencies);
    const double middle = (low + high) / 2;
    return 2 * dispersionDelay(dm > 0 ? dm / 500 : 1000, middle) / middle;
}

/// Makes that sweep four spectra long in a channel, as far as the number of channels allows.
int chooseFineChannels(const VoltageInfo& voltages, double dm) {
    constexpr double fewest = 64;
    constexpr double most = 4096;
    const double width = std::sqrt(4 * leastAverage / expectedSweep(voltages, dm));
    const double coarse = voltages.channels();
    const double wanted =
        std::min({std::max(voltages.channelWidth() / width, fewest / coarse), most / coarse,
                  static_cast<double>(voltages.samples) / (leastAverage * fewestSpectra)});
    int fine = 1 << std::lround(std::log2(std::max(wanted, 1.0)));
    while (!fitsSegment(voltages, dm, fine) && 2 * fine <= mostFineChannels &&
           2 * fine * coarse <= mostChannels) {
        fine *= 2;
    }
    return fine;
}

int chooseAverage(const VoltageInfo& voltages, const SpectrometerPlan& plan) {
    constexpr double longestSample = 1e-3;
    const double width = plan.band.channelWidth;
    const double sweep = expectedSweep(voltages, plan.settings.dm) * width;
    const double wanted =
        std::min(std::min(sweep / 4, longestSample) * width,
                 static_cast<double>(voltages.samples) / plan.stride / fewestSpectra);
    const double needed = plan.keptLength() * (plan.band.channels() / largestPiece);
    return static_cast<int>(std::max({std::bit_floor(static_cast<unsigned>(wanted)),
                                      std::bit_ceil(static_cast<unsigned>(std::ceil(needed))),
                                      unsigned{leastAverage}}));
}

Band bandOf(const VoltageInfo& voltages, const SpectrometerSettings& settings) {
    const int fine = settings.fineChannels;
    if (std::int64_t{fine} * voltages.channels() > mostChannels) {
        throw InputError(fmt::format("{} coarse channels of {} fine ones make more than {}; lower "
                                     "voltage.channels",
                                     voltages.channels(), fine, mostChannels));
    }
    Band band{{}, voltages.channelWidth() / fine, 0, settings.dm};
    for (const double center : voltages.frequencies) {
        for (int k = 0; k < fine; ++k) {
            band.frequencies.push_back(center + (k - (fine - 1) / 2.0) * band.channelWidth);
        }
    }
    std::ranges::sort(band.frequencies, std::greater());
    if (band.frequencies.back() <= 0) {
        throw InputError("the voltages' band reaches below 0 Hz; check voltage.frequency and "
                         "voltage.rate, with their units");
    }
    return band;
}

void chooseSegments(const VoltageInfo& voltages, SpectrometerPlan& plan) {
    const auto [dm, fine, average] = plan.settings;
    const double margin = marginOf(voltages, dm, fine);
    if (!fitsSegment(voltages, dm, fine)) {
        throw InputError(fmt::format(
            "a DM of {} sweeps through the lowest channel in {}, which is more than the {} that "
            "coherent dedispersion can hold; raise voltage.channels above {}, or lower voltage.dm",
            dm, formatFigure(2 * margin / plan.band.channelWidth, "s"),
            formatFigure(longestSegment / (2 * voltages.rate), "s"), fine));
    }
    if (dm > 0 && 4 * margin * plan.stride > static_cast<double>(voltages.samples)) {
        throw InputError(fmt::format(
            "coherent dedispersion at a DM of {} needs {} of voltages, and there are only {}; "
            "change voltage.channels, or lower voltage.dm",
            dm, formatFigure(4 * margin / plan.band.channelWidth, "s"),
            formatFigure(static_cast<double>(voltages.samples) / voltages.rate, "s")));
    }
    plan.margin = static_cast<int>(std::ceil(margin));
    // Less overlap pays only while a segment stays in the cache.
    const int margins = plan.margin * plan.stride < 1 << 16 ? 8 : 4;
    const auto wanted =
        std::bit_ceil<unsigned>(std::max(margins * plan.margin, 4096 / plan.stride));
    plan.length =
        static_cast<int>(std::min(wanted, std::bit_floor<unsigned>(longestSegment / plan.stride)));
}

/// A piece's last segment is partly wasted, so a piece is several spectra or segments long.
int choosePiece(const SpectrometerPlan& plan) {
    const std::int64_t kept = plan.keptLength();
    const std::int64_t average = plan.settings.average;
    const std::int64_t segments = std::max<std::int64_t>(
        divideUp(8 * average, kept), (1 << 14) / static_cast<std::int64_t>(plan.segmentSize()));
    const std::int64_t spectra = average >= 8 * kept ? 1 : segments * kept / average;
    const double values = static_cast<double>(spectra) * plan.band.channels();
    if (values > largestPiece) {
        throw InputError(fmt::format(
            "the spectra of one segment of voltages take {}, which is too much to hold; raise "
            "voltage.average to {}",
            formatFigure(values * sizeof(float), "B"),
            std::ceil(values / largestPiece * static_cast<double>(average + 1))));
    }
    return static_cast<int>(spectra);
}

} // namespace

SpectrometerPlan planSpectrometer(const VoltageInfo& voltages, SpectrometerSettings settings) {
    if (settings.fineChannels == 0) {
        settings.fineChannels = chooseFineChannels(voltages, settings.dm);
    }
    SpectrometerPlan plan{settings, bandOf(voltages, settings)};
    plan.stride = strideOf(voltages, settings.fineChannels);
    chooseSegments(voltages, plan);
    if (settings.average == 0) {
        plan.settings.average = chooseAverage(voltages, plan);
    }
    plan.band.sampleTime = static_cast<double>(plan.hop()) / voltages.rate;
    plan.spectra = std::max<std::int64_t>((voltages.samples + plan.hop() / 2) / plan.hop(), 1);
    plan.pieceSpectra = choosePiece(plan);
    return plan;
}

} // namespace cw::burst
