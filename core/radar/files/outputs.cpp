#include "core/radar/files/outputs.hpp"

#include "core/io/sigmf.hpp"
#include "core/io/write_queue.hpp"
#include "core/radar/fields.hpp"
#include "core/radar/files/sink.hpp"
#include "core/scenario/words.hpp"

#include <fmt/format.h>

namespace cw::radar {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t mostQueuedBytes = std::size_t{128} << 20;
constexpr std::size_t pieceBytes = std::size_t{2} << 20;
/// They are listed in memory, at about 100 bytes each.
constexpr std::size_t mostTruthRows = 10'000'000;

Products chooseProducts(const Scenario& scenario, const RunContext& context) {
    const bool simulated = scenario.paths(fields().inputFiles).empty();
    const std::vector<std::string> names =
        context.products.empty() ? outputProducts() : context.products;
    Products products(names.begin(), names.end());
    if (!simulated && context.products.empty()) {
        products.erase("samples");
        products.erase("truth");
    }
    if (!simulated && products.contains("truth")) {
        throw InputError("a recording has no truth to write; leave it out of the products");
    }
    return products;
}

/// SigMF files are passed around, and nothing opens their scenario's files again.
std::string tomlWithoutFolders(Scenario scenario) {
    for (const Field* field : std::initializer_list<const Field*>{&fields().radar.waveformFile,
                                                                  &fields().input.waveform}) {
        scenario.set(*field, fs::path(scenario.word(*field)).filename().string());
    }
    std::vector<std::string> files = scenario.paths(fields().inputFiles);
    for (std::string& file : files) {
        file = fs::path(file).filename();
    }
    scenario.set(fields().inputFiles, files);
    return toToml(scenario, ".");
}

/// The product that a CSV or NumPy file holds: its usual one, unless only the other is asked for.
std::string productOf(const RunContext& context, const char* usual, const char* other) {
    const auto asked = [&](const char* name) {
        return std::ranges::count(context.products, name) > 0;
    };
    return asked(other) && !asked(usual) ? other : usual;
}

void requireHeld(const RunContext& context, const Products& held) {
    for (const std::string& product : context.products) {
        if (!context.datasets.empty() && !held.contains(product)) {
            throw InputError(fmt::format(
                "--products: none of the data files can hold {}; add -o FILE.h5, or leave it out",
                product));
        }
    }
}

} // namespace

std::vector<Format> outputFormats() {
    return {{{".h5", ".hdf5"}, "HDF5 dataset"},
            {{".csv"}, "Reports as CSV"},
            {{".sigmf-meta", ".sigmf-data"}, "Samples as SigMF"},
            {{".npy"}, "Samples as a NumPy array"}};
}

std::vector<std::string> outputProducts() {
    return {"samples", "waveform", "maps", "reports", "truth"};
}

struct Outputs::State {
    State(const Sensor& described, std::size_t memory)
        : sensor(described),
          queue(memory > 0 ? std::min(memory / 16, mostQueuedBytes) : mostQueuedBytes) {}

    const Sensor& sensor;
    std::vector<std::unique_ptr<Sink>> sinks;
    /// By any of the sinks.
    Products held;
    /// Last, so that its thread ends before the sinks do.
    WriteQueue queue;
};

Outputs::Outputs(const Scenario& scenario, const RunContext& context, const Design& design)
    : state_(std::make_unique<State>(design.sensor, context.memory)) {
    const Products products = chooseProducts(scenario, context);
    State& out = *state_;
    Products& held = out.held;
    for (const fs::path& file : context.datasets) {
        const std::string extension = lowerCase(file.extension().string());
        if (extension == ".csv") {
            const std::string product = productOf(context, "reports", "truth");
            out.sinks.push_back(csvSink(file, product == "truth"));
            held.insert(product);
        } else if (extension == ".npy") {
            const std::string product = productOf(context, "samples", "waveform");
            out.sinks.push_back(
                (product == "samples" ? npySink : waveformSink)(file, design.sensor));
            held.insert(product);
        } else if (isSigmfFile(file)) {
            out.sinks.push_back(sigmfSink(file, design.sensor, tomlWithoutFolders(scenario)));
            held.insert({"samples", "waveform"});
        } else if (extension.starts_with(".sigmf")) {
            throw InputError(file.string() + ": end the name with .sigmf-meta, in lower case");
        } else {
            out.sinks.push_back(hdf5Sink(file, design, products, provenanceOf(scenario, context)));
            held.insert(products.begin(), products.end());
        }
    }
    requireHeld(context, held);
    const std::size_t truthRows = scenario.items(targetSection) * design.sensor.frames;
    if (wantsTruth() && truthRows > mostTruthRows) {
        throw InputError(fmt::format("the truth would have {} rows, and the most is {}; leave it "
                                     "out of the products, or take fewer frames",
                                     truthRows, mostTruthRows));
    }
}

Outputs::~Outputs() = default;

bool Outputs::wantsSamples() const {
    return state_->held.contains("samples");
}

bool Outputs::wantsMaps() const {
    return state_->held.contains("maps");
}

bool Outputs::wantsTruth() const {
    return state_->held.contains("truth");
}

void Outputs::writeSamples(const Block& block, std::span<const Complex> samples) {
    State& out = *state_;
    const Sensor& sensor = out.sensor;
    const std::size_t step =
        divideUp(pieceBytes, block.channels * sensor.samples * sizeof(Complex));
    for (std::size_t frame = 0; frame < block.frames; ++frame) {
        const std::size_t burst = (block.firstFrame + frame) * sensor.bursts() + block.burst;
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
            out.queue.add(bytes, [&out, piece = std::move(piece)] {
                for (const auto& sink : out.sinks) {
                    sink->write(piece);
                }
            });
        }
    }
}

void Outputs::writeMap(const MapIndex& index, std::vector<float> levels) {
    const std::size_t bytes = levels.size() * sizeof(float);
    state_->queue.add(bytes, [&out = *state_, index, levels = std::move(levels)] {
        for (const auto& sink : out.sinks) {
            sink->write(index, levels);
        }
    });
}

void Outputs::commit(const Listing& reports, const Listing& truth) {
    state_->queue.finish();
    for (const auto& sink : state_->sinks) {
        sink->finish(reports, truth);
    }
    for (const auto& sink : state_->sinks) {
        sink->commit();
    }
}

} // namespace cw::radar
