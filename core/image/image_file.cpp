#include "core/image/image_file.hpp"

#include "core/sar/model/imaging.hpp"
#include "core/sar/sicd/nitf.hpp"
#include "core/scenario/words.hpp"
#include "core/sweep/dataset.hpp"

namespace cw::image {
namespace {

namespace fs = std::filesystem;

bool isSicd(const fs::path& path) {
    const std::string extension = lowerCase(path.extension().string());
    return sar::sicd::isNitfFile(path) || extension == ".nitf" || extension == ".ntf" ||
           extension == ".sicd";
}

bool isTiff(const fs::path& path) {
    const std::string extension = lowerCase(path.extension().string());
    return maps::isTiffFile(path) || extension == ".tif" || extension == ".tiff";
}

/// Without the height, which would be that of level ground even where the image lies on terrain.
std::string inWords(Geodetic place) {
    const std::string words = sar::formatPlace(place);
    return words.substr(0, words.rfind(','));
}

} // namespace

Layer layerNamed(const std::string& name, const std::string& unit, bool isComplex,
                 RasterInfo info) {
    const bool isPower = name == "s1" || name.ends_with("_sense");
    info.hasPhase = isComplex;
    if (name != "samples") {
        info.title = printable(name);
        std::ranges::replace(info.title, '_', ' ');
        info.title[0] = static_cast<char>(std::toupper(static_cast<unsigned char>(name[0])));
        info.isOfPhase = isComplex && name == "interferogram";
        info.isLinear = !isComplex && !isPower;
    }
    if (info.isLinear) {
        info.reference = name == "coherence" ? "" : unit;
    }
    return {name, std::move(info), unit, isPower && !isComplex};
}

std::optional<std::string> mainDataset(const hdf5::File& file) {
    // The last two of each are the lunar processor's.
    for (const std::string group : {"/image/", "/maps/", "/images/"}) {
        for (const char* name : {"samples", "interferogram", "coherence", "s1", "h"}) {
            if (file.has(group + name)) {
                return group + name;
            }
        }
    }
    return std::nullopt;
}

std::string printable(std::string text) {
    std::ranges::replace_if(text, [](unsigned char c) { return c < ' ' || c == 127; }, ' ');
    return text;
}

bool isImageFile(const fs::path& path) {
    if (!hdf5::hasSignature(path)) {
        return isSicd(path) || isTiff(path);
    }
    const hdf5::File file = hdf5::File::open(path);
    return !sweep::isDataset(file) && mainDataset(file).has_value();
}

bool holdsCube(const fs::path& path) {
    if (!hdf5::hasSignature(path)) {
        return false;
    }
    const hdf5::File file = hdf5::File::open(path);
    return file.has("/cube/samples") || file.has("/cube/echoes") || file.has("/recording/samples");
}

std::unique_ptr<ImageFile> openImage(const fs::path& path) {
    const SampleFile refusedUnlessReadable(path);
    if (!isImageFile(path)) {
        throw InputError(path.string() + ": holds no image; name a SICD, a GeoTIFF, or an HDF5 "
                                         "file with /image/samples");
    }
    if (hdf5::hasSignature(path)) {
        return openHdf5Image(path);
    }
    return isTiff(path) ? openGeoTiffImage(path) : openSicdImage(path);
}

void classify(Contents& contents, const std::string& marking) {
    if (!marking.empty()) {
        contents.site.classification = marking;
        contents.figures.push_back(
            {"classification", "Classification", 0, "", std::nullopt, printable(marking)});
    }
}

std::optional<maps::Projection::Facts> placeOnMap(Contents& contents, const maps::Placement& at) {
    std::shared_ptr<const maps::Projection> map;
    try {
        map = maps::available() ? maps::openProjection(at.crs, contents.site.frame) : nullptr;
    } catch (const InputError&) {
        return std::nullopt;
    }
    if (!map) {
        return std::nullopt;
    }
    contents.position = [map, at, body = bodyOf(contents.site.frame)](double x, double y) {
        const Vec3 place = toCartesian(body, map->toBody(at.at(x, y)));
        return std::isfinite(place.x) ? std::optional(place) : std::nullopt;
    };
    return map->facts();
}

void placeOnBody(Contents& contents) {
    if (!contents.position || contents.site.frame == Frame::local) {
        return;
    }
    const Ellipsoid body = bodyOf(contents.site.frame);
    for (Layer& layer : contents.layers) {
        layer.info.locate = [body, position = contents.position](double x, double y) {
            const std::optional<Vec3> place = position(x, y);
            return place ? inWords(toGeodetic(body, *place)) : std::string();
        };
    }
    const RasterInfo& info = contents.info();
    if (const auto middle = contents.position(info.x.values.middle(), info.y.values.middle())) {
        const Geodetic place = toGeodetic(body, *middle);
        contents.figures.push_back({"latitude", "Latitude", place.latitude / degree, "deg"});
        contents.figures.push_back({"longitude", "Longitude", place.longitude / degree, "deg"});
        contents.facts.emplace_back("Centre", inWords(place));
        addBearing(contents, "north", compassAt(place).north);
    }
}

void addBearing(Contents& contents, const char* label, Vec3 direction) {
    const Axis& x = contents.info().x.values;
    const Axis& y = contents.info().y.values;
    const auto middle = contents.position(x.middle(), y.middle());
    const auto right = contents.position(x.middle() + x.step, y.middle());
    const auto above = contents.position(x.middle(), y.middle() + y.step);
    if (!middle || !right || !above) {
        return;
    }
    // On the ground, the axes of a slant plane are neither equally long nor square.
    const Vec3 perX = (1 / x.step) * (*right - *middle);
    const Vec3 perY = (1 / y.step) * (*above - *middle);
    const Vec3 normal = cross(perX, perY);
    const double alongX = dot(cross(unit(direction), perY), normal) / dot(normal, normal);
    const double alongY = dot(cross(perX, unit(direction)), normal) / dot(normal, normal);
    if (const double size = std::hypot(alongX, alongY); size * length(perX) > 1e-6) {
        for (Layer& layer : contents.layers) {
            layer.info.bearings.push_back({label, alongX / size, alongY / size});
        }
    }
}

} // namespace cw::image
