#include "core/burst/voltage/stored_voltages.hpp"

#include "core/base/error.hpp"
#include "core/io/stored_array.hpp"
#include "core/scenario/units.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>

namespace cw::burst {
namespace {

/// The values that are read at once, so that they stay in the cache.
constexpr std::size_t batchValues = 1 << 14;

/// The real part comes first, in the high bits.
Complex unpack(const char* bytes, std::size_t value, int bits) {
    if (bits == 4) {
        const auto byte = static_cast<std::int8_t>(bytes[value]);
        return {static_cast<float>(byte >> 4), static_cast<float>(((byte & 15) ^ 8) - 8)};
    }
    constexpr std::array levels{3.335875F, 1.0F, -1.0F, -3.335875F};
    const unsigned pair = static_cast<unsigned char>(bytes[value / 2]) >> (value % 2 == 0 ? 4 : 0);
    return {levels[pair >> 2 & 3], levels[pair & 3]};
}

template <std::size_t Size>
void gather(const char* from, std::size_t step, std::size_t count, char* to) {
#pragma GCC unroll 8
    for (std::size_t i = 0; i < count; ++i) {
        std::memcpy(to + i * Size, from + i * step * Size, Size);
    }
}

constexpr std::array gatherers{gather<1>, gather<2>, gather<4>, gather<8>, gather<16>};

/// One such value would spoil a whole segment.
void zeroNonFinite(std::span<Complex> values) {
    for (float& part : std::span(reinterpret_cast<float*>(values.data()), 2 * values.size())) {
        part = std::isfinite(part) ? part : 0;
    }
}

VoltageInfo infoOf(const VoltageFile& file) {
    const VoltageLayout& layout = file.layout;
    VoltageInfo info{.frequencies = {},
                     .rate = file.rate.value_or(0),
                     .polarizations = layout.polarizations,
                     .lowerSideband = file.lowerSideband,
                     .isReal = file.isReal(),
                     .interleaved = layout.toNextChannel < layout.toNextSample,
                     .observation = file.observation,
                     .warnings = file.warnings};
    const double width = info.channelWidth();
    const double spacing = file.bandwidth.value_or(layout.channels * width) / layout.channels;
    if (layout.channels > 1 && std::abs(spacing / width - 1) > 1e-3) {
        file.refuse(fmt::format("its channels are {} apart, but sampled as if {} wide; resample "
                                "them, or give voltage.rate if the header is wrong",
                                formatFigure(spacing, "Hz"), formatFigure(width, "Hz")));
    }
    for (int channel = 0; channel < layout.channels; ++channel) {
        const double offset = (channel - (layout.channels - 1) / 2.0) * width;
        info.frequencies.push_back(file.frequency.value_or(0) +
                                   (file.lowerSideband ? -offset : offset));
    }
    std::int64_t lost = 0;
    for (const VoltageBlock& block : file.blocks) {
        if (block.first > info.samples) {
            info.gaps.push_back({info.samples, block.first});
            lost += block.first - info.samples;
        }
        info.samples = block.first + block.count;
    }
    const std::string missing = formatFigure(static_cast<double>(lost) / info.rate, "s");
    if (lost > info.samples / 10 * 9) {
        file.refuse(fmt::format("lacks {} between its parts, which is most of the time; search "
                                "the parts one by one",
                                missing));
    }
    if (lost > 0) {
        info.warnings.push_back(
            fmt::format("{} of the voltages are missing, and are left out.", missing));
    }
    return info;
}

class StoredVoltages final : public Voltages {
public:
    explicit StoredVoltages(VoltageFile file)
        : file_(std::move(file)), info_(infoOf(file_)),
          conversion_(file_.blocks.front().file.format()) {
        conversion_.scale *= safeGain(*arrayOf(file_.blocks.front().file));
    }

    [[nodiscard]] const VoltageInfo& info() const override { return info_; }

