#pragma once

#include "core/io/hdf5.hpp"
#include "core/io/maps.hpp"
#include "core/run/kind.hpp"

namespace cw::image {

/// One of a file's rasters.
struct Layer {
    /// Of its dataset in HDF5, under /image.
    std::string name;
    RasterInfo info;
    /// Of the values in the file.
    std::string unit = "1";
    /// Whether the file holds the squares of the raster's amplitudes.
    bool isPower = false;
};

/// Tells from an array's name and unit how to show it. `info` has the labels of an image.
Layer layerNamed(const std::string& name, const std::string& unit, bool isComplex, RasterInfo info);

/// What ties an image's axes to the ground. It has a surface, a map or XML at most.
struct Site {
    Frame frame = Frame::local;
    std::optional<Surface> surface{};
    /// Its columns and rows are the image's x and y.
    std::optional<maps::Placement> map{};
    std::string sicdXml{};
    /// The source's marking, which exports keep.
    std::string classification{};
};

/// Everything about an image but its pixels.
struct Contents {
    /// All have the same axes. The first is the image itself.
    std::vector<Layer> layers{};
    Site site{};
    /// In the site's frame, if that is known. It is empty where nothing is.
    std::function<std::optional<Vec3>(double x, double y)> position{};
    /// The cycles a metre along x and y that were taken out of the phase.
    Vec3 carrier{};
    /// What the file expects of a point's half-power widths along x and y.
    std::array<std::optional<double>, 2> widths{};
    Description facts{};
    std::vector<Figure> figures{};
    std::vector<std::string> warnings{};
    /// Whether neighbours along y lie together in the file.
    bool isTransposed = false;

    [[nodiscard]] const RasterInfo& info() const { return layers.front().info; }
};

/// Any thread may read it, and faults throw InputError.
class ImageFile {
public:
    virtual ~ImageFile() = default;

    [[nodiscard]] virtual const Contents& contents() const = 0;
    virtual void read(std::size_t layer, const PixelRect& rect, std::span<Complex> out) const = 0;
};

/// SICD, GeoTIFF, or HDF5 with an image. A damaged SICD counts, so that opening it can say what is
/// wrong.
bool isImageFile(const std::filesystem::path& path);
/// Whether a file is a GeoTIFF of complex values, or one that this program wrote.
bool isRadarGeoTiff(const std::filesystem::path& path);
/// Whether a file holds phase history or a recording beside its image.
bool holdsCube(const std::filesystem::path& path);

/// The dataset to show first; nothing if there is no image.
std::optional<std::string> mainDataset(const hdf5::File& file);

std::unique_ptr<ImageFile> openImage(const std::filesystem::path& path);
std::unique_ptr<ImageFile> openSicdImage(const std::filesystem::path& path);
std::unique_ptr<ImageFile> openHdf5Image(const std::filesystem::path& path);
std::unique_ptr<ImageFile> openGeoTiffImage(const std::filesystem::path& path);

/// All that SICD's XML says of its image. `source` names it in messages.
Contents sicdContents(const std::string& xml, const std::string& source);

/// Without the control characters, which would command a terminal.
std::string printable(std::string text);
void classify(Contents& contents, const std::string& marking);
/// Sets the position from a map, whose columns and rows are the image's x and y. Nothing if it is
/// no map of the site's body.
std::optional<maps::Projection::Facts> placeOnMap(Contents& contents, const maps::Placement& at);
/// Gives every layer its `locate` and its bearing of north, from the position.
void placeOnBody(Contents& contents);
/// Adds a direction in the site's frame to every layer's bearings, as it appears at the middle.
void addBearing(Contents& contents, const char* label, Vec3 direction);

} // namespace cw::image
