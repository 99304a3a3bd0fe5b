#include "core/scatter/profile/field_files.hpp"

#include "core/io/csv.hpp"
#include "core/io/hdf5_writer.hpp"
#include "core/run/blocks.hpp"
#include "core/run/provenance.hpp"
#include "core/run/team.hpp"
#include "core/scatter/profile/field_maps.hpp"
#include "core/scatter/profile/study.hpp"
#include "core/scenario/words.hpp"

#include <fmt/format.h>

namespace cw::scatter {
namespace {

namespace fs = std::filesystem;

void storeSources(hdf5::Writer& out, const std::vector<Source>& sources) {
    constexpr Vec3 none{NAN, NAN, NAN};
    std::vector<Vec3> positions;
    std::vector<Vec3> directions;
    std::vector<Vec3> axes;
    std::vector<Complex> strengths;
    for (const Source& source : sources) {
        positions.push_back(source.isDipole ? source.place : none);
        directions.push_back(source.isDipole ? none : source.place);
        axes.push_back(source.axis);
        strengths.emplace_back(source.strength);
    }
    const hdf5::Object group = out.file.createGroup("/sources");
    const hdf5::Dimension each{"source", sources.size()};
    out.store("/sources/position", positions, "m", {each, {"xyz", 3}});
    out.store("/sources/direction", directions, "1", {each, {"xyz", 3}});
    out.store("/sources/axis", axes, "1", {each, {"xyz", 3}});
    out.store("/sources/strength", strengths, "V of a dipole, V/m of a plane wave", {each});
}

class FieldDataset final : public FieldFile {
public:
    FieldDataset(const fs::path& path, const Provenance& provenance, const Profile& profile,
                 const Layers& layers)
        : out_(path), columns_(profile.plane.x.count) {
        writeProvenance(provenance, out_.file, out_.output);
        storeSources(out_, profile.sources);
        const Plane& plane = profile.plane;
        const MapAxes axes = mapAxesOf(plane, profile.orientation);
        out_.file.createGroup("/field").setAttribute("sources",
                                                     profile.sumsSources ? "summed" : "apart");
        out_.store("/field/origin", std::vector{axes.origin}, "m", {{"xyz", 3}});
        out_.store("/field/column_axis", std::vector{plane.across}, "1", {{"xyz", 3}});
        out_.store("/field/row_axis", std::vector{plane.up}, "1", {{"xyz", 3}});
        const std::size_t count = profile.frequencies.size();
        const hdf5::Dataset frequency =
            out_.store("/field/frequency", profile.frequencies, "Hz", {{"frequency", count}});
        const hdf5::Dataset row = out_.storeAxis("/field", "row", axes.y.values, "m");
        const hdf5::Dataset column = out_.storeAxis("/field", "column", axes.x.values, "m");
        for (const std::size_t layer : layers) {
            datasets_.emplace_back(layer, out_.create("/field/" + layerKey(layer),
                                                      hdf5::Element::complex64, "V/m",
                                                      {{"source", profile.sourcesApart()},
                                                       {"frequency", count, &frequency},
                                                       {"row", plane.y.count, &row},
                                                       {"column", columns_, &column},
                                                       {"xyz", 3}}));
        }
    }

    void write(const Excitation& excitation, std::size_t firstRow, const LayeredField& field,
               const RunContext& context) override {
        for (const auto& [layer, dataset] : datasets_) {
            throwIfStopped(context);
            dataset.write({{excitation.source, excitation.frequency, firstRow, 0, 0},
                           {1, 1, field[layer].size() / columns_, columns_, 3}},
                          std::as_bytes(std::span(field[layer])));
        }
    }

    void commit() override {
        datasets_.clear();
        out_.file.close();
        out_.output.commit();
    }

private:
    hdf5::Writer out_;
    std::size_t columns_;
    std::vector<std::pair<std::size_t, hdf5::Dataset>> datasets_;
};

std::vector<std::string> headerOf(const Layers& layers) {
    std::vector<std::string> header{"source", "frequency_hz", "x_m", "y_m", "z_m"};
    for (const std::size_t layer : layers) {
        for (const char* part : {"dbv_m", "x_re", "x_im", "y_re", "y_im", "z_re", "z_im"}) {
            header.push_back(layerKey(layer) + '_' + part);
        }
    }
    return header;
}

class FieldTable final : public FieldFile {
public:
    FieldTable(const fs::path& path, const Profile& profile, const Layers& layers)
        : table_(path, headerOf(layers)), profile_(&profile), layers_(layers) {}

    void write(const Excitation& excitation, std::size_t firstRow, const LayeredField& field,
               const RunContext& context) override {
        const Plane& plane = profile_->plane;
        for (std::size_t i = 0; i < field[layers_.front()].size(); ++i) {
            throwIfStopped(context);
            const Vec3 place = plane.at(i % plane.x.count, firstRow + i / plane.x.count);
            table_.whole(static_cast<std::int64_t>(profile_->numberOf(excitation)))
                .number(profile_->frequencies[excitation.frequency]);
            for (const double coordinate : {place.x, place.y, place.z}) {
                // To a picometre, which hides the rounding of the steps.
                table_.number(std::round(coordinate * 1e12) / 1e12 + 0.0);
            }
            for (const std::size_t layer : layers_) {
                writeVector(field[layer][i]);
            }
            table_.endRow();
        }
    }

    void commit() override { table_.commit(); }

private:
    void writeVector(const Vector<Complex>& e) {
        const float magnitude = magnitudeOf(e);
        table_.number(magnitude > 0 ? 20 * std::log10(magnitude) : NAN);
        for (const Complex component : {e.x, e.y, e.z}) {
            table_.number(component.real()).number(component.imag());
        }
    }

    CsvWriter table_;
    const Profile* profile_;
    Layers layers_;
};

} // namespace

std::vector<std::unique_ptr<FieldFile>> createFieldFiles(const Scenario& scenario,
                                                         const Profile& profile,
                                                         const Layers& layers,
                                                         const RunContext& context) {
    std::vector<std::unique_ptr<FieldFile>> files;
    if (context.team && !context.team->leads()) {
        return files;
    }
    for (const fs::path& path : context.datasets) {
        if (lowerCase(path.extension().string()) == ".csv") {
            files.push_back(std::make_unique<FieldTable>(path, profile, layers));
        } else {
            files.push_back(std::make_unique<FieldDataset>(path, provenanceOf(scenario, context),
                                                           profile, layers));
        }
    }
    return files;
}

std::optional<Description> describeProfile(const fs::path& path) {
    if (!hdf5::hasSignature(path)) {
        return std::nullopt;
    }
    const hdf5::File file = openDatasetFile(path);
    if (!file.has("/field/column_axis")) {
        return std::nullopt;
    }
    Description lines = describeProvenance(file);
    for (std::size_t layer = 0; layer <= edgesLayer + mostBounces; ++layer) {
        if (const std::string name = "/field/" + layerKey(layer); file.has(name)) {
            lines.emplace_back(layerName(layer),
                               fmt::format("{} (source, frequency, row, column, xyz)",
                                           fmt::join(file.dataset(name).shape(), " x ")));
        }
    }
    return lines;
}

} // namespace cw::scatter
