#include "core/transponder/files/sample_writer.hpp"

#include "core/base/error.hpp"
#include "core/io/file_type.hpp"
#include "core/io/sigmf.hpp"
#include "core/transponder/model/digitizer.hpp"
#include "core/transponder/reply.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

namespace cw::transponder {
namespace {

constexpr std::size_t judgedSamples = 1 << 16;

bool isFloat(const SampleFormat& format) {
    return format.number == SampleFormat::Number::floating;
}

SampleFormat formatOf(const std::filesystem::path& file, const SampleFormat& own) {
    if (!isSigmfFile(file)) {
        const std::string name = formatOfExtension(file);
        return rawFormatNamed(name.empty() ? "cu8" : name);
    }
    return own.width == (isFloat(own) ? 2U : 8U) ? rawFormatNamed("cf32") : own;
}

} // namespace

SampleWriter::SampleWriter(const std::filesystem::path& file, const SignalInfo& signal,
                           const std::string& scenario, bool isRecording)
    : name_(file.string()), from_(signal.format), to_(formatOf(file, from_)),
      data_(filesWrittenAs(file).back()),
      isScaleInDoubt_(isRecording && !isFloat(to_) && (isFloat(from_) || from_.width > to_.width)) {
    const auto channels = static_cast<std::size_t>(signal.channels);
    if (signal.samples) {
        data_.reserve(static_cast<std::uint64_t>(*signal.samples) * channels * to_.size());
    }
    if (isSigmfFile(file)) {
        metadata_.emplace(filesWrittenAs(file).front())
            .write(sigmfMetadata(channels, signal.rate, replyFrequency - signal.offset,
                                 channels == 1
                                     ? "Transponders' replies"
                                     : "Transponders' replies: sum, difference and control",
                                 {.scenario = scenario}, to_));
    }
}

void SampleWriter::checkScale() {
    const std::vector<Complex> samples = std::exchange(firstSamples_, {});
    isScaleInDoubt_ = false;
    double power = 0;
    std::size_t clipped = 0;
    for (const Complex sample : samples) {
        power += std::isfinite(std::norm(sample)) ? std::norm(sample) : 0;
        clipped += std::max(std::abs(sample.real()), std::abs(sample.imag())) > 1 ? 1 : 0;
    }
    const double counts =
        std::sqrt(power / static_cast<double>(samples.size())) / Conversion(to_).scale;
    const bool clips = clipped > samples.size() / 10;
    if (clips || (counts > 0 && counts < 1)) {
        throw InputError(fmt::format(
            "{}: these samples would {} of {}; write .sigmf-meta or .cf32", name_,
            clips ? "clip at the full scale" : "vanish between the steps", inWords(to_)));
    }
}

void SampleWriter::write(std::span<const std::byte> samples) {
    const auto* bytes = reinterpret_cast<const char*>(samples.data());
    if (inWords(from_) == inWords(to_)) {
        data_.write({bytes, samples.size()});
        return;
    }
    std::vector<Complex> values(samples.size() / from_.size());
    convertSamples(Conversion(from_), bytes, values);
    if (isScaleInDoubt_) {
        const std::size_t count = std::min(values.size(), judgedSamples - firstSamples_.size());
        std::ranges::copy(std::span(values).first(count), std::back_inserter(firstSamples_));
    }
    if (firstSamples_.size() == judgedSamples) {
        checkScale();
    }
    std::vector<std::byte> stored(values.size() * to_.size());
    digitize(values, to_, stored.data());
    data_.write({reinterpret_cast<const char*>(stored.data()), stored.size()});
}

void SampleWriter::flush() {
    if (!firstSamples_.empty()) {
        checkScale();
    }
}

void SampleWriter::commit() {
    data_.commit();
    if (metadata_) {
        metadata_->commit();
    }
}

} // namespace cw::transponder
