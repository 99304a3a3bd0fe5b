#include "core/burst/detection/row_filter.hpp"

#include "core/base/numbers.hpp"
#include "core/burst/detection/bow_tie.hpp"
#include "core/burst/detection/gather_kernel.hpp"

#include <algorithm>

namespace cw::burst {
namespace {

/// Below this, the zero-DM filter has left too little to steer by.
constexpr double leastKept = 0.25;

} // namespace

RowFilter::RowFilter(const Cutout& cutout, const Band& band, const FilterRules& rules)
    : band_(&band), request_(cutout.request), rules_(rules),
      unitSweep_(band.sweep(1) / request_.samplesPerColumn), sweep_(unitSweep_ * request_.dm),
      rows_(cutout.rows) {
    const double binned = request_.samplesPerColumn;
    dataBegin_ =
        -(static_cast<double>(request_.first) + band.delay(request_.dm, band.channels() / 2)) /
        binned;
    running_.reserve(cutout.sums.size() + rows_.size());
    for (int row = 0; row < rows(); ++row) {
        const int first = row * request_.channelsPerRow;
        const int count = std::min(request_.channelsPerRow, band.channels() - first);
        for (int channel = first; channel < first + count; ++channel) {
            const double delay = band.delay(1, channel);
            const double part = unitSweep_ > 0 ? delay / binned / unitSweep_ : 0;
            const auto whole = static_cast<double>(wholeDelay(request_.dm, delay));
            rows_[row].lever += part / count;
            rows_[row].offset += (request_.dm * delay - whole) / binned / count;
            pivot_ += part / band.channels();
        }
        rows_[row].smear = smearIn(band, request_.dm, first + count / 2) / binned;
        Sum before;
        running_.push_back(before);
        for (int column = 0; column < columns(); ++column) {
            const std::size_t cell = static_cast<std::size_t>(row) * columns() + column;
            running_.push_back(before += {cutout.sums[cell], cutout.counts[cell]});
            rows_[row].fullest = std::max<double>(rows_[row].fullest, cutout.counts[cell]);
        }
    }
    for (Row& row : rows_) {
        row.lever -= pivot_;
    }
}

Filter RowFilter::filterAt(double dm, double sample, double width) const {
    const double binned = request_.samplesPerColumn;
    const double sweep = (dm - request_.dm) * unitSweep_;
    return {Weighting::plain,
            (sample + 0.5 - static_cast<double>(request_.first)) / binned + sweep * pivot_, sweep,
            width / binned};
}

double RowFilter::dmOf(const Filter& filter) const {
    return unitSweep_ > 0 ? wholeSweep(filter) / unitSweep_ : request_.dm;
}

double RowFilter::sampleOf(const Filter& filter) const {
    return static_cast<double>(request_.first) - 0.5 +
           (filter.time - filter.sweep * pivot_) * request_.samplesPerColumn;
}

Filter RowFilter::undispersed(const Filter& filter, double part) const {
    return {Weighting::plain, filter.time + (part - pivot_) * wholeSweep(filter), -sweep_,
            widthIn(filter, rows() / 2)};
}

double RowFilter::widthIn(const Filter& filter, int row) const {
    const double smear = rows_[row].smear;
    return std::max(filter.isSmeared() ? std::sqrt(filter.width * filter.width + smear * smear)
                                       : filter.width,
                    1.0);
}

double RowFilter::centreIn(const Filter& filter, int row) const {
    const double centre = filter.time + filter.sweep * rows_[row].lever + rows_[row].offset;
    const double half = filter.width / 2;
    return filter.weighting == Weighting::whole ? std::rint(centre - half) + half : centre;
}

double RowFilter::weightIn(const Filter& filter, int row) const {
    return filter.weighting == Weighting::matched ? 1 / widthIn(filter, row) : 1;
}

Sum RowFilter::sum(const Filter& filter, int row) const {
    const double centre = centreIn(filter, row);
    const double half = widthIn(filter, row) / 2;
    const Sum* running = running_.data() + static_cast<std::ptrdiff_t>(row) * (columns() + 1);
    const auto split = [&](double edge) {
        const double within = std::clamp<double>(edge, 0, columns());
        const int column = std::min(static_cast<int>(within), columns() - 1);
        return std::pair(column, within - column);
    };
    const auto [first, before] = split(centre - half);
    const auto [last, inside] = split(centre + half);
    const auto between = [&](int from, int to, double weight) {
        return Sum{weight * (running[to].value - running[from].value),
                   weight * weight * (running[to].variance - running[from].variance)};
    };
    const double weight = weightIn(filter, row);
    if (first == last) {
        return between(first, first + 1, weight * (inside - before));
    }
    Sum sum = between(first + 1, last, weight);
    sum += between(first, first + 1, weight * (1 - before));
    return sum += between(last, last + 1, weight * inside);
}

Sum RowFilter::sum(const Filter& filter) const {
    Sum all;
    for (int row = 0; row < rows(); ++row) {
        all += sum(filter, row);
    }
    return all;
}

double RowFilter::roughlyKept(const Filter& filter) const {
    if (!rules_.zeroDm) {
        return 1;
    }
    // How far two channels' boxcars overlap on average, if the sweep were straight.
    const double widths = wholeSweep(filter) / widthIn(filter, rows() / 2);
    return widths < 1 ? widths / 3 : 1 - (1 - 1 / (3 * widths)) / widths;
}

double RowFilter::kept(const Filter& filter) const {
    const double rough = roughlyKept(filter);
    if (rough > 0.98) {
        return rough;
    }
    // The filter takes the mean over the channels of the boxcars' weights at each instant.
    const double binned = request_.samplesPerColumn;
    std::vector<double> totals(static_cast<std::size_t>(sweep_) + columns() + 3);
    double squares = 0;
    double live = 0;
    const int stride = divideUp(band_->channels(), 512);
    for (int channel = stride / 2; channel < band_->channels(); channel += stride) {
        const int row = channel / request_.channelsPerRow;
        const int members =
            std::min(request_.channelsPerRow, band_->channels() - row * request_.channelsPerRow);
        const double centre = centreIn(filter, row);
        const double half = widthIn(filter, row) / 2;
        const double first = std::clamp<double>(centre - half, 0, columns());
        const double end = std::clamp<double>(centre + half, 0, columns());
        const Sum* running = &running_[static_cast<std::size_t>(row) * (columns() + 1)];
        const double delay =
            static_cast<double>(wholeDelay(request_.dm, band_->delay(1, channel))) / binned;
        for (auto instant = static_cast<std::size_t>(first + delay);
             static_cast<double>(instant) < end + delay; ++instant) {
            const auto at = static_cast<double>(instant) - delay;
            const double weight =
                weightIn(filter, row) * (std::min(end, at + 1) - std::max(first, at));
            const int column = std::clamp(static_cast<int>(std::lround(at)), 0, columns() - 1);
            const double present =
                (running[column + 1].variance - running[column].variance) / (members * binned);
            totals[instant] += present * weight;
            squares += present * weight * weight;
        }
        live += rows_[row].fullest / (members * binned);
    }
    double shared = 0;
    for (const double total : totals) {
        shared += total * total;
    }
    return squares > 0 ? std::max(1 - shared / (live * squares), 0.0) : rough;
}

double RowFilter::score(const Filter& filter) const {
    return sum(filter).snr() / std::sqrt(std::max(roughlyKept(filter), leastKept));
}

Filter RowFilter::withinBounds(Filter filter) const {
    const double length = columns();
    const double binned = request_.samplesPerColumn;
    filter.time = std::clamp(filter.time, dataBegin_,
                             dataBegin_ + static_cast<double>(rules_.samples) / binned);
    filter.time = std::clamp(filter.time, length / 4, 3 * length / 4);
    filter.sweep = std::max(std::clamp(filter.sweep, -length / 2, length / 2), -sweep_);
    filter.width = std::max(std::min({filter.width, length / 4, rules_.widest / binned}),
                            filter.isSmeared() ? 0.5 : 1);
    if (filter.weighting == Weighting::whole) {
        filter.width = std::round(filter.width);
    }
    return filter;
}

Filter RowFilter::climb(Filter filter, bool movesDm) const {
    constexpr int mostMoves = 64;
    filter = withinBounds(filter);
    double best = score(filter);
    double step = 0.5;
    // The stronger a burst, the more finely it can be placed.
    for (int move = 0; move < mostMoves && step * std::clamp(best, 10.0, 100.0) > 1; ++move) {
        const Filter from = filter;
        const double before = best;
        const double length = step * widthIn(from, rows() / 2);
        for (const double width : {from.width, from.width * (1 + step), from.width / (1 + step)}) {
            for (int neighbour = 0; neighbour < (movesDm ? 9 : 3); ++neighbour) {
                constexpr std::array sides{0, -1, 1};
                const Filter next =
                    withinBounds({from.weighting, from.time + sides[neighbour % 3] * length / 2,
                                  from.sweep + sides[neighbour / 3] * length * 2, width});
                if (const double value = score(next); value > best) {
                    best = value;
                    filter = next;
                }
            }
        }
        step /= best > before ? 1 : 2;
    }
    return filter;
}

} // namespace cw::burst
