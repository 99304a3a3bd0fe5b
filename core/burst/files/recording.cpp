#include "core/burst/files/recording.hpp"

#include "core/base/numbers.hpp"
#include "core/burst/fields.hpp"
#include "core/burst/files/dump.hpp"
#include "core/burst/files/observation.hpp"
#include "core/burst/files/products.hpp"
#include "core/burst/files/psrfits.hpp"
#include "core/burst/files/sequence.hpp"
#include "core/burst/files/sigproc.hpp"
#include "core/burst/files/spectra.hpp"
#include "core/burst/voltage/voltage_source.hpp"
#include "core/cpu/threads.hpp"
#include "core/io/file_cache.hpp"
#include "core/io/signature.hpp"
#include "core/scenario/units.hpp"
#include "core/scenario/words.hpp"

#include <fmt/chrono.h>
#include <fmt/format.h>
#include <sys/stat.h>
#include <tbb/parallel_for.h>
#include <tbb/task_arena.h>

#include <algorithm>

namespace cw::burst {
namespace {

namespace fs = std::filesystem;

/// One thread copies from the page cache more slowly than a GPU searches, and a disk is fastest
/// with several requests at once.
constexpr int mostReaders = 8;
/// Stored bytes that one thread reads at a time.
constexpr std::int64_t pieceBytes = 2 << 20;

/// In the order of the field's choices.
enum class Polarization { total, first, second, third, fourth, firstTwo };

std::shared_ptr<const StoredFile> readHeader(const fs::path& path) {
    static FileCache<StoredFile> cache;
    // Outside the cache, which would keep a file that has lost its permissions.
    const SampleFile file(path);
    return cache.get(path, [&] {
        if (fileStartsWith(path, sigprocSignature)) {
            return readSigproc(file);
        }
        if (fileStartsWith(path, fitsSignature)) {
            return readPsrfits(file);
        }
        file.refuse(
            file.bytes() == 0
                ? "is empty; write or copy it again"
                : "starts with neither a SIGPROC header nor one of PSRFITS, PSRDADA or GUPPI, "
                  "nor with two whole packets; give such a file, whole and uncompressed, or "
                  "voltage.format for raw "
                  "voltages. `chirpwright info FILE` tells what a file holds");
    });
}

Products productsOf(const StoredFile& file) {
    static FileCache<Products> cache;
    return file.products != Products::unknown
               ? file.products
               : *cache.get(file.path, [&] { return productsFromValues(file); });
}

Sequence sequenceOf(const std::vector<std::string>& paths) {
    std::vector<std::shared_ptr<const StoredFile>> files;
    std::ranges::transform(paths, std::back_inserter(files), readHeader);
    return joinFiles(std::move(files));
}

class Recording final : public Source {
public:
    Recording(const Scenario& scenario, Sequence sequence) : sequence_(std::move(sequence)) {
        const InputFields& f = fields().input;
        const StoredFile& first = *sequence_.files.front();
        for (const auto& file : sequence_.files) {
            Storage& storage = storages_.emplace_back(file->storage);
            if (scenario.flag(f.isSigned) && storage.bits >= 8) {
                storage.firstSigned = 0;
            }
        }
        info_.band = first.band;
        if (!scenario.isAuto(f.coherentDm)) {
            info_.band.coherentDm = scenario.quantity(f.coherentDm);
        }
        info_.observation = first.observation;
        info_.warnings = sequence_.warnings;
        choosePolarization(scenario);
        info_.layout = {selection_.type, first.band.channels(),
                        first.ascending != scenario.flag(f.flipBand)};
        info_.samples = sequence_.samples();
        choosePart(scenario, info_);
        findDeadChannels();
        // About 5 GB/s from the page cache, and as much again for what is converted.
        info_.secondsPerSample = (static_cast<double>(first.storage.sampleBits()) / 8 +
                                  static_cast<double>(info_.layout.bytes())) /
                                 1e10;
    }

    [[nodiscard]] const SourceInfo& info() const override { return info_; }

