#include "core/run/provenance.hpp"

#include "core/image/image_file.hpp"
#include "core/io/file_cache.hpp"
#include "core/io/npy.hpp"
#include "core/io/picture_file.hpp"
#include "core/io/read_file.hpp"
#include "core/io/sigmf.hpp"
#include "core/scenario/keys.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace cw {
namespace {

namespace fs = std::filesystem;

/// Room for HDF5's own records.
constexpr std::size_t recordBytes = std::size_t{256} << 10;
/// Above what any reader of pictures, pulses or orbits takes.
constexpr std::size_t largestInput = std::size_t{1} << 30;
/// An elevation model past this would dwarf the image, and take longer to copy than to focus on.
constexpr std::size_t largestCopy = std::size_t{16} << 20;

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

std::string stampName(const std::string& key) {
    return copyName(key, 0) + ".stamp";
}

/// The sizes and times of the files behind an input, which tell of a change without reading them.
std::string stampOf(const fs::path& input) {
    std::string text;
    for (const fs::path& part : filesBehind(input)) {
        const FileStamp stamp(part);
        text += fmt::format("{} {}\n", stamp.size, stamp.written.time_since_epoch().count());
    }
    return text;
}

bool isLarge(const fs::path& file) {
    std::error_code missing;
    return fs::file_size(file, missing) > largestCopy && !missing;
}

/// Nothing for a pipe, or for a file that is missing, unreadable or too large.
std::optional<std::string> bytesOf(const fs::path& file) {
    if (std::error_code ignored; !fs::is_regular_file(file, ignored)) {
        return std::nullopt;
    }
    try {
        return readFile(file, largestInput >> 20U, "an input");
    } catch (const InputError&) {
        return std::nullopt;
    }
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

/// Tells whether a file has changed. A program that hashes otherwise merely unpacks the copy.
std::string digestOf(const std::optional<std::string>& bytes) {
    return fmt::format("{:016x}", std::hash<std::optional<std::string>>()(bytes));
}

hdf5::Dataset storeCopy(const hdf5::File& file, AtomicFile& output, const std::string& name,
                        hdf5::Element element, const hdf5::Shape& shape,
                        std::span<const std::byte> values) {
    output.reserve(values.size());
    hdf5::Dataset copy = file.createDataset(name, element, shape);
    copy.setAttribute("units", element == hdf5::Element::uint8 ? "B" : "1");
    copy.write(copy.whole(), values);
    return copy;
}

hdf5::Dataset storeText(const hdf5::File& file, AtomicFile& output, const std::string& name,
                        const std::string& text) {
    return storeCopy(file, output, name, hdf5::Element::uint8, {text.size()},
                     std::as_bytes(std::span(text)));
}

void storeInput(const Provenance::Input& input, const PictureReader& readPicture,
                const hdf5::File& file, AtomicFile& output) {
    const std::vector<fs::path> parts = filesBehind(input.file);
    const bool isPicture = input.key.find(".picture") != std::string::npos;
    if (!isPicture && std::ranges::any_of(parts, isLarge)) {
        storeText(file, output, stampName(input.key), stampOf(input.file))
            .setAttribute("path", input.file.string());
        return;
    }
    for (std::size_t part = 0; part < parts.size(); ++part) {
        const std::optional<std::string> bytes = bytesOf(parts[part]);
        if (!bytes) {
            continue;
        }
        const std::string name = copyName(input.key, part);
        const hdf5::Dataset copy = [&] {
            if (isPicture) {
                const Picture picture = readBrightness(input.file, readPicture);
                return storeCopy(file, output, name, hdf5::Element::float32,
                                 {picture.height, picture.width},
                                 std::as_bytes(std::span(picture.brightness)));
            }
            const bool isMetadata = part == 0 && isSigmfFile(input.file);
            return storeText(file, output, name,
                             isMetadata ? essentialMetadata(input.file) : *bytes);
        }();
        copy.setAttribute("path", parts[part].string());
        copy.setAttribute("digest", digestOf(bytes));
    }
}

void unpackPicture(const hdf5::Dataset& copy, const fs::path& file) {
    const hdf5::Shape& shape = copy.shape();
    if (shape[0] == 0 || shape[1] == 0 || shape[1] > mostPicturePixels / shape[0]) {
        copy.refuse("is empty or too large for a picture; export the file again");
    }
    NpyWriter<float> writer(file, shape);
    std::vector<double> row(shape[1]);
    for (std::size_t y = 0; y < shape[0]; ++y) {
        copy.read({{y, 0}, {1, row.size()}}, row);
        writer.write(std::vector<float>(row.begin(), row.end()));
    }
    writer.commit();
}

/// The input itself while it is what it was, and otherwise its copy, unpacked.
fs::path restoreInput(const hdf5::File& dataset, const fs::path& input, const std::string& key) {
    std::vector<std::pair<fs::path, hdf5::Dataset>> copies;
    std::string digests;
    bool unchanged = true;
    for (std::size_t part = 0; part < 2 && dataset.has(copyName(key, part)); ++part) {
        hdf5::Dataset copy = dataset.dataset(copyName(key, part));
        const fs::path name = fs::path(copy.attribute("path").value_or(input)).filename();
        const std::string digest = copy.attribute("digest").value_or("");
        unchanged = unchanged && digestOf(bytesOf(input.parent_path() / name)) == digest;
        digests += digest;
        copies.emplace_back(name, std::move(copy));
    }
    if (unchanged) {
        return input;
    }
    // Hashed again, so that no text from the file becomes a folder's name.
    const fs::path folder = folderForCopies() / digestOf(digests);
    std::error_code leftToWriteFile;
    fs::create_directories(folder, leftToWriteFile);
    if (const auto& [name, copy] = copies.front(); copy.shape().size() == 2) {
        fs::path array = (folder / name).replace_extension(".npy");
        unpackPicture(copy, array);
        return array;
    }
    for (const auto& [name, copy] : copies) {
        writeFile(folder / name, copy.readBytes(largestInput));
    }
    return folder / input.filename();
}

/// Whether the input can be had as it was: from its copy, or because its stamp still holds.
bool isKept(const hdf5::File& dataset, const Provenance::Input& input) {
    const std::string stamp = stampName(input.key);
    return dataset.has(copyName(input.key, 0)) ||
           (dataset.has(stamp) &&
            dataset.dataset(stamp).readBytes(recordBytes) == stampOf(input.file));
}

std::optional<Scenario> scenarioIn(const hdf5::File& file, const fs::path& path,
                                   std::span<const Schema* const> schemas) {
    const std::optional<std::string> toml =
        file.attribute("format") == runFormat ? file.attribute("scenario") : std::nullopt;
    return toml ? std::optional(fromToml(*toml, schemas, path.string() + " (its scenario)"))
                : std::nullopt;
}

bool namesRecordings(const Scenario& scenario) {
    bool names = false;
    forEachField(scenario, FieldType::paths, [&](const auto&... /*field*/) { names = true; });
    return names;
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

Provenance provenanceOf(const Scenario& scenario, const RunContext& context) {
    return {
        toToml(scenario), context.backend->name(), context.backend->device(), inputsOf(scenario),
        runFormat,        context.readPicture};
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
        storeInput(input, provenance.readPicture, file, output);
    }
}

Description describeProvenance(const hdf5::File& file) {
    Description lines;
    if (const auto version = file.attribute("program_version")) {
        lines.emplace_back("Written by", "Chirpwright " + *version);
    }
    if (const auto backend = file.attribute("backend")) {
        lines.emplace_back("Back end", *backend);
    }
    return lines;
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

bool isOfRecordedData(const fs::path& path, std::span<const Schema* const> schemas) {
    const std::optional<Scenario> scenario = scenarioIn(openDatasetFile(path), path, schemas);
    return scenario && namesRecordings(*scenario);
}

std::optional<Scenario> storedScenario(const fs::path& path,
                                       std::span<const Schema* const> schemas) {
    if (!hdf5::hasSignature(path)) {
        return std::nullopt;
    }
    const hdf5::File file = openDatasetFile(path);
    const std::optional<Scenario> written = scenarioIn(file, path, schemas);
    if (!written) {
        return std::nullopt;
    }
    const Scenario& stored = *written;
    // With an input lost the scenario would give another result, but the file's own still stands.
    const auto isLost = [&](const Provenance::Input& input) { return !isKept(file, input); };
    if (std::ranges::any_of(inputsOf(stored), isLost) &&
        (file.has("/cube") || image::mainDataset(file))) {
        return std::nullopt;
    }
    // A copy of a radar's recording has a layout of its own, which the scenario does not describe.
    // An image of recorded data may have taken hours, from files that are gone.
    if (namesRecordings(stored) && (file.has("/recording/samples") || image::mainDataset(file))) {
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
