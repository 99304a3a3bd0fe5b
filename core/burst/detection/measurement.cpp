#include "core/burst/detection/measurement.hpp"

#include "core/base/numbers.hpp"
#include "core/base/quantile.hpp"
#include "core/burst/engine/boxcars.hpp"

#include <algorithm>
#include <optional>

namespace cw::burst {
namespace {

constexpr int mostRows = 32;
constexpr double columnsToAWidth = 12;
/// The surroundings tell the baseline and the noise.
constexpr double widthsToACutout = 40;
/// With less left by the zero-DM filter, a burst is as good as undispersed.
constexpr double leastKept = 0.1;

/// Without the sweep within a channel, which it cannot fall far below.
double ownWidth(const Spot& spot, const Band& band) {
    const double smear = smearedWidth(band, spot.dm, 0);
    return std::sqrt(std::max({spot.width * spot.width - smear * smear, smear * smear / 64, 1.0}));
}

int samplesPerColumn(const Spot& spot, const Band& band) {
    const double atTop = std::hypot(ownWidth(spot, band), smearIn(band, spot.dm, 0));
    // It is narrower than that if the data were dedispersed coherently, and do not say so.
    return std::max(static_cast<int>(std::min(atTop, spot.width) / columnsToAWidth), 1);
}

/// What a filter finds before and after a burst, one of its widths apart, in deviations of the
/// channels' noise. The trough that the zero-DM filter digs about the burst is filled in.
class Surroundings {
public:
    Surroundings(const RowFilter& rows, const Filter& filter, double kept)
        : trough_(std::max(rows.sum(filter).snr(), 0.0) / std::sqrt(kept) * (1 - kept) / kept) {
        const double width = rows.widthIn(filter, rows.rows() / 2);
        const double variance = rows.sum(filter).variance;
        for (int side = 0; side < 2; ++side) {
            const double step = side == 0 ? -width : width;
            for (Filter at{filter.weighting, filter.time + 2 * step, filter.sweep, filter.width};
                 at.time > 0 && at.time < rows.columns(); at.time += step) {
                if (const Sum sum = rows.sum(at); sum.variance > variance / 2) {
                    // The trough is about a triangle, with the area of the burst.
                    const double fall = std::abs(at.time - filter.time) / width * (1 - kept);
                    sides_[side].push_back(sum.snr() / std::sqrt(kept) +
                                           trough_ * std::max(1 - fall, 0.0));
                }
            }
        }
    }

    /// The higher flank, so that the edge of a step is no burst. It is 0 unless it is significant.
    [[nodiscard]] double baseline() const {
        constexpr std::ptrdiff_t flank = 9;
        std::optional<double> higher;
        for (const std::vector<double>& side : sides_) {
            if (std::ssize(side) >= flank) {
                higher = std::max(higher.value_or(-HUGE_VAL),
                                  medianOf({side.begin(), side.begin() + flank}));
            }
        }
        return significantPart(static_cast<float>(higher.value_or(0)),
                               1.25F / std::sqrt(float{flank}));
    }

