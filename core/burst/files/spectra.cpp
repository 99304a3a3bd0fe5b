#include "core/burst/files/spectra.hpp"

#include "core/base/numbers.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cstring>
#include <limits>

namespace cw::burst {
namespace {

static_assert(std::endian::native == std::endian::little);

/// Values that are converted together, so that they stay in the cache.
constexpr std::int64_t batchValues = 1 << 17;

template <class T>
std::span<char> asChars(std::span<T> values) {
    return {reinterpret_cast<char*>(values.data()), values.size_bytes()};
}

template <class T>
void swapBytes(std::span<T> values) {
    const std::span<char> bytes = asChars(values);
    for (std::size_t i = 0; i < bytes.size(); i += sizeof(T)) {
        for (std::size_t j = 0; j < sizeof(T) / 2; ++j) {
            std::swap(bytes[i + j], bytes[i + sizeof(T) - 1 - j]);
        }
    }
}

template <unsigned Bits, bool HighFirst>
constexpr auto valuesIn(unsigned byte) {
    std::array<std::uint8_t, 8 / Bits> values{};
    for (unsigned i = 0; i < values.size(); ++i) {
        values[i] = (byte >> (HighFirst ? 8 - Bits * (i + 1) : Bits * i)) & ((1U << Bits) - 1);
    }
    return values;
}

template <unsigned Bits, bool HighFirst>
void unpack(std::span<const std::uint8_t> bytes, std::uint8_t* __restrict values) {
    static constexpr auto table = [] {
        std::array<std::array<std::uint8_t, 8 / Bits>, 256> all{};
        for (unsigned byte = 0; byte < all.size(); ++byte) {
            all[byte] = valuesIn<Bits, HighFirst>(byte);
        }
        return all;
    }();
    for (const unsigned byte : bytes) {
        // Only for two values a byte are vectors faster than the table.
        if constexpr (Bits == 4) {
            for (const std::uint8_t value : valuesIn<Bits, HighFirst>(byte)) {
                *values++ = value;
            }
        } else {
            std::memcpy(values, table[byte].data(), 8 / Bits);
            values += 8 / Bits;
        }
    }
}

template <bool HighFirst>
auto unpackerOf(int bits) {
    if (bits == 1) {
        return unpack<1, HighFirst>;
    }
    return bits == 2 ? unpack<2, HighFirst> : unpack<4, HighFirst>;
}

/// Turns one polarization's stored values into those meant: (stored ^ flip) * scale + offset.
struct Levels {
    /// Flipping the sign bit makes a signed value an unsigned one with an offset.
    unsigned flip = 0;
    std::vector<float> scales;
    std::vector<float> offsets;
};

template <bool Add, class T>
void convert(const T* stored, const Levels& levels, float* __restrict out) {
    for (std::size_t i = 0; i < levels.scales.size(); ++i) {
        float value = 0;
        if constexpr (std::is_same_v<T, float>) {
            value = stored[i];
        } else {
            value = static_cast<T>(stored[i] ^ levels.flip);
        }
        value = value * levels.scales[i] + levels.offsets[i];
        out[i] = Add ? out[i] + value : value;
    }
}

bool isScaled(const Storage& storage) {
    return storage.zero != 0 ||
           storage.scales.count + storage.offsets.count + storage.weights.count > 0;
}

/// Reads samples of one row, whose values unpack to T.
template <class T>
class RowReader {
public:
    RowReader(const SampleFile& file, const Storage& storage, Selection selection, std::int64_t row)
        : file_(file), storage_(storage), selection_(selection), rowStart_(storage.rowStart(row)),
          channels_(static_cast<std::size_t>(storage.channels)),
          perSample_(channels_ * static_cast<std::size_t>(storage.polarizations)) {}

    /// The one polarization as it is stored.
    void copy(std::size_t first, std::span<T> out) {
        if (storage_.polarizations == 1 && storage_.bits >= 8) {
            load(first * channels_, out);
            return;
        }
        inBatches(out.size(), [&](std::size_t done, std::size_t count) {
            if (storage_.polarizations == 1) {
                load((first + done) * channels_, out.subspan(done * channels_, count * channels_));
                return;
            }
            const T* stored = loadSelected(first + done, count);
            for (std::size_t i = 0; i < count; ++i) {
                std::copy_n(stored + i * perSample_, channels_, &out[(done + i) * channels_]);
            }
        });
    }

    void sum(std::size_t first, std::span<float> out) {
        const std::vector<Levels> levels = readLevels();
        inBatches(out.size(), [&](std::size_t done, std::size_t count) {
            const T* stored = loadSelected(first + done, count);
            for (std::size_t i = 0; i < count; ++i, stored += perSample_) {
                float* spectrum = &out[(done + i) * channels_];
                convert<false>(stored, levels[0], spectrum);
                for (std::size_t p = 1; p < levels.size(); ++p) {
                    convert<true>(stored + p * channels_, levels[p], spectrum);
                }
            }
        });
    }

private:
    void inBatches(std::size_t values, const auto& visit) const {
        const std::size_t samples = values / channels_;
        const std::size_t batch = std::max<std::size_t>(1, batchValues / perSample_);
        for (std::size_t done = 0; done < samples; done += batch) {
            visit(done, std::min(batch, samples - done));
        }
    }

    /// Returns the first value of the first polarization that is wanted.
    const T* loadSelected(std::size_t first, std::size_t count) {
        values_.resize(count * perSample_);
        load(first * perSample_, values_);
        return &values_[static_cast<std::size_t>(selection_.first) * channels_];
    }

