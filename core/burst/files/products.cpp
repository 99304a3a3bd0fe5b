#include "core/burst/files/products.hpp"

#include "core/base/numbers.hpp"
#include "core/base/quantile.hpp"
#include "core/burst/files/spectra.hpp"

#include <algorithm>
#include <array>
#include <numeric>

namespace cw::burst {
namespace {

/// [polarization][sample][channel]
using Values = std::array<std::vector<float>, 4>;

constexpr std::int64_t probedValues = 1 << 20;

/// From the middle of the file. Values that are no number become 0.
Values probe(const StoredFile& stored) {
    const SampleFile file(stored.path);
    const Storage& storage = stored.storage;
    const std::int64_t all = stored.stretches.back().stored + stored.stretches.back().count;
    const std::int64_t samples =
        std::min(all, divideUp<std::int64_t>(probedValues, storage.channels));
    Values values;
    for (int p = 0; p < std::ssize(values); ++p) {
        std::vector<float>& one = values.at(p);
        one.resize(samples * storage.channels);
        readSpectra(file, storage, {p, 1, SampleType::float32}, (all - samples) / 2,
                    std::as_writable_bytes(std::span(one)));
        std::ranges::replace_if(one, [](float value) { return !std::isfinite(value); }, 0.0F);
    }
    return values;
}

/// `first` and `second` are in proportion to the means of the first two polarizations. BB is about
/// as large as AA, and Q is much less than I.
Products productsOf(double first, double second) {
    return second / first > 1.0 / 3 ? Products::powers : Products::stokes;
}

/// Up to `length` samples of one channel from the value `first` on, in deviations from their mean.
std::vector<double> standardized(const std::vector<float>& values, std::size_t first,
                                 std::size_t channels, std::size_t length) {
    std::vector<double> run;
    run.reserve(length);
    for (std::size_t at = first; at < values.size() && run.size() < length; at += channels) {
        run.push_back(values[at]);
    }
    const auto count = static_cast<double>(run.size());
    const double mean = std::reduce(run.begin(), run.end()) / count;
    std::ranges::for_each(run, [mean](double& x) { x -= mean; });
    const double squares = std::inner_product(run.begin(), run.end(), run.begin(), 0.0);
    const double scale = squares > 0 ? std::sqrt(count / squares) : 0;
    std::ranges::for_each(run, [scale](double& x) { x *= scale; });
    return run;
}

/// The variance of the cross products, or of U and V, goes as AA x BB. So their squares follow the
/// noise of AA, of BB and of I, but not that of Q, and no scale or offset hides that. The median of
/// many patches keeps interference from deciding.
Products productsFromNoise(const Values& values, std::size_t channels) {
    constexpr std::size_t length = 64;
    constexpr std::size_t runsInPatch = 32;
    std::vector<double> withFirst;
    std::vector<double> withSecond;
    std::size_t runs = 0;
    for (std::size_t start = 0; start < values[0].size(); start += length * channels) {
        for (std::size_t at = start; at < start + channels; ++at) {
            const auto run = [&](int p) { return standardized(values[p], at, channels, length); };
            const auto [first, second, third, fourth] = std::array{run(0), run(1), run(2), run(3)};
            if (std::ranges::max(first) == 0) {
                continue;
            }
            if (runs++ % runsInPatch == 0) {
                withFirst.push_back(0);
                withSecond.push_back(0);
            }
            for (std::size_t i = 0; i < first.size(); ++i) {
                const double cross = third[i] * third[i] + fourth[i] * fourth[i];
                withFirst.back() += first[i] * cross;
                withSecond.back() += second[i] * cross;
            }
        }
    }
    // Without such a link, half of the patches would have each sign.
    const auto patches = static_cast<double>(withFirst.size());
    const auto rising = std::ranges::count_if(withFirst, [](double sum) { return sum > 0; });
    return std::abs(2 * static_cast<double>(rising) - patches) > 5 * std::sqrt(patches)
               ? productsOf(medianOf(withFirst), medianOf(withSecond))
               : Products::unknown;
}

} // namespace

Products productsFromValues(const StoredFile& stored) {
    if (const int held = stored.storage.polarizations; held != 4) {
        return held == 2 ? Products::powers : Products::unknown;
    }
    const Values values = probe(stored);
    const auto sum = [&](int p) { return std::reduce(values[p].begin(), values[p].end(), 0.0); };
    // Unless they were rescaled, U, V and the cross products have means near zero.
    const bool hasOwnMeans =
        std::abs(sum(2)) + std::abs(sum(3)) < sum(0) / 5 &&
        std::ranges::count_if(
            values[0], [](float x) { return x < 0; }) < std::ssize(values[0]) / 100 + 1;
    return hasOwnMeans ? productsOf(sum(0), sum(1))
                       : productsFromNoise(values, stored.storage.channels);
}

} // namespace cw::burst
