#include "core/sweep/dataset.hpp"

#include "core/base/stop.hpp"
#include "core/run/journal.hpp"
#include "core/run/provenance.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <set>

namespace cw::sweep {
namespace {

using hdf5::Dataset;
using hdf5::Element;
using Points = std::vector<std::size_t>;

constexpr const char* format = "chirpwright-sweep";

/// What `get(item)` gives for each item.
template <class T>
std::vector<T> collect(const auto& items, const auto& get) {
    std::vector<T> values;
    values.reserve(items.size());
    for (const auto& item : items) {
        values.push_back(static_cast<T>(get(item)));
    }
    return values;
}

void setUnits(const Dataset& dataset, const std::string& unit) {
    dataset.setAttribute("units", unit.empty() ? "1" : unit);
}

template <class T>
Dataset store(const hdf5::File& file, const std::string& name, const std::vector<T>& values,
              const std::string& unit = {}) {
    const Element element = std::is_integral_v<T> ? Element::int64 : Element::float64;
    Dataset dataset = file.createDataset(name, element, {values.size()});
    dataset.write(dataset.whole(), std::as_bytes(std::span(values)));
    setUnits(dataset, unit);
    return dataset;
}

Dataset storeVariable(const hdf5::File& file, const Plan& plan, std::size_t index,
                      const Points& points) {
    const Variable& variable = plan.variables()[index];
    const std::string name = "/values/" + variable.key();
    const auto number = [&](std::size_t point) { return numberOf(plan.value(point, index)); };
    if (!plan.holdsNumbers(index)) {
        return file.createTexts(name, collect<std::string>(points, [&](std::size_t point) {
                                    return variable.text(plan.value(point, index));
                                }));
    }
    return variable.field().type == FieldType::integer
               ? store(file, name, collect<std::int64_t>(points, number))
               : store(file, name, collect<double>(points, number), variable.unit());
}

void storeTable(const hdf5::File& file, const Results& results, const Points& points) {
    const Plan& plan = results.plan();
    for (const char* name : {"/values", "/metrics", "/predicted", "/skipped"}) {
        std::ignore = file.createGroup(name);
    }
    store(file, "/point", collect<std::int64_t>(points, std::identity()));
    for (std::size_t index = 0; index < plan.variables().size(); ++index) {
        storeVariable(file, plan, index, points)
            .setAttribute("label", plan.variables()[index].label());
    }
    for (const Metric& metric : results.metrics()) {
        for (const auto& [group, column] :
             {std::pair{"/metrics/", &metric.values}, {"/predicted/", &metric.predicted}}) {
            const auto at = [values = column](std::size_t point) { return (*values)[point]; };
            if (!column->empty()) {
                store(file, group + metric.key, collect<double>(points, at), metric.unit)
                    .setAttribute("label", metric.label);
            }
        }
    }
    const auto& problems = results.problems();
    store(file, "/skipped/point",
          collect<std::int64_t>(problems, [](const auto& problem) { return problem.first; }));
    std::ignore = file.createTexts(
        "/skipped/reason",
        collect<std::string>(problems, [](const auto& problem) { return problem.second; }));
}

/// The images and their truth, a sample at a time.
class Stacks {
public:
    Stacks(const hdf5::File& file, AtomicFile& output, const Sample& first, std::size_t samples)
        : file_(file), output_(output), grid_(first.grid), samples_(samples) {
        if (!first.image && !first.truth) {
            return;
        }
        std::ignore = file.createGroup("/image");
        const Dataset x = storeAxis("/image/x", grid_.x);
        const Dataset y = storeAxis("/image/y", grid_.y);
        if (first.image) {
            images_ = createStack("/image/samples", Element::complex64, sizeof(Complex), x, y);
            setUnits(*images_, {});
            images_->setAttribute("reference", first.image->info().reference);
        }
        if (first.truth) {
            std::ignore = file.createGroup("/truth");
            brightness_ = createStack("/truth/brightness", Element::float32, sizeof(float), x, y);
            setUnits(*brightness_, first.truth->unit);
            createTargets(*first.truth);
        }
    }

    [[nodiscard]] bool empty() const { return !images_ && !brightness_; }

    void add(std::size_t index, const Sample& sample) {
        // Recorded data can bring a centre of their own, which no check foresees.
        const auto isShifted = [](const Axis& a, const Axis& b) {
            return a.count != b.count || std::abs(a.start - b.start) > 1e-3 * a.step;
        };
        if (isShifted(sample.grid.x.values, grid_.x.values) ||
            isShifted(sample.grid.y.values, grid_.y.values)) {
            throw InputError(output_.target().string() +
                             ": the images lie on different grids, "
                             "and cannot be stacked; set the grid's centre");
        }
        const hdf5::Slab slab{{index, 0, 0}, {1, grid_.y.values.count, grid_.x.values.count}};
        if (images_) {
            const std::vector<Complex> values = sample.image->values();
            images_->write(slab, std::as_bytes(std::span(values)));
        }
        if (brightness_ && sample.truth) {
            brightness_->write(slab, std::as_bytes(std::span(sample.truth->brightness)));
            const auto& columns = sample.truth->targets;
            owners_.resize(owners_.size() + (columns.empty() ? 0 : columns.front().size()),
                           static_cast<std::int64_t>(index));
            for (std::size_t column = 0; column < columns.size(); ++column) {
                std::ranges::copy(columns[column], std::back_inserter(waiting_[column]));
            }
            if (owners_.size() >= targetsPerChunk || index + 1 == samples_) {
                flushTargets();
            }
        }
    }

private:
    static constexpr std::size_t targetsPerChunk = 1024;

