#include "core/scan/files/scan_files.hpp"

#include "core/base/stop.hpp"
#include "core/io/file_cache.hpp"
#include "core/io/file_type.hpp"
#include "core/io/mat_file.hpp"
#include "core/io/signature.hpp"
#include "core/run/provenance.hpp"
#include "core/sar/files/cube_files.hpp"
#include "core/sar/files/recording.hpp"
#include "core/scan/fields.hpp"
#include "core/scan/files/array.hpp"
#include "core/scan/files/position_table.hpp"
#include "core/scan/files/series.hpp"
#include "core/scan/files/touchstone.hpp"
#include "core/scenario/words.hpp"

#include <fmt/format.h>
#include <tbb/parallel_for.h>

#include <cstring>
#include <map>

namespace cw::scan {
namespace {

namespace fs = std::filesystem;
using Files = std::vector<fs::path>;

enum class Type { touchstone, mat, npy, csv, cube, other };

Type typeOfScan(const fs::path& file) {
    const std::string extension = lowerCase(file.extension().string());
    if (isTouchstoneFile(file)) {
        return Type::touchstone;
    }
    if (extension == ".csv" || extension == ".tsv" || extension == ".txt") {
        return Type::csv;
    }
    if (extension == ".mat" || sar::isMatFile(file)) {
        return Type::mat;
    }
    if (typeOf(file) == FileType::npy) {
        return Type::npy;
    }
    return sar::isCubeFile(file) ? Type::cube : Type::other;
}

bool isPositionTable(const fs::path& file) {
    const std::string stem = lowerCase(file.stem().string());
    return (stem == "positions" || stem == "position") && typeOfScan(file) == Type::csv;
}

/// Without hidden files, such as the "._" twins that macOS leaves.
Files filesIn(const fs::path& folder) {
    Files files;
    std::error_code ignored;
    for (const fs::directory_entry& entry : fs::directory_iterator(folder, ignored)) {
        if (!entry.is_directory(ignored) && !entry.path().filename().string().starts_with('.')) {
            files.push_back(entry.path());
        }
    }
    return files;
}

/// The Touchstone files among some or, without any, the CSV files.
Files sweepsAmong(Files files) {
    const bool touchstone = std::ranges::any_of(files, isTouchstoneFile);
    std::erase_if(files, [&](const fs::path& file) {
        return touchstone ? !isTouchstoneFile(file)
                          : lowerCase(file.extension().string()) != ".csv" || isPositionTable(file);
    });
    return files;
}

/// Opens the folders, and takes a table of positions out from among the files into `reading`.
Files listFiles(const std::vector<std::string>& inputs, Reading& reading) {
    Files files;
    const auto findTable = [&](const Files& among) {
        if (const auto table = std::ranges::find_if(among, isPositionTable);
            table != among.end() && reading.positions.empty()) {
            reading.positions = *table;
        }
    };
    std::error_code ignored;
    for (const fs::path input : inputs) {
        if (fs::is_directory(input, ignored)) {
            const Files all = filesIn(input);
            findTable(all);
            std::ranges::copy(sweepsAmong(all), std::back_inserter(files));
        } else {
            files.push_back(input);
        }
    }
    if (files.size() > 1) {
        findTable(files);
        std::vector<std::string> leftOut = reading.leftOut;
        leftOut.push_back(reading.positions);
        std::erase_if(files, [&](const fs::path& file) {
            return std::ranges::any_of(leftOut, [&](const fs::path& other) {
                return file.filename() == other.filename() && fs::equivalent(file, other, ignored);
            });
        });
    }
    if (files.empty()) {
        refuse(inputs.front(), "holds no Touchstone or CSV files of a scan; check the folder");
    }
    std::ranges::sort(files, [](const fs::path& a, const fs::path& b) {
        return strverscmp(a.c_str(), b.c_str()) < 0;
    });
    return files;
}

/// The cube of an export, which stands in for the files that it was made from.
Recording readCube(const fs::path& file) {
    const auto reader = sar::openCube({file});
    const sar::Collection& cube = reader->collection();
    Recording recording{file.string(), "HDF5 cube", "", cube.frequency.count};
    const auto toml = openDatasetFile(file).attribute("scenario");
    if (cube.pairs() != 1 || !toml) {
        refuse(recording.source, "is no export of a scan; use `chirpwright focus` for a cube");
    }
    const double index =
        refractiveIndex(fromToml(*toml, std::array{&fields().schema}, recording.source));
    requireRoom(recording.source, static_cast<double>(cube.pulses * recording.length));
    recording.samples.resize(cube.pulses * recording.length);
    reader->read({0, cube.pulses}, recording.samples);
    recording.isCube = true;
    for (std::size_t k = 0; k < recording.length; ++k) {
        recording.frequency.push_back(cube.frequency.at(k) / index);
    }
    recording.places = {.hasUnit = true, .isFinal = true};
    for (std::size_t q = 0; q < cube.pulses; ++q) {
        recording.places.position.push_back(0.5 * (cube.txPosition[q] + cube.rxPosition[q]));
    }
    return recording;
}

Recording readAnyType(const fs::path& file, const Reading& reading) {
    switch (typeOfScan(file)) {
    case Type::touchstone:
        return readTouchstone(file, reading.parameter);
    case Type::mat:
        return arrange(readMatArray(file, reading), reading);
    case Type::npy:
        return arrange(readNpyArray(file), reading);
    case Type::csv:
        return arrange(readCsvArray(file, reading), reading);
    case Type::cube:
        return readCube(file);
    case Type::other:
        break;
    }
    refuse(file.string(), "is no Touchstone file, and no .mat, .npy or CSV array; leave it out");
}

Recording readOne(const fs::path& file, const Reading& reading) {
    sar::requireReadableFile(file);
    Recording recording = readAnyType(file, reading);
    const std::size_t bad = sar::firstNonFinite(std::span(recording.samples));
    if (bad < recording.samples.size()) {
        refuse(recording.source,
               fmt::format("sample {} of sweep {} is NaN, infinite or too large; replace it, or "
                           "drop that sweep",
                           bad % recording.length + 1, bad / recording.length + 1));
    }
    return recording;
}

/// Whether two sweeps differ by echoes, whose phase turns steadily with frequency, and not by
/// noise.
bool differByEchoes(const Recording& a, const Recording& b) {
    std::complex<double> turn;
    double power = 0;
    for (std::size_t k = 1; k < std::min(a.length, b.length); ++k) {
        const std::complex<double> change = a.samples[k] - b.samples[k];
        turn += change * std::conj(std::complex<double>(a.samples[k - 1] - b.samples[k - 1]));
        power += std::norm(change);
    }
    return std::abs(turn) > power * std::min(0.7, 3 / std::sqrt(static_cast<double>(a.length)));
}

/// An analyser saves all four parameters of two ports, even with one antenna.
std::string chooseParameter(const Files& files) {
    const auto hasEchoes = [&](const std::string& parameter) {
        return differByEchoes(readTouchstone(files.front(), parameter),
                              readTouchstone(files[files.size() / 2], parameter));
    };
    return !hasEchoes("") && hasEchoes("S11") ? "S11" : "";
}

void requireAlike(const Recording& first, const Recording& next) {
    if (next.count() != 1) {
        refuse(next.source, fmt::format("holds {} sweeps; give one file with the whole scan, or "
                                        "one for each sweep",
                                        next.count()));
    }
    const auto near = [](double a, double b) { return std::abs(a - b) <= 1e-6 * std::abs(a); };
    if (next.length != first.length || next.parameter != first.parameter ||
        !std::ranges::equal(first.frequency, next.frequency, near)) {
        const auto inWords = [](const Recording& sweep) {
            return fmt::format("{} {}samples{}", sweep.length,
                               sweep.parameter.empty() ? "" : sweep.parameter + " ",
                               sweep.frequency.empty()
                                   ? ""
                                   : fmt::format(" from {:g} to {:g} Hz", sweep.frequency.front(),
                                                 sweep.frequency.back()));
        };
        refuse(next.source,
               fmt::format("has {}, which differ from the {} in {}; measure it again or remove it",
                           inWords(next), inWords(first), first.source));
    }
}

Recording join(const Files& files, Reading reading, const std::stop_token& stop) {
    if (reading.parameter.empty() && std::ranges::all_of(files, isTouchstoneFile)) {
        reading.parameter = chooseParameter(files);
    }
    const Recording first = readOne(files.front(), reading);
    Recording scan = first;
    scan.source = fmt::format("{} and {} more", first.source, files.size() - 1);
    requireRoom(scan.source, static_cast<double>(files.size() * first.length));
    scan.samples.resize(files.size() * first.length);
    std::vector<Vec3> positions(files.size());
    std::atomic<bool> allPlaced = true;
    tbb::parallel_for(std::size_t{0}, files.size(), [&](std::size_t q) {
        throwIfStopped(stop);
        const Recording sweep = readOne(files[q], reading);
        requireAlike(first, sweep);
        std::ranges::copy(sweep.samples, &scan.samples[q * first.length]);
        if (sweep.places.position.empty()) {
            allPlaced = false;
        } else {
            positions[q] = sweep.places.position.front();
        }
    });
    const bool moves = allPlaced && positions.front() != positions.back();
    scan.places = moves ? Places{positions, first.places.hasUnit} : Places{};
    return scan;
}

/// The positions of a table that names its files, in the order of `files`.
std::vector<Vec3> positionsOf(const Files& files, const PositionTable& table) {
    std::map<std::string, Vec3> rows;
    for (std::size_t row = 0; row < table.files.size(); ++row) {
        if (!rows.emplace(table.files[row], table.places.position[row]).second) {
            refuse(table.source,
                   fmt::format("lists {} twice; keep one of its rows", inQuotes(table.files[row])));
        }
    }
    std::vector<Vec3> positions;
    for (const fs::path& file : files) {
        auto row = rows.find(file.filename());
        row = row != rows.end() ? row : rows.find(file.stem());
        if (row == rows.end()) {
            refuse(file.string(),
                   fmt::format("has no row in {}; add one, or move the file away", table.source));
        }
        positions.push_back(row->second);
    }
    return positions;
}

/// A file for each sweep. It puts them in the order of the numbers in their names.
Recording readSeries(Files& files, const Reading& reading, const std::stop_token& stop) {
    const auto seriesOf = [](const Files& all) {
        std::vector<std::string> names;
        for (const fs::path& file : all) {
            names.push_back(file.stem());
        }
        return Series(names);
    };
    const Series listed = seriesOf(files);
    if (const auto odd = listed.stranger(); odd && reading.positions.empty()) {
        refuse(files[*odd].string(),
               "is not named like the other files, so its place in the scan is not known; move it "
               "away, give it as --background, or list the files in a table for --positions");
    }
    Files ordered;
    for (const std::size_t index : listed.order()) {
        ordered.push_back(files[index]);
    }
    files = std::move(ordered);
    Recording scan = join(files, reading, stop);
    const Series series = seriesOf(files);
    if (const Places named = placesOf(series.scales(reading.hasUnit), files.size());
        named.hasUnit || scan.places.position.empty()) {
        scan.places = named;
    }
    scan.places.cell = series.cells();
    return scan;
}

Recording readAll(Files files, Reading reading, const std::stop_token& stop) {
    std::optional<PositionTable> table;
    if (!reading.positions.empty() && typeOfScan(files.front()) != Type::cube) {
        table = readPositionTable(reading.positions);
        reading.count = table->places.position.size();
    }
    Recording scan =
        files.size() == 1 ? readOne(files.front(), reading) : readSeries(files, reading, stop);
    if (!table) {
        return scan;
    }
    scan.places = table->places;
    if (files.size() > 1 && !table->files.empty()) {
        scan.places.position = positionsOf(files, *table);
    }
    if (scan.count() != reading.count) {
        refuse(table->source, fmt::format("has {} positions for {} sweeps; give a row for each",
                                          reading.count, scan.count()));
    }
    return scan;
}

bool hasFrequencies(const fs::path& table) try {
    return !readScan({table.string()}, {})->frequency.empty();
} catch (const InputError&) {
    return false;
}

} // namespace

bool isScan(const Files& inputs) {
    // One is enough: reading them then names any that does not belong.
    if (std::ranges::any_of(inputs, isTouchstoneFile)) {
        return true;
    }
    if (inputs.empty()) {
        return false;
    }
    const fs::path& first = inputs.front();
    if (std::error_code ignored; fs::is_directory(first, ignored)) {
        const Files files = sweepsAmong(filesIn(first));
        // Reading several tables says what is wrong with them.
        return files.size() > 1 || (!files.empty() && (isTouchstoneFile(files.front()) ||
                                                       hasFrequencies(files.front())));
    }
    if (typeOfScan(first) == Type::mat) {
        const MatContent content = contentOfMat(first);
        // Version 7.3 is HDF5, which may also hold a radar's pulses.
        return content == MatContent::sweeps ||
               (content == MatContent::other && fileStartsWith(first, "MATLAB 5"));
    }
    return typeOfScan(first) == Type::csv && hasFrequencies(first);
}

bool mayBeScan(const Files& inputs) {
    if (typeOfScan(inputs.front()) == Type::mat) {
        // Taken for another kind, a damaged one would get its options blamed.
        const MatFile refusedUnlessWhole(inputs.front());
    }
    const auto isArray = [](const fs::path& file) {
        const Type type = typeOfScan(file);
        return type == Type::npy || type == Type::csv ||
               (type == Type::mat && contentOfMat(file) == MatContent::other);
    };
    return std::ranges::all_of(inputs, isArray) || isScan(inputs);
}

std::shared_ptr<const Recording> readScan(const std::vector<std::string>& inputs, Reading reading,
                                          const std::stop_token& stop) {
    struct Entry {
        std::vector<FileStamp> stamps;
        Reading reading;
        std::shared_ptr<const Recording> recording;
    };
    static std::mutex mutex;
    // A scan and its reference.
    static std::array<Entry, 2> kept;

    const Files files = listFiles(inputs, reading);
    std::vector<FileStamp> stamps(files.begin(), files.end());
    stamps.emplace_back(reading.positions);
    {
        const std::scoped_lock lock(mutex);
        for (const Entry& entry : kept) {
            if (entry.stamps == stamps && entry.reading == reading) {
                return entry.recording;
            }
        }
    }
    const auto recording = std::make_shared<const Recording>(readAll(files, reading, stop));
    const std::scoped_lock lock(mutex);
    kept[1] = std::exchange(kept[0], {std::move(stamps), std::move(reading), recording});
    return recording;
}

} // namespace cw::scan
