#pragma once

// Boxcars on the rows of a cut-out. Their edges may lie within a column, which then counts in part,
// so that a row can be shifted by less than a sample. Lengths are in columns.

#include "core/burst/detection/cutout.hpp"

namespace cw::burst {

enum class Weighting {
    /// One width for all rows.
    plain,
    /// And in whole columns. A pulse much shorter than a sample falls into just one of a channel.
    whole,
    /// Each row is widened by the sweep within its channels.
    integrated,
    /// And weighted as for a flat spectrum, whose power is thinner in the wider rows.
    matched
};

struct Filter {
    Weighting weighting = Weighting::plain;
    /// Its centre in the middle of the band, from the cut-out's beginning.
    double time = 0;
    /// Over the whole band, beyond that of the cut-out's DM.
    double sweep = 0;
    double width = 1;

    [[nodiscard]] bool isSmeared() const { return weighting >= Weighting::integrated; }
};

/// Some data, and the variance of their noise.
struct Sum {
    double value = 0;
    double variance = 0;

    [[nodiscard]] double snr() const { return variance > 0 ? value / std::sqrt(variance) : 0; }
    Sum& operator+=(const Sum& other) {
        value += other.value;
        variance += other.variance;
        return *this;
    }
};

struct FilterRules {
    bool zeroDm = false;
    /// As in the search, no boxcar is wider, and the middle of the band lies within the data. Both
    /// are in samples.
    double widest = 0;
    std::int64_t samples = 0;
    /// What a candidate has to reach.
    double threshold = 0;
};

class RowFilter {
public:
    /// The band outlives it.
    RowFilter(const Cutout& cutout, const Band& band, const FilterRules& rules);

    [[nodiscard]] int rows() const { return static_cast<int>(rows_.size()); }
    [[nodiscard]] int columns() const { return request_.columns; }
    [[nodiscard]] bool isZeroDm() const { return rules_.zeroDm; }

    /// The plain filter for a DM, a sample at channel 0 and a width in samples, and back.
    [[nodiscard]] Filter filterAt(double dm, double sample, double width) const;
    [[nodiscard]] double dmOf(const Filter& filter) const;
    [[nodiscard]] double sampleOf(const Filter& filter) const;
    /// From DM 0.
    [[nodiscard]] double wholeSweep(const Filter& filter) const { return sweep_ + filter.sweep; }
    /// A filter at DM 0, when `filter` has come through `part` of its sweep.
    [[nodiscard]] Filter undispersed(const Filter& filter, double part) const;
    [[nodiscard]] double widthIn(const Filter& filter, int row) const;

    /// Weighted. Its variance is that of independent channels.
    [[nodiscard]] Sum sum(const Filter& filter, int row) const;
    [[nodiscard]] Sum sum(const Filter& filter) const;
    /// The share of that variance, and of a burst's signal, that the zero-DM filter leaves.
    [[nodiscard]] double kept(const Filter& filter) const;
    /// The S/N, with a quick estimate of that share.
    [[nodiscard]] double score(const Filter& filter) const;

    /// The nearest peak of the score.
    [[nodiscard]] Filter climb(Filter filter, bool movesDm) const;

private:
    struct Row {
        /// Its share of the sweep, less that of the middle of the band.
        double lever = 0;
        /// How much later it is for the rounding of its delays.
        double offset = 0;
        double smear = 0;
        /// The greatest count of a column.
        double fullest = 0;
    };

    [[nodiscard]] double centreIn(const Filter& filter, int row) const;
    [[nodiscard]] double weightIn(const Filter& filter, int row) const;
    [[nodiscard]] double roughlyKept(const Filter& filter) const;
    [[nodiscard]] Filter withinBounds(Filter filter) const;

    const Band* band_;
    CutoutRequest request_;
    FilterRules rules_;
    /// For a DM of 1, and for the cut-out's.
    double unitSweep_;
    double sweep_;
    /// The mean share of the sweep over the channels.
    double pivot_ = 0;
    /// The time at which the middle channel's data begin.
    double dataBegin_ = 0;
    std::vector<Row> rows_;
    /// [row][column + 1]: all that lies before each column.
    std::vector<Sum> running_;
};

} // namespace cw::burst
