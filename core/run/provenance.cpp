#include "core/run/provenance.hpp"

#include "core/io/sigmf.hpp"
#include "core/scenario/keys.hpp"

#include <fmt/format.h>

#include <fstream>

namespace cw {
namespace {

namespace fs = std::filesystem;

/// Room for HDF5's own records.
constexpr std::size_t recordBytes = std::size_t{256} << 10;
/// Above what any reader of pictures, pulses or orbits takes.
constexpr std::size_t largestInput = std::size_t{1} << 30;

/// Calls visit(field, item, key) for each field of this type that has an effect.
void forEachField(const Scenario& scenario, FieldType type, auto visit) {
    for (const Section& section : scenario.schema().sections) {
        for (std::size_t item = 0; item < scenario.items(section.key); ++item) {
            for (const Field* field : section.fields) {
                if (field->type == type && scenario.applies(*field, item) &&
                    !scenario.text(*field, item).empty()) {
                    visit(*field, item, itemKey(section, *field, item));
                }
            }
        }
    }
}

/// The files that make up an input, each with the name of its copy.
std::vector<std::pair<fs::path, std::string>> partsOf(const fs::path& file,
                                                      const std::string& key) {
    if (!isSigmfFile(file)) {
        return {{file, "/inputs/" + key}};
    }
    return {{fs::path(file).replace_extension(".sigmf-meta"), "/inputs/" + key},
            {fs::path(file).replace_extension(".sigmf-data"), "/inputs/" + key + ".data"}};
}

/// Nothing for a file that is missing, unreadable or too large.
std::optional<std::string> bytesOf(const fs::path& file) {
    std::error_code error;
    const std::uintmax_t size = fs::file_size(file, error);
    if (error || size > largestInput) {
        return std::nullopt;
    }
    std::string bytes(size, '\0');
    const bool whole =
        std::ifstream(file, std::ios::binary).read(bytes.data(), std::ssize(bytes)).good();
    return whole ? std::optional(std::move(bytes)) : std::nullopt;
}

/// Not the cache, since a scenario may be saved with a path that leads here.
fs::path folderForCopies() {
    // NOLINTBEGIN(concurrency-mt-unsafe): the program sets no variable once it has threads
    const char* data = std::getenv("XDG_DATA_HOME");
    const char* home = std::getenv("HOME");
    // NOLINTEND(concurrency-mt-unsafe)
    const fs::path base = data != nullptr && fs::path(data).is_absolute()
                              ? fs::path(data)
                              : fs::absolute(home != nullptr ? home : ".") / ".local/share";
    return base / "chirpwright/inputs";
}

/// The input itself while it equals its copy, and otherwise the copy, unpacked.
fs::path restoreInput(const hdf5::File& dataset, const fs::path& input, const std::string& key) {
    std::vector<std::pair<fs::path, std::string>> copies;
    std::string digest;
    bool unchanged = true;
    for (const auto& [file, name] : partsOf(input, key)) {
        if (!dataset.has(name)) {
            return input;
        }
        const std::string& bytes =
            copies.emplace_back(file.filename(), dataset.dataset(name).readBytes(largestInput))
                .second;
        digest += fmt::format("{:016x}", std::hash<std::string>()(bytes));
        unchanged = unchanged && bytesOf(file) == bytes;
    }
    if (unchanged) {
        return input;
    }
    const fs::path folder = folderForCopies() / digest;
    std::error_code leftToWriteFile;
    fs::create_directories(folder, leftToWriteFile);
    for (const auto& [name, bytes] : copies) {
        writeFile(folder / name, bytes);
    }
    return folder / input.filename();
}

} // namespace

Provenance provenanceOf(const Scenario& scenario, const Backend& backend) {
    Provenance provenance{toToml(scenario), backend.name(), backend.device()};
    forEachField(scenario, FieldType::path,
                 [&](const Field& field, std::size_t item, const std::string& key) {
                     provenance.inputs.push_back({key, scenario.word(field, item)});
                 });
    return provenance;
}

void writeProvenance(const Provenance& provenance, const hdf5::File& file, AtomicFile& output) {
    output.reserve(recordBytes + provenance.scenario.size());
    file.setAttribute("format", "chirpwright");
    file.setAttribute("format_version", datasetFormatVersion);
    file.setAttribute("scenario", provenance.scenario);
    file.setAttribute("program_version", CHIRPWRIGHT_VERSION);
    file.setAttribute("backend", provenance.backend);
    file.setAttribute("device", provenance.device);
    if (provenance.inputs.empty()) {
        return;
    }
    const hdf5::Object group = file.createGroup("/inputs");
    for (const Provenance::Input& input : provenance.inputs) {
        for (const auto& [part, name] : partsOf(input.file, input.key)) {
            if (const std::optional<std::string> bytes = bytesOf(part)) {
                output.reserve(bytes->size());
                const hdf5::Dataset copy =
                    file.createDataset(name, hdf5::Element::uint8, {bytes->size()});
                copy.setAttribute("units", "B");
                copy.write(copy.whole(), std::as_bytes(std::span(*bytes)));
            }
        }
    }
}

hdf5::File openDatasetFile(const fs::path& path) {
    hdf5::File file = hdf5::File::open(path);
    const std::string known = std::to_string(datasetFormatVersion);
    if (const std::string version = file.attribute("format_version").value_or(known);
        version != known) {
        file.refuse(fmt::format("has format_version {:.40}, and this program reads {}; open it "
                                "with a newer Chirpwright",
                                version, known));
    }
    return file;
}

std::optional<Scenario> storedScenario(const fs::path& path,
                                       std::span<const Schema* const> schemas) {
    if (!hdf5::hasSignature(path)) {
        return std::nullopt;
    }
    const hdf5::File file = openDatasetFile(path);
    const std::optional<std::string> toml =
        file.attribute("format") == "chirpwright" ? file.attribute("scenario") : std::nullopt;
    if (!toml) {
        return std::nullopt;
    }
    const Scenario stored = fromToml(*toml, schemas, path.string() + " (its scenario)");
    Scenario scenario = stored;
    forEachField(stored, FieldType::path,
                 [&](const Field& field, std::size_t item, const std::string& key) {
                     scenario.set(field, restoreInput(file, stored.word(field, item), key).string(),
                                  item, stored.origin(field, item));
                 });
    // A copy of recorded input stands in for the recordings.
    if (file.has("/cube")) {
        forEachField(stored, FieldType::paths,
                     [&](const Field& field, std::size_t item, const std::string& /*key*/) {
                         scenario.set(field, std::vector{path.string()}, item);
                     });
    }
    return scenario;
}

} // namespace cw
