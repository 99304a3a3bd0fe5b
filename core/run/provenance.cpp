#include "core/run/provenance.hpp"

#include "core/io/sigmf.hpp"
#include "core/scenario/keys.hpp"

#include <fmt/format.h>

#include <algorithm>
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

/// Of the copy of one of the files behind an input.
std::string copyName(const std::string& key, std::size_t part) {
    return "/inputs/" + key + (part == 0 ? "" : ".data");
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
    for (std::size_t part = 0; part < 2 && dataset.has(copyName(key, part)); ++part) {
        const hdf5::Dataset copy = dataset.dataset(copyName(key, part));
        const fs::path name = fs::path(copy.attribute("path").value_or(input)).filename();
        const std::string& bytes = copies.emplace_back(name, copy.readBytes(largestInput)).second;
        digest += fmt::format("{:016x}", std::hash<std::string>()(bytes));
        unchanged = unchanged && bytesOf(input.parent_path() / name) == bytes;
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

std::vector<Provenance::Input> inputsOf(const Scenario& scenario) {
    std::vector<Provenance::Input> inputs;
    forEachField(scenario, FieldType::path,
                 [&](const Field& field, std::size_t item, const std::string& key) {
                     inputs.push_back({key, scenario.word(field, item)});
                 });
    return inputs;
}

Provenance provenanceOf(const Scenario& scenario, const Backend& backend) {
    return {toToml(scenario), backend.name(), backend.device(), inputsOf(scenario)};
}

void writeProvenance(const Provenance& provenance, const hdf5::File& file, AtomicFile& output) {
    output.reserve(recordBytes + provenance.scenario.size());
    file.setAttribute("format", provenance.format);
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
        const std::vector<fs::path> parts = filesBehind(input.file);
        for (std::size_t part = 0; part < parts.size(); ++part) {
            if (const std::optional<std::string> bytes = bytesOf(parts[part])) {
                output.reserve(bytes->size());
                const hdf5::Dataset copy = file.createDataset(
                    copyName(input.key, part), hdf5::Element::uint8, {bytes->size()});
                copy.setAttribute("units", "B");
                copy.setAttribute("path", parts[part].string());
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
        file.attribute("format") == runFormat ? file.attribute("scenario") : std::nullopt;
    if (!toml) {
        return std::nullopt;
    }
    const Scenario stored = fromToml(*toml, schemas, path.string() + " (its scenario)");
    // Without a copy nothing shows that an input is what it was, but the cube still is.
    const auto lacksCopy = [&](const Provenance::Input& input) {
        return !file.has(copyName(input.key, 0));
    };
    if (file.has("/cube") && std::ranges::any_of(inputsOf(stored), lacksCopy)) {
        return std::nullopt;
    }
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
