#include "core/burst/live/spectra_recorder.hpp"

#include "core/burst/files/filterbank_writer.hpp"
#include "core/burst/files/sigproc.hpp"

namespace cw::burst {

SpectraRecorder::SpectraRecorder(const std::filesystem::path& file, SourceInfo info, bool waits,
                                 std::size_t queueBytes)
    : info_(std::move(info)), waits_(waits), output_(file), queue_(queueBytes) {}

void SpectraRecorder::add(std::int64_t first, std::span<const std::byte> spectra, double startMjd) {
    if (header_.empty()) {
        info_.observation.startMjd = startMjd;
        header_ = sigprocHeader(info_);
    }
    const std::uint64_t place = header_.size() + first * info_.layout.bytes();
    end_ = place + spectra.size();
    if (hasFailed_ || (!waits_ && !queue_.hasRoom(spectra.size()))) {
        skipped_ += static_cast<std::int64_t>(spectra.size() / info_.layout.bytes());
        return;
    }
    try {
        queue_.add(spectra.size(), [this, place,
                                    copy = std::vector(spectra.begin(), spectra.end())]() mutable {
            arrangeForFilterbank(info_, copy);
            output_.writeAt(place, {reinterpret_cast<const char*>(copy.data()), copy.size()});
        });
    } catch (const std::runtime_error&) {
        // A full disk is no reason to miss bursts that come only once.
        hasFailed_ = true;
        if (waits_) {
            throw;
        }
    }
}

void SpectraRecorder::commit() {
    queue_.finish();
    output_.writeAt(0, header_);
    std::filesystem::resize_file(output_.temporary(), end_);
    output_.commit();
}

} // namespace cw::burst
