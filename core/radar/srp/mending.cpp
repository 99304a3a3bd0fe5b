// Each cluster of lost pulses gets autoregressive models along slow time, one for each stretch of
// samples. They are fitted by least squares, forwards and backwards, to the nearest runs of whole
// pulses. The lost values are those that make a model's residuals least.

#include "core/radar/srp/mending.hpp"

#include "core/cpu/sample_loops.hpp"

#include <Eigen/Cholesky>

#include <numeric>
#include <utility>

namespace cw::radar {
namespace {

using Matrix = Eigen::MatrixXcd;
using Eigen::Index;

constexpr Index highestOrder = 16;
constexpr Index mostRuns = 24;
constexpr Index largestCluster = 32;
/// A target that fills a small part of a longer stretch would hardly shape its model.
constexpr Index longestStretch = 256;
/// Added to the diagonal, since the products are summed in float.
constexpr double loading = 1e-7;
/// Past this share of a strip, whole runs are too few and too far away for good models.
constexpr double mostLost = 0.1;
/// What the errors of mending may add to a map's noise, as a share of it.
constexpr double mostAdded = 0.25;

/// Lost pulses that one model reaches across, and the pulses around them.
class Cluster {
public:
    Cluster(const Strip& strip, std::span<const std::size_t> lost, Index order)
        : strip_(strip), lost_(lost.begin(), lost.end()), order_(order) {
        // Heavy loss leaves only short runs.
        while (order_ > 0 && findRuns() < divideUp<Index>(order_, 2)) {
            order_ /= 2;
        }
        first_ = std::max<Index>(lost_.front() - order_, 0);
        end_ = std::min(lost_.back() + order_ + 1, static_cast<Index>(strip.pulses));
    }

    /// Adds to [lost pulse][sample]. Gives the variance of each pulse's error at its worst, over
    /// that of a pulse that is lost alone.
    std::optional<Eigen::VectorXd> fill(Complex* out) {
        if (order_ == 0 || std::ssize(lost_) > largestCluster) {
            return std::nullopt;
        }
        readRows();
        const auto samples = static_cast<Index>(strip_.samples);
        const Index step = divideUp(samples, divideUp(samples, longestStretch));
        Eigen::VectorXd worst = Eigen::VectorXd::Zero(std::ssize(lost_));
        for (Index start = 0; start < samples; start += step) {
            const Index count = std::min(step, samples - start);
            worst = worst.cwiseMax(interpolate(modelOf(start, count), start, count, out));
        }
        return worst;
    }

private:
    /// Those of order + 1 whole pulses, the nearest first.
    Index findRuns() {
        runs_.clear();
        const auto consider = [&](Index start) {
            if (start < 0 || start + order_ >= static_cast<Index>(strip_.pulses)) {
                return;
            }
            const auto next =
                std::ranges::lower_bound(strip_.lost, static_cast<std::size_t>(start));
            if (next == strip_.lost.end() || static_cast<Index>(*next) > start + order_) {
                runs_.push_back(start);
            }
        };
        for (Index away = 1; away <= 4 * highestOrder && std::ssize(runs_) < mostRuns; ++away) {
            consider(lost_.front() - order_ - away);
            consider(lost_.back() + away);
        }
        return std::ssize(runs_);
    }

    void readRows() {
        origin_ = std::min(first_, std::ranges::min(runs_));
        rows_.resize(std::max(end_, std::ranges::max(runs_) + order_ + 1) - origin_);
        const auto read = [&](Index first, Index end) {
            for (auto pulse = static_cast<std::size_t>(first); std::cmp_less(pulse, end); ++pulse) {
                std::vector<Complex>& row = rows_[pulse - origin_];
                if (row.empty() && !std::ranges::binary_search(strip_.lost, pulse)) {
                    row.resize(strip_.samples);
                    strip_.read(pulse, row);
                }
            }
        };
        read(first_, end_);
        for (const Index run : runs_) {
            read(run, run + order_ + 1);
        }
    }

    [[nodiscard]] std::span<const Complex> stretchOf(Index pulse, Index start, Index count) const {
        return std::span(rows_[pulse - origin_]).subspan(start, count);
    }

