#pragma once

#include "core/io/atomic_file.hpp"
#include "core/transponder/signal.hpp"

namespace cw::transponder {

/// Samples as SigMF in their own format, or raw in the format that the extension names.
class SampleWriter {
public:
    SampleWriter(const std::filesystem::path& file, const SignalInfo& signal,
                 const std::string& scenario);

    [[nodiscard]] const SampleFormat& format() const { return to_; }
    void write(std::span<const std::byte> samples);
    void commit();

private:
    SampleFormat from_;
    SampleFormat to_;
    AtomicFile data_;
    std::optional<AtomicFile> metadata_;
};

} // namespace cw::transponder
