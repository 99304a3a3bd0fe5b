#include "core/burst/files/stored_file.hpp"

#include "core/scenario/words.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace cw::burst {

double requireWithin(const SampleFile& file, std::string_view key, std::optional<double> value,
                     double least, double most) {
    if (!value) {
        file.refuse(fmt::format("its header gives no {}; add it", key));
    }
    if (std::isnan(*value) || *value < least || *value > most) {
        file.refuse(fmt::format("its header has {} = {:.10g}, outside {:.10g} to {:.10g}; mend the "
                                "header",
                                key, *value, least, most));
    }
    return *value;
}

int requireCount(const SampleFile& file, std::string_view key, std::optional<double> value,
                 int most) {
    return static_cast<int>(requireWithin(file, key, value, 1, most));
}

int requireBits(const SampleFile& file, std::string_view key, std::optional<double> value) {
    const int bits = requireCount(file, key, value, 64);
    if (32 % bits != 0) {
        file.refuse(fmt::format("its header has {} = {}; convert it to 1, 2, 4, 8, 16 or 32 bits",
                                key, bits));
    }
    return bits;
}

double requireSampleTime(const SampleFile& file, std::string_view key,
                         std::optional<double> value) {
    return requireWithin(file, key, value, 1e-9, 1e4);
}

void setChannels(const SampleFile& file, std::string_view keys, std::vector<double> centres,
                 double width, StoredFile& stored) {
    const std::string what = fmt::format("a frequency in MHz ({})", keys);
    for (double& centre : centres) {
        centre = 1e6 * requireWithin(file, what, centre, 1e-3, 1e7);
    }
    stored.ascending = centres.front() < centres.back();
    if (stored.ascending) {
        std::ranges::reverse(centres);
    }
    // Neighbours may be equal, where single precision cannot tell them apart.
    if (!std::ranges::is_sorted(centres, std::greater()) ||
        (centres.size() > 1 && centres.front() == centres.back())) {
        file.refuse(fmt::format("its channels' frequencies ({}) neither rise nor fall throughout; "
                                "mend the header, or sort the channels",
                                keys));
    }
    // A time series seldom gives a width, and needs none.
    double least = centres.size() > 1 ? centres.front() : 1;
    for (std::size_t i = 1; i < centres.size(); ++i) {
        if (centres[i] < centres[i - 1]) {
            least = std::min(least, centres[i - 1] - centres[i]);
        }
    }
    stored.band.channelWidth =
        width == 0 ? least
                   : 1e6 * requireWithin(file, "a channel width in MHz", std::abs(width), 0, 1e7);
    stored.band.frequencies = std::move(centres);
}

std::optional<double> evenSpacing(const Band& band) {
    const std::vector<double>& centres = band.frequencies;
    if (band.channels() == 1) {
        return band.channelWidth;
    }
    const double step = (centres.front() - centres.back()) / (band.channels() - 1);
    // Older PSRFITS files hold the centres in single precision.
    const double tolerance = std::max(1e-4 * step, 0x1p-23 * centres.front());
    for (int channel = 0; channel < band.channels(); ++channel) {
        if (std::abs(centres.front() - channel * step - centres[channel]) > tolerance) {
            return std::nullopt;
        }
    }
    return step;
}

std::string printable(std::string_view text) {
    std::string result(trimmed(text.substr(0, text.find('\0'))));
    std::ranges::replace_if(result, [](char c) { return c < ' ' || c > '~'; }, '?');
    return result;
}

} // namespace cw::burst
