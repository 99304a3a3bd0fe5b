#include "core/geometry/geodetic.hpp"
#include "core/io/hdf5_links.hpp"
#include "core/sar/files/fast_time.hpp"
#include "core/sar/files/recording.hpp"
#include "core/sweep/dataset.hpp"

#include <fmt/format.h>

#include <limits>

namespace cw::sar {
namespace {

using hdf5::Dataset;
using hdf5::Shape;

class Hdf5Recording final : public Recording {
public:
    Hdf5Recording(Place place, Dataset samples, SampleDomain domain)
        : place_(std::move(place)), samples_(std::move(samples)) {
        if (domain == SampleDomain::time) {
            toFrequency_.emplace(samples_.shape()[2], FftSign::forward);
        }
    }

    void read(std::size_t receiver, PulseBlock block, std::span<Complex> samples) override {
        const Shape& shape = samples_.shape();
        samples_.read({{receiver, block.first, 0}, {1, block.count, shape[2]}}, samples);
        if (const std::size_t bad = firstNonFinite(samples); bad < samples.size()) {
            place_.refuseNonFinite((receiver * shape[1] + block.first) * shape[2] + bad, shape);
        }
        if (toFrequency_) {
            (*toFrequency_)(samples, samples);
        }
    }

private:
    Place place_;
    Dataset samples_;
    std::optional<FastTimeTransform> toFrequency_;
};

/// Reads a file's datasets, checking each against the layout.
class CubeGroup {
public:
    explicit CubeGroup(const std::filesystem::path& path)
        : path_(path), file_(openDatasetFile(path)) {
        sweep::refuseDataset(file_);
        // A dead link cannot be opened, so it would pass for a missing dataset.
        for (const char* name : {"/cube", "/cube/samples", "/cube/echoes"}) {
            hdf5::requireWholeLinks(path, name);
        }
    }

    [[nodiscard]] const hdf5::File& file() const { return file_; }
    [[nodiscard]] Place place(const std::string& name) const { return {path_, name}; }

    /// `axes` names the dimensions, for messages.
    [[nodiscard]] Dataset open(const std::string& name, std::size_t rank, const char* axes) const {
        if (!file_.has(name)) {
            place(name).refuse(fmt::format("is missing; store it as {}", axes));
        }
        Dataset dataset = file_.dataset(name);
        if (dataset.shape().size() != rank) {
            dataset.refuse(fmt::format("has shape [{}]; store it as {}",
                                       fmt::join(dataset.shape(), ", "), axes));
        }
        return dataset;
    }

    /// T is Complex, or is made of doubles.
    template <class T>
    [[nodiscard]] std::vector<T> read(const std::string& name, const Shape& shape,
                                      const char* axes) const {
        const std::string wanted = fmt::format("{} = [{}]", axes, fmt::join(shape, ", "));
        const Dataset dataset = open(name, shape.size(), wanted.c_str());
        if (dataset.shape() != shape) {
            dataset.refuse(fmt::format("has shape [{}]; to match the samples, store it as {}",
                                       fmt::join(dataset.shape(), ", "), wanted));
        }
        using Number = std::conditional_t<std::is_same_v<T, Complex>, Complex, double>;
        std::size_t count = 1;
        for (const std::size_t size : shape) {
            count *= size;
        }
        std::vector<T> values(count * sizeof(Number) / sizeof(T));
        const std::span numbers(reinterpret_cast<Number*>(values.data()), count);
        dataset.read(dataset.whole(), numbers);
        if (const std::size_t bad = firstNonFinite(numbers); bad < count) {
            place(name).refuseNonFinite(bad, shape);
        }
        if constexpr (std::is_same_v<T, Vec3>) {
            requireWithinReach(place(name), values);
        }
        return values;
    }

