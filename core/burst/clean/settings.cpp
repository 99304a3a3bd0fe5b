#include "core/burst/clean/settings.hpp"

#include "core/burst/fields.hpp"
#include "core/burst/source.hpp"
#include "core/scenario/units.hpp"

#include <fmt/format.h>

namespace cw::burst {
namespace {

/// With fewer, the filter would take a noticeable share of any burst.
constexpr int fewestForZeroDm = 16;

/// The channels whose centres lie between two frequencies, as the first and the end.
std::pair<int, int> channelsBetween(const Scenario& scenario, const Field& field, const Band& band,
                                    double one, double other) {
    const auto [low, high] = std::minmax(one, other);
    const std::vector<double>& centres = band.frequencies;
    // Elsewhere a mask may well miss the band, since one list serves several receivers.
    if (high < 1e6 && high < centres.back() - band.channelWidth) {
        scenario.reject(field,
                        fmt::format("{} is far below the band, which begins at {}; a bare "
                                    "frequency is in hertz",
                                    formatFigure(high, "Hz"), formatFigure(centres.back(), "Hz")));
    }
    return {std::ranges::lower_bound(centres, high, std::greater()) - centres.begin(),
            std::ranges::upper_bound(centres, low, std::greater()) - centres.begin()};
}

std::vector<int> maskedChannels(const Scenario& scenario, const SourceInfo& source) {
    const CleanFields& f = fields().clean;
    const int channels = source.band.channels();
    std::vector<int> masked = source.deadChannels;
    for (const double number : scenario.numbers(f.maskedChannels)) {
        if (number != std::floor(number) || number >= channels) {
            scenario.reject(f.maskedChannels,
                            fmt::format("there is no channel {}; give whole numbers from 0 to {}",
                                        number, channels - 1));
        }
        masked.push_back(source.layout.placeOf(static_cast<int>(number)));
    }
    std::vector<bool> isMasked(channels);
    for (const int channel : masked) {
        isMasked[channel] = true;
    }
    const std::vector<double>& bands = scenario.numbers(f.maskedBands);
    for (std::size_t i = 0; i < bands.size(); i += 2) {
        const auto [first, end] =
            channelsBetween(scenario, f.maskedBands, source.band, bands[i], bands[i + 1]);
        std::fill(isMasked.begin() + first, isMasked.begin() + end, true);
    }
    masked.clear();
    for (int channel = 0; channel < channels; ++channel) {
        if (isMasked[channel]) {
            masked.push_back(channel);
        }
    }
    if (std::ssize(masked) == channels) {
        scenario.reject(bands.empty() ? f.maskedChannels : f.maskedBands,
                        "every channel is masked or dead; leave at least one to search");
    }
    return masked;
}

std::vector<MaskedPatch> maskedPatches(const Scenario& scenario, const SourceInfo& source) {
    const Field& field = fields().clean.maskedPatches;
    const std::vector<double>& rows = scenario.numbers(field);
    const auto within = [&](double sample) {
        return static_cast<std::int64_t>(std::clamp(sample - static_cast<double>(source.skipped),
                                                    0.0, static_cast<double>(source.samples)));
    };
    std::vector<MaskedPatch> patches;
    for (std::size_t i = 0; i < rows.size(); i += 4) {
        const auto [start, end] = std::minmax(rows[i], rows[i + 1]);
        const auto [firstChannel, endChannel] =
            channelsBetween(scenario, field, source.band, rows[i + 2], rows[i + 3]);
        const MaskedPatch patch{within(std::ceil(start / source.band.sampleTime)),
                                within(std::floor(end / source.band.sampleTime) + 1), firstChannel,
                                endChannel};
        if (patch.firstSample < patch.endSample && firstChannel < endChannel) {
            patches.push_back(patch);
        }
    }
    return patches;
}

} // namespace

CleanSettings cleanSettingsOf(const Scenario& scenario, const SourceInfo& source, double highestDm,
                              double widest) {
    const CleanFields& f = fields().clean;
    CleanSettings settings;
    settings.clip = scenario.flag(f.clip);
    settings.threshold = static_cast<float>(scenario.quantity(f.threshold));
    settings.findBadChannels = scenario.flag(f.badChannels);
    settings.baselineSamples = scenario.isAuto(f.baseline)
                                   ? std::max(settings.baselineSamples, 16 * widest)
                                   : scenario.quantity(f.baseline) / source.band.sampleTime;
    settings.masked = maskedChannels(scenario, source);
    settings.patches = maskedPatches(scenario, source);
    settings.zeroDm = scenario.flag(f.zeroDm) &&
                      source.band.channels() - std::ssize(settings.masked) >= fewestForZeroDm;
    settings.highestDm = highestDm;
    return settings;
}

} // namespace cw::burst