    /// From the row's value `first` on.
    void load(std::size_t first, std::span<T> out) {
        const auto bits = static_cast<std::size_t>(storage_.bits);
        const std::uint64_t byte = rowStart_ + storage_.dataByte + first * bits / 8;
        if constexpr (sizeof(T) == 1) {
            if (bits < 8) {
                loadPacked(byte, first % (8 / bits), out);
                return;
            }
        }
        file_.readBytes(byte, asChars(out));
        if (storage_.highFirst) {
            swapBytes(out);
        }
    }

    /// Leaves out the first `skip` values of the first byte.
    void loadPacked(std::uint64_t byte, std::size_t skip, std::span<std::uint8_t> out) {
        const std::size_t perByte = 8 / static_cast<std::size_t>(storage_.bits);
        packed_.resize(divideUp(skip + out.size(), perByte));
        file_.readBytes(byte, asChars(std::span(packed_)));
        const auto unpacker =
            storage_.highFirst ? unpackerOf<true>(storage_.bits) : unpackerOf<false>(storage_.bits);
        if (packed_.size() * perByte == out.size()) {
            unpacker(packed_, out.data());
            return;
        }
        std::vector<std::uint8_t> whole(packed_.size() * perByte);
        unpacker(packed_, whole.data());
        std::copy_n(&whole[skip], out.size(), out.begin());
    }

    /// A column that holds one polarization's worth serves them all.
    [[nodiscard]] std::vector<double> column(const RowColumn& where, int polarization,
                                             double absent) const {
        if (where.count == 0) {
            std::vector<double> same(channels_, absent);
            return same;
        }
        const std::size_t first = static_cast<std::size_t>(polarization) * channels_;
        return readColumn(file_, rowStart_, where, where.count > channels_ ? first : 0, channels_);
    }

    [[nodiscard]] std::vector<Levels> readLevels() const {
        const std::vector<double> weights = column(storage_.weights, 0, 1);
        std::vector<Levels> all;
        for (int p = selection_.first; p < selection_.first + selection_.count; ++p) {
            const std::vector<double> scales = column(storage_.scales, p, 1);
            const std::vector<double> offsets = column(storage_.offsets, p, 0);
            const bool isSigned = p >= storage_.firstSigned && storage_.bits < 32;
            Levels& levels = all.emplace_back(
                Levels{isSigned ? 1U << static_cast<unsigned>(storage_.bits - 1) : 0,
                       std::vector<float>(channels_), std::vector<float>(channels_)});
            const double zero = storage_.zero + levels.flip;
            for (std::size_t i = 0; i < channels_; ++i) {
                const double weight =
                    weights[i] == 0 ? std::numeric_limits<double>::quiet_NaN() : weights[i];
                levels.scales[i] = static_cast<float>(scales[i] * weight);
                levels.offsets[i] = static_cast<float>((offsets[i] - zero * scales[i]) * weight);
            }
        }
        return all;
    }

    const SampleFile& file_;
    const Storage& storage_;
    Selection selection_;
    std::uint64_t rowStart_;
    std::size_t channels_;
    std::size_t perSample_;
    std::vector<std::uint8_t> packed_;
    std::vector<T> values_;
};

template <class T>
std::span<T> viewAs(std::span<std::byte> bytes) {
    return {reinterpret_cast<T*>(bytes.data()), bytes.size() / sizeof(T)};
}

void readRow(const SampleFile& file, const Storage& storage, Selection selection, std::int64_t row,
             std::size_t first, std::span<std::byte> spectra) {
    const std::span<float> floats = viewAs<float>(spectra);
    if (selection.type == SampleType::uint8) {
        RowReader<std::uint8_t>(file, storage, selection, row)
            .copy(first, viewAs<std::uint8_t>(spectra));
    } else if (storage.bits <= 8) {
        RowReader<std::uint8_t>(file, storage, selection, row).sum(first, floats);
    } else if (storage.bits == 16) {
        RowReader<std::uint16_t>(file, storage, selection, row).sum(first, floats);
    } else if (selection.count == 1 && !isScaled(storage)) {
        RowReader<float>(file, storage, selection, row).copy(first, floats);
    } else {
        RowReader<float>(file, storage, selection, row).sum(first, floats);
    }
}

template <class T>
std::vector<double> readNumbers(const SampleFile& file, std::uint64_t byte, std::size_t count) {
    std::vector<T> numbers(count);
    file.readBytes(byte, asChars(std::span(numbers)));
    swapBytes(std::span(numbers));
    return {numbers.begin(), numbers.end()};
}

} // namespace

Selection selectionOf(const Storage& storage, int first, int count) {
    const bool fits =
        storage.bits <= 8 && count == 1 && first < storage.firstSigned && !isScaled(storage);
    return {first, count, fits ? SampleType::uint8 : SampleType::float32};
}

void readSpectra(const SampleFile& file, const Storage& storage, Selection selection,
                 std::int64_t first, std::span<std::byte> spectra) {
    const std::size_t size = SpectrumLayout{selection.type, storage.channels}.bytes();
    while (!spectra.empty()) {
        const std::int64_t inRow = first % storage.rowSamples;
        const std::size_t count =
            std::min(spectra.size() / size, static_cast<std::size_t>(storage.rowSamples - inRow));
        readRow(file, storage, selection, first / storage.rowSamples,
                static_cast<std::size_t>(inRow), spectra.first(count * size));
        spectra = spectra.subspan(count * size);
        first += static_cast<std::int64_t>(count);
    }
}

std::vector<double> readColumn(const SampleFile& file, std::uint64_t rowStart,
                               const RowColumn& column, std::size_t first, std::size_t count) {
    const std::uint64_t byte = rowStart + column.byte;
    return column.isDouble ? readNumbers<double>(file, byte + first * sizeof(double), count)
                           : readNumbers<float>(file, byte + first * sizeof(float), count);
}

} // namespace cw::burst