    /// Refuses float32 where its rounding alone would scramble the phase. `turns` is the dataset's
    /// largest value in periods of the highest frequency.
    void requirePrecision(const std::string& name, double turns) const {
        const double rounding = turns * std::numeric_limits<float>::epsilon() / 2;
        if (rounding > 0.25 && file_.dataset(name).holdsSinglePrecision()) {
            place(name).refuse(fmt::format("is float32, whose rounding here is up to {:.2g} "
                                           "wavelengths; compute and store it as float64",
                                           rounding));
        }
    }

private:
    std::filesystem::path path_;
    hdf5::File file_;
};

Frame readFrame(const CubeGroup& cube) {
    const hdf5::Object group = cube.file().group("/cube");
    const std::string name = group.attribute("frame").value_or("local");
    for (std::size_t index = 0; index < frameNames.size(); ++index) {
        if (name == frameNames.at(index)) {
            return static_cast<Frame>(index);
        }
    }
    group.refuse(
        fmt::format("has the frame '{:.40}'; use one of {}", name, fmt::join(frameNames, ", ")));
}

std::vector<Vec3> readPositions(const CubeGroup& cube, const std::string& name, const Shape& shape,
                                const char* axes, double highestFrequency) {
    std::vector<Vec3> positions = cube.read<Vec3>(name, shape, axes);
    const double farthest = length(std::ranges::max(positions, {}, length));
    cube.requirePrecision(name, farthest * highestFrequency / speedOfLight);
    return positions;
}

void readPaths(const CubeGroup& cube, Collection& collection) {
    const char* const txAxes = "[transmitter, pulse, xyz]";
    const std::size_t pulses = collection.pulses;
    const double highest = collection.frequency.last();

    collection.transmitters = cube.open("/cube/tx_position", 3, txAxes).shape()[0];
    requireSaneSize(cube.place("/cube/tx_position"), collection.transmitters, pulses,
                    collection.frequency.count);
    collection.txPosition = readPositions(cube, "/cube/tx_position",
                                          {collection.transmitters, pulses, 3}, txAxes, highest);
    collection.rxPosition =
        readPositions(cube, "/cube/rx_position", {collection.receivers, pulses, 3},
                      "[receiver, pulse, xyz]", highest);
    collection.referenceDelay = cube.read<double>(
        "/cube/reference_delay", {collection.receivers, pulses}, "[receiver, pulse]");
    const double longest = std::abs(std::ranges::max(collection.referenceDelay, {},
                                                     [](double delay) { return std::abs(delay); }));
    if (constexpr double mostSeconds = 1e4; longest > mostSeconds) {
        cube.place("/cube/reference_delay")
            .refuse(fmt::format("reaches {:g}; give delays in seconds, within {:g} of 0", longest,
                                mostSeconds));
    }
    cube.requirePrecision("/cube/reference_delay", longest * highest);
}

std::vector<Complex> readWaveform(const CubeGroup& cube, const Shape& shape) {
    const std::string name = "/cube/waveform";
    if (!cube.file().has(name)) {
        std::vector<Complex> ones(shape[0] * shape[1], 1);
        return ones;
    }
    std::vector<Complex> waveform = cube.read<Complex>(name, shape, "[transmitter, frequency]");
    if (std::ranges::all_of(waveform, [](Complex value) { return value == Complex{}; })) {
        cube.place(name).refuse("is zero throughout; store the transmitted spectra, or leave it "
                                "out for ones");
    }
    return waveform;
}

Vec3 readSceneCenter(const CubeGroup& cube, Frame frame) {
    const std::string name = "/cube/scene_center";
    if (frame == Frame::local && !cube.file().has(name)) {
        return {};
    }
    const Vec3 center = cube.read<Vec3>(name, {3}, "[xyz]").front();
    constexpr double highestGround = 100e3;
    if (frame == Frame::local && std::abs(center.z) > highestGround) {
        cube.place(name).refuse(
            fmt::format("lies {:.0f} km from the local frame's ground at z = 0; "
                        "for positions on a body, give /cube the attribute "
                        "frame = 'earth' or 'moon'",
                        std::abs(center.z) / 1e3));
    }
    if (frame != Frame::local &&
        std::abs(length(center) - bodyOf(frame).equatorial) > highestGround) {
        cube.place(name).refuse(fmt::format("lies {:.0f} km from the centre of the {}; give a "
                                            "point on its surface as x, y, z in metres",
                                            length(center) / 1e3, nameOf(frame)));
    }
    return center;
}

/// The numbers of an attribute that is either absent or holds `count` of them within `limit`.
std::vector<double> readNumbers(const hdf5::Object& group, const char* key, std::size_t count,
                                double limit) {
    std::vector<double> numbers = group.numbers(key);
    const bool absent = numbers.empty() && !group.attribute(key);
    if (!absent && (numbers.size() != count || !std::ranges::all_of(numbers, [&](double number) {
                        return std::abs(number) <= limit;
                    }))) {
        group.refuse(fmt::format("has a bad attribute {}; give {} number(s) within {:g} of 0", key,
                                 count, limit));
    }
    return numbers;
}

Circumstances readCircumstances(const CubeGroup& cube, std::size_t pulses) {
    const hdf5::Object group = cube.file().group("/cube");
    Circumstances known;
    for (const auto& [key, text] : circumstanceTexts) {
        known.*text = group.attribute(key).value_or("");
    }
    if (const auto start = readNumbers(group, "start_time", 2, 4.5e9); !start.empty()) {
        const double whole = std::floor(start[0]);
        known.start =
            later(Instant(std::chrono::seconds(std::llround(whole))), start[0] - whole + start[1]);
    }
    if (cube.file().has("/cube/pulse_time")) {
        known.time = cube.read<double>("/cube/pulse_time", {pulses}, "[pulse]");
    }
    return known;
}

std::vector<std::size_t> readApertureStarts(const CubeGroup& cube, std::size_t pulses) {
    const std::string name = "/cube/aperture_starts";
    const std::size_t count = std::min(cube.open(name, 1, "[aperture]").shape()[0], pulses);
    std::vector<std::size_t> starts;
    double last = 0;
    for (const double pulse : cube.read<double>(name, {count}, "[aperture]")) {
        if (pulse <= std::exchange(last, pulse) || pulse >= static_cast<double>(pulses)) {
            cube.place(name).refuse(
                fmt::format("holds {}; give ascending pulses from 1 to {}", pulse, pulses - 1));
        }
        starts.push_back(static_cast<std::size_t>(pulse));
    }
    return starts;
}

std::vector<Vec3> readImageArea(const CubeGroup& cube, Vec3 sceneCenter) {
    constexpr std::size_t mostCorners = 1 << 16;
    const std::string name = "/cube/image_area";
    const char* const axes = "[corner, xyz]";
    std::vector<Vec3> corners = cube.read<Vec3>(
        name, {std::min(cube.open(name, 2, axes).shape()[0], mostCorners), 3}, axes);
    if (std::ranges::any_of(corners,
                            [&](Vec3 corner) { return distance(corner, sceneCenter) > 1e7; })) {
        cube.place(name).refuse("reaches over 10,000 km from the scene's centre; give corners in "
                                "metres, in the frame of the positions");
    }
    return corners;
}

std::vector<Beam> readBeams(const CubeGroup& cube, const Collection& collection) {
    const std::string name = "/cube/beams";
    std::vector<Beam> beams = cube.read<Beam>(name, {collection.receivers, collection.pulses, 3, 3},
                                              "[receiver, pulse, vector, xyz]");
    const auto bad = std::ranges::find_if(beams, [](const Beam& beam) {
        return std::abs(length(beam.boresight) - 1) > 0.01 ||
               length(beam.along) + length(beam.across) > 1e9;
    });
    if (bad != beams.end()) {
        const auto index = static_cast<std::size_t>(bad - beams.begin());
        cube.place(name).refuse(
            fmt::format("holds no beam at [{}, {}]; give a boresight of length 1, and "
                        "two vectors of 1 / sin(the angle to the edge)",
                        index / collection.pulses, index % collection.pulses));
    }
    return beams;
}

/// What a cube may lack.
void readExtras(const CubeGroup& cube, Collection& collection) {
    const hdf5::File& file = cube.file();
    for (const double height : readNumbers(file.group("/cube"), "ground_height", 1, 100e3)) {
        collection.groundHeight = height;
    }
    if (file.has("/cube/image_area")) {
        collection.imageArea = readImageArea(cube, collection.sceneCenter);
    }
    if (file.has("/cube/aperture_starts")) {
        collection.apertureStarts = readApertureStarts(cube, collection.pulses);
    }
    if (file.has("/cube/beams")) {
        collection.beams = readBeams(cube, collection);
    }
    collection.circumstances = readCircumstances(cube, collection.pulses);
}

/// Echoes sampled at other times would focus in the wrong place.
void checkFastTime(const CubeGroup& cube, const Axis& frequency) {
    const Axis expected = fastTimeAxis(frequency);
    const std::vector<double> times = cube.read<double>("/cube/time", {expected.count}, "[time]");
    for (std::size_t index = 0; index < times.size(); ++index) {
        if (std::abs(times[index] - expected.at(index)) > 0.25 * expected.step) {
            cube.place("/cube/time")
                .refuse(fmt::format("is {:.7g} s at index {}, but the frequencies imply {:.7g} s; "
                                    "sample at (t - K/2) / (K df) from the reference delay",
                                    times[index], index, expected.at(index)));
        }
    }
}

} // namespace

std::optional<SampleDomain> sampleDomainOf(const hdf5::File& file) {
    for (const SampleDomain domain : {SampleDomain::frequency, SampleDomain::time}) {
        if (file.has(samplesName(domain))) {
            return domain;
        }
    }
    return std::nullopt;
}

OpenedRecording openHdf5Cube(const std::filesystem::path& path) {
    const CubeGroup cube(path);
    const std::optional<SampleDomain> stored = sampleDomainOf(cube.file());
    if (!stored && cube.file().has("/image")) {
        cube.file().refuse("holds an image but no /cube/samples; focus the data that it came from");
    }
    const SampleDomain domain = stored.value_or(SampleDomain::frequency);
    Dataset samples = cube.open(samplesName(domain), 3,
                                domain == SampleDomain::time ? "[receiver, pulse, time]"
                                                             : "[receiver, pulse, frequency]");
    const Shape shape = samples.shape();
    const Place place = cube.place(samples.name());
    requireSaneSize(place, shape[0], shape[1], shape[2]);

    Collection collection;
    collection.frame = readFrame(cube);
    collection.receivers = shape[0];
    collection.pulses = shape[1];
    collection.frequency =
        uniformFrequencies(cube.place("/cube/frequency"),
                           cube.read<double>("/cube/frequency", {shape[2]}, "[frequency]"));
    readPaths(cube, collection);
    collection.waveform = readWaveform(cube, {collection.transmitters, shape[2]});
    collection.sceneCenter = readSceneCenter(cube, collection.frame);
    readExtras(cube, collection);
    if (domain == SampleDomain::time) {
        checkFastTime(cube, collection.frequency);
    }
    return {std::move(collection),
            std::make_unique<Hdf5Recording>(place, std::move(samples), domain)};
}

} // namespace cw::sar
