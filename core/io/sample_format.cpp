#include "core/io/sample_format.hpp"

#include <fmt/format.h>

#include <array>

namespace cw {
namespace {

template <class Stored>
void convertAll(Conversion conversion, const char* first, std::span<Complex> out) {
    struct Pair {
        float re, im;
    };
    auto* parts = reinterpret_cast<float*>(out.data());
    const auto convert = [&](std::ptrdiff_t step, std::ptrdiff_t toImaginary) {
        Conversion fixed = conversion;
        fixed.toImaginary = toImaginary;
        for (std::ptrdiff_t i = 0; i < std::ssize(out); ++i) {
            const auto [re, im] = Stored::template sample<Pair>(first, i * step, fixed);
            parts[2 * i] = re;
            parts[2 * i + 1] = im;
        }
    };
    // As constants, the usual distances let the compiler use vectors.
    if (conversion.toNextSample == 2 && conversion.toImaginary == 1) {
        convert(2, 1);
    } else {
        convert(conversion.toNextSample, conversion.toImaginary);
    }
}

} // namespace

std::string inWords(const SampleFormat& format) {
    constexpr std::array numbers{"int", "uint", "float"};
    return fmt::format("{} {}{}{}", format.isComplex ? "complex" : "real",
                       numbers.at(static_cast<std::size_t>(format.number)), 8 * format.width,
                       format.order == std::endian::big && format.width > 1 ? ", big-endian" : "");
}

Conversion::Conversion(const SampleFormat& stored)
    : format(stored), toNextSample(stored.isComplex ? 2 : 1),
      toImaginary(stored.isComplex ? 1 : 0) {
    if (stored.fullScale && stored.number != SampleFormat::Number::floating) {
        scale = std::ldexp(1.0, 1 - 8 * static_cast<int>(stored.width));
        middle = stored.number == SampleFormat::Number::unsignedInteger ? 1 : 0;
    }
}

void convertSamples(const Conversion& conversion, const char* first, std::span<Complex> out) {
    visitPart(conversion.format,
              [&]<class Stored>(Stored /*part*/) { convertAll<Stored>(conversion, first, out); });
}

} // namespace cw