    void read(std::int64_t first, std::span<std::byte> spectra) const override {
        const std::int64_t count = samplesIn(spectra);
        if (first < 0 || first + count > info_.samples) {
            throw std::out_of_range("reading beyond the samples of a recording");
        }
        const std::int64_t piece = divideUp(8 * pieceBytes, storages_.front().sampleBits());
        if (count <= piece) {
            readInTurn(info_.skipped + first, spectra);
            return;
        }
        static tbb::task_arena readers(cpu::threadsUpTo(mostReaders));
        readers.execute([&] {
            tbb::parallel_for<std::int64_t>(0, count, piece, [&](std::int64_t done) {
                readInTurn(info_.skipped + first + done,
                           slice(spectra, done, std::min(done + piece, count)));
            });
        });
    }

private:
    void choosePolarization(const Scenario& scenario) {
        const Field& field = fields().input.polarization;
        const StoredFile& file = *sequence_.files.front();
        const int held = file.storage.polarizations;
        const auto choice = chosen<Polarization>(scenario, field);
        const bool hasTwoHands = held > 1 && productsOf(file) == Products::powers;
        int first = 0;
        int count = 1;
        if (choice == Polarization::firstTwo || (choice == Polarization::total && hasTwoHands)) {
            count = 2;
        } else if (choice != Polarization::total) {
            first = static_cast<int>(choice) - static_cast<int>(Polarization::first);
        } else if (held > 1 && productsOf(file) == Products::unknown) {
            info_.warnings.push_back(fmt::format(
                "{}: neither its header nor its values show what its {} polarizations are, so the "
                "first counts as Stokes I; if they start with AA and BB, set {} to first+second",
                file.path.string(), held, field.key));
        }
        if (first + count > held) {
            scenario.reject(field, fmt::format("{} holds only {}; choose total", file.path.string(),
                                               held == 1 ? "one" : std::to_string(held)));
        }
        selection_ = selectionOf(storages_.front(), first, count);
    }

    /// Those that are dead in every file.
    void findDeadChannels() {
        std::vector<int>& dead = info_.deadChannels;
        dead = sequence_.files.front()->deadChannels;
        for (const auto& file : sequence_.files) {
            std::erase_if(dead, [&](int channel) {
                return !std::ranges::binary_search(file->deadChannels, channel);
            });
        }
        if (info_.layout.ascending) {
            std::ranges::reverse(dead);
            for (int& channel : dead) {
                channel = info_.layout.channels - 1 - channel;
            }
        }
    }

    [[nodiscard]] std::int64_t samplesIn(std::span<std::byte> spectra) const {
        return static_cast<std::int64_t>(spectra.size() / info_.layout.bytes());
    }

    [[nodiscard]] std::span<std::byte> slice(std::span<std::byte> spectra, std::int64_t begin,
                                             std::int64_t end) const {
        const std::size_t size = info_.layout.bytes();
        return spectra.subspan(static_cast<std::size_t>(begin) * size,
                               static_cast<std::size_t>(end - begin) * size);
    }

    /// `first` counts from the start of the whole recording.
    void readInTurn(std::int64_t first, std::span<std::byte> spectra) const {
        const std::int64_t end = first + samplesIn(spectra);
        auto part = std::ranges::upper_bound(sequence_.parts, first, {},
                                             [](const auto& p) { return p.stretch.end(); });
        for (std::int64_t place = first; place < end; ++part) {
            const StoredStretch& stretch = part->stretch;
            const std::int64_t from = std::clamp(stretch.first, place, end);
            const std::int64_t to = std::min(stretch.end(), end);
            std::ranges::fill(slice(spectra, place - first, from - first), std::byte{0});
            if (from < to) {
                // Opened for each read, since a sequence may have more files than can be open.
                readSpectra(SampleFile(sequence_.files[part->file]->path), storages_[part->file],
                            selection_, stretch.stored + from - stretch.first,
                            slice(spectra, from - first, to - first));
            }
            place = to;
        }
    }

