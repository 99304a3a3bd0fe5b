#include "core/io/mat_file.hpp"
#include "core/io/signature.hpp"
#include "core/sar/files/recording.hpp"

#include <fmt/format.h>

namespace cw::sar {
namespace {

/// The struct `data` of a MAT file.
class GotchaStruct {
public:
    explicit GotchaStruct(const std::filesystem::path& path) : path_(path), file_(path) {
        if (std::ranges::none_of(file_.arrays(), [](const MatFile::Array& array) {
                return array.name.starts_with("data.");
            })) {
            refuseMissing({path_, "data"});
        }
    }

    [[nodiscard]] Place place(const char* name) const {
        return {path_, fmt::format("data.{}", name)};
    }

    [[nodiscard]] const MatFile::Array& matrix(const char* name) const {
        const auto found =
            std::ranges::find(file_.arrays(), place(name).name, &MatFile::Array::name);
        if (found == file_.arrays().end()) {
            refuseMissing(place(name));
        }
        if (found->shape.size() != 2) {
            place(name).refuse(
                fmt::format("has {} axes; save it as a matrix", found->shape.size()));
        }
        return *found;
    }

    [[nodiscard]] std::vector<double> readVector(const char* name, std::size_t count) const {
        const MatFile::Array& vector = matrix(name);
        if (vector.size != count || vector.isComplex) {
            place(name).refuse(fmt::format("is {}; with data.fp as frequencies x pulses, it must "
                                           "hold {} real numbers",
                                           fmt::join(vector.shape, " x "), count));
        }
        std::vector<double> values = file_.realParts(vector);
        if (const std::size_t bad = firstNonFinite(std::span(values)); bad < count) {
            place(name).refuseNonFinite(bad, {count});
        }
        return values;
    }

    /// MATLAB's columns are consecutive, so the values lie as [pulse][frequency].
    [[nodiscard]] std::vector<Complex> readPhaseHistory() const {
        const MatFile::Array& history = matrix("fp");
        std::vector<Complex> values = file_.values(history);
        if (const std::size_t bad = firstNonFinite(std::span(values)); bad < values.size()) {
            place("fp (as [pulse, frequency])")
                .refuseNonFinite(bad, {history.shape[1], history.shape[0]});
        }
        return values;
    }

private:
    [[noreturn]] static void refuseMissing(const Place& place) {
        place.refuse("is missing or holds no numbers; a Gotcha file has one struct 'data' with fp, "
                     "freq, x, y, z");
    }

    std::filesystem::path path_;
    MatFile file_;
};

/// Loads its samples when they are first wanted, which a check or another process's part never are.
class GotchaRecording final : public Recording {
public:
    GotchaRecording(std::filesystem::path path, hdf5::Shape shape)
        : path_(std::move(path)), shape_(std::move(shape)) {}

    void read(std::size_t /*receiver*/, PulseBlock block, std::span<Complex> samples) override {
        if (samples_.empty()) {
            const GotchaStruct data(path_);
            if (data.matrix("fp").shape != shape_) {
                Place{path_, "the file"}.refuse("changed while it was being read; run again");
            }
            samples_ = data.readPhaseHistory();
        }
        std::copy_n(&samples_.at(block.first * shape_[0]), samples.size(), samples.begin());
    }

private:
    std::filesystem::path path_;
    hdf5::Shape shape_;
    std::vector<Complex> samples_;
};

} // namespace

OpenedRecording openGotcha(const std::filesystem::path& path) {
    // HDF5 would blame its own version for a file that ends within its first header.
    if (fileStartsWith(path, "MATLAB 7.3") && std::filesystem::file_size(path) < 1024) {
        Place{path, "the file"}.refuse("is cut off; copy or save it again");
    }
    const GotchaStruct data(path);
    const MatFile::Array& history = data.matrix("fp");
    const std::size_t frequencies = history.shape[0];
    const std::size_t pulses = history.shape[1];
    requireSaneSize(data.place("fp"), 1, pulses, frequencies);
    constexpr std::size_t mostSamples = std::size_t{1} << 28;
    if (history.size > mostSamples) {
        data.place("fp").refuse(fmt::format("has {} samples, past the limit of {} for a MAT file; "
                                            "split it along pulses, or write it as HDF5",
                                            history.size, mostSamples));
    }
    if (!history.isComplex) {
        data.place("fp").refuse("is real; save the complex phase history");
    }

    Collection collection;
    collection.receivers = 1;
    collection.transmitters = 1;
    collection.pulses = pulses;
    collection.frequency =
        uniformFrequencies(data.place("freq"), data.readVector("freq", frequencies));
    collection.waveform.assign(frequencies, 1);
    const std::vector<double> x = data.readVector("x", pulses);
    const std::vector<double> y = data.readVector("y", pulses);
    const std::vector<double> z = data.readVector("z", pulses);
    for (std::size_t pulse = 0; pulse < pulses; ++pulse) {
        const Vec3 antenna{x[pulse], y[pulse], z[pulse]};
        collection.txPosition.push_back(antenna);
        // The file's r0 is this range rounded on its own, which would add to the phase error.
        collection.referenceDelay.push_back(2 * length(antenna) / speedOfLight);
    }
    requireWithinReach(data.place("x, y, z"), collection.txPosition);
    collection.rxPosition = collection.txPosition;
    return {std::move(collection), std::make_unique<GotchaRecording>(path, history.shape)};
}

} // namespace cw::sar
