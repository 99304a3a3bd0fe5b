#include "core/image/image_file.hpp"
#include "core/sar/files/recording.hpp"
#include "core/sar/terrain/chart.hpp"

#include <fmt/format.h>

namespace cw::image {
namespace {

using hdf5::Dataset;

constexpr std::size_t mostLines = std::size_t{1} << 24;
constexpr std::size_t largestXml = std::size_t{64} << 20;

std::vector<double> readNumbers(const hdf5::File& file, const std::string& name,
                                std::size_t count) {
    const Dataset dataset = file.dataset(name);
    if (dataset.shape() != hdf5::Shape{count}) {
        dataset.refuse(fmt::format("has shape [{}]; store it as [{}]",
                                   fmt::join(dataset.shape(), ", "), count));
    }
    std::vector<double> values(count);
    dataset.read(dataset.whole(), values);
    if (sar::firstNonFinite(std::span(values)) < count) {
        dataset.refuse("holds NaN or infinity; store finite values");
    }
    return values;
}

Vec3 readVector(const hdf5::File& file, const std::string& name) {
    const std::vector<double> parts = readNumbers(file, name, 3);
    return {parts[0], parts[1], parts[2]};
}

/// It may descend.
RasterAxis readAxis(const hdf5::File& file, const std::string& group, const std::string& label,
                    std::size_t count) {
    const std::string name = group + '/' + label;
    if (!file.has(name)) {
        return {label, "px", {0, 1, count}};
    }
    const std::vector<double> values = readNumbers(file, name, count);
    const Dataset dataset = file.dataset(name);
    const Axis axis{
        values.front(),
        count > 1 ? (values.back() - values.front()) / static_cast<double>(count - 1) : 1, count};
    for (std::size_t i = 0; i < count; ++i) {
        const double rounding = dataset.holdsSinglePrecision() ? 2e-7 * std::abs(values[i]) : 0;
        if (!std::isnormal(axis.step) ||
            std::abs(values[i] - axis.at(i)) > 0.01 * std::abs(axis.step) + rounding) {
            dataset.refuse("is not evenly spaced; store the centres of equal pixels");
        }
    }
    return {label, printable(dataset.attribute("units").value_or("m")), axis};
}

/// The first receiver's, from the cube beside the image.
void addCubeBearings(const hdf5::File& file, Contents& contents) {
    if (!file.has("/cube/rx_position") || !contents.position) {
        return;
    }
    const Dataset positions = file.dataset("/cube/rx_position");
    const hdf5::Shape& shape = positions.shape();
    const auto middle =
        contents.position(contents.info().x.values.middle(), contents.info().y.values.middle());
    if (shape.size() != 3 || shape[0] == 0 || shape[1] < 2 || shape[2] != 3 || !middle) {
        return;
    }
    std::array<double, 6> two{};
    positions.read({{0, shape[1] / 2 - 1, 0}, {1, 2, 3}}, two);
    const Vec3 now{two[3], two[4], two[5]};
    addBearing(contents, "flight", now - Vec3{two[0], two[1], two[2]});
    addBearing(contents, "look", *middle - now);
}

class Hdf5Image final : public ImageFile {
public:
    explicit Hdf5Image(const std::filesystem::path& path)
        : file_(openDatasetFile(path)), main_(mainDataset(file_).value_or("/image/samples")),
          group_(main_.substr(0, main_.rfind('/'))) {
        const hdf5::Object group = file_.group(group_);
        const hdf5::Shape shape = mainShape();
        RasterInfo info{"SAR image",
                        readAxis(file_, group_, "x", shape[1]),
                        readAxis(file_, group_, "y", shape[0]),
                        group.attribute("reference").value_or("a pixel value of 1"),
                        {}};
        stored_ = {info.x.values, info.y.values};
        reversed_ = {ascend(info.x.values), ascend(info.y.values)};
        if (file_.has("/image/sicd_xml")) {
            takeSicd(path, info);
            addLayers(info);
            return;
        }
        addLayers(info);
        const hdf5::Object placed = file_.group(file_.has("/projection") ? "/projection" : group_);
        contents_.site.frame = frameOf(placed);
        contents_.facts = {{"Format", "SAR dataset (HDF5)"},
                           {"Frame", sar::nameOf(contents_.site.frame)}};
        classify(contents_, group.attribute("classification").value_or(""));
        place(placed);
        addStoredBearings(group);
        std::ranges::copy(describeProvenance(file_), std::back_inserter(contents_.facts));
    }

    [[nodiscard]] const Contents& contents() const override { return contents_; }

    void read(std::size_t layer, const PixelRect& rect, std::span<Complex> out) const override {
        const Dataset& dataset = datasets_.at(layer);
        const std::size_t x = reversed_[0] ? dataset.shape()[1] - rect.x - rect.width : rect.x;
        const std::size_t y = reversed_[1] ? dataset.shape()[0] - rect.y - rect.height : rect.y;
        const std::span<Complex> values = out.first(rect.width * rect.height);
        dataset.read({{y, x}, {rect.height, rect.width}}, values);
        if (reversed_[1]) {
            std::ranges::reverse(values);
        }
        for (std::size_t row = 0; reversed_[0] != reversed_[1] && row < rect.height; ++row) {
            std::ranges::reverse(values.subspan(row * rect.width, rect.width));
        }
    }

private:
    /// Whether it descended.
    static bool ascend(Axis& axis) {
        const bool descends = axis.step < 0;
        axis = descends ? Axis{axis.last(), -axis.step, axis.count} : axis;
        return descends;
    }

