// What the commands and the window learn of a file before anyone processes it.

#include "core/radar/fields.hpp"
#include "core/radar/files/container.hpp"
#include "core/radar/files/recording.hpp"
#include "core/run/provenance.hpp"
#include "core/scenario/units.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

namespace cw::radar {
namespace {

namespace fs = std::filesystem;

bool isRecording(const fs::path& file) {
    const FileType type = typeOf(file);
    if (type != FileType::hdf5) {
        return type != FileType::raw || !formatOfExtension(file).empty();
    }
    try {
        const hdf5::File dataset = openDatasetFile(file);
        return isExport(dataset) || !candidateDatasets(dataset).empty();
    } catch (const InputError&) {
        return false; // whoever opens it next will name the fault
    }
}

/// The TOML of the run that wrote the file; empty if none did.
std::string writersScenario(const fs::path& file) {
    if (isSigmfFile(file)) {
        return sigmfScenario(file);
    }
    if (!hdf5::hasSignature(file)) {
        return {};
    }
    const hdf5::File dataset = openDatasetFile(file);
    return isExport(dataset) ? dataset.attribute("scenario").value_or("") : "";
}

Scenario scenarioFor(const std::vector<fs::path>& files) {
    Scenario scenario(fields().schema, files.front().string());
    scenario.set(fields().inputFiles, std::vector<std::string>(files.begin(), files.end()));
    return scenario;
}

/// Takes the settings that apply to any recording, so that an export gives its run's reports.
void inheritProcessing(Scenario& scenario, const std::string& toml, const fs::path& file) {
    const Scenario writer =
        fromToml(toml, std::array{&fields().schema}, file.string() + " (its scenario)");
    for (const Section& section : fields().schema.sections) {
        if (section.isList() || section.fields.front() == &fields().inputFiles ||
            section.fields.front() == &fields().stream.source) {
            continue;
        }
        for (const Field* field : section.fields) {
            if (scenario.holds(section.when) && writer.applies(*field)) {
                scenario.set(*field, writer.value(*field), 0, writer.origin(*field));
            }
        }
    }
}

void describeSamples(const Scenario& scenario, Description& lines) {
    const Container container = openContainer(scenario);
    const StoredArray& array = *container.samples.stored;
    if (!container.dataset.empty()) {
        lines.emplace_back("Dataset", container.dataset);
    }
    std::vector<std::string> sizes;
    for (const Role role : {Role::frame, Role::pulse, Role::channel, Role::sample}) {
        if (const std::size_t length = container.samples.length(role);
            container.samples.has(role)) {
            sizes.push_back(fmt::format("{} {}{}", length,
                                        roleNames.at(static_cast<std::size_t>(role)),
                                        length == 1 ? "" : "s"));
        }
    }
    const auto bytes = static_cast<double>(array.bytesOf(container.samples.whole()));
    lines.emplace_back("Shape", fmt::to_string(fmt::join(sizes, " x ")));
    lines.emplace_back("Samples",
                       fmt::format("{} of {}{}", formatFigure(bytes, "B"), inWords(array.format()),
                                   container.samples.has(Role::part) ? ", as I and Q" : ""));
    if (container.captures.size() > 1) {
        lines.emplace_back("Captures", std::to_string(container.captures.size()));
    }
    std::vector<std::string> needed;
    for (const auto& [name, field] : fieldFacts()) {
        const auto fact = container.facts.find(name);
        const InputFields& f = fields().input;
        if (fact == container.facts.end()) {
            if (field == &f.rate || field == &f.prf || field == &f.carrier) {
                needed.push_back("--" + field->key.substr(field->key.find('.') + 1));
            }
        } else if (field != &f.slope || fact->second != std::vector{0.0}) {
            std::vector<std::string> values;
            for (const double value : fact->second) {
                values.push_back(formatFigure(value, unitSymbol(field->unit)));
            }
            lines.emplace_back(field->label, fmt::to_string(fmt::join(values, ", ")));
        }
    }
    if (const auto pulse = container.facts.find(waveformFact); pulse != container.facts.end()) {
        lines.emplace_back("Waveform", fmt::format("{} samples", pulse->second.size() / 2));
    } else if (!container.facts.contains("slope")) {
        needed.emplace_back("--waveform or --slope");
    }
    if (!needed.empty()) {
        lines.emplace_back("Detect needs", fmt::to_string(fmt::join(needed, ", ")));
    }
}

void describeResults(const hdf5::File& file, Description& lines) {
    for (std::size_t burst = 0; file.has(fmt::format("/maps/{}/level", burst)); ++burst) {
        lines.emplace_back(
            fmt::format("Maps {}", burst),
            fmt::format(
                "{} (frame, beam, hypothesis, velocity, range)",
                fmt::join(file.dataset(fmt::format("/maps/{}/level", burst)).shape(), " x ")));
    }
    if (file.has("/reports/range_m")) {
        lines.emplace_back(
            "Reports", fmt::to_string(fmt::join(file.dataset("/reports/range_m").shape(), " x ")));
    }
    std::ranges::copy(describeProvenance(file), std::back_inserter(lines));
}

} // namespace

Scenario recordingScenario(const std::vector<fs::path>& files) {
    // The shell's `name.*` gives both files of a SigMF pair.
    const bool isPair = files.size() == 2 && isSigmfFile(files[0]) &&
                        filesWrittenAs(files[0]) == filesWrittenAs(files[1]);
    Scenario scenario = scenarioFor(isPair ? std::vector{files[0]} : files);
    if (const std::string toml = writersScenario(files.front()); !toml.empty()) {
        inheritProcessing(scenario, toml, files.front());
    }
    return scenario;
}

std::optional<Scenario> adoptRecording(const std::vector<fs::path>& files) {
    if (files.empty() || !std::ranges::all_of(files, isRecording)) {
        return std::nullopt;
    }
    return recordingScenario(files);
}

std::optional<Description> describeRecording(const fs::path& file) {
    if (!isRecording(file)) {
        return std::nullopt;
    }
    constexpr std::array formats{"SigMF", "NumPy array", "HDF5", "Raw samples"};
    Description lines{{"Format", formats.at(static_cast<std::size_t>(typeOf(file)))}};
    const Scenario scenario = scenarioFor({file});
    if (typeOf(file) != FileType::hdf5) {
        describeSamples(scenario, lines);
        return lines;
    }
    const hdf5::File dataset = openDatasetFile(file);
    const std::vector<std::string> names = candidateDatasets(dataset);
    if (names.size() == 1) {
        describeSamples(scenario, lines);
    } else if (!names.empty()) {
        for (const hdf5::ArrayEntry& array : dataset.sampleArrays()) {
            lines.emplace_back(array.name,
                               fmt::format("{} [{}]", array.isComplex ? "complex" : "real",
                                           fmt::join(array.shape, ", ")));
        }
        lines.emplace_back("Detect needs", "--dataset");
    }
    if (isExport(dataset)) {
        describeResults(dataset, lines);
    }
    return lines;
}

} // namespace cw::radar
