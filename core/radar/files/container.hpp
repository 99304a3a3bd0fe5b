#pragma once

#include "core/radar/files/facts.hpp"
#include "core/radar/files/sample_array.hpp"

namespace cw::radar {

enum class FileType { sigmf, npy, hdf5, raw };

/// The dataset of an export's samples.
inline constexpr const char* exportedSamples = "/recording/samples";

/// What a file holds, and what it says of that.
struct Container {
    std::filesystem::path file;
    FileType type = FileType::raw;
    /// Within an HDF5 file.
    std::string dataset{};
    SampleArray samples{};
    Facts facts{};
    std::vector<SigmfCapture> captures{};

    /// Throws InputError "FILE: problem".
    [[noreturn]] void refuse(std::string_view problem) const;
};

/// By its extension and its first bytes. What is nothing else is raw.
FileType typeOf(const std::filesystem::path& file);

/// The choice of input.format that a file's extension stands for; empty if none.
std::string formatOfExtension(const std::filesystem::path& file);

/// Opens the scenario's file. Throws InputError.
Container openContainer(const Scenario& scenario);

/// Whether a run of this kind wrote the file.
bool isExport(const hdf5::File& file);
/// The arrays that may be its samples; none in a file of another kind.
std::vector<std::string> candidateDatasets(const hdf5::File& file);
/// Fills in all but the roles of the axes.
void openHdf5(const Scenario& scenario, Container& container);

} // namespace cw::radar
