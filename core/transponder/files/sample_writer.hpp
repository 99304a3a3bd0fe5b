#pragma once

#include "core/io/atomic_file.hpp"
#include "core/transponder/signal.hpp"

namespace cw::transponder {

/// Samples as SigMF in their own format, or raw in the format that the extension names.
class SampleWriter {
public:
    /// A recording may have any scale, so its first samples are held against the format.
    SampleWriter(const std::filesystem::path& file, const SignalInfo& signal,
                 const std::string& scenario, bool isRecording);

    [[nodiscard]] const SampleFormat& format() const { return to_; }
    /// Both throw InputError if the format would lose the signal.
    void write(std::span<const std::byte> samples);
    void flush();
    void commit();

private:
    void checkScale();

    std::string name_;
    SampleFormat from_;
    SampleFormat to_;
    AtomicFile data_;
    std::optional<AtomicFile> metadata_;
    bool isScaleInDoubt_;
    std::vector<Complex> firstSamples_;
};

} // namespace cw::transponder
