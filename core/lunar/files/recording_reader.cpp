#include "core/io/csv_cells.hpp"
#include "core/io/stored_array.hpp"
#include "core/lunar/files/layout.hpp"
#include "core/lunar/files/recording.hpp"
#include "core/lunar/model/geometry.hpp"
#include "core/lunar/model/moon.hpp"
#include "core/run/provenance.hpp"
#include "core/scenario/units.hpp"
#include "core/scenario/words.hpp"

#include <fmt/format.h>

namespace cw::lunar {
namespace {

constexpr std::size_t mostRows = 1 << 20;
/// In seconds. Over a longer one the polynomial would leave an orbit by some of a wavelength.
constexpr double longestStep = 30;
/// In seconds; the orbit takes two hours.
constexpr double longestCollect = 7200;

class FileSamples final : public Samples {
public:
    FileSamples(std::filesystem::path path, hdf5::Dataset dataset)
        : path_(std::move(path)), array_(arrayOf(path_, std::move(dataset))) {
        SampleFormat format = array_->format();
        format.isComplex = true;
        conversion_ = Conversion(format);
        conversion_.scale = safeGain(*array_);
        if (format.number == SampleFormat::Number::unsignedInteger) {
            conversion_.middle = static_cast<float>(
                std::ldexp(conversion_.scale, 8 * static_cast<int>(format.width) - 1));
        }
    }

    [[nodiscard]] Conversion conversion() const override { return conversion_; }

    void read(std::size_t polarisation, SampleRange range, char* bytes) const override {
        hdf5::Slab slab{{polarisation, static_cast<std::size_t>(range.first), 0},
                        {1, range.count(), 2}};
        slab.start.resize(array_->shape().size());
        slab.count.resize(array_->shape().size());
        array_->read(slab, {bytes, array_->bytesOf(slab)});
        if (conversion_.format.number == SampleFormat::Number::floating) {
            requireFinite(polarisation, range, bytes);
        }
    }

private:
    void requireFinite(std::size_t polarisation, SampleRange range, const char* bytes) const {
        visitPart(conversion_.format, [&]<class Stored>(Stored /*part*/) {
            for (std::size_t part = 0; part < 2 * range.count(); ++part) {
                if (!std::isfinite(Stored::number(bytes + part * Stored::size))) {
                    throw InputError(fmt::format(
                        "{}: {}[{}, {}] is not a finite number; store 0 where samples are missing",
                        path_.string(), layout::samples, polarisation, range.first + part / 2));
                }
            }
        });
    }

