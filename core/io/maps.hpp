#pragma once

// Map projections and georeferenced rasters. GDAL does the work, in a module that is loaded on
// first use. Nothing here reaches the network, or any file that a raster or a CRS names.

#include "core/base/raster.hpp"
#include "core/geometry/geodetic.hpp"

#include <filesystem>
#include <map>

namespace cw::maps {

/// In a map's own units, with easting or longitude first.
struct Point {
    double x = 0;
    double y = 0;
};

/// Where the centres of a raster's pixels lie. Rows count from the bottom, as a Raster's do.
struct Placement {
    /// WKT, a PROJ string or a code such as "EPSG:32611". Empty for plain coordinates.
    std::string crs{};
    Point first{};
    Point perColumn{1, 0};
    Point perRow{0, 1};

    static Placement onAxes(std::string crs, const Axis& x, const Axis& y) {
        return {std::move(crs), {x.start, y.start}, {x.step, 0}, {0, y.step}};
    }
    [[nodiscard]] Point at(double column, double row) const {
        return {first.x + column * perColumn.x + row * perRow.x,
                first.y + column * perColumn.y + row * perRow.y};
    }
};

struct Band {
    std::string name{};
    std::string unit{};
};

struct Layout {
    std::size_t width = 0;
    std::size_t height = 0;
    std::vector<Band> bands{Band{}};
    /// Of every band.
    bool isComplex = false;
    Placement placement{};
    /// False for a picture that does not say where it lies.
    bool isPlaced = true;
    std::map<std::string, std::string> metadata{};
};

/// One thread at a time uses it. Values lie in rows of ascending y, and bands count from 0.
class Reader {
public:
    virtual ~Reader() = default;

    [[nodiscard]] virtual const Layout& layout() const = 0;
    /// With the band's scale and offset applied, and NaN where it has no data. Throws InputError.
    virtual void read(std::size_t band, const PixelRect& rect, std::span<double> values) = 0;
    /// The samples as they are stored, of a real band too.
    virtual void read(std::size_t band, const PixelRect& rect, std::span<Complex> values) = 0;
};

/// One thread at a time uses it. Rectangles may come in any order, and whole rows are fastest. In
/// real bands NaN means no data.
class Writer {
public:
    virtual ~Writer() = default;

    virtual void write(std::size_t band, const PixelRect& rect, std::span<const float> values) = 0;
    virtual void write(std::size_t band, const PixelRect& rect,
                       std::span<const Complex> values) = 0;
    /// The file appears now. Without this it leaves nothing.
    virtual void commit() = 0;
};

/// Between a map and the latitudes and longitudes of a body. Many threads may use one at once.
class Projection {
public:
    struct Facts {
        std::string wkt;
        std::string name;
        /// Whether x and y are longitude and latitude.
        bool isGeographic = false;
        /// In metres, or for a geographic map in radians.
        double unit = 1;
        /// What heights count from, such as "EGM96 height". Empty if the map does not say.
        std::string verticalDatum{};
        /// In metres.
        double verticalUnit = 1;
    };

    virtual ~Projection() = default;

    [[nodiscard]] virtual const Facts& facts() const = 0;
    /// Both give NaN for a place that the map cannot show.
    [[nodiscard]] virtual Point toMap(Geodetic place) const = 0;
    [[nodiscard]] virtual Geodetic toBody(Point point) const = 0;
    /// How far the vertical datum lies above the ellipsoid; NaN if PROJ lacks the model for it.
    [[nodiscard]] virtual double datumHeight(Point point) const = 0;
};

/// Whether the module loads. Without it the functions below throw std::runtime_error.
bool available();

/// These three throw InputError. The reader takes GeoTIFF and the common formats of elevations.
std::unique_ptr<Reader> openRaster(const std::filesystem::path& file);
std::unique_ptr<Writer> createGeoTiff(const std::filesystem::path& file, const Layout& layout);
/// The error's text only says what is wrong with the CRS, as in "is not ...".
std::unique_ptr<Projection> openProjection(const std::string& crs, Frame frame);

/// By its first bytes, and without the module.
bool isTiffFile(const std::filesystem::path& file);

} // namespace cw::maps
