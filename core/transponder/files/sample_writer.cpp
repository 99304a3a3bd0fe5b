#include "core/transponder/files/sample_writer.hpp"

#include "core/io/file_type.hpp"
#include "core/io/sigmf.hpp"
#include "core/transponder/model/digitizer.hpp"
#include "core/transponder/reply.hpp"

namespace cw::transponder {
namespace {

SampleFormat formatOf(const std::filesystem::path& file, const SampleFormat& own) {
    if (!isSigmfFile(file)) {
        const std::string name = formatOfExtension(file);
        return rawFormatNamed(name.empty() ? "cu8" : name);
    }
    const bool isFloat = own.number == SampleFormat::Number::floating;
    return own.width == (isFloat ? 2U : 8U) ? rawFormatNamed("cf32") : own;
}

} // namespace

SampleWriter::SampleWriter(const std::filesystem::path& file, const SignalInfo& signal,
                           const std::string& scenario)
    : from_(signal.format), to_(formatOf(file, from_)), data_(filesWrittenAs(file).back()) {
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

void SampleWriter::write(std::span<const std::byte> samples) {
    const auto* bytes = reinterpret_cast<const char*>(samples.data());
    if (inWords(from_) == inWords(to_)) {
        data_.write({bytes, samples.size()});
        return;
    }
    std::vector<Complex> values(samples.size() / from_.size());
    convertSamples(Conversion(from_), bytes, values);
    std::vector<std::byte> stored(values.size() * to_.size());
    digitize(values, to_, stored.data());
    data_.write({reinterpret_cast<const char*>(stored.data()), stored.size()});
}

void SampleWriter::commit() {
    data_.commit();
    if (metadata_) {
        metadata_->commit();
    }
}

} // namespace cw::transponder
