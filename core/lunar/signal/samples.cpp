#include "core/lunar/signal/samples.hpp"

namespace cw::lunar {

Stretch::Stretch(const Samples& samples, SampleRange range)
    : conversion_(samples.conversion()), range_(range) {
    for (std::size_t p = 0; p < polarisations; ++p) {
        const std::size_t size = range.count() * conversion_.format.size();
        // NOLINTNEXTLINE(modernize-avoid-c-arrays): as in the header
        bytes_[p] = std::make_unique_for_overwrite<char[]>(size);
        samples.read(p, range, bytes_[p].get());
    }
}

void Stretch::get(std::size_t polarisation, std::int64_t first, std::span<Complex> out) const {
    const SampleRange held = range_.within({first, first + std::ssize(out)});
    if (held.count() < out.size()) {
        std::ranges::fill(out, Complex());
    }
    if (held.count() > 0) {
        const std::size_t skipped = (held.first - range_.first) * conversion_.format.size();
        convertSamples(conversion_, bytes_[polarisation].get() + skipped,
                       out.subspan(held.first - first, held.count()));
    }
}

} // namespace cw::lunar
