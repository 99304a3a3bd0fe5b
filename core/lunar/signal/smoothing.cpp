#include "core/lunar/signal/smoothing.hpp"

#include <algorithm>
#include <limits>

namespace cw::lunar {
namespace {

constexpr int shortestReach = 2;

/// The sums of weighted least squares, with x as the index.
struct Moments {
    double count = 0, w = 0, x = 0, xx = 0, y = 0, xy = 0;

    void add(const Moments& other, double sign) {
        for (const auto sum :
             {&Moments::count, &Moments::w, &Moments::x, &Moments::xx, &Moments::y, &Moments::xy}) {
            this->*sum += sign * other.*sum;
        }
    }
    [[nodiscard]] double spread() const { return xx - x * x / w; }
    [[nodiscard]] double slope() const { return count < 2 ? 0 : (xy - x * y / w) / spread(); }
    [[nodiscard]] Reading at(double index) const {
        if (count < 2 || spread() <= 0) {
            return {};
        }
        const double away = index - x / w;
        return {y / w + slope() * away, 1 / (1 / w + away * away / spread())};
    }
};

class LineFitter {
public:
    explicit LineFitter(std::span<const Reading> readings) : sums_(1) {
        for (const auto [y, w] : readings) {
            const auto x = static_cast<double>(sums_.size() - 1);
            Moments next{w > 0 ? 1.0 : 0.0, w, w * x, w * x * x, w * y, w * x * y};
            next.add(sums_.back(), 1);
            sums_.push_back(next);
        }
    }

    [[nodiscard]] const Moments& all() const { return sums_.back(); }

    /// From the neighbours alone.
    [[nodiscard]] Reading predict(std::ptrdiff_t index, int reach) const {
        Moments near = sums_[std::min(index + reach + 1, std::ssize(sums_) - 1)];
        near.add(sums_[index + 1], -1);
        near.add(sums_[index], 1);
        near.add(sums_[std::max<std::ptrdiff_t>(index - reach, 0)], -1);
        return near.at(static_cast<double>(index));
    }

private:
    std::vector<Moments> sums_;
};

/// The variance of the predictions' errors, beyond what the readings' own noise explains.
double excessVariance(const LineFitter& fitter, std::span<const Reading> readings, int reach) {
    double excess = 0;
    double weight = 0;
    for (std::ptrdiff_t i = 0; i < std::ssize(readings); ++i) {
        const Reading predicted = readings[i].weight > 0 ? fitter.predict(i, reach) : Reading();
        if (predicted.weight > 0) {
            const double error = readings[i].value - predicted.value;
            excess += readings[i].weight * error * error - 1;
            weight += readings[i].weight;
        }
    }
    return weight > 0 ? excess / weight : std::numeric_limits<double>::max();
}

} // namespace

double slopeOf(std::span<const Reading> readings) {
    return LineFitter(readings).all().slope();
}

// Cross-validation picks the reach. Each reading then moves its neighbours' prediction as a Kalman
// filter's update does.
std::vector<Reading> smooth(std::span<const Reading> readings, double tolerance) {
    const LineFitter fitter(readings);
    int bestReach = shortestReach;
    double least = std::numeric_limits<double>::infinity();
    for (int reach = shortestReach; reach <= smoothingReach; reach *= 2) {
        if (const double excess = excessVariance(fitter, readings, reach); excess < least) {
            least = excess;
            bestReach = reach;
        }
    }
    std::vector<Reading> estimates(readings.size());
    for (std::ptrdiff_t i = 0; i < std::ssize(readings); ++i) {
        Reading predicted = fitter.predict(i, bestReach);
        for (int reach = 2 * bestReach;
             reach <= smoothingReach && predicted.weight * tolerance * tolerance < 1; reach *= 2) {
            predicted = fitter.predict(i, reach);
        }
        const double trust = least > 0 ? std::min(predicted.weight, 1 / least) : predicted.weight;
        const auto [value, weight] = readings[i];
        if (trust + weight > 0) {
            estimates[i] = {(trust * predicted.value + weight * value) / (trust + weight),
                            trust + weight};
        }
    }
    return estimates;
}

} // namespace cw::lunar
