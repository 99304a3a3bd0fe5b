#include "core/radar/files/sink.hpp"

#include "core/io/npy.hpp"
#include "core/radar/files/facts.hpp"
#include "core/run/listing_files.hpp"

#include <fmt/format.h>

namespace cw::radar {
namespace {

namespace fs = std::filesystem;

std::string_view bytesOf(std::span<const Complex> samples) {
    return {reinterpret_cast<const char*>(samples.data()), samples.size_bytes()};
}

/// Samples as [pulse][sample][channel].
class SigmfSink final : public Sink {
public:
    SigmfSink(const std::vector<fs::path>& files, const Sensor& sensor, std::string scenario)
        : sensor_(sensor), scenario_(std::move(scenario)), metadata_(files.front()),
          data_(files.back()) {
        data_.reserve(pulsesIn(sensor) * pulseValues() * sizeof(Complex));
    }

    using Sink::write;
    void write(const PulsePiece& piece) override {
        pulses_ = std::max(pulses_, piece.firstPulse + piece.pulses);
        const std::uint64_t start = piece.firstPulse * pulseValues() * sizeof(Complex);
        if (sensor_.channels == 1) {
            data_.writeAt(start, bytesOf(piece.samples));
            return;
        }
        interleaved_.resize(pulseValues());
        const std::span room(reinterpret_cast<char*>(interleaved_.data()),
                             pulseValues() * sizeof(Complex));
        const Complex* from = piece.samples.data();
        for (std::size_t pulse = 0; pulse < piece.pulses; ++pulse) {
            // The other channels come in other blocks, and lie between these.
            if (piece.channels < sensor_.channels) {
                data_.readAt(start + pulse * room.size(), room);
            }
            for (std::size_t channel = 0; channel < piece.channels; ++channel) {
                Complex* to = &interleaved_[piece.firstChannel + channel];
                for (std::size_t sample = 0; sample < sensor_.samples; ++sample) {
                    to[sample * sensor_.channels] = *from++;
                }
            }
            data_.writeAt(start + pulse * room.size(), bytesOf(interleaved_));
        }
    }

    void finish(const Listing& /*truth*/) override {
        SigmfExtension extension{factsOf(sensor_), scenario_};
        extension.numbers.erase("sample_rate");
        const std::string description =
            fmt::format("Radar echoes: {} pulses of {} samples, without the time between them",
                        pulses_, sensor_.samples);
        metadata_.write(sigmfMetadata(sensor_.channels, sensor_.sampleRate, sensor_.carrier,
                                      description, extension));
    }

    void commit() override {
        data_.commit();
        metadata_.commit();
    }

private:
    [[nodiscard]] std::size_t pulseValues() const { return sensor_.channels * sensor_.samples; }

    const Sensor& sensor_;
    std::string scenario_;
    std::size_t pulses_ = 0;
    AtomicFile metadata_;
    AtomicFile data_;
    std::vector<Complex> interleaved_;
};

class NpySink final : public Sink {
public:
    NpySink(const fs::path& file, const Sensor& sensor)
        : sensor_(sensor), file_(file), start_(header().size()) {
        file_.reserve(placeOf(pulsesIn(sensor), 0));
    }

    using Sink::write;
    void write(const PulsePiece& piece) override {
        pulses_ = std::max(pulses_, piece.firstPulse + piece.pulses);
        const std::size_t together = piece.channels == sensor_.channels ? piece.pulses : 1;
        const std::size_t values = piece.channels * sensor_.samples;
        for (std::size_t pulse = 0; pulse < piece.pulses; pulse += together) {
            file_.writeAt(
                placeOf(piece.firstPulse + pulse, piece.firstChannel),
                bytesOf(std::span(piece.samples).subspan(pulse * values, together * values)));
        }
    }

    void finish(const Listing& /*truth*/) override { file_.writeAt(0, header()); }
    void commit() override { file_.commit(); }

private:
    /// Its padding has room for any count of pulses.
    [[nodiscard]] std::string header() const {
        return NpyWriter<Complex>::header(
            sensor_.channels == 1 ? std::vector{pulses_, sensor_.samples}
                                  : std::vector{pulses_, sensor_.channels, sensor_.samples});
    }

    [[nodiscard]] std::uint64_t placeOf(std::size_t pulse, std::size_t channel) const {
        return start_ + (pulse * sensor_.channels + channel) * sensor_.samples * sizeof(Complex);
    }

    const Sensor& sensor_;
    AtomicFile file_;
    std::size_t pulses_ = 0;
    std::size_t start_;
};

class WaveformSink final : public Sink {
public:
    WaveformSink(const fs::path& file, const Sensor& sensor) : file_(file, {sensor.pulse.size()}) {
        file_.write(sensor.pulse);
    }

    void commit() override { file_.commit(); }

private:
    NpyWriter<Complex> file_;
};

class CsvSink final : public Sink {
public:
    CsvSink(const fs::path& file, bool ofTruth) : table_(file, {}), ofTruth_(ofTruth) {}

    void addReports(const Listing& reports) override {
        if (!ofTruth_) {
            add(reports);
        }
    }

    void finish(const Listing& truth) override {
        if (ofTruth_) {
            add(truth);
        }
    }

    void commit() override { table_.commit(); }

private:
    void add(const Listing& listing) {
        if (!std::exchange(hasHeader_, true)) {
            writeListing(table_, listing);
            return;
        }
        for (const std::vector<double>& row : listing.rows) {
            writeRow(table_, row);
        }
        table_.flush();
    }

    CsvWriter table_;
    bool ofTruth_;
    bool hasHeader_ = false;
};

} // namespace

std::unique_ptr<Sink> sigmfSink(const fs::path& file, const Sensor& sensor,
                                const std::string& scenario) {
    return std::make_unique<SigmfSink>(filesWrittenAs(file), sensor, scenario);
}

std::unique_ptr<Sink> npySink(const fs::path& file, const Sensor& sensor) {
    return std::make_unique<NpySink>(file, sensor);
}

std::unique_ptr<Sink> waveformSink(const fs::path& file, const Sensor& sensor) {
    if (sensor.pulse.empty()) {
        throw InputError(file.string() +
                         ": these samples have no waveform to write; leave it out of the products");
    }
    return std::make_unique<WaveformSink>(file, sensor);
}

std::unique_ptr<Sink> csvSink(const fs::path& file, bool ofTruth) {
    return std::make_unique<CsvSink>(file, ofTruth);
}

} // namespace cw::radar
