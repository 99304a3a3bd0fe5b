#pragma once

#include "core/io/file_type.hpp"
#include "core/radar/files/facts.hpp"
#include "core/radar/files/sample_array.hpp"

namespace cw::radar {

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

/// Opens the scenario's file. Throws InputError.
Container openContainer(const Scenario& scenario);

/// Whether a run of this kind wrote the file.
bool isExport(const hdf5::File& file);
/// The arrays that may be its samples; none in a file of another kind.
std::vector<std::string> candidateDatasets(const hdf5::File& file);
/// Fills in all but the roles of the axes.
void openHdf5(const Scenario& scenario, Container& container);

} // namespace cw::radar
