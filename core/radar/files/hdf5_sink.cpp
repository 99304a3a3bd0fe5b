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

    void addFrame(std::size_t frame, std::span<const Gap> gaps) override {
        for (std::size_t burst = 0; burst < levels_.size(); ++burst) {
            levels_[burst].append(1, {});
            append(mapTimes_[burst], {sensor_.middleOf(frame, burst)});
        }
        const std::size_t pulses = sensor_.bursts() * sensor_.pulses;
        if (samples_ && pulseTimes_) {
            samples_->append(pulses, {});
            append(*pulseTimes_, timesOf(frame, pulses));
        }
        Listing lost{
            "Lost",
            {{"pulse", "", ""}, {"channel", "", ""}, {"sample", "", ""}, {"samples", "", ""}}};
        const auto real = [](std::size_t whole) { return static_cast<double>(whole); };
        for (const Gap& gap : gaps) {
            lost.rows.push_back({real(frames_ * pulses + gap.burst * sensor_.pulses + gap.pulse),
                                 real(gap.channel), real(gap.firstSample), real(gap.samples)});
        }
        addRows("/lost", lost, lost_);
        ++frames_;
    }

    void addReports(const Listing& reports) override {
        if (products_.contains("reports") && grows()) {
            addRows("/reports", reports, reports_);
        } else if (products_.contains("reports")) {
            storeListing(out_, "/reports", reports);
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

    void finish(const Listing& truth) override {
        if (products_.contains("truth")) {
            storeListing(out_, "/truth", truth);
        }
        samples_.reset();
        pulseTimes_.reset();
        for (std::vector<Dataset>* open : {&levels_, &mapTimes_, &reports_, &lost_}) {
            open->clear();
        }
        out_.file.close();
    }

    void commit() override { out_.output.commit(); }

private:
    [[nodiscard]] bool grows() const { return sensor_.frames == 0; }

    static void append(Dataset& dataset, const std::vector<double>& values) {
        dataset.append(values.size(), std::as_bytes(std::span(values)));
    }

    /// For a stream, the first dimension is empty, and grows.
    Dataset create(const std::string& name, Element element, const char* units,
                   const std::vector<Dimension>& dimensions, const hdf5::Shape& chunk = {1024}) {
        if (!grows()) {
            return out_.create(name, element, units, dimensions);
        }
        hdf5::Shape shape(dimensions.size());
        std::ranges::transform(dimensions, shape.begin(), &Dimension::size);
        Dataset dataset = out_.file.createDataset(name, element, shape, chunk);
        dataset.setAttribute("units", units);
        for (unsigned axis = 0; axis < dimensions.size(); ++axis) {
            dataset.setLabel(axis, dimensions[axis].label);
            if (dimensions[axis].scale != nullptr) {
                dataset.attachScale(axis, *dimensions[axis].scale);
            }
        }
        return dataset;
    }

    void addRows(const std::string& group, const Listing& listing, std::vector<Dataset>& columns) {
        if (columns.empty()) {
            std::ignore = out_.file.createGroup(group);
            for (const Listing::Column& column : listing.columns) {
                columns.push_back(create(group + '/' + column.key, Element::float64,
                                         column.unit.empty() ? "1" : column.unit.c_str(),
                                         {{"row", 0}}));
            }
        }
        std::vector<double> values(listing.rows.size());
        for (std::size_t index = 0; !values.empty() && index < columns.size(); ++index) {
            std::ranges::transform(listing.rows, values.begin(),
                                   [index](const std::vector<double>& row) { return row[index]; });
            append(columns[index], values);
        }
    }

    /// Of so many pulses from a frame's first.
    [[nodiscard]] std::vector<double> timesOf(std::size_t frame, std::size_t pulses) const {
        std::vector<double> times(pulses);
        for (std::size_t pulse = 0; pulse < pulses; ++pulse) {
            const std::size_t burst = pulse / sensor_.pulses;
            times[pulse] =
                sensor_.timeOf(frame + burst / sensor_.bursts(), burst % sensor_.bursts(),
                               static_cast<double>(pulse % sensor_.pulses));
        }
        return times;
    }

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
        constexpr std::size_t chunkSamples = 1 << 17;
        const Dataset& samples = samples_.emplace(
            create(exportedSamples, Element::complex64, "1",
                   {pulses, {"channel", sensor_.channels}, {"sample", sensor_.samples, &fastTime}},
                   {std::min(divideUp(chunkSamples, sensor_.samples), sensor_.pulses), 1,
                    sensor_.samples}));
        const Dataset& times = pulseTimes_.emplace(
            grows() ? create("/recording/time", Element::float64, "s", {pulses})
                    : out_.store("/recording/time", timesOf(0, pulses.size), "s", {pulses}));
        samples.attachScale(0, times);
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
        const Axis times{sensor_.middleOf(0, index), sensor_.framePeriod, sensor_.frames};
        const Dataset& time = mapTimes_.emplace_back(
            grows() ? create(group + "/time", Element::float64, "s", {{"time", 0}})
                    : out_.storeAxis(group, "time", times, "s"));
        const Dataset velocity =
            out_.storeAxis(group, "velocity", Axis::around(0, rows.step, rows.count), "m/s");
        const Dataset range = out_.storeAxis(group, "range", burst.range, "m");
        std::optional<Dataset> azimuth;
        if (sensor_.beamAzimuths.size() == design_.beams()) {
            azimuth = out_.store(group + "/azimuth", factsOf(sensor_).at("azimuths"), "deg",
                                 {{"beam", design_.beams()}});
        }
        return create(group + "/level", Element::float32, "dB",
                      {{"frame", sensor_.frames, &time},
                       {"beam", design_.beams(), azimuth ? &*azimuth : nullptr},
                       {"hypothesis", middles.size(), &middle},
                       {"velocity", rows.count, &velocity},
                       {"range", burst.range.count, &range}},
                      {1, 1, 1, rows.count, burst.range.count});
    }

    const Design& design_;
    const Sensor& sensor_;
    Products products_;
    hdf5::Writer out_;
    std::optional<Dataset> samples_;
    std::optional<Dataset> pulseTimes_;
    /// One for each pulse rate.
    std::vector<Dataset> levels_;
    std::vector<Dataset> mapTimes_;
    /// Of a stream: the columns of its tables, and its frames so far.
    std::vector<Dataset> reports_;
    std::vector<Dataset> lost_;
    std::size_t frames_ = 0;
};

} // namespace

std::unique_ptr<Sink> hdf5Sink(const std::filesystem::path& file, const Design& design,
                               const Products& products, const Provenance& provenance) {
    return std::make_unique<Hdf5Sink>(file, design, products, provenance);
}

} // namespace cw::radar
