#include "core/burst/files/filterbank_writer.hpp"

#include "core/base/numbers.hpp"
#include "core/base/stop.hpp"
#include "core/burst/files/sigproc.hpp"
#include "core/io/atomic_file.hpp"
#include "core/io/write_queue.hpp"

#include <algorithm>

namespace cw::burst {
namespace {

constexpr std::size_t blockBytes = std::size_t{4} << 20;

/// Puts the highest channel first, which Heimdall needs. The format has no weights, so a dead
/// channel becomes zeros.
template <class T>
void arrange(const SourceInfo& info, std::span<std::byte> block) {
    const std::span values(reinterpret_cast<T*>(block.data()), block.size() / sizeof(T));
    const auto channels = static_cast<std::size_t>(info.layout.channels);
    for (std::size_t first = 0; first < values.size(); first += channels) {
        const std::span<T> spectrum = values.subspan(first, channels);
        if (info.layout.ascending) {
            std::ranges::reverse(spectrum);
        }
        for (const int channel : info.deadChannels) {
            spectrum[static_cast<std::size_t>(channel)] = 0;
        }
    }
}

} // namespace

void arrangeForFilterbank(const SourceInfo& info, std::span<std::byte> spectra) {
    (info.layout.type == SampleType::uint8 ? arrange<std::uint8_t> : arrange<float>)(info, spectra);
}

void writeFilterbank(const Source& source, const std::filesystem::path& file,
                     const std::stop_token& stop,
                     const std::function<void(double fraction)>& onProgress) {
    const SourceInfo& info = source.info();
    const std::size_t size = info.layout.bytes();
    const auto samples = static_cast<std::size_t>(info.samples);
    const std::string header = sigprocHeader(info);
    AtomicFile output(file);
    output.reserve(header.size() + samples * size);
    output.write(header);

    WriteQueue queue(2 * blockBytes);
    const std::size_t block = divideUp(blockBytes, size);
    for (std::size_t first = 0; first < samples; first += block) {
        throwIfStopped(stop);
        const std::size_t count = std::min(block, samples - first);
        std::vector<std::byte> spectra(count * size);
        source.read(static_cast<std::int64_t>(first), spectra);
        queue.add(count * size, [&, spectra = std::move(spectra)]() mutable {
            arrangeForFilterbank(info, spectra);
            output.write({reinterpret_cast<const char*>(spectra.data()), spectra.size()});
        });
        if (onProgress) {
            onProgress(static_cast<double>(first + count) / static_cast<double>(samples));
        }
    }
    queue.finish();
    output.commit();
}

} // namespace cw::burst
