#include "core/radar/files/outputs.hpp"

#include "core/io/sigmf.hpp"
#include "core/io/write_queue.hpp"
#include "core/radar/fields.hpp"
#include "core/radar/files/sink.hpp"
#include "core/scenario/words.hpp"
#include "core/stream/intake.hpp"

#include <fmt/format.h>

namespace cw::radar {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t mostQueuedBytes = std::size_t{128} << 20;
constexpr std::size_t pieceBytes = std::size_t{2} << 20;
constexpr std::size_t roomForReports = std::size_t{4} << 20;
/// They are listed in memory, at about 100 bytes each.
constexpr std::size_t mostTruthRows = 10'000'000;

Products chooseProducts(const Scenario& scenario, const RunContext& context) {
    const bool simulated =
        scenario.paths(fields().inputFiles).empty() && !hasOutsideSender(scenario);
    const std::vector<std::string> names =
        context.products.empty() ? outputProducts() : context.products;
    Products products(names.begin(), names.end());
    if (!simulated && context.products.empty()) {
        products.erase("samples");
        products.erase("truth");
    }
    if (!simulated && products.contains("truth")) {
        throw InputError(
            "a recording or a stream has no truth to write; leave it out of the products");
    }
    return products;
}

/// SigMF files are passed around, and nothing opens their scenario's files again.
std::string tomlWithoutFolders(Scenario scenario) {
    for (const Field* field : std::initializer_list<const Field*>{&fields().radar.waveformFile,
                                                                  &fields().input.waveform}) {
        scenario.set(*field, fs::path(scenario.word(*field)).filename().string());
    }
    for (const Field* field : {&fields().inputFiles, &fields().stream.files}) {
        std::vector<std::string> files = scenario.paths(*field);
        for (std::string& file : files) {
            file = fs::path(file).filename();
        }
        scenario.set(*field, files);
    }
    return toToml(scenario, ".");
}

/// The product that a CSV or NumPy file holds: its usual one, unless only the other is asked for.
std::string productOf(const RunContext& context, const char* usual, const char* other) {
    const auto asked = [&](const char* name) {
        return std::ranges::count(context.products, name) > 0;
    };
    return asked(other) && !asked(usual) ? other : usual;
}

Products heldBy(const fs::path& file, const Products& products, const RunContext& context) {
    const std::string extension = lowerCase(file.extension().string());
    if (extension == ".csv") {
        return {productOf(context, "reports", "truth")};
    }
    if (extension == ".npy") {
        return {productOf(context, "samples", "waveform")};
    }
    return isSigmfFile(file) ? Products{"samples", "waveform"} : products;
}

Products heldByAny(const Scenario& scenario, const RunContext& context) {
    const Products products = chooseProducts(scenario, context);
    Products held;
    for (const fs::path& file : stream::otherDatasets(context)) {
        held.merge(heldBy(file, products, context));
    }
    return held;
}

Extras extrasAmong(const Products& held) {
    return {held.contains("maps"), held.contains("samples")};
}

std::unique_ptr<Sink> openSink(const fs::path& file, const Scenario& scenario,
                               const RunContext& context, const Design& design) {
    const std::string extension = lowerCase(file.extension().string());
    const Products held = heldBy(file, chooseProducts(scenario, context), context);
    if (extension == ".csv") {
        return csvSink(file, held.contains("truth"));
    }
    if (extension == ".npy") {
        return (held.contains("samples") ? npySink : waveformSink)(file, design.sensor);
    }
    if (isSigmfFile(file)) {
        return sigmfSink(file, design.sensor, tomlWithoutFolders(scenario));
    }
    if (extension.starts_with(".sigmf")) {
        throw InputError(file.string() + ": end the name with .sigmf-meta, in lower case");
    }
    return hdf5Sink(file, design, held, provenanceOf(scenario, context));
}

void requireHeld(const RunContext& context, const Products& held) {
    for (const std::string& product : context.products) {
        if (!held.empty() && !held.contains(product)) {
            throw InputError(fmt::format(
                "--products: none of the data files can hold {}; add -o FILE.h5, or leave it out",
                product));
        }
    }
}

std::size_t queueBytes(const Design& design, std::size_t memory, bool isLive) {
    const std::size_t usual = memory > 0 ? std::min(memory / 16, mostQueuedBytes) : mostQueuedBytes;
    // A live frame that is let in must fit, or it would wait for the disk.
    return isLive ? std::max(usual, bulkOfFrame(design, {true, true}) + roomForReports) : usual;
}

} // namespace

