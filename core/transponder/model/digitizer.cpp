#include "core/transponder/model/digitizer.hpp"

#include "core/burst/half.hpp"
#include "core/cpu/sample_loops.hpp"

#include <algorithm>
#include <array>
#include <limits>

namespace cw::transponder {
namespace {

template <class T>
auto storedAs(float part) {
    if constexpr (std::is_same_v<T, Half>) {
        return burst::toHalf(part);
    } else if constexpr (std::is_floating_point_v<T>) {
        return static_cast<T>(part);
    } else {
        using Limits = std::numeric_limits<T>;
        constexpr auto scale = static_cast<double>(std::uint64_t{1} << (8 * sizeof(T) - 1));
        const double count = std::rint(scale * part) + (Limits::is_signed ? 0 : scale);
        return count >= static_cast<double>(Limits::max())
                   ? Limits::max()
                   : static_cast<T>(std::max(count, static_cast<double>(Limits::min())));
    }
}

/// Whether there is a vector loop for the format, which has then stored them.
bool digitizeQuickly(std::span<Complex> samples, const SampleFormat& format, std::byte* out) {
    using Number = SampleFormat::Number;
    const bool isBytes = format.number == Number::unsignedInteger && format.width == 1;
    const bool isWords = format.number == Number::signedInteger && format.width == 2 &&
                         format.order == std::endian::native;
    if (!format.isComplex || !(isBytes || isWords)) {
        return false;
    }
    // Added to itself, so this multiplies by the counts of full scale.
    cpu::addScaled(samples, isBytes ? 127.0F : 32767.0F, samples.data());
    if (isBytes) {
        cpu::toCounts(samples, reinterpret_cast<std::uint8_t*>(out));
    } else {
        cpu::toCounts(samples, reinterpret_cast<std::int16_t*>(out));
    }
    return true;
}

} // namespace

void digitize(std::span<Complex> samples, const SampleFormat& format, std::byte* out) {
    if (digitizeQuickly(samples, format, out)) {
        return;
    }
    visitPart(format, [&]<class T, bool swapped>(Part<T, swapped> /*part*/) {
        const auto* parts = reinterpret_cast<const float*>(samples.data());
        const std::size_t step = format.isComplex ? 1 : 2;
        std::byte* to = out;
        for (std::size_t i = 0; i < 2 * samples.size(); i += step, to += sizeof(T)) {
            const auto stored = storedAs<T>(parts[i]);
            std::memcpy(to, &stored, sizeof(T));
            if constexpr (swapped) {
                std::reverse(to, to + sizeof(T));
            }
        }
    });
}

} // namespace cw::transponder
