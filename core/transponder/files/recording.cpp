#include "core/transponder/files/recording.hpp"

#include "core/io/file_type.hpp"
#include "core/io/npy.hpp"
#include "core/io/sigmf.hpp"
#include "core/io/signature.hpp"
#include "core/scenario/given.hpp"
#include "core/scenario/units.hpp"
#include "core/transponder/fields.hpp"
#include "core/transponder/files/pipe.hpp"
#include "core/transponder/files/soundings.hpp"
#include "core/transponder/files/wav.hpp"
#include "core/transponder/reply.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

namespace cw::transponder {
namespace {

namespace fs = std::filesystem;

class FileSignal final : public Signal {
public:
    FileSignal(SampleFile file, const SignalInfo& info) : file_(std::move(file)), info_(info) {}

    [[nodiscard]] const SignalInfo& info() const override { return info_; }

    std::size_t read(std::span<std::byte> bytes) override {
        const auto channels = static_cast<std::size_t>(info_.channels);
        const std::size_t count =
            std::min(bytes.size() / info_.sampleBytes(), file_.count() / channels - next_);
        file_.readRaw(next_ * channels,
                      {reinterpret_cast<char*>(bytes.data()), count * info_.sampleBytes()});
        next_ += count;
        return count;
    }

private:
    SampleFile file_;
    SignalInfo info_;
    std::size_t next_ = 0;
};

class WatchedSignal final : public Signal {
public:
    WatchedSignal(std::unique_ptr<Signal> signal, const Recording& recording)
        : signal_(std::move(signal)), lookout_(recording, recording.info) {}

    [[nodiscard]] const SignalInfo& info() const override { return signal_->info(); }
    [[nodiscard]] std::vector<std::string> warnings() const override { return signal_->warnings(); }