    Sequence sequence_;
    /// For each file, with the scenario's corrections.
    std::vector<Storage> storages_;
    Selection selection_;
    SourceInfo info_;
};

std::string samplesInWords(const StoredFile& file) {
    const Storage& storage = file.storage;
    const std::string_view integer = storage.firstSigned == 0 ? "signed" : "unsigned";
    std::string words =
        fmt::format("{}-bit {}", storage.bits, storage.bits == 32 ? "float" : integer);
    if (storage.polarizations > 1) {
        constexpr std::array names{" (Stokes)", " (AA and BB first)", ""};
        words += fmt::format(", {} polarizations{}", storage.polarizations,
                             names.at(static_cast<std::size_t>(productsOf(file))));
    }
    return words;
}

void describeBand(const StoredFile& file, Description& lines) {
    const Band& band = file.band;
    const auto megahertz = [](double hertz) { return fmt::format("{:.10g} MHz", hertz / 1e6); };
    if (file.observation.dm) {
        lines.emplace_back("Frequency", megahertz(band.frequencies.front()));
        lines.emplace_back("DM", fmt::format("{:.7g} pc/cm³", *file.observation.dm));
        return;
    }
    lines.emplace_back("Channels", fmt::format("{} of {}, {} first{}", band.channels(),
                                               formatFigure(band.channelWidth, "Hz"),
                                               file.ascending ? "lowest" : "highest",
                                               evenSpacing(band) ? "" : ", unevenly spaced"));
    lines.emplace_back("Centres", fmt::format("{} to {}", megahertz(band.frequencies.back()),
                                              megahertz(band.frequencies.front())));
    if (!file.deadChannels.empty()) {
        lines.emplace_back("Zero weight",
                           fmt::format("{} of the channels", file.deadChannels.size()));
    }
    if (band.coherentDm != 0) {
        lines.emplace_back("Coherent DM", fmt::format("{:.7g} pc/cm³", band.coherentDm));
    }
}

} // namespace

bool isRecording(const fs::path& file) {
    constexpr std::array extensions{".fil", ".tim", ".fits", ".sf"};
    return fileStartsWith(file, sigprocSignature) || fileStartsWith(file, fitsSignature) ||
           std::ranges::count(extensions, lowerCase(file.extension().string())) > 0;
}

std::shared_ptr<const Source> openRecording(const Scenario& scenario) {
    const std::vector<std::string>& paths = scenario.paths(fields().inputFiles);
    if (paths.empty()) {
        scenario.reject(fields().inputFiles, "names no file; give a filterbank or PSRFITS file");
    }
    if (namesVoltages(scenario)) {
        return openVoltageRecording(scenario);
    }
    return std::make_shared<Recording>(scenario, sequenceOf(paths));
}

std::string stampsOfRecording(const Scenario& scenario) {
    std::string lines;
    for (const std::string& path : scenario.paths(fields().inputFiles)) {
        if (struct stat status{}; stat(path.c_str(), &status) == 0) {
            lines += fmt::format("{}\t{:%FT%TZ}\t{}\n", status.st_size,
                                 fmt::gmtime(status.st_mtime), path);
        }
    }
    return lines;
}

Scenario recordingScenario(const std::vector<fs::path>& files) {
    if (std::optional<Scenario> dump = scenarioOfDump(files)) {
        return *std::move(dump);
    }
    Scenario scenario(fields().schema, files.front().string());
    scenario.set(fields().inputFiles, std::vector<std::string>(files.begin(), files.end()));
    return scenario;
}

std::optional<Scenario> adoptRecording(const std::vector<fs::path>& files) {
    if (files.empty() || !(std::ranges::all_of(files, isRecording) ||
                           std::ranges::all_of(files, isTelescopeVoltages))) {
        return std::nullopt;
    }
    return recordingScenario(files);
}

std::optional<Description> describeRecording(const fs::path& file) {
    if (!isRecording(file)) {
        return describeVoltages(file);
    }
    const std::shared_ptr<const StoredFile> stored = readHeader(file);
    const Sequence sequence = joinFiles({stored});
    const double sampleTime = stored->band.sampleTime;
    Description lines{
        {"Format", stored->format},
        {"Samples", fmt::format("{} of {}", sequence.samples(), formatFigure(sampleTime, "s"))},
        {"Duration", formatFigure(static_cast<double>(sequence.samples()) * sampleTime, "s")},
        {"Values", samplesInWords(*stored)}};
    describeBand(*stored, lines);
    describeObservation(stored->observation, lines);
    for (const std::string& warning : sequence.warnings) {
        lines.emplace_back("Warning", warning);
    }
    return lines;
}

} // namespace cw::burst
