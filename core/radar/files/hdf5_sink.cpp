#include "core/radar/files/sink.hpp"

#include "core/io/hdf5_writer.hpp"
#include "core/radar/files/container.hpp"
#include "core/run/listing_files.hpp"

namespace cw::radar {
namespace {

using hdf5::Dataset;
using hdf5::Dimension;
using hdf5::Element;

class Hdf5Sink final : public Sink {
public:
    Hdf5Sink(const std::filesystem::path& file, const Design& design, const Products& products,
             const Provenance& provenance)
        : design_(design), sensor_(design.sensor), products_(products), out_(file) {
        writeProvenance(provenance, out_.file, out_.output);
        beginRecording();
        if (products.contains("maps")) {
            const hdf5::Object group = out_.file.createGroup("/maps");
            for (std::size_t burst = 0; burst < design.bursts.size(); ++burst) {
                levels_.push_back(beginMaps(burst));
            }
        }
    }

    void write(const PulsePiece& piece) override {
        if (samples_) {
            samples_->write({{piece.firstPulse, piece.firstChannel, 0},
                             {piece.pulses, piece.channels, sensor_.samples}},
                            std::as_bytes(std::span(piece.samples)));
        }
    }

    void write(const MapIndex& index, std::span<const float> levels) override {
        if (!levels_.empty()) {
            const Dataset& maps = levels_.at(index.burst);
            maps.write({{index.frame, index.beam, index.hypothesis, 0, 0},
                        {1, 1, 1, maps.shape()[3], maps.shape()[4]}},
                       std::as_bytes(levels));
        }
    }

    void finish(const Listing& reports, const Listing& truth) override {
        if (products_.contains("reports")) {
            storeListing(out_, "/reports", reports);
        }
        if (products_.contains("truth")) {
            storeListing(out_, "/truth", truth);
        }
        samples_.reset();
        levels_.clear();
        out_.file.close();
    }

    void commit() override { out_.output.commit(); }

private:
    void beginRecording() {
        const hdf5::Object group = out_.file.createGroup("/recording");
        for (const auto& [name, numbers] : factsOf(sensor_)) {
            if (name != waveformFact) {
                group.setNumbers(name.c_str(), numbers);
            }
        }
        if ((products_.contains("waveform") || products_.contains("samples")) &&
            !sensor_.pulse.empty()) {
            out_.store("/recording/waveform", sensor_.pulse, "1",
                       {{"sample", sensor_.pulse.size()}});
        }
        if (!products_.contains("samples")) {
            return;
        }
        // First, so that a disk that is too small is found before the times fill the memory.
        const Dimension pulses{"pulse", pulsesIn(sensor_)};
        const Dataset fastTime = out_.storeAxis("/recording", "fast_time",
                                                {0, 1 / sensor_.sampleRate, sensor_.samples}, "s");
        samples_ = out_.create(
            exportedSamples, Element::complex64, "1",
            {pulses, {"channel", sensor_.channels}, {"sample", sensor_.samples, &fastTime}});
        std::vector<double> times(pulses.size);
        for (std::size_t pulse = 0; pulse < times.size(); ++pulse) {
            const std::size_t burst = pulse / sensor_.pulses;
            times[pulse] = sensor_.timeOf(burst / sensor_.bursts(), burst % sensor_.bursts(),
                                          static_cast<double>(pulse % sensor_.pulses));
        }
        samples_->attachScale(0, out_.store("/recording/time", times, "s", {pulses}));
    }

    Dataset beginMaps(std::size_t index) {
        const BurstDesign& burst = design_.bursts[index];
        const std::string group = "/maps/" + std::to_string(index);
        out_.file.createGroup(group).setNumbers("prf", std::array{sensor_.prfs[index]});
        std::vector<double> middles;
        std::vector<double> accelerations;
        for (const Hypothesis& hypothesis : burst.hypotheses) {
            middles.push_back(hypothesis.velocity.middle());
            accelerations.push_back(hypothesis.acceleration);
        }
        const Axis& rows = burst.hypotheses.front().velocity;
        const Dimension hypothesis{"hypothesis", middles.size()};
        out_.store(group + "/hypothesis_acceleration", accelerations, "m/s^2", {hypothesis});
        const Dataset middle =
            out_.store(group + "/hypothesis_velocity", middles, "m/s", {hypothesis});
        const Dataset time = out_.storeAxis(
            group, "time", {sensor_.middleOf(0, index), sensor_.framePeriod, sensor_.frames}, "s");
        const Dataset velocity =
            out_.storeAxis(group, "velocity", Axis::around(0, rows.step, rows.count), "m/s");
        const Dataset range = out_.storeAxis(group, "range", burst.range, "m");
        std::optional<Dataset> azimuth;
        if (sensor_.beamAzimuths.size() == design_.beams()) {
            azimuth = out_.store(group + "/azimuth", factsOf(sensor_).at("azimuths"), "deg",
                                 {{"beam", design_.beams()}});
        }
        return out_.create(group + "/level", Element::float32, "dB",
                           {{"frame", sensor_.frames, &time},
                            {"beam", design_.beams(), azimuth ? &*azimuth : nullptr},
                            {"hypothesis", middles.size(), &middle},
                            {"velocity", rows.count, &velocity},
                            {"range", burst.range.count, &range}});
    }

    const Design& design_;
    const Sensor& sensor_;
    Products products_;
    hdf5::Writer out_;
    std::optional<Dataset> samples_;
    /// One for each pulse rate.
    std::vector<Dataset> levels_;
};

} // namespace

std::unique_ptr<Sink> hdf5Sink(const std::filesystem::path& file, const Design& design,
                               const Products& products, const Provenance& provenance) {
    return std::make_unique<Hdf5Sink>(file, design, products, provenance);
}

} // namespace cw::radar
