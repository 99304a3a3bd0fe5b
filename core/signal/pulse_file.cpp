#include "core/signal/pulse_file.hpp"

#include "core/base/error.hpp"
#include "core/io/csv.hpp"
#include "core/io/file_cache.hpp"
#include "core/io/npy.hpp"
#include "core/io/sigmf.hpp"
#include "core/scenario/words.hpp"
#include "core/signal/pulse_table.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <list>
#include <mutex>

namespace cw {
namespace {

namespace fs = std::filesystem;

/// As many as there can be transmitters.
constexpr std::size_t remembered = 16;

[[noreturn]] void refuse(const fs::path& file, std::string_view problem) {
    throw InputError(fmt::format("{}: {}", file.string(), problem));
}

bool hasExtension(const fs::path& file, std::initializer_list<const char*> extensions) {
    return std::ranges::count(extensions, lowerCase(file.extension().string())) > 0;
}

void checkLength(const fs::path& file, std::size_t samples) {
    if (samples > mostPulseSamples) {
        refuse(file, fmt::format("has {} samples; cut out one pulse of at most {}", samples,
                                 mostPulseSamples));
    }
}

std::vector<Complex> readAll(const SampleFile& file) {
    std::vector<Complex> samples(file.count());
    file.read(0, samples);
    return samples;
}

std::vector<Complex> pulseOfArray(const SampleFile& array) {
    std::vector<std::size_t> shape = array.shape();
    std::erase(shape, 1);
    const bool paired =
        !array.format().isComplex && shape.size() == 2 && (shape[0] == 2 || shape[1] == 2);
    if (shape.size() > 1 && !paired) {
        array.refuse(fmt::format("has the shape ({}); save one pulse, as a vector or as two real "
                                 "columns, I and Q",
                                 fmt::join(array.shape(), ", ")));
    }
    const std::size_t count = array.count() / (paired ? 2 : 1);
    checkLength(array.path(), count);
    std::vector<Complex> values = readAll(array);
    if (paired) {
        const bool inColumns = shape[1] == 2;
        for (std::size_t i = 0; i < count; ++i) {
            values[i] = {values[inColumns ? 2 * i : i].real(),
                         values[inColumns ? 2 * i + 1 : count + i].real()};
        }
        values.resize(count);
    }
    return values;
}

/// Notes each file that the pulse depends on, before it is read.
StoredPulse readStored(const fs::path& file, std::vector<FileStamp>& sources) {
    sources.emplace_back(file);
    if (isSigmfFile(file)) {
        for (const fs::path& part : filesBehind(file)) {
            sources.emplace_back(part);
        }
        const SigmfRecording recording = openSigmf(file);
        if (const std::size_t channels = recording.samples.shape()[1]; channels > 1) {
            refuse(file, fmt::format("has {} channels; save the pulse as one", channels));
        }
        checkLength(file, recording.samples.count());
        return {readAll(recording.samples), recording.sampleRate};
    }
    if (hasExtension(file, {".npy", ".npz"})) {
        return {pulseOfArray(openNpy(file))};
    }
    if (hasExtension(file, {".sigmf"})) {
        refuse(file, "is a SigMF archive; unpack it with tar, and name its .sigmf-meta file");
    }
    if (!hasExtension(file, {".csv", ".tsv", ".txt"})) {
        refuse(file, "is not a file of samples; name a .csv, .npy or .sigmf-meta file");
    }
    StoredPulse pulse = pulseOfTable(CsvTable(file));
    checkLength(file, pulse.samples.size());
    return pulse;
}

struct Entry {
    std::vector<FileStamp> sources;
    std::shared_ptr<const SampledPulse> pulse;
};

Entry readEntry(const fs::path& file) {
    Entry entry;
    StoredPulse stored = readStored(file, entry.sources);
    try {
        entry.pulse = std::make_shared<const SampledPulse>(std::move(stored.samples), stored.rate);
    } catch (const InputError& error) {
        refuse(file, error.what());
    }
    return entry;
}

} // namespace

bool isPulseFile(const fs::path& file) {
    if (!hasExtension(file, {".csv", ".tsv"})) {
        return isSigmfFile(file) || hasExtension(file, {".npy", ".sigmf"});
    }
    try {
        const SampleFile table(file);
        std::string start(std::min<std::uint64_t>(table.bytes(), 1 << 14), '\0');
        table.readBytes(0, start);
        if (start.size() < table.bytes()) {
            start = start.substr(0, start.rfind('\n'));
        }
        return !listsPositions(CsvTable(std::move(start), file.string()));
    } catch (const InputError&) {
        return true; // reading all of it will name the fault, if there is one
    }
}

std::shared_ptr<const SampledPulse> readPulse(const fs::path& file) {
    static std::mutex mutex;
    static std::list<Entry> recent;
    const std::scoped_lock lock(mutex);
    const auto known = std::ranges::find_if(recent, [&](const Entry& entry) {
        return entry.sources.front().file == file &&
               std::ranges::all_of(entry.sources, [](const FileStamp& stamp) {
                   return stamp == FileStamp(stamp.file);
               });
    });
    if (known == recent.end()) {
        recent.push_front(readEntry(file));
        recent.resize(std::min(recent.size(), remembered));
    } else {
        recent.splice(recent.begin(), recent, known);
    }
    return recent.front().pulse;
}

} // namespace cw
