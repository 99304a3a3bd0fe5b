#pragma once

// What every dataset says of itself, and how it opens again as its scenario.

#include "core/io/hdf5.hpp"
#include "core/run/kind.hpp"

namespace cw {

inline constexpr int datasetFormatVersion = 1;
inline constexpr const char* runFormat = "chirpwright";

/// What made a dataset.
struct Provenance {
    /// A picture, pulse or orbit that the scenario reads.
    struct Input {
        /// The field's key, as `--set` takes it.
        std::string key;
        std::filesystem::path file;
    };

    /// The TOML with every default filled in.
    std::string scenario;
    std::string backend;
    std::string device;
    std::vector<Input> inputs{};
    std::string format = runFormat;
    PictureReader readPicture{};
};

std::vector<Provenance::Input> inputsOf(const Scenario& scenario);
Provenance provenanceOf(const Scenario& scenario, const RunContext& context);

/// Writes the root's attributes, and what the scenario uses of each input: a photograph's or a
/// recording's notes of place and author stay out, and a large file leaves only its size and time.
/// `output` holds `file`.
void writeProvenance(const Provenance& provenance, const hdf5::File& file, AtomicFile& output);

/// The program and the back end that wrote a dataset.
Description describeProvenance(const hdf5::File& file);

/// Throws InputError for a file of a later format.
hdf5::File openDatasetFile(const std::filesystem::path& path);

/// Whether an HDF5 file is an export whose scenario read data files. Throws InputError.
bool isOfRecordedData(const std::filesystem::path& path, std::span<const Schema* const> schemas);

/// The scenario that made a dataset, or nothing if the file is to be opened as data. Inputs that
/// have since moved or changed are taken from their copies. Throws InputError.
std::optional<Scenario> storedScenario(const std::filesystem::path& path,
                                       std::span<const Schema* const> schemas);

} // namespace cw