    /// The weights, of which the last is 1, that leave least of a run of pulses.
    [[nodiscard]] Eigen::VectorXcd modelOf(Index start, Index count) const {
        // Runs overlap, and share their products. These are (lag, pulse).
        Matrix products(order_ + 1, std::ssize(rows_));
        std::vector<Index> known(rows_.size());
        Matrix sums = Matrix::Zero(order_ + 1, order_ + 1);
        for (const Index run : runs_) {
            for (Index i = 0; i <= order_; ++i) {
                const Index at = run + i - origin_;
                for (Index& lag = known[at]; lag <= order_ - i; ++lag) {
                    products(lag, at) =
                        cpu::correlate(stretchOf(run + i, start, count),
                                       stretchOf(run + i + lag, start, count).data());
                }
                sums.col(i).tail(order_ + 1 - i) += products.col(at).head(order_ + 1 - i);
            }
        }
        sums = Matrix(sums.selfadjointView<Eigen::Lower>());
        sums += sums.reverse().conjugate().eval();
        sums.diagonal().array() += loading * sums.diagonal().real().mean();
        Eigen::VectorXcd model = Eigen::VectorXcd::Ones(order_ + 1);
        model.head(order_) = Eigen::LDLT<Matrix>(sums.topLeftCorner(order_, order_))
                                 .solve(Matrix(-sums.topRightCorner(order_, 1)));
        return model;
    }

    Eigen::VectorXd interpolate(const Eigen::VectorXcd& model, Index start, Index count,
                                Complex* out) const {
        // The gradients of the squared residuals, as (lost pulse, pulse).
        const Index size = std::ssize(lost_);
        const Eigen::VectorXcd backward = model.reverse().conjugate();
        Matrix gradients = Matrix::Zero(size, end_ - first_);
        for (Index i = 0; i < size; ++i) {
            for (Index run = std::max(lost_[i] - order_, first_);
                 run <= lost_[i] && run + order_ < end_; ++run) {
                gradients.row(i).segment(run - first_, order_ + 1) +=
                    (std::conj(model(lost_[i] - run)) * model +
                     std::conj(backward(lost_[i] - run)) * backward)
                        .transpose();
            }
        }
        Matrix own(size, size);
        for (Index i = 0; i < size; ++i) {
            own.col(i) = gradients.col(lost_[i] - first_);
        }
        const Eigen::LDLT<Matrix> solver(own);
        const Matrix weights = solver.solve(Matrix(-gradients));
        for (Index pulse = first_; pulse < end_; ++pulse) {
            for (Index i = 0; i < size && !rows_[pulse - origin_].empty(); ++i) {
                cpu::addScaled(stretchOf(pulse, start, count), Complex(weights(i, pulse - first_)),
                               out + i * static_cast<Index>(strip_.samples) + start);
            }
        }
        const Matrix errors = solver.solve(Matrix(Matrix::Identity(size, size)));
        return 2 * model.squaredNorm() * errors.diagonal().real();
    }

    const Strip& strip_;
    std::vector<Index> lost_;
    Index order_;
    std::vector<Index> runs_;
    /// The pulses that the lost ones are predicted from.
    Index first_ = 0;
    Index end_ = 0;
    /// From the pulse `origin_` on. Those that are lost or not needed are empty.
    std::vector<std::vector<Complex>> rows_;
    Index origin_ = 0;
};

} // namespace

std::optional<std::vector<Complex>> mend(const Strip& strip, std::span<const float> window) {
    const double energy = std::inner_product(window.begin(), window.end(), window.begin(), 0.0);
    const auto shareOf = [&](std::size_t pulse) {
        return std::pow(window[pulse * window.size() / strip.pulses], 2) / energy;
    };
    const std::vector<std::size_t>& lost = strip.lost;
    if (static_cast<double>(lost.size()) > 2 + mostLost * static_cast<double>(strip.pulses)) {
        return std::nullopt;
    }
    const auto order = std::clamp<std::size_t>(strip.pulses / 4, 1, highestOrder);
    std::vector<Complex> mended(lost.size() * strip.samples);
    double added = 0;
    for (std::size_t first = 0, end = 1; first < lost.size(); first = end++) {
        while (end < lost.size() && lost[end] - lost[end - 1] <= order) {
            ++end;
        }
        const auto errors =
            Cluster(strip, std::span(lost).subspan(first, end - first), static_cast<Index>(order))
                .fill(&mended[first * strip.samples]);
        if (!errors) {
            return std::nullopt;
        }
        for (std::size_t i = first; i < end; ++i) {
            added += shareOf(lost[i]) * ((*errors)(static_cast<Index>(i - first)) - 1);
        }
    }
    return added <= mostAdded ? std::optional(std::move(mended)) : std::nullopt;
}

} // namespace cw::radar