    void read(const VoltageRows& rows) const override {
        const auto longest = static_cast<std::ptrdiff_t>(
            std::max<std::size_t>(batchValues / file_.layout.toNextSample, 64));
        std::vector<char> bytes;
        for (std::ptrdiff_t done = 0; done < rows.count;) {
            const std::int64_t first = rows.first + done;
            const auto next =
                std::ranges::upper_bound(file_.blocks, first, {}, &VoltageBlock::first);
            const VoltageBlock& block = *std::prev(next);
            const std::int64_t end = next == file_.blocks.end() ? info_.samples : next->first;
            const std::int64_t stored = block.first + block.count - first;
            const VoltageRows part = rows.part(
                done,
                std::min({rows.count - done, end - first, longest, stored > 0 ? stored : longest}));
            if (stored > 0) {
                readBlock(block, part, bytes);
            }
            for (int row = 0; stored <= 0 && row < part.rows; ++row) {
                std::ranges::fill(part.row(row), Complex());
            }
            done += part.count;
        }
    }

private:
    /// Rows whose values are mixed in the file are read together.
    void readBlock(const VoltageBlock& block, const VoltageRows& rows,
                   std::vector<char>& bytes) const {
        const VoltageLayout& layout = file_.layout;
        const auto startOf = [&](int row) {
            return block.start + (rows.first - block.first) * layout.toNextSample +
                   (rows.firstChannel + row / layout.polarizations) * layout.toNextChannel +
                   row % layout.polarizations * layout.toNextPolarization;
        };
        const int ofChannel =
            layout.toNextPolarization < layout.toNextSample ? layout.polarizations : 1;
        const int together = info_.interleaved ? rows.rows : ofChannel;
        const std::size_t perUnit = layout.packedBits == 2 ? 2 : 1;
        const std::size_t size = conversion_.format.size();
        for (int first = 0; first < rows.rows; first += together) {
            const std::size_t from = startOf(first) / perUnit;
            const std::size_t last =
                startOf(first + together - 1) + (rows.count - 1) * layout.toNextSample;
            bytes.resize((last / perUnit + 1 - from) * size);
            block.file.readRaw(from, bytes);
            for (int row = first; row < first + together; ++row) {
                convert(bytes.data(), startOf(row) - from * perUnit, rows.row(row));
            }
        }
    }

    void convert(const char* bytes, std::size_t start, std::span<Complex> row) const {
        const VoltageLayout& layout = file_.layout;
        if (layout.packedBits > 0) {
            for (std::size_t i = 0; i < row.size(); ++i) {
                row[i] = unpack(bytes, start + i * layout.toNextSample, layout.packedBits);
            }
            return;
        }
        // Values that lie together are converted as vectors.
        const std::size_t size = conversion_.format.size();
        std::array<char, 4096> together;
        for (std::size_t done = 0; done < row.size(); done += together.size() / size) {
            const std::size_t count = std::min(row.size() - done, together.size() / size);
            gatherers.at(std::countr_zero(size))(bytes +
                                                     (start + done * layout.toNextSample) * size,
                                                 layout.toNextSample, count, together.data());
            convertSamples(conversion_, together.data(), row.subspan(done, count));
        }
        if (conversion_.format.number == SampleFormat::Number::floating) {
            zeroNonFinite(row);
        }
    }

    VoltageFile file_;
    VoltageInfo info_;
    Conversion conversion_;
};

bool isSameSetup(const VoltageFile& a, const VoltageFile& b) {
    const auto setup = [](const VoltageFile& f) {
        return std::tuple(f.format, f.layout, f.rate, f.frequency, f.lowerSideband,
                          f.observation.startMjd, inWords(f.blocks.front().file.format()));
    };
    return setup(a) == setup(b);
}

} // namespace

VoltageLayout VoltageLayout::byTime(int channels, int polarizations, bool channelsLast) {
    const auto across = static_cast<std::size_t>(channels);
    const auto within = static_cast<std::size_t>(polarizations);
    return {channels, polarizations, across * within, channelsLast ? 1 : within,
            channelsLast ? across : 1};
}

void VoltageFile::refuse(std::string_view problem) const {
    throw InputError(fmt::format("{}: {}", path.string(), problem));
}

VoltageFile joinVoltageFiles(std::vector<VoltageFile> files) {
    for (VoltageFile& file : files) {
        std::erase_if(file.blocks, [](const VoltageBlock& block) { return block.count == 0; });
        if (file.blocks.empty()) {
            file.refuse("holds no whole block of samples; leave it out, or copy it again");
        }
    }
    std::ranges::sort(files, {}, [](const VoltageFile& f) { return f.blocks[0].first; });
    VoltageFile whole = files.front();
    for (const VoltageFile& file : std::span(files).subspan(1)) {
        if (!isSameSetup(file, whole)) {
            file.refuse(fmt::format("differs from {} in its start, band or format; name the files "
                                    "of one observation and one band",
                                    whole.path.string()));
        }
        whole.blocks.insert(whole.blocks.end(), file.blocks.begin(), file.blocks.end());
        whole.warnings.insert(whole.warnings.end(), file.warnings.begin(), file.warnings.end());
    }
    const std::int64_t origin = whole.blocks.front().first;
    std::int64_t former = -1;
    for (VoltageBlock& block : whole.blocks) {
        block.first -= origin;
        if (block.first <= std::exchange(former, block.first)) {
            block.file.refuse("has samples that do not follow those before them; name each file "
                              "once, and only those of one observation");
        }
    }
    if (whole.observation.startMjd && whole.rate) {
        *whole.observation.startMjd += static_cast<double>(origin) / *whole.rate / secondsPerDay;
    }
    return whole;
}

std::shared_ptr<const Voltages> storedVoltages(VoltageFile file) {
    return std::make_shared<StoredVoltages>(std::move(file));
}

} // namespace cw::burst
