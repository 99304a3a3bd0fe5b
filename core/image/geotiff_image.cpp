#include "core/image/image_file.hpp"

#include "core/base/error.hpp"

#include <fmt/format.h>

#include <mutex>
#include <utility>

namespace cw::image {
namespace {

constexpr std::size_t mostPixels = std::size_t{1} << 36;
constexpr std::array plainLabels{"x", "y"};

bool isUpright(const maps::Placement& at) {
    return at.perColumn.y == 0 && at.perRow.x == 0 && at.perColumn.x > 0 && at.perRow.y > 0;
}

/// Levels are read as amplitudes.
Layer layerOf(const maps::Layout& layout, std::size_t index, const RasterInfo& info) {
    const maps::Band& band = layout.bands[index];
    if (layout.bands.size() == 1 &&
        (layout.isComplex || band.unit == "dB" || band.name == "amplitude")) {
        return layerNamed("samples", "1", layout.isComplex, info);
    }
    const bool isKey =
        !band.name.empty() && band.name != "x" && band.name != "y" &&
        std::ranges::count(layout.bands, band.name, &maps::Band::name) == 1 &&
        band.name.find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789_") == std::string::npos;
    return layerNamed(isKey ? band.name : fmt::format("band_{}", index + 1),
                      band.unit.empty() ? "1" : band.unit, layout.isComplex, info);
}

class GeoTiffImage final : public ImageFile {
public:
    explicit GeoTiffImage(const std::filesystem::path& path) : reader_(maps::openRaster(path)) {
        const maps::Layout& layout = reader_->layout();
        if (layout.width * layout.height > mostPixels) {
            throw InputError(fmt::format("{}: has {} x {} pixels, past the limit of 2^36; cut out "
                                         "a part with gdal_translate -srcwin",
                                         path.string(), layout.width, layout.height));
        }
        const RasterInfo info{"SAR image",
                              {"x", "px", {0, 1, layout.width}},
                              {"y", "px", {0, 1, layout.height}},
                              "a pixel value of 1",
                              {}};
        for (std::size_t band = 0; band < layout.bands.size(); ++band) {
            contents_.layers.push_back(layerOf(layout, band, info));
        }
        contents_.facts = {{"Format", "GeoTIFF"}, {"Bands", std::to_string(layout.bands.size())}};
        if (layout.isPlaced) {
            place(layout.placement);
        }
        classify(contents_, metadata("CLASSIFICATION", ""));
    }

    [[nodiscard]] const Contents& contents() const override { return contents_; }

    void read(std::size_t layer, const PixelRect& rect, std::span<Complex> out) const override {
        const std::scoped_lock lock(mutex_);
        const maps::Layout& layout = reader_->layout();
        if (layout.isComplex) {
            reader_->read(layer, rect, out);
            return;
        }
        std::vector<double> values(rect.width * rect.height);
        reader_->read(layer, rect, values);
        const bool inDecibels = layout.bands.size() == 1 && layout.bands[0].unit == "dB";
        std::ranges::transform(values, out.begin(), [inDecibels](double value) {
            return static_cast<float>(inDecibels ? fromDecibels(value / 2) : value);
        });
    }

private:
    [[nodiscard]] std::string metadata(const char* key, const char* otherwise) const {
        const auto& all = reader_->layout().metadata;
        return all.contains(key) ? all.at(key) : otherwise;
    }

    /// Our own files name the axes that do not point east and north.
    void setAxes(const Axis& x, const Axis& y, const std::array<const char*, 2>& labels) {
        for (Layer& layer : contents_.layers) {
            layer.info.x = {printable(metadata("x_label", labels[0])), "m", x};
            layer.info.y = {printable(metadata("y_label", labels[1])), "m", y};
        }
    }

    /// A map in metres with north up keeps its coordinates. Any other counts from its middle.
    void place(const maps::Placement& at) {
        const std::size_t width = reader_->layout().width;
        const std::size_t height = reader_->layout().height;
        const std::optional<maps::Projection::Facts> map = placeOnAnyBody(at);
        if (isUpright(at) && (!map || (!map->isGeographic && map->unit == 1))) {
            setAxes({at.first.x, at.perColumn.x, width}, {at.first.y, at.perRow.y, height},
                    map ? std::array{"Easting", "Northing"} : plainLabels);
            if (map) {
                contents_.site.map = maps::Placement{at.crs};
                placeOnMap(contents_, *contents_.site.map);
            }
        } else if (map) {
            centre(width, height);
        }
        placeOnBody(contents_);
    }

    /// Gives the position by pixel, on the body that takes the map.
    std::optional<maps::Projection::Facts> placeOnAnyBody(const maps::Placement& at) {
        for (const Frame frame : {Frame::earth, Frame::moon}) {
            contents_.site.frame = frame;
            if (const auto map = at.crs.empty() ? std::nullopt : placeOnMap(contents_, at)) {
                contents_.facts.emplace_back("Map", map->name);
                return map;
            }
        }
        contents_.site.frame = Frame::local;
        return std::nullopt;
    }

    void centre(std::size_t width, std::size_t height) {
        const auto byPixel = std::exchange(contents_.position, {});
        const double i = contents_.info().x.values.middle();
        const double j = contents_.info().y.values.middle();
        const auto middle = byPixel(i, j);
        const auto right = byPixel(i + 1, j);
        const auto above = byPixel(i, j + 1);
        if (!middle || !right || !above || right == middle || above == middle) {
            return;
        }
        const double dx = distance(*right, *middle);
        const double dy = distance(*above, *middle);
        const maps::Placement& at = reader_->layout().placement;
        setAxes(Axis::around(0, dx, width), Axis::around(0, dy, height),
                isUpright(at) ? std::array{"East of the centre", "North of the centre"}
                              : plainLabels);
        contents_.position = [=](double x, double y) { return byPixel(i + x / dx, j + y / dy); };
        if (at.perColumn.y == 0 && at.perRow.x == 0) {
            contents_.site.map = {
                at.crs, at.at(i, j), {at.perColumn.x / dx, 0}, {0, at.perRow.y / dy}};
        } else {
            contents_.site.surface = {*middle, unit(*right - *middle), unit(*above - *middle)};
        }
    }

    std::unique_ptr<maps::Reader> reader_;
    mutable std::mutex mutex_;
    Contents contents_;
};

} // namespace

bool isRadarGeoTiff(const std::filesystem::path& path) {
    if (!maps::isTiffFile(path) || !maps::available()) {
        return false;
    }
    maps::Layout layout = maps::openRaster(path)->layout();
    return layout.isComplex || layout.metadata["TIFFTAG_SOFTWARE"].starts_with("Chirpwright");
}

std::unique_ptr<ImageFile> openGeoTiffImage(const std::filesystem::path& path) {
    return std::make_unique<GeoTiffImage>(path);
}

} // namespace cw::image
