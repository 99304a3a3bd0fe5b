#include "core/burst/model/patch.hpp"

#include "core/base/numbers.hpp"

#include <tbb/parallel_for.h>

#include <algorithm>
#include <vector>

namespace cw::burst {

void forEachPatch(std::int64_t first, std::int64_t samples, int channels,
                  const std::function<void(const Patch&)>& work) {
    constexpr int width = 256;
    constexpr std::int64_t length = 256;
    // A pitch that is no power of two spreads a channel's samples over the cache's sets.
    const int pitch = roundUp(std::min(channels, width), 32) + 16;
    const int across = divideUp(channels, width);
    using Range = tbb::blocked_range<std::int64_t>;
    tbb::parallel_for(Range(0, divideUp(samples, length) * across), [&](const Range& range) {
        thread_local std::vector<float> values;
        for (std::int64_t index = range.begin(); index < range.end(); ++index) {
            const std::int64_t from = index / across * length;
            const std::int64_t count = std::min(length, samples - from);
            const int channel = static_cast<int>(index % across) * width;
            values.resize(std::max(values.size(), static_cast<std::size_t>(count * pitch)));
            std::fill_n(values.begin(), count * pitch, 0.0F);
            work({first + from, first + from + count, channel, std::min(channel + width, channels),
                  values.data(), pitch});
        }
    });
}

} // namespace cw::burst
