#include "core/radar/cfar/noise.hpp"

#include "core/cpu/cpu_backend.hpp"
#include "core/radar/cfar/correlation.hpp"
#include "core/signal/fft.hpp"
#include "core/signal/taper.hpp"

#include <Eigen/Eigenvalues>

namespace cw::radar {
namespace {

/// Neighbouring columns of one Doppler row, as (column, look).
using Tile = Eigen::MatrixXcf;

/// Transforms runs of values under Blackman's window, which keeps strong returns to their bins.
class WindowedFft {
public:
    explicit WindowedFft(int size)
        : fft_(size, FftSign::forward), window_(taperWeights(Taper::blackman, size)), in_(size),
          out_(size) {}

    const AlignedVector<Complex>& operator()(const Complex* values, std::size_t stride) {
        for (std::size_t i = 0; i < in_.size(); ++i) {
            in_[i] = values[i * stride] * static_cast<float>(window_[i]);
        }
        fft_(in_, out_);
        return out_;
    }

private:
    Fft fft_;
    std::vector<double> window_;
    AlignedVector<Complex> in_;
    AlignedVector<Complex> out_;
};

/// Adds the rows of a strip that lie on its floor, each at a power of 1. A floor is several quiet
/// rows of about one power; a strip so full of echoes that it has none adds nothing.
void keepQuiet(std::vector<Tile> rows, std::vector<Tile>& quiet) {
    std::vector<double> powers;
    powers.reserve(rows.size());
    for (const Tile& row : rows) {
        powers.push_back(row.cast<Covariance>().squaredNorm());
    }
    std::vector<double> sorted = powers;
    std::ranges::sort(sorted);
    const std::size_t several = std::max<std::size_t>(rows.size() / 8, 3);
    double floor = 0;
    for (std::size_t i = 0; floor == 0 && i <= rows.size() / 8 && i + several <= rows.size(); ++i) {
        floor = sorted[i + several - 1] <= 1.5 * sorted[i] ? sorted[i + several - 1] : 0;
    }
    for (std::size_t row = 0; row < rows.size(); ++row) {
        if (powers[row] > 0 && powers[row] <= 2 * floor) {
            quiet.push_back(std::move(rows[row]));
            quiet.back() *= static_cast<float>(1 / std::sqrt(powers[row]));
        }
    }
}

/// Some strips of the burst are enough. Every other row is left out, so that they are independent.
std::vector<Tile> quietTiles(const ChainPlan& plan, const LookReader& read) {
    const int pulses = std::min(plan.pulses, noisePulses);
    const std::size_t length = plan.samples;
    const bool dechirped = plan.range.beatSize > 0;
    const int columns =
        dechirped ? std::max(static_cast<int>(length * plan.ranges / plan.range.beatSize), 1)
                  : plan.samples;
    // The cost grows with the square of the looks.
    const int width = std::min(columns, dechirped ? 16 : std::clamp(8192 / plan.looks, 16, 512));
    const int count = std::min(columns / width, std::max(2048 / (plan.looks * width), 2));
    std::vector strips(count, std::vector(divideUp(pulses, 2), Tile(width, plan.looks)));
    WindowedFft alongRange(dechirped ? plan.samples : 1);
    WindowedFft alongDoppler(pulses);
    std::vector<Complex> beats(dechirped ? pulses * length : 0);
    for (int look = 0; look < plan.looks; ++look) {
        std::span<const Complex> samples = read(look);
        if (dechirped) {
            for (std::size_t first = 0; first < beats.size(); first += length) {
                std::ranges::copy(alongRange(&samples[first], 1), &beats[first]);
            }
            samples = beats;
        }
        for (int i = 0; i < count * width; ++i) {
            const auto& spectrum =
                alongDoppler(&samples[i / width * (columns / count) + i % width], length);
            for (int row = 0; row < pulses; row += 2) {
                strips[i / width][row / 2](i % width, look) = spectrum[row];
            }
        }
    }
    std::vector<Tile> quiet;
    for (std::vector<Tile>& rows : strips) {
        keepQuiet(std::move(rows), quiet);
    }
    return quiet;
}

/// The predictor of a sample from those before it, by Levinson's recursion, of the order that has
/// the shortest description (Rissanen).
std::vector<Covariance> predictorOf(const std::vector<Covariance>& lags, double count) {
    std::vector<Covariance> best;
    std::vector<Covariance> predictor;
    double error = 1;
    double shortest = 0;
    for (std::size_t order = 1; order < lags.size() && error > 1e-6; ++order) {
        Covariance reflection = lags[order];
        for (std::size_t k = 0; k < predictor.size(); ++k) {
            reflection -= predictor[k] * lags[order - 1 - k];
        }
        reflection /= error;
        const std::vector<Covariance> reversed(predictor.rbegin(), predictor.rend());
        for (std::size_t k = 0; k < predictor.size(); ++k) {
            predictor[k] -= reflection * std::conj(reversed[k]);
        }
        predictor.push_back(reflection);
        error *= 1 - std::norm(reflection);
        const double length =
            count * std::log(error) + static_cast<double>(order) * std::log(count);
        if (length < shortest) {
            shortest = length;
            best = predictor;
        }
    }
    return best;
}

/// Measured up to the predictor's order and continued by it, so that they stay a valid correlation.
std::vector<Covariance> sampleLagsOf(const std::vector<Tile>& tiles) {
    const Eigen::Index width = tiles.front().rows();
    // One look's worth of columns is counted, as the looks may share their noise.
    const auto count = static_cast<double>(width * std::ssize(tiles));
    std::vector<Covariance> lags(std::min<Eigen::Index>(width / 4, 32) + 1);
    for (const Tile& tile : tiles) {
        for (Eigen::Index lag = 0; lag < std::ssize(lags); ++lag) {
            const Complex sum = tile.bottomRows(width - lag)
                                    .cwiseProduct(tile.topRows(width - lag).conjugate())
                                    .sum();
            lags[lag] += Covariance(sum) / static_cast<double>(tiles.size());
        }
    }
    const std::vector<Covariance> predictor = predictorOf(lags, count);
    // A line of the band that is far stronger than the rest rings for long.
    constexpr std::size_t mostLags = 2048;
    lags.resize(predictor.size() + 1);
    for (double recent = 1; !predictor.empty() && recent > 1e-5 && lags.size() < mostLags;) {
        Covariance next = 0;
        recent = 0;
        for (std::size_t k = 0; k < predictor.size(); ++k) {
            next += predictor[k] * lags[lags.size() - 1 - k];
            recent += std::abs(lags[lags.size() - 1 - k]);
        }
        lags.push_back(next);
    }
    return predictor.empty() ? std::vector<Covariance>() : lags;
}

/// Two halves of the tiles each give the looks' departure from equal, independent noise. Only what
/// they agree on is kept.
std::vector<double> lookPowersOf(const std::vector<Tile>& tiles) {
    const Eigen::Index looks = tiles.front().cols();
    const Eigen::MatrixXcd white = Eigen::MatrixXcd::Identity(looks, looks) / looks;
    std::array<Eigen::MatrixXcd, 2> halves{0 * white, 0 * white};
    for (std::size_t i = 0; i < tiles.size(); ++i) {
        halves[2 * i / tiles.size()] += (tiles[i].adjoint() * tiles[i]).cast<Covariance>() - white;
    }
    const Eigen::MatrixXcd sum = halves[0] + halves[1];
    const double agreed = 1 - (halves[0] - halves[1]).squaredNorm() / sum.squaredNorm();
    const Eigen::MatrixXcd departure = sum / tiles.size();
    // Under a hundredth more variance moves no rate by much.
    if (!(agreed > 0.5) || agreed * departure.squaredNorm() < 0.01 * white.squaredNorm()) {
        return {};
    }
    const Eigen::SelfAdjointEigenSolver<Eigen::MatrixXcd> solver(
        Eigen::MatrixXcd(white + std::sqrt(agreed) * departure), Eigen::EigenvaluesOnly);
    return {solver.eigenvalues().begin(), solver.eigenvalues().end()};
}

} // namespace

NoiseColour measureNoise(const ChainPlan& plan, const LookReader& read) {
    // The colour of dechirped samples changes only the noise's level along range.
    const bool pulsed = plan.range.beatSize == 0;
    NoiseColour colour;
    if (!pulsed && plan.looks == 1) {
        return colour;
    }
    const std::vector<Tile> tiles = quietTiles(plan, read);
    if (pulsed && !tiles.empty()) {
        colour.sampleLags = sampleLagsOf(tiles);
    }
    if (plan.looks > 1 && !tiles.empty()) {
        colour.lookPowers = lookPowersOf(tiles);
    }
    return colour;
}

NoiseColour measureNoise(const ChainPlan& plan, const Source& source) {
    const std::shared_ptr<Backend> host = cpu::open(1);
    const std::unique_ptr<Feed> feed = source.open(*host);
    const std::size_t size = source.sensor().pulses * plan.samples;
    // Channels that alternate within a file are read at the price of one.
    const std::size_t group = std::clamp<std::size_t>((1U << 22U) / size, 1, plan.looks);
    const auto samples = host->allocate<Complex>(group * size);
    return measureNoise(plan, [&](std::size_t look) {
        if (look % group == 0) {
            feed->fill({.firstChannel = look, .channels = std::min(group, plan.looks - look)},
                       samples.data());
        }
        return std::span(samples.data() + look % group * size, size);
    });
}

} // namespace cw::radar
