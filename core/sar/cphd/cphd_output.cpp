// Streams a cube into a CPHD file.

#include "core/io/atomic_file.hpp"
#include "core/sar/cphd/cphd.hpp"
#include "core/sar/cphd/cphd_file.hpp"
#include "core/sar/cphd/vector_maths.hpp"
#include "core/sar/cphd/written_channels.hpp"

#include <fmt/format.h>
#include <tbb/parallel_for.h>

namespace cw::sar::cphd {
namespace {

constexpr std::size_t alignment = 64;
/// Enough for the header's keys and the longest numbers.
constexpr std::size_t headerRoom = 512;
/// Samples are compensated and written in pieces of about this many.
constexpr std::size_t batchSamples = 1 << 19;

class CphdOutput final : public Output {
public:
    CphdOutput(const std::filesystem::path& path, const Subject& subject)
        : collection_(&subject.collection), channels_(path, subject), file_(path) {
        writeMetadata(describeInXml(channels_, subject));
        designFilters();
    }

    [[nodiscard]] bool takesSamples() const override { return true; }

    void writeSamples(PulseBlock block, std::span<const Complex> samples) override {
        const std::size_t length = collection_->frequency.count;
        const std::size_t batch = divideUp(batchSamples, length);
        for (const WrittenChannel& channel : channels_.all()) {
            const std::size_t end =
                std::min(block.first + block.count, channel.pulses.first + channel.pulses.count);
            for (std::size_t q = std::max(block.first, channel.pulses.first); q < end; q += batch) {
                const std::size_t row = channel.receiver * block.count + q - block.first;
                writeVectors(channel, {q, std::min(batch, end - q)}, &samples[row * length]);
            }
        }
    }

    void commit(const Images& /*images*/) override { file_.commit(); }

private:
    void writeMetadata(const XmlDocument& document) {
        const std::string xml = document.toString();
        const std::string marks = fmt::format("CLASSIFICATION := {}\nRELEASE_INFO := {}\n",
                                              document.root().text("CollectionID/Classification"),
                                              document.root().text("CollectionID/ReleaseInfo"));
        const std::size_t xmlByte = roundUp(headerRoom + marks.size(), alignment);
        const std::size_t pvpByte = roundUp(xmlByte + xml.size() + sectionEnd.size(), alignment);
        const std::size_t pvpSize = channels_.vectors() * sizeof(WrittenVector);
        const std::size_t signalSize =
            channels_.vectors() * collection_->frequency.count * sizeof(Complex);
        signalByte_ = roundUp(pvpByte + pvpSize, alignment);
        file_.reserve(signalByte_ + signalSize);
        const auto block = [](const char* name, std::size_t size, std::size_t first) {
            return fmt::format("{0}_BLOCK_SIZE := {1}\n{0}_BLOCK_BYTE_OFFSET := {2}\n", name, size,
                               first);
        };
        file_.writeAt(0,
                      fmt::format("{}1.1.0\n{}{}{}{}{}", signature,
                                  block("XML", xml.size(), xmlByte), block("PVP", pvpSize, pvpByte),
                                  block("SIGNAL", signalSize, signalByte_), marks, sectionEnd));
        file_.writeAt(xmlByte, xml + std::string(sectionEnd));
        for (const WrittenChannel& channel : channels_.all()) {
            file_.writeAt(pvpByte + channel.firstVector * sizeof(WrittenVector), pvpsOf(channel));
        }
    }

    [[nodiscard]] std::string pvpsOf(const WrittenChannel& channel) const {
        std::string bytes;
        for (std::size_t index = 0; index < channel.pulses.count; ++index) {
            auto set = std::bit_cast<std::array<char, sizeof(WrittenVector)>>(
                channels_.vector(channel, index));
            for (std::size_t word = 0; word < set.size(); word += wordBytes) {
                std::ranges::reverse(std::span(set).subspan(word, wordBytes));
            }
            bytes.append(set.data(), set.size());
        }
        return bytes;
    }

    /// Matched filters, scaled so that a unit point's samples average 1 over the channels' bands.
    void designFilters() {
        const std::size_t length = collection_->frequency.count;
        double inBand = 0;
        double energy = 0;
        for (const WrittenChannel& channel : channels_.all()) {
            inBand += static_cast<double>(channel.band.count);
            for (std::size_t k = 0; k < length; ++k) {
                energy += powerOf(collection_->waveform[channel.transmitter * length + k]);
            }
        }
        for (const std::complex<double> value : collection_->waveform) {
            filters_.emplace_back(energy > 0 ? inBand / energy * std::conj(value) : 0);
        }
    }

    void writeVectors(const WrittenChannel& channel, PulseBlock pulses, const Complex* samples) {
        const Collection& c = *collection_;
        const std::size_t length = c.frequency.count;
        buffer_.resize(std::max(buffer_.size(), pulses.count * length));
        tbb::parallel_for(std::size_t{0}, pulses.count, [&](std::size_t i) {
            const std::size_t q = pulses.first + i;
            const auto row = std::span(buffer_).subspan(i * length, length);
            applyFilter(samples + i * length, &filters_[channel.transmitter * length], row);
            advance(row, c.frequency,
                    channels_.delay(channel, q) -
                        c.referenceDelay[channel.receiver * c.pulses + q]);
            encode(row);
        });
        const std::size_t rowBytes = length * sizeof(Complex);
        file_.writeAt(signalByte_ +
                          (channel.firstVector + pulses.first - channel.pulses.first) * rowBytes,
                      {reinterpret_cast<const char*>(buffer_.data()), pulses.count * rowBytes});
    }

    const Collection* collection_;
    WrittenChannels channels_;
    AtomicFile file_;
    std::size_t signalByte_ = 0;
    /// [transmitter][frequency]
    std::vector<Complex> filters_;
    std::vector<Complex> buffer_;
};

} // namespace
} // namespace cw::sar::cphd

std::unique_ptr<cw::sar::Output> cw::sar::openCphdOutput(const std::filesystem::path& path,
                                                         const Subject& subject) {
    return std::make_unique<cphd::CphdOutput>(path, subject);
}
