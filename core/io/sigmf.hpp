#pragma once

#include "core/io/sample_file.hpp"

#include <optional>

namespace cw {

struct SigmfRecording {
    /// Shaped [sample, channel]. Integers are scaled so that their range is -1 to 1.
    SampleFile samples;
    std::optional<double> sampleRate;
    /// The middle of the first capture's band.
    std::optional<double> frequency;
};

/// By its extension.
bool isSigmfFile(const std::filesystem::path& file);

/// The file itself or, for SigMF, the metadata and then the samples, which may have any name.
std::vector<std::filesystem::path> filesBehind(const std::filesystem::path& file);

/// The metadata that openSigmf reads, and none of the rest, as JSON. Throws InputError.
std::string essentialMetadata(const std::filesystem::path& file);

/// Takes the name of either file of the pair. Throws InputError.
SigmfRecording openSigmf(const std::filesystem::path& file);

} // namespace cw
