#include "core/stream/latencies.hpp"

#include <algorithm>
#include <cmath>

namespace cw::stream {

void Latencies::add(double seconds) {
    const double bin = binsPerOctave * std::log2(std::max(seconds / shortest, 1.0));
    ++bins_.at(std::min(static_cast<std::size_t>(bin), bins_.size() - 1));
    ++count_;
}

double Latencies::quantile(double share) const {
    const double wanted = std::max(share * static_cast<double>(count_), 1.0);
    std::size_t bin = 0;
    for (std::uint64_t sum = bins_[0]; static_cast<double>(sum) < wanted;) {
        sum += bins_.at(++bin);
    }
    return shortest * std::exp2((static_cast<double>(bin) + 0.5) / binsPerOctave);
}

} // namespace cw::stream
