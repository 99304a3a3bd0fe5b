#include "core/image/image_writer.hpp"

#include "core/sar/files/layout.hpp"

namespace cw::image {

using hdf5::Element;

ImageWriter::ImageWriter(const std::filesystem::path& path, const Provenance& provenance,
                         const Site& site, const RasterInfo& info)
    : out_(path) {
    writeProvenance(provenance, out_.file, out_.output);
    const hdf5::Object group = out_.file.createGroup("/image");
    group.setAttribute("frame", sar::nameOf(site.frame));
    group.setAttribute("reference", info.reference);
    for (const Bearing& bearing : info.bearings) {
        if (bearing.label != "north") {
            group.setNumbers(bearing.label.c_str(), std::array{bearing.x, bearing.y});
        }
    }
    out_.storeAxis("/image", "x", info.x.values, info.x.unit.c_str());
    out_.storeAxis("/image", "y", info.y.values, info.y.unit.c_str());
    if (const auto& surface = site.surface) {
        const hdf5::Dimension xyz{"xyz", 3};
        out_.store("/image/origin", std::vector{surface->origin}, "m", {xyz});
        out_.store("/image/x_axis", std::vector{surface->xAxis}, "1", {xyz});
        out_.store("/image/y_axis", std::vector{surface->yAxis}, "1", {xyz});
    }
    if (!site.classification.empty()) {
        group.setAttribute("classification", site.classification);
    }
    if (const auto& map = site.map) {
        const Axis& x = info.x.values;
        const Axis& y = info.y.values;
        const maps::Point first = map->at(x.start, y.start);
        group.setAttribute("crs", map->crs);
        out_.storeAxis("/image", "map_x", {first.x, x.step * map->perColumn.x, x.count}, "crs");
        out_.storeAxis("/image", "map_y", {first.y, y.step * map->perRow.y, y.count}, "crs");
    }
    if (!site.sicdXml.empty()) {
        const hdf5::Dataset xml =
            out_.create("/image/sicd_xml", Element::uint8, "B", {{"byte", site.sicdXml.size()}});
        xml.write(xml.whole(), std::as_bytes(std::span(site.sicdXml)));
    }
}

void ImageWriter::write(const Layer& layer, const PixelRect& block,
                        std::span<const Complex> values) {
    const bool isComplex = layer.info.hasPhase;
    if (!datasets_.contains(layer.name)) {
        const hdf5::Dataset x = out_.file.dataset("/image/x");
        const hdf5::Dataset y = out_.file.dataset("/image/y");
        datasets_.emplace(
            layer.name,
            out_.create("/image/" + layer.name, isComplex ? Element::complex64 : Element::float32,
                        layer.unit.c_str(), {{"y", y.shape()[0], &y}, {"x", x.shape()[0], &x}}));
    }
    std::vector<float> real(isComplex ? 0 : values.size());
    for (std::size_t i = 0; i < real.size(); ++i) {
        real[i] = values[i].real();
    }
    datasets_.at(layer.name)
        .write({{block.y, block.x}, {block.height, block.width}},
               isComplex ? std::as_bytes(values) : std::as_bytes(std::span(real)));
}

void ImageWriter::commit() {
    datasets_.clear();
    out_.file.close();
    out_.output.commit();
}

} // namespace cw::image
