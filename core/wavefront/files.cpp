#include "core/wavefront/files.hpp"

#include "core/run/listing_files.hpp"
#include "core/run/provenance.hpp"
#include "core/scenario/words.hpp"
#include "core/stream/intake.hpp"

#include <fmt/format.h>

namespace cw::wavefront {
namespace {

using hdf5::Element;

constexpr const char* summaryGroup = "/sensors";
/// What a queued job costs beside its pixels.
constexpr std::size_t jobBytes = 256;

std::string groupOf(std::size_t sensor) {
    return fmt::format("/sensor{}", sensor + 1);
}

} // namespace

FrameFiles::FrameFiles(const Scenario& scenario, const RunContext& context, bool waits)
    : sensors_(sensorsOf(scenario)), waits_(waits),
      keepsFrames_(std::ranges::count(context.products, "frames") > 0) {
    for (const std::filesystem::path& file : stream::otherDatasets(context)) {
        if (lowerCase(file.extension().string()) == ".csv") {
            tables_.emplace_back(file, std::vector<std::string>{"sensor", "frame", "time_s",
                                                                "missing_packets", "latency_s"});
        } else {
            openStore(file, scenario, context);
        }
    }
    keepsFrames_ = keepsFrames_ && !stores_.empty();
}

void FrameFiles::openStore(const std::filesystem::path& file, const Scenario& scenario,
                           const RunContext& context) {
    Store& store = stores_.emplace_back(file);
    const hdf5::File& out = store.out.file;
    writeProvenance(provenanceOf(scenario, context), out, store.out.output);
    for (std::size_t index = 0; index < sensors_.size(); ++index) {
        const std::string group = groupOf(index);
        out.createGroup(group).setAttribute("id", sensors_[index].id);
        if (keepsFrames_) {
            const std::size_t width = sensors_[index].width;
            const std::size_t height = sensors_[index].height;
            store.frames.push_back(out.createDataset(group + "/frames", Element::float32,
                                                     {0, height, width}, {1, height, width}));
            store.frames.back().setAttribute("units", "1");
            store.numbers.push_back(
                out.createDataset(group + "/frame_number", Element::int64, {0}, {1024}));
            store.numbers.back().setAttribute("units", "1");
        }
    }
}

void FrameFiles::add(const FrameEntry& entry, const stream::Block* block) {
    const bool hasPixels = keepsFrames_ && block != nullptr && entry.missingPackets == 0;
    if (tables_.empty() && !hasPixels) {
        return;
    }
    const std::span<const std::byte> bytes = hasPixels ? block->bytes : std::span<std::byte>();
    if (!waits_ && !queue_.hasRoom(jobBytes + bytes.size())) {
        ++lost_;
        return;
    }
    queue_.add(
        jobBytes + bytes.size(),
        [this, entry, copy = std::vector(bytes.begin(), bytes.end()),
         packing = hasPixels ? packingOf(sensors_[entry.sensor], *block) : radar::Packing()] {
            writeEntry(entry);
            if (!copy.empty()) {
                writeFrame(entry, packing, copy);
            }
        });
}

void FrameFiles::writeEntry(const FrameEntry& entry) {
    for (CsvWriter& table : tables_) {
        writeRow(table, std::array{static_cast<double>(entry.sensor + 1),
                                   static_cast<double>(entry.number), entry.time,
                                   static_cast<double>(entry.missingPackets), entry.latency});
    }
}

void FrameFiles::writeFrame(const FrameEntry& entry, const radar::Packing& packing,
                            std::span<const std::byte> bytes) {
    std::vector<Complex> row(packing.samples);
    std::vector<float> counts;
    counts.reserve(row.size() * packing.rows());
    for (int packet = 0; packet < packing.rows(); ++packet) {
        const std::size_t first = packing.partOf(packet, 0) * packing.conversion.format.width;
        convertSamples(packing.conversion, reinterpret_cast<const char*>(&bytes[first]), row);
        std::ranges::transform(row, std::back_inserter(counts),
                               [](Complex value) { return value.real(); });
    }
    for (Store& store : stores_) {
        store.out.output.reserve(counts.size() * sizeof(float) + jobBytes);
        store.frames[entry.sensor].append(1, std::as_bytes(std::span(counts)));
        store.numbers[entry.sensor].append(1, std::as_bytes(std::span(&entry.number, 1)));
    }
}

std::size_t FrameFiles::commit(const Summary& summary) {
    queue_.finish();
    for (Store& store : stores_) {
        storeListing(store.out, summaryGroup, summary.sensors);
        for (std::size_t index = 0; index < sensors_.size(); ++index) {
            const hdf5::Dataset latest =
                store.out.create(groupOf(index) + "/latest", Element::float32, "1",
                                 {{"y", static_cast<std::size_t>(sensors_[index].height)},
                                  {"x", static_cast<std::size_t>(sensors_[index].width)}});
            latest.write(latest.whole(), std::as_bytes(std::span(summary.latest[index])));
        }
        store.frames.clear();
        store.numbers.clear();
        store.out.file.close();
    }
    std::ranges::for_each(tables_, &CsvWriter::commit);
    std::ranges::for_each(stores_, [](Store& store) { store.out.output.commit(); });
    return lost_;
}

std::optional<Description> describeFrames(const std::filesystem::path& path) {
    if (!hdf5::hasSignature(path)) {
        return std::nullopt;
    }
    const hdf5::File file = openDatasetFile(path);
    if (file.attribute("format") != runFormat || !file.has(groupOf(0))) {
        return std::nullopt;
    }
    Description lines{{"Format", "Frames of wavefront sensors (HDF5)"}};
    for (std::size_t index = 0; file.has(groupOf(index)); ++index) {
        const std::string frames = groupOf(index) + "/frames";
        const std::string name = file.has(frames) ? frames : groupOf(index) + "/latest";
        lines.emplace_back(name, fmt::format("{}", fmt::join(file.dataset(name).shape(), " x ")));
    }
    std::ranges::copy(describeProvenance(file), std::back_inserter(lines));
    return lines;
}

} // namespace cw::wavefront
