#include "core/sar/terrain/geotiff_output.hpp"

#include "core/run/blocks.hpp"
#include "core/sar/terrain/setting.hpp"
#include "core/scenario/keys.hpp"

#include <fmt/format.h>

namespace cw::sar {
namespace {

constexpr std::size_t stripPixels = std::size_t{1} << 20;

/// In the order of the choices of `map.samples`.
enum class Samples { complex, amplitude, decibels };

/// The image's plane is that of the orthographic map, turned. Ground above the ellipsoid is also a
/// little wider than its foot there.
maps::Placement orthographic(Frame frame, const FocusSettings& settings) {
    const ImageGrid& grid = settings.grid;
    const Ellipsoid body = bodyOf(frame);
    Geodetic centre = toGeodetic(body, grid.surface.origin);
    centre.height = 0;
    const Compass compass = compassAt(centre);
    const double height =
        toGeodetic(body, settings.positionAt(grid.x.middle(), grid.y.middle())).height;
    const Chart chart(frame, grid.surface);
    const auto onMap = [&](double dx, double dy) {
        Geodetic foot = chart.at(grid.x.middle() + dx, grid.y.middle() + dy, height).place;
        foot.height = 0;
        const Vec3 offset = toCartesian(body, foot) - toCartesian(body, centre);
        return Vec3{dot(offset, compass.east), dot(offset, compass.north), 0};
    };
    constexpr double reach = 1e3;
    const Vec3 perX = (0.5 / reach) * (onMap(reach, 0) - onMap(-reach, 0));
    const Vec3 perY = (0.5 / reach) * (onMap(0, reach) - onMap(0, -reach));
    const Vec3 first = onMap(0, 0) + (grid.x.start - grid.x.middle()) * perX +
                       (grid.y.start - grid.y.middle()) * perY;
    return {
        fmt::format("+title=Orthographic +proj=ortho +lat_0={} +lon_0={} {} +units=m",
                    centre.latitude / degree, centre.longitude / degree,
                    frame == Frame::earth ? "+datum=WGS84" : fmt::format("+R={}", body.equatorial)),
        {first.x, first.y},
        {grid.x.step * perX.x, grid.x.step * perX.y},
        {grid.y.step * perY.x, grid.y.step * perY.y}};
}

maps::Layout layoutOf(const Subject& subject, Samples samples) {
    const std::array<maps::Band, 3> bands{{{"complex samples"}, {"amplitude"}, {"level", "dB"}}};
    maps::Layout layout{subject.settings.grid.x.count,
                        subject.settings.grid.y.count,
                        {bands.at(static_cast<std::size_t>(samples))},
                        samples == Samples::complex,
                        placementOf(subject.collection.frame, subject.settings)};
    layout.metadata["TIFFTAG_SOFTWARE"] = "Chirpwright " CHIRPWRIGHT_VERSION;
    if (const Drape* drape = drapeOf(subject.settings);
        subject.collection.frame != Frame::local &&
        (drape == nullptr || drape->chart().map() == nullptr)) {
        layout.metadata["x_label"] = "Ground range x";
        layout.metadata["y_label"] = "Cross-range y";
    }
    if (const std::string& marking = subject.collection.circumstances.classification;
        !marking.empty()) {
        layout.metadata["CLASSIFICATION"] = marking;
    }
    return layout;
}

class GeoTiffOutput final : public Output {
public:
    GeoTiffOutput(const std::filesystem::path& path, const Subject& subject)
        : context_(&subject.context) {
        if (!subject.products.image) {
            throw InputError(path.string() + ": a GeoTIFF holds the image; add it to the products");
        }
        if (const Field* field = findField(subject.scenario.schema(), "map.samples")) {
            samples_ = chosen<Samples>(subject.scenario, *field);
        }
        writer_ = maps::createGeoTiff(path, layoutOf(subject, samples_));
    }

    void commit(const Images& images) override {
        const Raster& image = *images.sum;
        std::vector<Complex> strip;
        // From the top, as the file's rows run.
        for (std::size_t end = image.height(); end > 0;) {
            throwIfStopped(*context_);
            const std::size_t rows = std::min(divideUp(stripPixels, image.width()), end);
            end -= rows;
            const PixelRect rect{0, end, image.width(), rows};
            strip.resize(rows * image.width());
            image.read(rect, strip);
            write(rect, strip);
        }
        writer_->commit();
    }

private:
    void write(const PixelRect& rect, std::span<const Complex> strip) {
        if (samples_ == Samples::complex) {
            writer_->write(0, rect, strip);
            return;
        }
        std::vector<float> values(strip.size());
        std::ranges::transform(strip, values.begin(), [&](Complex value) {
            const double power = powerOf(value);
            const double level = power > 0 ? power : std::nan("");
            return static_cast<float>(samples_ == Samples::amplitude ? std::sqrt(power)
                                                                     : toDecibels(level));
        });
        writer_->write(0, rect, values);
    }

    const RunContext* context_;
    Samples samples_ = Samples::complex;
    std::unique_ptr<maps::Writer> writer_;
};

} // namespace

maps::Placement placementOf(Frame frame, const FocusSettings& settings) {
    const ImageGrid& grid = settings.grid;
    const Drape* drape = drapeOf(settings);
    if (drape == nullptr || drape->chart().map() == nullptr) {
        return frame == Frame::local ? maps::Placement::onAxes("", grid.x, grid.y)
                                     : orthographic(frame, settings);
    }
    const Chart& chart = drape->chart();
    return {chart.map()->facts().wkt,
            chart.toMap(grid.x.start, grid.y.start),
            {grid.x.step / chart.scale().x, 0},
            {0, grid.y.step / chart.scale().y}};
}

std::unique_ptr<Output> openGeoTiffOutput(const std::filesystem::path& path,
                                          const Subject& subject) {
    return std::make_unique<GeoTiffOutput>(path, subject);
}

} // namespace cw::sar
