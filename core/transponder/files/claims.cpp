#include "core/transponder/files/claims.hpp"

#include "core/io/file_type.hpp"
#include "core/io/sigmf.hpp"
#include "core/scenario/figure_text.hpp"
#include "core/scenario/words.hpp"
#include "core/transponder/fields.hpp"
#include "core/transponder/files/dataset.hpp"
#include "core/transponder/files/soundings.hpp"
#include "core/transponder/files/wav.hpp"
#include "core/transponder/kind.hpp"
#include "core/transponder/run/setup.hpp"

namespace cw::transponder {
namespace {

namespace fs = std::filesystem;

bool isOurScenario(const std::string& toml) {
    return ('\n' + toml).find("\nkind = \"" + fields().schema.kind + '"') != std::string::npos;
}

/// Takes the receiver and the radar of the run that wrote the samples, to give its results again.
void inheritStation(Scenario& scenario, const std::string& toml, const std::string& file) {
    const Scenario writer = fromToml(toml, std::array{&fields().schema}, file + " (its scenario)");
    for (const Section& section : fields().schema.sections) {
        for (const Field* field : section.fields) {
            if (section.key == "receiver" || section.key == "interrogator") {
                scenario.set(*field, writer.value(*field));
            }
        }
    }
    if (const std::optional<LatLon> place = receiverOf(writer)) {
        scenario.set(fields().receiver.latitude, place->latitude);
        scenario.set(fields().receiver.longitude, place->longitude);
    }
}

bool isOurSigmf(const fs::path& file) {
    if (const std::string toml = sigmfScenario(file); !toml.empty()) {
        return isOurScenario(toml);
    }
    const SigmfRecording sigmf = openSigmf(file);
    const double reach = std::clamp(sigmf.sampleRate.value_or(0) / 2, 1e6, 10e6);
    return sigmf.samples.format().isComplex &&
           std::abs(sigmf.frequency.value_or(0) - replyFrequency) <= reach;
}

bool mayBeRaw(const fs::path& file) {
    const std::string extension = lowerCase(file.extension().string());
    return (formatOfExtension(file).starts_with('c') || extension == ".bin" || extension == ".iq" ||
            extension == ".raw" || extension == ".wav") &&
           typeOf(file) == FileType::raw;
}

bool isOurRecording(const fs::path& file) {
    constexpr std::size_t stretches = 4;
    try {
        if (isSigmfFile(file)) {
            return isOurSigmf(file);
        }
        return mayBeRaw(file) && soundRate(Recording(recordingScenario({file})), stretches);
    } catch (const InputError&) {
        return isWav(file); // whoever opens it next will name the fault
    }
}

/// The shell's `name.*` gives both files of a SigMF pair.
template <class Path>
bool isSigmfPair(const std::vector<Path>& files) {
    return files.size() == 2 && isSigmfFile(files[0]) &&
           filesWrittenAs(files[0]) == filesWrittenAs(files[1]);
}

} // namespace

Scenario recordingScenario(const std::vector<std::string>& inputs) {
    const std::string& first = inputs.at(0);
    Scenario scenario(fields().schema, first == "-" ? "standard input" : first);
    scenario.set(fields().inputFiles, isSigmfPair(inputs) ? std::vector{first} : inputs);
    if (isSigmfFile(first) && !isPipe(first)) {
        if (const std::string toml = sigmfScenario(first); isOurScenario(toml)) {
            inheritStation(scenario, toml, first);
        }
    }
    return scenario;
}

std::optional<Scenario> adoptFiles(const std::vector<fs::path>& files) {
    if ((files.size() != 1 && !isSigmfPair(files)) || !isOurRecording(files.front())) {
        return std::nullopt;
    }
    return recordingScenario({files.front()});
}

std::optional<Description> describeFile(const fs::path& file) {
    if (!isOurRecording(file)) {
        return describeDataset(file);
    }
    const Setup setup(recordingScenario({file}));
    Description lines{{"Format", isSigmfFile(file) ? "Transponders' replies (SigMF)"
                                                   : "Transponders' replies (raw samples)"},
                      {"Samples", inWords(setup.signal.format)}};
    for (const Figure& figure : setup.report().figures) {
        lines.emplace_back(figure.label, formatFigure(figure));
    }
    return lines;
}

} // namespace cw::transponder