    std::size_t read(std::span<std::byte> bytes) override {
        const std::size_t count = signal_->read(bytes);
        lookout_.add(bytes.first(count * info().sampleBytes()));
        if (count == 0) {
            lookout_.finish();
        }
        return count;
    }

private:
    std::unique_ptr<Signal> signal_;
    Lookout lookout_;
};

/// Any bytes are samples, so these would only give silence.
void refuseOtherContent(const SampleFile& file) {
    const std::string start = firstBytes(file.path(), 4096);
    const auto isText = [](char c) { return (c >= ' ' && c <= '~') || c == '\r' || c == '\n'; };
    if (start.size() >= 16 && start.find('\n') != std::string::npos &&
        std::ranges::all_of(start, isText)) {
        file.refuse("is text; give the I/Q samples that a receiver recorded, as from rtl_sdr");
    }
    for (const char* mark : {"\x1f\x8b\x08", "PK\x03\x04", "\xfd\x37zXZ", "\x28\xb5\x2f\xfd"}) {
        if (start.starts_with(mark)) {
            file.refuse("is compressed; unpack it, or pipe it to `chirpwright decode -`");
        }
    }
}

void readRaw(const Scenario& scenario, Recording& recording) {
    std::string format = scenario.word(fields().input.format);
    format = format == "auto" ? formatOfExtension(recording.path) : format;
    SignalInfo& info = recording.info;
    info.format = rawFormatNamed(format.empty() ? "cu8" : format);
    info.channels = scenario.word(fields().input.channels) == "3" ? 3 : 1;
    if (isPipe(recording.path)) {
        return;
    }
    SampleFile& file = recording.file.emplace(recording.path);
    refuseOtherContent(file);
    file.setLayout({info.format,
                    {file.bytes() / info.sampleBytes(), static_cast<std::size_t>(info.channels)},
                    {{}}});
    if (file.bytes() % info.sampleBytes() != 0) {
        recording.warnings.push_back(cutSampleWarning(recording.name));
    }
}

/// Of a file that states its own format and shape.
void takeLayout(const Scenario& scenario, SampleFile file, Recording& recording) {
    const std::vector<std::size_t>& shape = file.shape();
    const std::size_t channels = shape.size() == 2 ? shape[1] : 1;
    if (shape.empty() || shape.size() > 2 || (channels != 1 && channels != 3) ||
        (channels == 3 && file.fortranOrder())) {
        file.refuse(fmt::format("has the shape [{}]; store one channel, or the sum, difference and "
                                "control as [sample, 3] in C order",
                                fmt::join(shape, ", ")));
    }
    const auto& f = fields().input;
    if (const std::string& format = scenario.word(f.format);
        format != "auto" && inWords(rawFormatNamed(format)) != inWords(file.format())) {
        scenario.reject(f.format, fmt::format("{} says that it holds {}; leave the format out",
                                              recording.name, inWords(file.format())));
    }
    if (const std::string& count = scenario.word(f.channels);
        count != "auto" && count != std::to_string(channels)) {
        scenario.reject(f.channels, fmt::format("{} says that it has {}; leave the channels out",
                                                recording.name, channels));
    }
    recording.isRaw = false;
    recording.info.format = file.format();
    recording.info.channels = static_cast<int>(channels);
    recording.file = std::move(file);
}

void readSigmf(const Scenario& scenario, Recording& recording) {
    SigmfRecording sigmf = openSigmf(recording.path);
    takeLayout(scenario, std::move(sigmf.samples), recording);
    recording.info.rate = sigmf.sampleRate.value_or(0);
    // Writers that know no frequency put 0.
    if (const double frequency = sigmf.frequency.value_or(0); frequency != 0) {
        recording.info.offset = replyFrequency - frequency;
    }
    if (std::ranges::any_of(sigmf.captures, [&](const SigmfCapture& capture) {
            return capture.frequency && capture.frequency != sigmf.frequency;
        })) {
        recording.warnings.push_back(
            recording.name + " was retuned between its captures. All are decoded as the first is.");
    }
}

void readLayout(const Scenario& scenario, Recording& recording) {
    const FileType type = isPipe(recording.path) ? FileType::raw : typeOf(recording.path);
    if (!isPipe(recording.path) && isWav(recording.path)) {
        WavRecording wav = openWav(recording.path);
        takeLayout(scenario, std::move(wav.samples), recording);
        recording.info.rate = wav.rate;
    } else if (type == FileType::raw) {
        readRaw(scenario, recording);
    } else if (type == FileType::npy) {
        takeLayout(scenario, openNpy(recording.path), recording);
    } else if (type == FileType::hdf5) {
        throw InputError(
            fmt::format("{0}: is HDF5, and not raw samples, SigMF or NumPy; if it is a "
                        "dataset of Chirpwright's, use `chirpwright run {0}`",
                        recording.name));
    } else if (isSigmfFile(recording.path)) {
        readSigmf(scenario, recording);
    } else {
        throw InputError(recording.name + ": is a SigMF archive; unpack it with `tar xf`, and name "
                                          "the .sigmf-meta file");
    }
}

void checkBand(const Scenario& scenario, const Recording& recording) {
    const SignalInfo& info = recording.info;
    if (!info.format.isComplex) {
        throw InputError(fmt::format("{}: holds {}; decoding takes complex samples, I and Q",
                                     recording.name, inWords(info.format)));
    }
    if (info.rate != 0 && (info.rate < 2e6 || info.rate > fields().input.rate.maximum)) {
        throw InputError(fmt::format("{}: has {} of samples, and decoding takes 2 MHz to 1 GHz; "
                                     "record it again, or give the true rate with --rate",
                                     recording.name, formatFigure(info.rate, "Hz")));
    }
    if (info.rate == 0 && info.offset != 0) {
        scenario.reject(fields().input.rate,
                        "is needed for samples that are not centred on 1090 MHz; give --rate");
    }
    if (info.offset != 0 && std::abs(info.offset) >= info.rate / 2) {
        scenario.reject(fields().input.frequency,
                        fmt::format("{} is centred on {} and is {} wide, so it misses 1090 MHz; if "
                                    "that centre is wrong, set the true one",
                                    recording.name,
                                    formatQuantity(replyFrequency - info.offset, Unit::hertz),
                                    formatFigure(info.rate, "Hz")));
    }
}

} // namespace

bool isPipe(const std::string& input) {
    std::error_code ignored;
    return input == "-" || fs::is_other(input, ignored);
}

Recording::Recording(const Scenario& scenario) {
    const std::vector<std::string>& files = scenario.paths(fields().inputFiles);
    if (files.size() != 1) {
        scenario.reject(fields().inputFiles,
                        fmt::format("names {} files; decode one at a time, or join raw files with "
                                    "`cat A B | chirpwright decode -`",
                                    files.size()));
    }
    path = files.front();
    name = path == "-" ? "standard input" : path;
    readLayout(scenario, *this);
    info.rate = given(scenario, fields().input.rate).value_or(info.rate);
    if (const auto frequency = given(scenario, fields().input.frequency)) {
        info.offset = replyFrequency - *frequency;
    }
    checkBand(scenario, *this);
    if (file) {
        info.samples = static_cast<std::int64_t>(file->count()) / info.channels;
        if (info.samples == 0) {
            file->refuse(file->bytes() == 0 ? "is empty; record or copy it again"
                                            : "holds no samples; record or copy it again");
        }
    }
}

std::unique_ptr<Signal> Recording::open(const std::stop_token& stop) const {
    return std::make_unique<WatchedSignal>(
        file ? std::make_unique<FileSignal>(*file, info) : openPipe(path, name, info, stop), *this);
}

} // namespace cw::transponder