    /// How many times noisier than its channels the series is, if that is significant. Other pulses
    /// lie above the median and troughs are smooth, so one of two measures is blind to each.
    [[nodiscard]] double excessNoise() const {
        // Slower noise counts too, where there are no troughs to take it for.
        const std::size_t lag = trough_ > 0 ? 2 : 4;
        std::vector<double> all;
        std::vector<double> bends;
        for (const std::vector<double>& side : sides_) {
            all.insert(all.end(), side.begin(), side.end());
            for (std::size_t i = 2 * lag; i < side.size(); ++i) {
                bends.push_back(std::abs(side[i - 2 * lag] - 2 * side[i - lag] + side[i]));
            }
        }
        if (bends.size() < 4) {
            return 1;
        }
        const double middle = medianOf(all);
        double squares = 0;
        for (const double value : all) {
            squares += value < middle ? (value - middle) * (value - middle) : 0;
        }
        const auto count = static_cast<double>(all.size());
        const auto excess = [&](double ratio, double error) {
            // A deep trough is not known that well, and a pulsar's other pulses have theirs.
            const double over = std::max(ratio - 1 - std::max(trough_ - 3, 0.0) / 5, 0.0);
            return significantPart(static_cast<float>(over), static_cast<float>(error));
        };
        const double bendError = 1.4 / std::sqrt(static_cast<double>(bends.size()));
        const double bend = medianOf(std::move(bends)) / (0.6745 * std::sqrt(6.0));
        return 1 + std::min(excess(std::sqrt(2 * squares / count), 1 / std::sqrt(count)),
                            excess(bend, bendError));
    }

private:
    /// Its depth.
    double trough_;
    /// Each begins at the burst.
    std::array<std::vector<double>, 2> sides_;
};

/// By more than noise can give, or a boxcar's misfit to a bright pulse.
bool isClearlyAbove(double snr, double other) {
    return snr * snr - other * std::abs(other) >= 6 + snr * snr / 100;
}

/// The squared S/N of a filter that fits any coarse spectrum.
double energy(const RowFilter& rows, const Filter& filter) {
    const int rowsToAPart = divideUp(rows.rows(), 8);
    double energy = 0;
    for (int first = 0; first < rows.rows(); first += rowsToAPart) {
        Sum part;
        for (int row = first; row < std::min(first + rowsToAPart, rows.rows()); ++row) {
            part += rows.sum(filter, row);
        }
        energy += part.snr() * part.snr();
    }
    return energy;
}

bool isUndispersed(const RowFilter& rows, const Filter& filter, double snr) {
    const double width = rows.widthIn(filter, rows.rows() / 2);
    const double sweep = rows.wholeSweep(filter);
    if (sweep > 16 * width) {
        return false;
    }
    if (!rows.isZeroDm()) {
        const double atZero = rows.score(rows.climb(rows.undispersed(filter, 0.5), false));
        if (!isClearlyAbove(snr, atZero)) {
            return true;
        }
        if (sweep < width) {
            return false;
        }
    }
    // An impulse that is uneven across the band gets past the zero-DM filter, and peaks at some low
    // DM. Its own spectrum fits it better at DM 0.
    double most = 0;
    for (const double share : {1.0, 0.5, 0.25}) {
        const double step = std::max(share * width / 4, 0.5);
        const int steps = static_cast<int>((sweep + width) / step);
        for (int i = 0; i <= steps; ++i) {
            Filter at = rows.undispersed(filter, 0);
            at.time += i * step - width / 2;
            at.width *= share;
            most = std::max(most, energy(rows, at));
        }
    }
    return most >= snr * snr && most >= 0.95 * energy(rows, filter);
}

std::vector<float> spectrumOf(const RowFilter& rows, const Filter& filter) {
    const double all = rows.sum(filter).value;
    std::vector<float> shares(rows.rows());
    for (int row = 0; row < rows.rows() && all > 0; ++row) {
        shares[row] = static_cast<float>(std::max(rows.sum(filter, row).value / all, 0.0));
    }
    return shares;
}

/// Each has just the threshold for its S/N, so that it yields to a burst that has been measured.
std::vector<Spot> siblingsOf(const Estimate& estimate, const RowFilter& rows, Filter filter,
                             double threshold) {
    const double own = filter.time;
    const double width = rows.widthIn(filter, rows.rows() / 2);
    std::vector<double> scores(static_cast<std::size_t>(2 * rows.columns() / width));
    for (std::size_t step = 0; step < scores.size(); ++step) {
        filter.time = static_cast<double>(step) * width / 2;
        scores[step] = estimate.correction * rows.score(filter);
    }
    const Spot& spot = estimate.spot;
    std::vector<Spot> peaks;
    for (std::size_t step = 3; step + 3 < scores.size(); ++step) {
        filter.time = static_cast<double>(step) * width / 2;
        if (scores[step] >= std::max({threshold, scores[step - 1], scores[step + 1]}) &&
            std::abs(filter.time - own) > 2 * width) {
            const double sample = rows.sampleOf(filter);
            peaks.push_back({threshold, spot.dm, sample, spot.width, 0,
                             std::llround(sample - (spot.width - 1) / 2),
                             std::llround(sample + (spot.width - 1) / 2)});
        }
    }
    return peaks;
}

} // namespace

CutoutRequest requestFor(const Spot& spot, const Band& band) {
    const int binned = samplesPerColumn(spot, band);
    // Few channels leave room for longer surroundings.
    const int columns =
        static_cast<int>(std::clamp(widthsToACutout * spot.width / binned, 384.0, 1024.0)) *
        std::max(mostRows / band.channels(), 1);
    return {spot.dm, std::llround(spot.sample) - std::int64_t{columns / 2} * binned, columns,
            binned, divideUp(band.channels(), mostRows)};
}

Estimate measure(Estimate estimate, const Cutout& cutout, const Band& band,
                 const FilterRules& rules) {
    const Spot guess = estimate.spot;
    const RowFilter rows(cutout, band, rules);
    const double binned = cutout.request.samplesPerColumn;
    const bool hasDm = rows.rows() > 1;
    const Filter plain = rows.climb(rows.filterAt(guess.dm, guess.sample, guess.width), hasDm);
    Filter best = plain;
    if (smearIn(band, guess.dm, band.channels() - 1) > guess.width / 2) {
        for (const Weighting weighting : {Weighting::integrated, Weighting::matched}) {
            Filter filter = rows.filterAt(guess.dm, guess.sample, ownWidth(guess, band));
            filter.weighting = weighting;
            filter = rows.climb(filter, hasDm);
            best = rows.score(filter) > rows.score(best) ? filter : best;
        }
    }
    const double exactlyKept = rows.kept(best);
    const double kept = std::max(exactlyKept, leastKept);
    const double snr = rows.sum(best).snr() / std::sqrt(kept);
    const Surroundings surroundings(rows, best, kept);

    Spot& spot = estimate.spot;
    spot.snr = (snr - surroundings.baseline()) / surroundings.excessNoise();
    estimate.correction = spot.snr / rows.score(best);
    spot.dm = rows.dmOf(best);
    spot.sample = rows.sampleOf(best);
    // A smeared filter may have grown over the wing of another burst. Taken for narrow, that would
    // be too strong for a wing.
    spot.width = std::round(std::max(plain.width, best.width) * binned);
    spot.spectrum = spectrumOf(rows, best);
    spot.channelsPerRow = cutout.request.channelsPerRow;
    estimate.isUndispersed = hasDm && (exactlyKept < leastKept || isUndispersed(rows, best, snr));
    estimate.isSettled = std::abs(best.sweep) < 3 * plain.width &&
                         2 * samplesPerColumn(spot, band) >= binned &&
                         spot.width <= std::max(1.25 * guess.width, binned * rows.columns() / 32) &&
                         std::abs(best.time - rows.columns() / 2.0) < rows.columns() / 5.0;
    if (spot.snr >= rules.threshold && spot.width <= estimate.widest && !estimate.isUndispersed) {
        estimate.siblings = siblingsOf(estimate, rows, best, rules.threshold);
    }
    return estimate;
}

bool isUnresolved(const Estimate& estimate, const Band& band) {
    return estimate.spot.width <= 3 && !estimate.isUndispersed && band.channels() > 1;
}

CutoutRequest sharpRequestFor(const Spot& spot) {
    constexpr int columns = 16;
    return {spot.dm, std::llround(spot.sample) - columns / 2, columns};
}

Estimate sharpen(Estimate estimate, const Cutout& cutout, const Band& band,
                 const FilterRules& rules) {
    const RowFilter rows(cutout, band, rules);
    Spot& spot = estimate.spot;
    Filter filter = rows.filterAt(spot.dm, spot.sample, spot.width);
    filter.weighting = Weighting::whole;
    filter = rows.climb(filter, true);
    if (const double snr = estimate.correction * rows.score(filter);
        isClearlyAbove(snr, spot.snr)) {
        spot.snr = snr;
        spot.dm = rows.dmOf(filter);
        spot.sample = rows.sampleOf(filter);
        spot.width = filter.width;
    }
    return estimate;
}

} // namespace cw::burst
