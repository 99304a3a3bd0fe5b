#pragma once

#include "core/io/sample_file.hpp"

#include <map>
#include <optional>

namespace cw {

/// The global fields of the `chirpwright` extension, by their names without its prefix.
struct SigmfExtension {
    std::map<std::string, std::vector<double>> numbers{};
    std::string scenario{};
};

struct SigmfCapture {
    /// Its first sample, counted from the file's first, and in the stream that was recorded.
    std::uint64_t start = 0;
    std::uint64_t globalIndex = 0;
    std::optional<double> frequency;
};

struct SigmfRecording {
    /// Shaped [sample, channel]. Integers are scaled so that their range is -1 to 1.
    SampleFile samples;
    std::optional<double> sampleRate;
    /// The middle of the first capture's band.
    std::optional<double> frequency;
    std::vector<SigmfCapture> captures;
    /// As in SigmfExtension.
    std::map<std::string, std::vector<double>> numbers;
};

/// By its extension.
bool isSigmfFile(const std::filesystem::path& file);

/// The file itself or, for SigMF, the metadata and then the samples, which may have any name.
std::vector<std::filesystem::path> filesBehind(const std::filesystem::path& file);

/// The file itself or, for SigMF, the two that writing it makes, the metadata first.
std::vector<std::filesystem::path> filesWrittenAs(const std::filesystem::path& file);

/// The metadata of one capture, as JSON. SigMF has no floats of 16 bits or integers of 64.
std::string sigmfMetadata(std::size_t channels, double sampleRate, double frequency,
                          const std::string& description, const SigmfExtension& extension,
                          const SampleFormat& format = {});

/// The metadata that a pulse depends on, and none of the rest, as JSON. Throws InputError.
std::string essentialMetadata(const std::filesystem::path& file);

/// The scenario in a recording's extension; empty if it has none or cannot be read.
std::string sigmfScenario(const std::filesystem::path& file);

/// Takes the name of either file of the pair. Throws InputError.
SigmfRecording openSigmf(const std::filesystem::path& file);

} // namespace cw
