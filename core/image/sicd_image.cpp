#include "core/image/image_file.hpp"
#include "core/sar/sicd/projection.hpp"
#include "core/sar/sicd/sicd_file.hpp"
#include "core/scenario/words.hpp"

#include <fmt/format.h>

namespace cw::image {
namespace {

namespace sicd = sar::sicd;

/// `name` is Row or Col.
Axis axisOf(XmlElement root, const std::string& name) {
    const XmlElement spacing = root.at("Grid/" + name + "/SS");
    const double step = spacing.number();
    if (step < 1e-9 || step > 1e9) {
        spacing.refuse("is no spacing of pixels in metres; write the file again");
    }
    const XmlElement data = root.at("ImageData");
    const double first = static_cast<double>(data.whole("First" + name)) -
                         static_cast<double>(data.whole("SCPPixel/" + name));
    if (std::abs(first) > 1e9) {
        data.at("SCPPixel").refuse("lies too far from the image; write the file again");
    }
    return {first * step, step, data.count("Num" + name + 's', 1, 99'999'999)};
}

void addFacts(XmlElement root, Contents& contents) {
    const std::string name = root.namespaceName();
    contents.facts.emplace_back("Format", "SICD " + name.substr(name.rfind(':') + 1));
    for (const auto& [label, path] : {std::pair{"Collector", "CollectionInfo/CollectorName"},
                                      {"Collection", "CollectionInfo/CoreName"},
                                      {"Type", "CollectionInfo/CollectType"},
                                      {"Mode", "CollectionInfo/RadarMode/ModeType"},
                                      {"Start", "Timeline/CollectStart"},
                                      {"Polarisation", "ImageFormation/TxRcvPolarizationProc"},
                                      {"Algorithm", "ImageFormation/ImageFormAlgo"},
                                      {"Grid", "Grid/Type"},
                                      {"Plane", "Grid/ImagePlane"},
                                      {"Pixel type", "ImageData/PixelType"},
                                      {"Written by", "ImageCreation/Application"}}) {
        if (const std::string text = root.textOr(path, ""); !text.empty()) {
            contents.facts.emplace_back(label, text);
        }
    }
    classify(contents, root.textOr("CollectionInfo/Classification", ""));
}

void addFigures(XmlElement root, Contents& contents) {
    for (const auto& [key, label, path, unit] :
         {std::array{"resolution_x", "Resolution in x", "Grid/Row/ImpRespWid", "m"},
          {"resolution_y", "Resolution in y", "Grid/Col/ImpRespWid", "m"},
          {"slant_range", "Slant range", "SCPCOA/SlantRange", "m"},
          {"grazing_angle", "Grazing angle", "SCPCOA/GrazeAng", "deg"},
          {"bistatic_angle", "Bistatic angle", "SCPCOA/Bistatic/BistaticAng", "deg"},
          {"duration", "Duration", "Timeline/CollectDuration", "s"}}) {
        if (root.find(path)) {
            contents.figures.push_back({key, label, root.number(path), unit});
        }
    }
    const XmlElement band = root.at("ImageFormation/TxFrequencyProc");
    const double least = band.number("MinProc");
    const double most = band.number("MaxProc");
    // With such an index, frequencies are offsets from one that the file keeps back.
    if (!root.find("RadarCollection/RefFreqIndex")) {
        contents.figures.push_back({"carrier", "Carrier", (least + most) / 2, "Hz"});
    }
    contents.figures.push_back({"bandwidth", "Bandwidth", most - least, "Hz"});
}

void addGeometry(XmlElement root, Contents& contents) {
    const sicd::Projection projection = sicd::readProjection(root);
    contents.position = [projection, ground = projection.ground()](double x, double y) {
        const std::optional<Vec3> place = projection.meet(ground, x, y);
        return place ? std::optional(ground.at(place->x, place->y)) : std::nullopt;
    };
    placeOnBody(contents);
    const double x = contents.info().x.values.middle();
    const double y = contents.info().y.values.middle();
    if (const auto middle = contents.position(x, y)) {
        const sicd::Platform radar = projection.paths.referenceAt(projection.time(x, y));
        addBearing(contents, "flight", radar.velocity);
        addBearing(contents, "look", *middle - radar.position);
    }
}

class SicdImage final : public ImageFile {
public:
    explicit SicdImage(const std::filesystem::path& path)
        : file_(path), contents_(sicdContents(file_.xml(), path.string())) {
        contents_.isTransposed = true;
        contents_.facts.emplace_back("Segments", std::to_string(file_.segments()));
    }

    [[nodiscard]] const Contents& contents() const override { return contents_; }

    void read(std::size_t /*layer*/, const PixelRect& rect, std::span<Complex> out) const override {
        file_.read(rect, out);
    }

private:
    sicd::SicdFile file_;
    Contents contents_;
};

} // namespace

Contents sicdContents(const std::string& xml, const std::string& source) {
    const XmlDocument document = sicd::parseSicd(xml, source);
    const XmlElement root = document.root();
    const bool isGround = root.textOr("Grid/ImagePlane", "") == "GROUND";
    Contents contents{{{"samples",
                        {"SAR image",
                         {isGround ? "Ground range x" : "Range x", "m", axisOf(root, "Row")},
                         {"Cross-range y", "m", axisOf(root, "Col")},
                         "a pixel value of 1",
                         {}}}},
                      {.frame = Frame::earth, .sicdXml = xml}};
    addFacts(root, contents);
    // The pixels are worth seeing even if what is said of them is faulty.
    try {
        const XmlElement row = root.at("Grid/Row");
        const XmlElement column = root.at("Grid/Col");
        contents.carrier = {-row.number("Sgn") * row.number("KCtr"),
                            -column.number("Sgn") * column.number("KCtr"), 0};
        contents.widths = {row.number("ImpRespWid"), column.number("ImpRespWid")};
        addFigures(root, contents);
        addGeometry(root, contents);
    } catch (const InputError& error) {
        contents.warnings.push_back(
            fmt::format("{}. The image is shown without its place on the Earth.", error.what()));
    }
    return contents;
}

std::unique_ptr<ImageFile> openSicdImage(const std::filesystem::path& path) {
    return std::make_unique<SicdImage>(path);
}

} // namespace cw::image