    static Frame frameOf(const hdf5::Object& group) {
        const std::string name = group.attribute("frame").value_or("local");
        const auto* found = std::ranges::find(sar::frameNames, name);
        if (found == sar::frameNames.end()) {
            group.refuse(fmt::format("has the frame '{:.40}'; use local, earth or moon", name));
        }
        return static_cast<Frame>(found - sar::frameNames.begin());
    }

    [[nodiscard]] hdf5::Shape mainShape() const {
        const Dataset main = file_.dataset(main_);
        const hdf5::Shape& shape = main.shape();
        if (shape.size() != 2 || std::ranges::min(shape) == 0 ||
            std::ranges::max(shape) > mostLines) {
            main.refuse(fmt::format("has shape [{}]; store it as [y, x], with 1 to {} of each",
                                    fmt::join(shape, ", "), mostLines));
        }
        if (!main.sampleFormat()) {
            main.refuse("does not hold numbers; store it as complex64");
        }
        return shape;
    }

    /// Every array of the image's shape beside it.
    void addLayers(const RasterInfo& info) {
        std::vector<hdf5::ArrayEntry> arrays = file_.sampleArrays();
        std::erase_if(arrays, [&](const hdf5::ArrayEntry& array) {
            return !array.name.starts_with(group_ + '/') ||
                   array.name.rfind('/') != group_.size() ||
                   array.shape != hdf5::Shape{info.y.values.count, info.x.values.count};
        });
        const auto main = std::ranges::find(arrays, main_, &hdf5::ArrayEntry::name);
        if (main == arrays.end()) {
            file_.dataset(main_).refuse("is a link; store the image itself there");
        }
        std::rotate(arrays.begin(), main, main + 1);
        contents_.layers.clear();
        for (const hdf5::ArrayEntry& array : arrays) {
            const Dataset& dataset = datasets_.emplace_back(file_.dataset(array.name));
            contents_.layers.push_back(layerNamed(array.name.substr(group_.size() + 1),
                                                  dataset.attribute("units").value_or("1"),
                                                  array.isComplex, info));
        }
    }

    /// An export of a SICD keeps its XML, and its coordinates through any crop.
    void takeSicd(const std::filesystem::path& path, RasterInfo& info) {
        contents_ = sicdContents(file_.dataset("/image/sicd_xml").readBytes(largestXml),
                                 path.string() + " (/image/sicd_xml)");
        contents_.facts.front().second.insert(0, "HDF5, from ");
        RasterInfo own = contents_.info();
        own.x.values = info.x.values;
        own.y.values = info.y.values;
        info = own;
    }

    /// Where the axes are not the map's own, others beside them are.
    [[nodiscard]] maps::Placement placement(const std::string& crs) const {
        const auto along = [&](const char* label, const Axis& axis) {
            const Axis map = file_.has(group_ + '/' + label)
                                 ? readAxis(file_, group_, label, axis.count).values
                                 : axis;
            const double scale = map.step / axis.step;
            return Axis{map.start - scale * axis.start, scale, axis.count};
        };
        return maps::Placement::onAxes(crs, along("map_x", stored_[0]), along("map_y", stored_[1]));
    }

    [[nodiscard]] Surface surfaceOf(const hdf5::Object& group, Frame frame) const {
        Surface surface{readVector(file_, "/image/origin"), readVector(file_, "/image/x_axis"),
                        readVector(file_, "/image/y_axis")};
        if (frame != Frame::local) {
            const std::vector<double> height = group.numbers("ground_height");
            surface.body = sar::raised(
                bodyOf(frame),
                height.empty() ? toGeodetic(bodyOf(frame), surface.origin).height : height.front());
        }
        return surface;
    }

    void place(const hdf5::Object& group) {
        Site& site = contents_.site;
        if (const auto crs = group.attribute("crs")) {
            site.map = placement(*crs);
            if (const auto map = placeOnMap(contents_, *site.map)) {
                contents_.facts.emplace_back("Map", map->name);
            }
        } else if (file_.has("/image/origin")) {
            const Surface surface = surfaceOf(group, site.frame);
            site.surface = surface;
            contents_.position = [surface](double x, double y) {
                const Vec3 place = surface.at(x, y);
                return std::isfinite(place.x) ? std::optional(place) : std::nullopt;
            };
        }
        placeOnBody(contents_);
    }

    void addStoredBearings(const hdf5::Object& group) {
        if (group.numbers("look").empty()) {
            addCubeBearings(file_, contents_);
        }
        for (const char* label : {"flight", "look"}) {
            const std::vector<double> stored = group.numbers(label);
            const double size = stored.size() == 2 ? std::hypot(stored[0], stored[1]) : 0;
            for (Layer& layer : contents_.layers) {
                if (std::isnormal(size)) {
                    layer.info.bearings.push_back({label, stored[0] / size, stored[1] / size});
                }
            }
        }
    }

    hdf5::File file_;
    std::string main_;
    std::string group_;
    /// One for each layer.
    std::vector<Dataset> datasets_;
    /// Along x and along y.
    std::array<Axis, 2> stored_{};
    std::array<bool, 2> reversed_{};
    Contents contents_;
};

} // namespace

std::unique_ptr<ImageFile> openHdf5Image(const std::filesystem::path& path) {
    return std::make_unique<Hdf5Image>(path);
}

} // namespace cw::image