std::vector<Format> outputFormats() {
    return {{{".h5", ".hdf5"}, "HDF5 dataset"},
            {{".csv"}, "Reports as CSV"},
            {{".sigmf-meta", ".sigmf-data"}, "Samples as SigMF"},
            {{".npy"}, "Samples as a NumPy array"},
            stream::packetFormat()};
}

std::vector<std::string> outputProducts() {
    return {"samples", "waveform", "maps", "reports", "truth"};
}

Extras extrasOf(const Scenario& scenario, const RunContext& context) {
    return extrasAmong(heldByAny(scenario, context));
}

std::size_t bulkOfFrame(const Design& design, Extras extras) {
    std::size_t samples = 0;
    std::size_t cells = 0;
    for (const BurstDesign& burst : design.bursts) {
        samples += design.sensor.channels * burst.plan.samplesPerStream();
        cells += design.beams() * burst.hypotheses.size() * burst.plan.mapSize();
    }
    return (extras.samples ? samples * sizeof(Complex) : 0) +
           (extras.levels ? cells * sizeof(float) : 0);
}

struct Outputs::State {
    State(const Design& design, std::size_t memory, bool live)
        : sensor(design.sensor), isLive(live), queue(queueBytes(design, memory, live)) {}

    /// Where a frame lies in the files. Those of a stream follow each other.
    [[nodiscard]] std::size_t placeOf(std::size_t frame) const {
        return sensor.frames == 0 ? framesWritten - 1 : frame;
    }

    template <class Job>
    void toEachSink(std::size_t bytes, Job job) {
        queue.add(bytes, [this, job = std::move(job)] {
            for (const auto& sink : sinks) {
                job(*sink);
            }
        });
    }

    const Sensor& sensor;
    bool isLive;
    std::size_t frameBytes = 0;
    /// Of a stream: whether the present frame is written, and the counts since the first that was.
    bool takesFrame = true;
    std::size_t firstFrame = 0;
    std::size_t framesWritten = 0;
    std::size_t framesLacking = 0;
    std::size_t framesDropped = 0;
    std::vector<std::unique_ptr<Sink>> sinks;
    /// By any of the sinks.
    Products held;
    /// Last, so that its thread ends before the sinks do.
    WriteQueue queue;
};

Outputs::Outputs(const Scenario& scenario, const RunContext& context, const Design& design)
    : state_(std::make_unique<State>(design, context.memory,
                                     stream::isLive(scenario, fields().stream))) {
    const std::vector<fs::path> files = stream::otherDatasets(context);
    if (files.size() < context.datasets.size() && !takesPackets(scenario)) {
        scenario.reject(fields().stream.source,
                        "is none, so there are no packets to write; set it to simulation");
    }
    State& out = *state_;
    out.held = heldByAny(scenario, context);
    requireHeld(context, out.held);
    for (const fs::path& file : files) {
        out.sinks.push_back(openSink(file, scenario, context, design));
    }
    out.frameBytes = bulkOfFrame(design, wanted());
    const std::size_t truthRows =
        scenario.items(targetSection) * countOf(scenario, fields().radar.frames);
    if (wantsTruth() && truthRows > mostTruthRows) {
        throw InputError(fmt::format("the truth would have {} rows, and the most is {}; leave it "
                                     "out of the products, or take fewer frames",
                                     truthRows, mostTruthRows));
    }
}

