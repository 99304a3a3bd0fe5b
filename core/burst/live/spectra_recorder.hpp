#pragma once

#include "core/burst/source.hpp"
#include "core/io/atomic_file.hpp"
#include "core/io/write_queue.hpp"

#include <atomic>

namespace cw::burst {

/// Writes a stream's spectra as a SIGPROC filterbank, on a thread of its own. What never came, or
/// found the disk busy, is zeros. The file appears whole or not at all.
class SpectraRecorder {
public:
    /// If `waits`, a slow disk holds up `add`. Otherwise it loses what does not fit into
    /// `queueBytes`. Throws InputError.
    SpectraRecorder(const std::filesystem::path& file, SourceInfo info, bool waits,
                    std::size_t queueBytes = std::size_t{256} << 20);

    /// Copies whole spectra, which are later than all before. `startMjd` is that of sample 0.
    void add(std::int64_t first, std::span<const std::byte> spectra, double startMjd);
    /// After the last `add`. Throws if the writing has failed.
    void commit();

    [[nodiscard]] const std::filesystem::path& file() const { return output_.target(); }
    /// The spectra that were lost for the disk. Any thread may ask.
    [[nodiscard]] std::int64_t skipped() const { return skipped_; }

private:
    SourceInfo info_;
    bool waits_;
    AtomicFile output_;
    std::string header_;
    std::uint64_t end_ = 0;
    std::atomic<std::int64_t> skipped_ = 0;
    bool hasFailed_ = false;
    WriteQueue queue_;
};

} // namespace cw::burst
