#pragma once

#include "core/image/image_file.hpp"
#include "core/io/hdf5_writer.hpp"
#include "core/run/provenance.hpp"

#include <map>

namespace cw::image {

/// Writes layers into an HDF5 file a block at a time, with what places them on the ground.
class ImageWriter {
public:
    /// `info` has the layers' axes. Throws InputError.
    ImageWriter(const std::filesystem::path& path, const Provenance& provenance, const Site& site,
                const RasterInfo& info);

    /// A layer's dataset begins with its first block.
    void write(const Layer& layer, const PixelRect& block, std::span<const Complex> values);
    /// The file appears now.
    void commit();

private:
    hdf5::Writer out_;
    std::map<std::string, hdf5::Dataset> datasets_;
};

} // namespace cw::image