Outputs::~Outputs() = default;

Extras Outputs::wanted() const {
    return state_->takesFrame ? extrasAmong(state_->held) : Extras();
}

bool Outputs::wantsTruth() const {
    return state_->held.contains("truth");
}

void Outputs::beginFrame(std::size_t frame, std::span<const Gap> gaps) {
    State& out = *state_;
    if (out.frameBytes == 0) {
        return;
    }
    out.takesFrame = !out.isLive || out.queue.hasRoom(out.frameBytes + roomForReports);
    if (out.takesFrame) {
        out.firstFrame = out.framesWritten++ == 0 ? frame : out.firstFrame;
        out.toEachSink(gaps.size_bytes(), [frame, all = std::vector(gaps.begin(), gaps.end())](
                                              Sink& sink) { sink.addFrame(frame, all); });
    } else {
        ++out.framesDropped;
    }
    out.framesLacking = frame + 1 - out.firstFrame - out.framesWritten;
}

void Outputs::writeReports(Listing reports) {
    if (!reports.rows.empty() && state_->held.contains("reports")) {
        constexpr std::size_t overhead = 2048;
        const std::size_t bytes = reports.rows.size() * reports.columns.size() * sizeof(double);
        state_->toEachSink(overhead + bytes, [reports = std::move(reports)](Sink& sink) {
            sink.addReports(reports);
        });
    }
}

void Outputs::addWarnings(std::vector<std::string>& warnings) const {
    if (state_->framesDropped > 0) {
        warnings.push_back(
            fmt::format("The disk did not keep up with the samples or maps of {} frames.",
                        state_->framesDropped));
    }
    if (state_->framesLacking > 0) {
        warnings.push_back(fmt::format("The written samples or maps lack {} frames, and the rest "
                                       "follow each other. An HDF5 file has their true times.",
                                       state_->framesLacking));
    }
}

void Outputs::writeSamples(const Block& block, std::span<const Complex> samples) {
    State& out = *state_;
    const Sensor& sensor = out.sensor;
    const std::size_t step =
        divideUp(pieceBytes, block.channels * sensor.samples * sizeof(Complex));
    for (std::size_t frame = 0; frame < block.frames; ++frame) {
        const std::size_t burst =
            out.placeOf(block.firstFrame + frame) * sensor.bursts() + block.burst;
        for (std::size_t first = 0; first < sensor.pulses; first += step) {
            PulsePiece piece{burst * sensor.pulses + first, std::min(step, sensor.pulses - first),
                             block.firstChannel, block.channels};
            piece.samples.reserve(piece.pulses * block.channels * sensor.samples);
            for (std::size_t row = 0; row < piece.pulses * block.channels; ++row) {
                const std::size_t stream = frame * block.channels + row % block.channels;
                const std::size_t pulse = stream * sensor.pulses + first + row / block.channels;
                const auto values = samples.subspan(pulse * sensor.samples, sensor.samples);
                piece.samples.insert(piece.samples.end(), values.begin(), values.end());
            }
            const std::size_t bytes = piece.samples.size() * sizeof(Complex);
            out.toEachSink(bytes, [piece = std::move(piece)](Sink& sink) { sink.write(piece); });
        }
    }
}

void Outputs::writeMap(const MapIndex& index, std::vector<float> levels) {
    const std::size_t bytes = levels.size() * sizeof(float);
    MapIndex place = index;
    place.frame = state_->placeOf(index.frame);
    state_->toEachSink(
        bytes, [place, levels = std::move(levels)](Sink& sink) { sink.write(place, levels); });
}

void Outputs::commit(const Listing& reports, const Listing& truth) {
    state_->queue.finish();
    for (const auto& sink : state_->sinks) {
        sink->addReports(reports);
        sink->finish(truth);
    }
    for (const auto& sink : state_->sinks) {
        sink->commit();
    }
}

} // namespace cw::radar