    std::filesystem::path path_;
    std::shared_ptr<const StoredArray> array_;
    Conversion conversion_;
};

/// Nothing if there is no such attribute.
std::optional<double> numberIn(const hdf5::Object& group, const char* key, double least,
                               double most, const char* unit) {
    const std::optional<std::string> text = group.attribute(key);
    const std::optional<double> value = text ? csv::parseNumber(*text, '.') : std::nullopt;
    const bool inRange = value && *value >= least && *value <= most;
    if (text && !inRange) {
        group.refuse(fmt::format("has {} = {:.40}; store a number of {} from {:g} to {:g}", key,
                                 *text, unit, least, most));
    }
    return value;
}

void readAttributes(const hdf5::Object& group, Header& header) {
    const std::string known = std::to_string(layout::version);
    if (const std::string version = group.attribute("version").value_or(known); version != known) {
        group.refuse(fmt::format("has version {:.40}, and this program reads {}; open it with a "
                                 "newer Chirpwright",
                                 version, known));
    }
    for (const layout::Number& number : layout::numbers) {
        const auto value = numberIn(group, number.key, number.least, number.most, number.unit);
        if (!value) {
            group.refuse(
                fmt::format("has no attribute '{}'; store it in {}", number.key, number.unit));
        }
        header.*number.member = number.factor * *value;
    }
    const std::string sweep = lowerCase(group.attribute("sweep").value_or("up"));
    if (sweep != "up" && sweep != "down") {
        group.refuse(fmt::format("has sweep = {:.40}; store 'up' or 'down'", sweep));
    }
    header.sweep = sweep == "up" ? Sweep::up : Sweep::down;
    header.calibration = numberIn(group, "calibration", 1e-30, 1e30, "counts");
    header.vPhase = numberIn(group, "v_phase", -360, 360, "degrees").value_or(0) * degree;
    if (const std::optional<std::string> start = group.attribute("start")) {
        header.start = csv::parseTimeStamp(*start);
        if (!header.start) {
            group.refuse(fmt::format("has start = {:.40}; store a time such as "
                                     "\"2012-10-30T04:45:00Z\"",
                                     *start));
        }
    }
}

hdf5::Dataset required(const hdf5::File& file, const char* name, const char* meaning) {
    if (!file.has(name)) {
        file.refuse(fmt::format("has no {}; store {} there", name, meaning));
    }
    return file.dataset(name);
}

std::vector<double> readTimes(const hdf5::File& file, double duration) {
    const hdf5::Dataset dataset =
        required(file, layout::time, "the state vectors' seconds from the first sample");
    const hdf5::Shape& shape = dataset.shape();
    if (shape.size() != 1 || shape[0] < StateTable::fewestRows || shape[0] > mostRows) {
        dataset.refuse(fmt::format("has shape [{}]; store a list of {} to {} times",
                                   fmt::join(shape, ", "), StateTable::fewestRows, mostRows));
    }
    std::vector<double> times(shape[0]);
    dataset.read(dataset.whole(), times);
    for (std::size_t row = 1; row < times.size(); ++row) {
        if (const double step = times[row] - times[row - 1]; !(step > 0) || step > longestStep) {
            dataset.refuse(fmt::format("goes from {:g} to {:g} at row {}; store seconds that rise "
                                       "by at most {:g}",
                                       times[row - 1], times[row], row, longestStep));
        }
    }
    // The pulses that arrive first left the station up to 1.4 s before.
    if (times.front() > -1.5 || times.back() < duration - 1e-3) {
        dataset.refuse(fmt::format("runs from {:g} to {:g}; store seconds from the first sample "
                                   "that cover -1.5 to {:g}, for the light time and the samples",
                                   times.front(), times.back(), duration));
    }
    return times;
}

std::vector<Vec3> readColumn(const hdf5::File& file, const layout::Column& column,
                             std::size_t rows) {
    const hdf5::Dataset dataset = required(file, column.name, column.meaning);
    if (dataset.shape() != hdf5::Shape{rows, 3}) {
        dataset.refuse(fmt::format("has shape [{}]; store [{}, 3], a row for each time",
                                   fmt::join(dataset.shape(), ", "), rows));
    }
    if (column.least > 1 && dataset.holdsSinglePrecision()) {
        dataset.refuse(
            "is in single precision, which rounds by more than a wavelength; compute and "
            "store it as float64");
    }
    std::vector<Vec3> vectors(rows);
    dataset.read(dataset.whole(), std::span(&vectors.front().x, 3 * rows));
    for (std::size_t row = 0; row < rows; ++row) {
        if (const double size = length(vectors[row]);
            std::isnan(size) || size < column.least || size > column.most) {
            dataset.refuse(fmt::format("has a vector of length {:g} in row {}; store {}", size, row,
                                       column.meaning));
        }
    }
    return vectors;
}

/// At every row within the collect, and at its ends.
void checkPointing(const hdf5::Object& group, const Header& header) {
    const Geometry geometry(header, 0);
    for (const double row : header.states.time) {
        const double time = std::clamp(row, 0.0, header.duration());
        if (const double speed = length(geometry.velocity(time)); speed < 100 || speed > 3000) {
            group.refuse(fmt::format("has the receiver fly at {:g} m/s at {:g} s; store its orbit "
                                     "in metres and seconds",
                                     speed, time));
        }
        const Sight sight = geometry.echo(time).sight;
        if (!intersect(lunarSphere, sight.rx, sight.beam.boresight)) {
            group.refuse(fmt::format("has a boresight that misses the Moon at {:g} s; store it in "
                                     "Moon-fixed axes, and only samples of the ground",
                                     time));
        }
        if (!std::isfinite(length(sight.apertureLength))) {
            group.refuse(fmt::format("has an antenna_axis along the boresight at {:g} s; store one "
                                     "at right angles to it",
                                     time));
        }
    }
}

} // namespace

bool isRecording(const std::filesystem::path& path) {
    return hdf5::hasSignature(path) && hdf5::File::open(path).has(layout::samples);
}

Recording openRecording(const std::filesystem::path& path) {
    const hdf5::File file = openDatasetFile(path);
    hdf5::Dataset samples = required(file, layout::samples, "a lunar collect's samples");
    const hdf5::Shape shape = samples.shape();
    const std::optional<SampleFormat> format = samples.sampleFormat();
    if (!format || shape.size() != (format->isComplex ? 2 : 3) || shape[0] != polarisations ||
        (!format->isComplex && shape[2] != 2)) {
        samples.refuse(fmt::format("has shape [{}]; store numbers as [2, samples, 2], for H and V "
                                   "and for I and Q, or complex ones as [2, samples]",
                                   fmt::join(shape, ", ")));
    }
    Header header;
    header.samples = static_cast<std::int64_t>(shape[1]);
    const hdf5::Object group = file.group(layout::group);
    readAttributes(group, header);
    if (const std::optional<WaveformFault> fault = findFault(header)) {
        constexpr std::array places{"sample_rate", "pulse_length", "pulse_interval", "duration"};
        group.refuse(fmt::format(
            "has a {} that {}", places.at(static_cast<std::size_t>(fault->place)), fault->problem));
    }
    if (header.duration() > longestCollect) {
        samples.refuse(fmt::format("lasts {:g} s; split it into collects of at most {:g} s",
                                   header.duration(), longestCollect));
    }
    StateTable& states = header.states;
    states.time = readTimes(file, header.duration());
    for (const layout::Column& column : layout::columns) {
        if (column.member != &StateTable::antennaAxis || file.has(column.name)) {
            states.*column.member = readColumn(file, column, states.time.size());
        }
    }
    checkPointing(group, header);
    return {std::move(header), std::make_unique<FileSamples>(path, std::move(samples))};
}

std::optional<Description> describeRecording(const std::filesystem::path& path) {
    if (!isRecording(path)) {
        return std::nullopt;
    }
    const auto [header, samples] = openRecording(path);
    const Sight sight = Geometry(header, 0).echo(header.duration() / 2).sight;
    const Geodetic middle = toGeodetic(lunarSphere, sight.aim);
    Description lines{
        {"Content", "a continuous lunar bistatic recording, in H and V"},
        {"Duration", formatFigure(header.duration(), "s")},
        {"Samples",
         fmt::format("{} of {} at {}", header.samples, inWords(samples->conversion().format),
                     formatFigure(header.sampleRate, "Hz"))},
        {"Pulses",
         fmt::format("{} over {} at {}, every {}", formatFigure(header.pulseLength, "s"),
                     formatFigure(header.bandwidth, "Hz"), formatFigure(header.carrier, "Hz"),
                     formatFigure(header.pulseInterval, "s"))},
        {"Middle of the track", fmt::format("latitude {:.3f}°, longitude {:.3f}°",
                                            middle.latitude / degree, middle.longitude / degree)},
        {"Altitude", formatFigure(length(sight.rx) - moonRadius, "m")}};
    if (header.start) {
        lines.emplace_back("Start", formatInstant(*header.start));
    }
    return lines;
}

} // namespace cw::lunar
