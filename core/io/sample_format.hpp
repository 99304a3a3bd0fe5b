#pragma once

// How stored numbers become samples, written once for the host and for CUDA kernels.

#include "core/base/numbers.hpp"

#include <bit>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <span>
#include <string>

namespace cw {

/// How a file stores one sample.
struct SampleFormat {
    enum class Number { signedInteger, unsignedInteger, floating };

    Number number = Number::floating;
    /// The bytes of one part: 1, 2, 4 or 8, and at least 2 for a float.
    std::size_t width = 4;
    /// The imaginary part follows the real one.
    bool isComplex = true;
    std::endian order = std::endian::little;
    /// Integers are a converter's counts, whose range maps onto -1 to 1.
    bool fullScale = false;

    [[nodiscard]] std::size_t size() const { return isComplex ? 2 * width : width; }
};

/// Such as "complex int16, big-endian".
std::string inWords(const SampleFormat& format);

/// A part's value is its number times `scale`, less `middle`. Distances count parts.
struct Conversion {
    Conversion() = default;
    /// For samples that follow each other.
    explicit Conversion(const SampleFormat& stored);

    SampleFormat format;
    /// A power of two, within a float's range unless the parts are doubles.
    double scale = 1;
    float middle = 0;
    /// -1 conjugates.
    float imaginarySign = 1;
    std::ptrdiff_t toNextSample = 2;
    /// 0 for real samples.
    std::ptrdiff_t toImaginary = 1;
};

/// `first` points at the first sample's real part, at any alignment.
void convertSamples(const Conversion& conversion, const char* first, std::span<Complex> out);

/// IEEE 754 binary16.
struct Half {
    std::uint16_t bits;

    CW_HOST_DEVICE explicit operator float() const {
        const std::uint32_t magnitude = bits & 0x7fffU;
        const std::uint32_t sign = (bits & 0x8000U) << 16U;
        const std::uint32_t special = magnitude >= 0x7c00U ? 0x7f800000U : 0;
        const std::uint32_t single = sign | special | magnitude << 13U;
        float value = 0;
        std::memcpy(&value, &single, sizeof value);
        return value * 0x1p112F;
    }
};

/// A stored number of type T, whose bytes may be in the other order.
template <class T, bool swapped>
struct Part {
    static constexpr std::ptrdiff_t size = sizeof(T);

    static CW_INLINE auto number(const char* bytes) {
        T stored{};
        if constexpr (swapped) {
            for (std::ptrdiff_t i = 0; i < size; ++i) {
                reinterpret_cast<char*>(&stored)[i] = bytes[size - 1 - i];
            }
        } else {
#ifdef __CUDA_ARCH__
            stored = *reinterpret_cast<const T*>(bytes); // memcpy would load byte by byte
#else
            std::memcpy(&stored, bytes, sizeof(T));
#endif
        }
        return static_cast<std::conditional_t<std::is_same_v<T, double>, double, float>>(stored);
    }

    static CW_INLINE float load(const char* bytes, const Conversion& conversion) {
        const auto value = number(bytes);
        return static_cast<float>(value * static_cast<decltype(value)>(conversion.scale)) -
               conversion.middle;
    }

    /// The sample whose real part is `index` parts from `first`, as a type of two floats.
    template <class Sample>
    static CW_INLINE Sample sample(const char* first, std::ptrdiff_t index,
                                   const Conversion& conversion) {
        const char* real = first + index * size;
        const std::ptrdiff_t toImaginary = conversion.toImaginary * size;
        return {load(real, conversion),
                toImaginary == 0 ? 0
                                 : conversion.imaginarySign * load(real + toImaginary, conversion)};
    }
};

/// Calls `visit` with the Part that a format is made of.
template <class Visit>
void visitPart(const SampleFormat& format, const Visit& visit) {
    const auto attempt = [&]<class T>(SampleFormat::Number number, T /*type*/) {
        if (number != format.number || sizeof(T) != format.width) {
            return;
        }
        if (format.order == std::endian::native) {
            visit(Part<T, false>());
        } else {
            visit(Part<T, (sizeof(T) > 1)>());
        }
    };
    const auto among = [&](SampleFormat::Number number, auto... types) {
        (attempt(number, types), ...);
    };
    among(SampleFormat::Number::signedInteger, std::int8_t(), std::int16_t(), std::int32_t(),
          std::int64_t());
    among(SampleFormat::Number::unsignedInteger, std::uint8_t(), std::uint16_t(), std::uint32_t(),
          std::uint64_t());
    among(SampleFormat::Number::floating, Half(), float(), double());
}

} // namespace cw