    [[nodiscard]] Dataset storeAxis(const std::string& name, const RasterAxis& axis) const {
        std::vector<double> values(axis.values.count);
        for (std::size_t index = 0; index < values.size(); ++index) {
            values[index] = axis.values.at(index);
        }
        return store(file_, name, values, axis.unit);
    }

    Dataset createStack(const std::string& name, Element element, std::size_t bytes,
                        const Dataset& x, const Dataset& y) {
        const std::size_t height = y.shape()[0];
        const std::size_t width = x.shape()[0];
        output_.reserve(samples_ * height * width * bytes);
        Dataset stack =
            file_.createDataset(name, element, {samples_, height, width}, {1, height, width});
        stack.setLabel(0, "sample");
        stack.setLabel(1, "y");
        stack.setLabel(2, "x");
        stack.attachScale(1, y);
        stack.attachScale(2, x);
        return stack;
    }

    void createTargets(const Truth& truth) {
        std::ignore = file_.createGroup("/truth/targets");
        const auto create = [&](const std::string& key, Element element, const std::string& unit) {
            setUnits(targets_.emplace_back(file_.createDataset("/truth/targets/" + key, element,
                                                               {0}, {targetsPerChunk})),
                     unit);
        };
        for (const PlotAxis& column : truth.columns) {
            create(column.label, Element::float64, column.unit);
        }
        create("sample", Element::int64, {});
        waiting_.resize(truth.columns.size());
    }

    void flushTargets() {
        for (std::size_t column = 0; column < waiting_.size(); ++column) {
            targets_[column].append(owners_.size(), std::as_bytes(std::span(waiting_[column])));
            waiting_[column].clear();
        }
        targets_.back().append(owners_.size(), std::as_bytes(std::span(owners_)));
        owners_.clear();
    }

    const hdf5::File& file_;
    AtomicFile& output_;
    SampleGrid grid_;
    std::size_t samples_;
    std::optional<Dataset> images_;
    std::optional<Dataset> brightness_;
    /// The truth's columns, then the sample that each target lies in.
    std::vector<Dataset> targets_;
    std::vector<std::vector<double>> waiting_;
    std::vector<std::int64_t> owners_;
};

void storeSamples(const hdf5::File& file, AtomicFile& output, const Journal& journal,
                  const Points& points, const std::stop_token& stop, bool rowsShift) {
    std::vector<double> offsets(points.size());
    const auto read = [&](std::size_t index) {
        Sample sample = unpack(journal.read(points.at(index)));
        if (rowsShift) {
            offsets[index] = sample.grid.y.values.middle();
            sample.grid.y.values.start -= offsets[index];
        }
        return sample;
    };
    const Sample first = read(0);
    Stacks stacks(file, output, first, points.size());
    for (std::size_t index = 0; index < points.size() && !stacks.empty(); ++index) {
        throwIfStopped(stop);
        stacks.add(index, read(index));
    }
    if (rowsShift && !stacks.empty()) {
        store(file, "/image/y_offset", offsets, first.grid.y.unit);
    }
}

/// Each file that a field names at any of the points. Its second has the key KEY.2, and so on.
std::vector<Provenance::Input> inputsAt(const Plan& plan, const Points& points) {
    std::vector<Provenance::Input> inputs;
    std::map<std::string, std::set<std::filesystem::path>> seen;
    for (const std::size_t point : points) {
        for (const auto& [key, file] : inputsOf(plan.scenario(point))) {
            if (auto& files = seen[key]; files.insert(file).second) {
                inputs.push_back(
                    {files.size() == 1 ? key : fmt::format("{}.{}", key, files.size()), file});
            }
        }
    }
    return inputs;
}

} // namespace

void writeDataset(const std::filesystem::path& path, const Results& results, Journal& journal,
                  const Scenario& base, const RunContext& context, bool rowsShift) {
    AtomicFile output(path);
    journal.noteTemporary(output.temporary());
    hdf5::File file = hdf5::File::create(output);
    const Points points = results.finished();
    Provenance provenance = provenanceOf(base, context);
    provenance.inputs = inputsAt(results.plan(), points);
    provenance.format = format;
    writeProvenance(provenance, file, output);
    file.setAttribute("kind", base.schema().kind);
    file.setAttribute("sweep", results.plan().text());
    storeTable(file, results, points);
    storeSamples(file, output, journal, points, context.stop, rowsShift);
    file.close();
    output.commit();
}

std::optional<Description> describeDataset(const std::filesystem::path& path) {
    if (!hdf5::hasSignature(path)) {
        return std::nullopt;
    }
    const hdf5::File file = openDatasetFile(path);
    if (file.attribute("format") != format) {
        return std::nullopt;
    }
    std::string options = file.attribute("sweep").value_or("");
    std::ranges::replace(options, '\n', ' ');
    Description lines{{"Sweep", options.substr(0, options.find_last_not_of(' ') + 1)}};
    for (const auto& [label, name] : {std::pair{"Samples", "/point"},
                                      {"Impossible points", "/skipped/point"},
                                      {"Images", "/image/samples"},
                                      {"True brightness", "/truth/brightness"},
                                      {"True targets", "/truth/targets/sample"}}) {
        if (file.has(name)) {
            lines.emplace_back(label, fmt::to_string(fmt::join(file.dataset(name).shape(), " x ")));
        }
    }
    lines.emplace_back("Written by", fmt::format("Chirpwright {} on {}",
                                                 file.attribute("program_version").value_or("?"),
                                                 file.attribute("backend").value_or("?")));
    return lines;
}

bool isDataset(const hdf5::File& file) {
    return file.attribute("format") == format;
}

void refuseDataset(const hdf5::File& file) {
    if (isDataset(file)) {
        file.refuse("is a sweep's dataset, which holds images and metrics but no datacube; "
                    "`chirpwright info` describes it, and h5py or MATLAB reads it");
    }
}

} // namespace cw::sweep
