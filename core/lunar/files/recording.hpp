#pragma once

// A continuous recording in HDF5. docs/lunar/collects.md gives the layout.

#include "core/lunar/model/header.hpp"
#include "core/lunar/signal/samples.hpp"

namespace cw::hdf5 {
struct Writer;
}

namespace cw::lunar {

/// Whether this is an HDF5 file with /collect/samples. For Kind::adopt.
bool isRecording(const std::filesystem::path& path);

/// For Kind::describe. Nothing unless it is a recording; throws InputError if it is a damaged one.
std::optional<Description> describeRecording(const std::filesystem::path& path);

struct Recording {
    Header header;
    std::unique_ptr<Samples> samples;
};

/// Throws InputError.
Recording openRecording(const std::filesystem::path& path);

/// Reports progress. Throws Cancelled.
void writeRecording(hdf5::Writer& writer, const Header& header, Samples& samples,
                    const RunContext& context);

} // namespace cw::lunar
