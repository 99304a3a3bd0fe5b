#include "core/io/mat_file.hpp"
#include "core/sar/files/recording.hpp"

#include <fmt/format.h>
#include <matio.h>

#include <array>

namespace cw::sar {
namespace {

constexpr const char* expectedContent = "a Gotcha file has a struct 'data' with fp, freq, x, y, z";

/// matio reports some damage only to its log, and carries on. hdf5::lock() guards this.
bool matioComplained = false;

/// The struct `data` of a MAT file. Use it under hdf5::lock(), as version 7.3 files are HDF5.
class GotchaStruct {
public:
    explicit GotchaStruct(std::filesystem::path path) : path_(std::move(path)) {
        matioComplained = false;
        // The message is const in some versions of matio and not in others.
        Mat_LogInitFunc("chirpwright", [](int level, auto* /*message*/) {
            matioComplained |= level <= MATIO_LOG_LEVEL_WARNING;
        });
        file_.reset(Mat_Open(path_.c_str(), MAT_ACC_RDONLY));
        // matio takes a file too short for a header for version 4, which has no structs.
        const mat_ft version = file_ ? Mat_GetVersion(file_.get()) : MAT_FT_UNDEFINED;
        requireIntact(version == MAT_FT_MAT73 ||
                      (version == MAT_FT_MAT5 && matFileReachesItsEnd(path_)));
        data_.reset(Mat_VarReadInfo(file_.get(), "data"));
        requireIntact(true);
        if (!data_ || data_->class_type != MAT_C_STRUCT) {
            Place{path_, "data"}.refuse(fmt::format("is missing; {}", expectedContent));
        }
        if (sizeOf(*data_) != 1) {
            Place{path_, "data"}.refuse("is an array of structs; save each in a file of its own");
        }
    }

    [[nodiscard]] Place place(const char* name) const {
        return {path_, fmt::format("data.{}", name)};
    }

    /// A matrix of floating-point numbers, with no values before load().
    [[nodiscard]] matvar_t& field(const char* name) const {
        matvar_t* found = Mat_VarGetStructFieldByName(data_.get(), name, 0);
        if (found == nullptr) {
            place(name).refuse(fmt::format("is missing; {}", expectedContent));
        }
        if (found->rank != 2 ||
            (found->class_type != MAT_C_SINGLE && found->class_type != MAT_C_DOUBLE)) {
            place(name).refuse("is not a matrix of numbers; save it as single or double");
        }
        return *found;
    }

    [[nodiscard]] std::vector<double> readVector(const char* name, std::size_t count) const {
        matvar_t& vector = field(name);
        if (sizeOf(vector) != count || vector.isComplex != 0) {
            place(name).refuse(fmt::format("is {} x {}; with data.fp as frequencies x pulses, it "
                                           "must hold {} real numbers",
                                           vector.dims[0], vector.dims[1], count));
        }
        load(vector);
        std::vector<double> values(count);
        for (std::size_t index = 0; index < count; ++index) {
            values[index] = valueAt(vector, vector.data, index);
        }
        if (const std::size_t bad = firstNonFinite(std::span(values)); bad < count) {
            place(name).refuseNonFinite(bad, {count});
        }
        return values;
    }

    /// MATLAB's columns are consecutive, so the values lie as [pulse][frequency].
    [[nodiscard]] std::vector<Complex> readPhaseHistory() const {
        matvar_t& matrix = field("fp");
        if (matrix.isComplex == 0) {
            place("fp").refuse("is real; save the complex phase history");
        }
        load(matrix);
        const auto& parts = *static_cast<const mat_complex_split_t*>(matrix.data);
        std::vector<Complex> values(sizeOf(matrix));
        for (std::size_t index = 0; index < values.size(); ++index) {
            values[index] = {static_cast<float>(valueAt(matrix, parts.Re, index)),
                             static_cast<float>(valueAt(matrix, parts.Im, index))};
        }
        if (const std::size_t bad = firstNonFinite(std::span(values)); bad < values.size()) {
            place("fp (as [pulse, frequency])")
                .refuseNonFinite(bad, {matrix.dims[1], matrix.dims[0]});
        }
        return values;
    }

private:
    static std::size_t sizeOf(const matvar_t& variable) {
        std::size_t size = 1;
        for (const std::size_t extent : std::span(variable.dims, variable.rank)) {
            size *= extent;
        }
        return size;
    }

    static double valueAt(const matvar_t& variable, const void* values, std::size_t index) {
        return variable.class_type == MAT_C_SINGLE ? static_cast<const float*>(values)[index]
                                                   : static_cast<const double*>(values)[index];
    }

    void load(matvar_t& variable) const {
        requireIntact(Mat_VarReadDataAll(file_.get(), &variable) == 0 && variable.data != nullptr);
    }

    void requireIntact(bool succeeded) const {
        if (!succeeded || matioComplained) {
            Place{path_, "the file"}.refuse(
                "is cut off, damaged or not in MAT format; copy or save it again");
        }
    }

    std::filesystem::path path_;
    std::unique_ptr<mat_t, decltype(&Mat_Close)> file_{nullptr, Mat_Close};
    std::unique_ptr<matvar_t, decltype(&Mat_VarFree)> data_{nullptr, Mat_VarFree};
};

class GotchaRecording final : public Recording {
public:
    GotchaRecording(std::vector<Complex> samples, std::size_t frequencies)
        : samples_(std::move(samples)), frequencies_(frequencies) {}

    void read(std::size_t /*receiver*/, PulseBlock block, std::span<Complex> samples) override {
        std::copy_n(&samples_.at(block.first * frequencies_), samples.size(), samples.begin());
    }

private:
    std::vector<Complex> samples_;
    std::size_t frequencies_;
};

} // namespace

OpenedRecording openGotcha(const std::filesystem::path& path) {
    const auto held = hdf5::lock();
    const GotchaStruct data(path);
    const std::size_t frequencies = data.field("fp").dims[0];
    const std::size_t pulses = data.field("fp").dims[1];
    requireSaneSize(data.place("fp"), 1, pulses, frequencies);
    constexpr std::size_t mostSamples = std::size_t{1} << 28;
    if (pulses * frequencies > mostSamples) {
        data.place("fp").refuse(fmt::format("has {} samples, past the limit of {} for a MAT file; "
                                            "split it along pulses, or write it as HDF5",
                                            pulses * frequencies, mostSamples));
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
    collection.rxPosition = collection.txPosition;
    return {std::move(collection),
            std::make_unique<GotchaRecording>(data.readPhaseHistory(), frequencies)};
}

} // namespace cw::sar
