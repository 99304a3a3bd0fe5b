#include "core/io/sample_file.hpp"

#include "core/base/error.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cstring>
#include <limits>

namespace cw {
namespace {

/// Samples that are converted together, so that their bytes stay in the cache.
constexpr std::size_t batch = 1 << 15;

/// IEEE 754 binary16.
struct Half {
    std::uint16_t bits;

    explicit operator float() const {
        const std::uint32_t magnitude = bits & 0x7fffU;
        const std::uint32_t sign = (bits & 0x8000U) << 16U;
        const std::uint32_t special = magnitude >= 0x7c00U ? 0x7f800000U : 0;
        return std::bit_cast<float>(sign | special | magnitude << 13U) * 0x1p112F;
    }
};

template <class T, bool swapped>
float load(const char* bytes) {
    std::array<char, sizeof(T)> copy{};
    std::memcpy(copy.data(), bytes, sizeof(T));
    if constexpr (swapped) {
        std::ranges::reverse(copy);
    }
    return static_cast<float>(std::bit_cast<T>(copy));
}

template <class T, bool swapped>
void convertParts(const SampleFormat& format, const char* bytes, std::span<Complex> out) {
    const bool scaled = std::is_integral_v<T> && format.fullScale;
    const float scale = scaled ? std::ldexp(1.0F, 1 - 8 * int{sizeof(T)}) : 1;
    const float middle = scaled && std::is_unsigned_v<T> ? 1 : 0;
    const auto part = [&](std::size_t i) {
        return load<T, swapped>(bytes + i * sizeof(T)) * scale - middle;
    };
    if (format.isComplex) {
        for (std::size_t i = 0; i < out.size(); ++i) {
            out[i] = {part(2 * i), part(2 * i + 1)};
        }
    } else {
        for (std::size_t i = 0; i < out.size(); ++i) {
            out[i] = part(i);
        }
    }
}

/// Converts from whichever of the types has the format's width.
template <class... T>
void convertFrom(const SampleFormat& format, const char* bytes, std::span<Complex> out) {
    const bool swapped = format.order != std::endian::native;
    const auto attempt = [&]<class Part>(Part /*type*/) {
        if (sizeof(Part) == format.width) {
            (swapped ? convertParts<Part, true> : convertParts<Part, false>)(format, bytes, out);
        }
    };
    (attempt(T{}), ...);
}

/// The place, with the first index fastest, of what is at `index` with the last index fastest.
std::size_t transposed(std::size_t index, std::span<const std::size_t> shape) {
    std::size_t place = 0;
    for (std::size_t axis = shape.size(); axis-- > 0;) {
        place = place * shape[axis] + index % shape[axis];
        index /= shape[axis];
    }
    return place;
}

} // namespace

void convertSamples(const SampleFormat& format, std::span<const char> bytes,
                    std::span<Complex> out) {
    switch (format.number) {
    case SampleFormat::Number::signedInteger:
        convertFrom<std::int8_t, std::int16_t, std::int32_t, std::int64_t>(format, bytes.data(),
                                                                           out);
        break;
    case SampleFormat::Number::unsignedInteger:
        convertFrom<std::uint8_t, std::uint16_t, std::uint32_t, std::uint64_t>(format, bytes.data(),
                                                                               out);
        break;
    case SampleFormat::Number::floating:
        convertFrom<Half, float, double>(format, bytes.data(), out);
        break;
    }
}

SampleFile::SampleFile(std::filesystem::path file) : file_(std::move(file)) {
    std::error_code error;
    bytes_ = std::filesystem::file_size(file_, error);
    if (error) {
        refuse(fmt::format("cannot be read ({}); check the name", error.message()));
    }
    stream_.open(file_, std::ios::binary);
    if (!stream_) {
        refuse("cannot be opened; check its permissions");
    }
}

void SampleFile::refuse(std::string_view problem) const {
    throw InputError(fmt::format("{}: {}", file_.string(), problem));
}

void SampleFile::readBytes(std::uint64_t first, std::span<char> out) {
    stream_.clear();
    stream_.seekg(static_cast<std::streamoff>(first));
    if (!stream_.read(out.data(), static_cast<std::streamsize>(out.size()))) {
        refuse(fmt::format("ends before byte {}; it was cut short, so write or copy it again",
                           first + out.size()));
    }
}

void SampleFile::setLayout(Layout layout) {
    // In double, which no shape overflows.
    double count = std::ranges::count(layout.shape, 0U) > 0 ? 0 : 1;
    for (const std::size_t length : layout.shape) {
        count *= static_cast<double>(length);
    }
    const Chunk last = layout.chunks.back();
    const double end =
        static_cast<double>(last.byte) +
        (count - static_cast<double>(last.first)) * static_cast<double>(layout.format.size());
    if (end > static_cast<double>(bytes_)) {
        refuse(fmt::format("has {} bytes, but its samples need {:.15g}; it was cut short, so write "
                           "or copy it again",
                           bytes_, end));
    }
    count_ = static_cast<std::size_t>(count);
    layout_ = std::move(layout);
}

void SampleFile::read(std::size_t first, std::span<Complex> out) {
    if (first > count_ || out.size() > count_ - first) {
        throw std::out_of_range("reading beyond the samples of " + file_.string());
    }
    const auto longAxes = std::ranges::count_if(shape(), [](std::size_t n) { return n > 1; });
    if (layout_.fortranOrder && longAxes > 1 && !out.empty()) {
        readTransposed(first, out);
    } else {
        readStored(first, out);
    }
}

void SampleFile::readStored(std::size_t first, std::span<Complex> out) {
    while (!out.empty()) {
        const auto next = std::ranges::upper_bound(layout_.chunks, first, {}, &Chunk::first);
        const Chunk chunk = *std::prev(next);
        const std::size_t end = next == layout_.chunks.end() ? count_ : next->first;
        const std::size_t count = std::min({out.size(), end - first, batch});
        buffer_.resize(count * format().size());
        readBytes(chunk.byte + (first - chunk.first) * format().size(), buffer_);
        convertSamples(format(), buffer_, out.first(count));
        out = out.subspan(count);
        first += count;
    }
}

// Samples that differ only in the first index lie together. Runs of them that are close in the
// file are read at once, gaps and all.
void SampleFile::readTransposed(std::size_t first, std::span<Complex> out) {
    constexpr std::size_t smallGap = 1024;
    struct Run {
        std::size_t begin, end, target;
    };
    const std::size_t stride = count_ / shape().front();
    std::vector<Run> runs(std::min(stride, out.size()));
    for (std::size_t i = 0; i < runs.size(); ++i) {
        const std::size_t begin = transposed(first + i, shape());
        runs[i] = {begin, begin + divideUp(out.size() - i, stride), i};
    }
    std::ranges::sort(runs, {}, &Run::begin);

    std::vector<Complex> stored;
    for (auto run = runs.begin(); run != runs.end();) {
        const std::size_t begin = run->begin;
        auto last = run;
        while (last + 1 != runs.end() && last[1].begin - last->end < smallGap &&
               last[1].end - begin < 8 * batch) {
            ++last;
        }
        stored.resize(last->end - begin);
        readStored(begin, stored);
        for (; run <= last; ++run) {
            for (std::size_t i = run->begin; i < run->end; ++i) {
                out[run->target + (i - run->begin) * stride] = stored[i - begin];
            }
        }
    }
}

} // namespace cw
