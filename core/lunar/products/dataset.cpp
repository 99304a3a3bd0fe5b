#include "core/io/hdf5_writer.hpp"
#include "core/lunar/products/files.hpp"
#include "core/lunar/products/layers.hpp"
#include "core/run/provenance.hpp"
#include "core/scenario/units.hpp"

#include <fmt/format.h>
#include <tbb/parallel_for.h>

namespace cw::lunar {
namespace {

using hdf5::Dataset;
using hdf5::Element;

constexpr const char* projectionGroup = "/projection";

template <class T>
void writeRect(const Dataset& dataset, const PixelRect& rect, std::span<const T> values) {
    dataset.write({{rect.y, rect.x}, {rect.height, rect.width}}, std::as_bytes(values));
}

/// A group of arrays on the same axes.
class Plane {
public:
    Plane(hdf5::Writer& out, const std::string& group, const Axis& x, const Axis& y)
        : out_(&out), group_(out.file.createGroup(group)), x_(out.storeAxis(group, "x", x, "m")),
          y_(out.storeAxis(group, "y", y, "m")) {}

    [[nodiscard]] const hdf5::Object& group() const { return group_; }
    [[nodiscard]] Dataset create(const char* key, Element element, const char* units) const {
        return out_->create(group_.name() + '/' + key, element, units,
                            {{"y", y_.shape()[0], &y_}, {"x", x_.shape()[0], &x_}});
    }

private:
    hdf5::Writer* out_;
    hdf5::Object group_;
    Dataset x_;
    Dataset y_;
};

/// Takes strips into the groups /maps and /images.
class StripWriter {
public:
    StripWriter(hdf5::Writer& out, const Subject& subject) : grid_(&subject.grid) {
        const TrackGrid& grid = subject.grid;
        const int calibrated = subject.collect.calibrated() ? 1 : 0;
        if (subject.products.maps) {
            const Plane plane(out, "/maps", grid.x.cells(), grid.y.cells());
            plane.group().setAttribute("calibrated", calibrated);
            plane.group().setAttribute("looks_along", static_cast<int>(grid.x.looks));
            plane.group().setAttribute("looks_across", static_cast<int>(grid.y.looks));
            for (const Layer& layer : layers) {
                maps_.push_back(plane.create(layer.key, Element::float32, layer.unit()));
            }
            places_.push_back(plane.create("latitude", Element::float64, "degrees_north"));
            places_.push_back(plane.create("longitude", Element::float64, "degrees_east"));
            places_.push_back(plane.create("height", Element::float64, "m"));
        }
        if (subject.products.images) {
            const Plane plane(out, "/images", grid.x.pixels, grid.y.pixels);
            plane.group().setAttribute("calibrated", calibrated);
            for (const char* key : polarisationKeys) {
                images_.push_back(plane.create(key, Element::complex64, "m"));
            }
        }
    }

    void add(const Strip& strip) const {
        const PixelRect cells = grid_->cellsOf(strip.columns);
        for (std::size_t i = 0; i < maps_.size(); ++i) {
            writeRect<float>(maps_[i], cells, layers.at(i).valuesOf(strip.cells));
        }
        if (!places_.empty()) {
            addPlaces(cells);
        }
        const std::size_t size = strip.pixels.size() / polarisations;
        for (std::size_t i = 0; i < images_.size(); ++i) {
            writeRect(images_[i], grid_->pixelsOf(strip.columns),
                      std::span(strip.pixels).subspan(i * size, size));
        }
    }

private:
    void addPlaces(const PixelRect& cells) const {
        const std::size_t size = cells.width * cells.height;
        const Axis x{grid_->x.cells().at(cells.x), grid_->x.cells().step, cells.width};
        std::vector<double> values(places_.size() * size);
        tbb::parallel_for(std::size_t{0}, cells.height, [&](std::size_t j) {
            std::vector<Vec3> row(x.count);
            grid_->ground->place(x, {grid_->y.cells().at(j), 1, 1}, row);
            for (std::size_t i = 0; i < row.size(); ++i) {
                const Geodetic place = sphericalOf(row[i]);
                values[j * x.count + i] = place.latitude / degree;
                values[size + j * x.count + i] = place.longitude / degree;
                values[2 * size + j * x.count + i] = place.height;
            }
        });
        for (std::size_t i = 0; i < places_.size(); ++i) {
            writeRect<double>(places_[i], cells, std::span(values).subspan(i * size, size));
        }
    }

    const TrackGrid* grid_;
    std::vector<Dataset> maps_;
    std::vector<Dataset> places_;
    std::vector<Dataset> images_;
};

void writeProjection(hdf5::Writer& out, const TrackProjection& projection) {
    const hdf5::Object group = out.file.createGroup(projectionGroup);
    group.setAttribute("frame", "moon");
    group.setAttribute("crs", projection.definition());
    const auto store = [&](const char* name, Vec3 vector, const char* units) {
        out.store(group.name() + '/' + name, std::vector{vector}, units, {{"xyz", 3}});
    };
    store("origin", TrackProjection::radius * projection.center, "m");
    store("x_axis", projection.along, "1");
    store("y_axis", projection.pole, "1");
}

std::string sizeOf(const hdf5::File& file, const std::string& group, const char* items) {
    std::vector<std::size_t> counts;
    std::vector<std::string> steps;
    for (const char* name : {"/x", "/y"}) {
        const Dataset axis = file.dataset(group + name);
        if (axis.shape().size() != 1) {
            axis.refuse("is not a list of coordinates; export the file again");
        }
        counts.push_back(axis.shape()[0]);
        if (std::array<double, 2> first{}; counts.back() >= first.size()) {
            axis.read({{0}, {first.size()}}, first);
            steps.push_back(formatFigure(first[1] - first[0], "m"));
        }
    }
    return fmt::format("{} x {} {}{}", counts[0], counts[1], items,
                       steps.size() == 2 ? fmt::format(" of {} x {}", steps[0], steps[1]) : "");
}

} // namespace

void writeDataset(const std::filesystem::path& path, const Subject& subject, Checkpoint* strips) {
    hdf5::Writer out(path);
    writeProvenance(provenanceOf(subject.scenario, subject.context), out.file, out.output);
    if (strips != nullptr) {
        strips->noteTemporary(out.output.temporary());
        writeProjection(out, subject.grid.projection());
        const StripWriter writer(out, subject);
        strips->replay([&](const Strip& strip) { writer.add(strip); });
    }
    if (subject.products.recording) {
        subject.collect.record(out, subject.context);
    }
    out.file.close();
    out.output.commit();
}

std::optional<Description> describeDataset(const std::filesystem::path& path) {
    if (!hdf5::hasSignature(path)) {
        return std::nullopt;
    }
    const hdf5::File file = openDatasetFile(path);
    const bool hasMaps = file.has("/maps/cpr");
    const bool hasImages = file.has("/images/h");
    if (!file.has(projectionGroup) || !(hasMaps || hasImages)) {
        return std::nullopt;
    }
    Description lines{{"Format", "Lunar bistatic products in HDF5"}};
    if (hasMaps) {
        lines.emplace_back("Stokes and CPR maps", sizeOf(file, "/maps", "cells"));
    }
    if (hasImages) {
        lines.emplace_back("Complex H and V images", sizeOf(file, "/images", "pixels"));
    }
    lines.emplace_back("Projection", file.group(projectionGroup).attribute("crs").value_or("none"));
    std::ranges::copy(describeProvenance(file), std::back_inserter(lines));
    return lines;
}

} // namespace cw::lunar
