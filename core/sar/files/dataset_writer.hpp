#pragma once

#include "core/base/raster.hpp"
#include "core/run/provenance.hpp"
#include "core/sar/files/layout.hpp"
#include "core/sar/focus_settings.hpp"
#include "core/sar/simulation.hpp"

#include <filesystem>
#include <memory>

namespace cw::sar {

/// Writes the HDF5 layout of docs/files.md. Each part is optional. The file appears on commit().
/// One thread at a time may use a writer.
class DatasetWriter {
public:
    /// Throws InputError if `path` cannot be written.
    DatasetWriter(const std::filesystem::path& path, const Provenance& provenance);
    DatasetWriter(DatasetWriter&& other) noexcept;
    DatasetWriter& operator=(DatasetWriter&& other) noexcept;
    ~DatasetWriter();

    /// Writes the collection and sets room aside for its samples, or throws std::runtime_error if
    /// the disk has too little. Every pulse must then be written before commit().
    void beginCube(const Collection& collection, SampleDomain domain = SampleDomain::frequency);
    /// Takes blocks in order, as frequency samples whatever the file's domain.
    void writeSamples(PulseBlock block, std::span<const Complex> samples);

    /// `time` is that of each pulse, which a scene with movers needs.
    void writeScene(const Scene& scene, const std::vector<double>& time = {});
    /// The pixel centres come from the raster's axes.
    void writeImage(const Raster& image, Frame frame, const Surface& surface);
    /// Follows writeImage(), with what else places its pixels: their height and their map.
    void writeGround(const Collection& collection, const FocusSettings& settings);
    /// After writeImage(). They are those of FocusSettings, and may be empty.
    void writeCorrections(const Collection& collection, const std::vector<double>& corrections);
    /// Follows writeImage(). `pairs` lie as [receiver][transmitter].
    void writePairImages(std::span<const std::shared_ptr<const Raster>> pairs,
                         std::size_t receivers);

    void commit();

private:
    struct State;
    std::unique_ptr<State> state_;
};

} // namespace cw::sar
