#pragma once

#include "core/burst/voltage/voltages.hpp"
#include "core/io/sample_file.hpp"

namespace cw::burst {

/// Samples that follow each other in time, in one file.
struct VoltageBlock {
    SampleFile file;
    /// When they begin in the observation, and how many each channel has.
    std::int64_t first = 0;
    std::int64_t count = 0;
    /// Where they begin among the file's values.
    std::size_t start = 0;
};

/// How the values of a block lie, with distances in values.
struct VoltageLayout {
    int channels = 1;
    int polarizations = 1;
    std::size_t toNextSample = 1;
    std::size_t toNextChannel = 1;
    std::size_t toNextPolarization = 1;
    /// With 2 or 4, the file's format is bytes, which hold complex values as GUPPI packs them.
    int packedBits = 0;

    static VoltageLayout byTime(int channels, int polarizations, bool channelsLast = false);
    bool operator==(const VoltageLayout&) const = default;
};

/// What a file says of its voltages.
struct VoltageFile {
    std::filesystem::path path;
    /// Such as "PSRDADA".
    std::string format;
    VoltageLayout layout{};
    std::vector<VoltageBlock> blocks{};
    std::optional<double> rate{};
    /// The middle of the whole band, and its width.
    std::optional<double> frequency{};
    std::optional<double> bandwidth{};
    bool lowerSideband = false;
    /// Its date is that of the observation's sample 0, which may lie in an earlier file.
    Observation observation{};
    std::vector<std::string> warnings{};

    [[nodiscard]] bool isReal() const {
        return layout.packedBits == 0 && !blocks.front().file.format().isComplex;
    }
    /// Throws InputError "FILE: problem".
    [[noreturn]] void refuse(std::string_view problem) const;
};

/// Puts the files of one observation in order, so that the first block begins at 0. Where blocks
/// overlap, the later one counts. Throws InputError.
VoltageFile joinVoltageFiles(std::vector<VoltageFile> files);

/// Of joined files, once their rate and frequency are known. Throws InputError.
std::shared_ptr<const Voltages> storedVoltages(VoltageFile file);

} // namespace cw::burst
