#include "core/radar/files/outputs.hpp"

#include "core/io/sigmf.hpp"
#include "core/io/write_queue.hpp"
#include "core/radar/fields.hpp"
#include "core/radar/files/sink.hpp"
#include "core/scenario/words.hpp"

namespace cw::radar {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t mostQueuedBytes = std::size_t{128} << 20;
constexpr std::size_t pieceBytes = std::size_t{2} << 20;

Products chooseProducts(const Scenario& scenario, const RunContext& context) {
    const bool simulated = scenario.paths(fields().inputFiles).empty();
    if (context.products.empty()) {
        return {simulated, true, true, true, simulated};
    }
    const auto asked = [&](const char* name) {
        return std::ranges::count(context.products, name) > 0;
    };
    if (asked("truth") && !simulated) {
        throw InputError("a recording has no truth to write; leave it out of the products");
    }
    return {asked("samples"), asked("samples") || asked("waveform"), asked("maps"),
            asked("reports"), asked("truth")};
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
    bool wantsSamples = false;
    bool wantsMaps = false;
    bool wantsTruth = false;
    /// Last, so that its thread ends before the sinks do.
    WriteQueue queue;
};

Outputs::Outputs(const Scenario& scenario, const RunContext& context, const Design& design)
    : state_(std::make_unique<State>(design.sensor, context.memory)) {
    const Products products = chooseProducts(scenario, context);
    const bool onlyWaveform = !context.products.empty() && products.waveform && !products.samples;
    State& out = *state_;
    for (const fs::path& file : context.datasets) {
        const std::string extension = lowerCase(file.extension().string());
        if (extension == ".csv") {
            const bool ofTruth = products.truth && !products.reports;
            out.sinks.push_back(csvSink(file, ofTruth));
            out.wantsTruth = out.wantsTruth || ofTruth;
        } else if (extension == ".npy" && onlyWaveform) {
            if (design.sensor.pulse.empty()) {
                throw InputError(file.string() + ": these samples have no waveform to write; leave "
                                                 "it out of the products");
            }
            out.sinks.push_back(waveformSink(file, design.sensor));
        } else if (extension == ".npy" || isSigmfFile(file)) {
            out.sinks.push_back(isSigmfFile(file) ? sigmfSink(file, design.sensor, toToml(scenario))
                                                  : npySink(file, design.sensor));
            out.wantsSamples = true;
        } else if (extension.starts_with(".sigmf")) {
            throw InputError(file.string() + ": end the name with .sigmf-meta, in lower case");
        } else {
            out.sinks.push_back(hdf5Sink(file, design, products, provenanceOf(scenario, context)));
            out.wantsSamples = out.wantsSamples || products.samples;
            out.wantsMaps = products.maps;
            out.wantsTruth = out.wantsTruth || products.truth;
        }
    }
}

Outputs::~Outputs() = default;

bool Outputs::wantsSamples() const {
    return state_->wantsSamples;
}

bool Outputs::wantsMaps() const {
    return state_->wantsMaps;
}

bool Outputs::wantsTruth() const {
    return state_->wantsTruth;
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
