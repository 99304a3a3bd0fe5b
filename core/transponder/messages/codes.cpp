#include "core/transponder/messages/codes.hpp"

#include "core/base/numbers.hpp"
#include "core/base/portable.hpp"

#include <algorithm>
#include <array>
#include <cmath>

namespace cw::transponder {
namespace {

/// The pulses, as bits of a code.
enum Pulse : unsigned {
    x = 0,
    d1 = 01,
    d2 = 02,
    d4 = 04,
    c1 = 010,
    c2 = 020,
    c4 = 040,
    b1 = 0100,
    b2 = 0200,
    b4 = 0400,
    a1 = 01000,
    a2 = 02000,
    a4 = 04000
};

constexpr std::array inReply{c1, a1, c2, a2, c4, a4, x, b1, d1, b2, d2, b4, d4};
// An altitude is two Gray codes, which count 500 ft and 100 ft from -1300 ft.
constexpr std::array fiveHundreds{d2, d4, a1, a2, a4, b1, b2, b4};
constexpr std::array hundreds{c1, c2, c4};

/// The pulses of a code as a number, with the first of `order` as its highest bit.
template <std::size_t Size>
CW_INLINE unsigned gathered(unsigned code, const std::array<Pulse, Size>& order) {
    unsigned bits = 0;
    CW_UNROLL
    for (std::size_t i = 0; i < Size; ++i) {
        bits = bits << 1U | ((code & order[i]) != 0 ? 1U : 0U);
    }
    return bits;
}

template <std::size_t Size>
CW_INLINE unsigned scattered(unsigned bits, const std::array<Pulse, Size>& order) {
    unsigned code = 0;
    CW_UNROLL
    for (std::size_t i = 0; i < order.size(); ++i) {
        code |= (bits >> (order.size() - 1 - i) & 1U) * order[i];
    }
    return code;
}

/// Of up to 8 bits.
int fromGray(unsigned gray) {
    gray ^= gray >> 4U;
    gray ^= gray >> 2U;
    return static_cast<int>(gray ^ gray >> 1U);
}

unsigned toGray(int count) {
    const auto bits = static_cast<unsigned>(count);
    return bits ^ bits >> 1U;
}

} // namespace

std::optional<int> gillhamFeet(std::uint16_t code) {
    const int coarse = fromGray(gathered(code, fiveHundreds));
    const int count = fromGray(gathered(code, hundreds));
    if ((code & d1) != 0 || count == 0 || count == 5 || count == 6) {
        return std::nullopt;
    }
    const int fine = std::min(count, 5);
    return 500 * coarse + 100 * (coarse % 2 == 0 ? fine : 6 - fine) - 1300;
}

std::uint16_t gillhamCode(double feet) {
    const auto steps =
        static_cast<int>(std::lround(std::clamp(feet, -1200.0, 126700.0) / 100)) + 12;
    const int coarse = steps / 5;
    const int fine = coarse % 2 == 0 ? steps % 5 + 1 : 5 - steps % 5;
    return static_cast<std::uint16_t>(scattered(toGray(coarse), fiveHundreds) |
                                      scattered(toGray(fine == 5 ? 7 : fine), hundreds));
}

std::uint16_t pulsesOfCode(std::uint16_t code) {
    return static_cast<std::uint16_t>(gathered(code, inReply));
}

std::uint16_t codeOfPulses(std::uint16_t pulses) {
    return static_cast<std::uint16_t>(scattered(pulses, inReply));
}

int longitudeZones(double latitude) {
    if (std::abs(latitude) >= 87) {
        return std::abs(latitude) > 87 ? 1 : 2;
    }
    const double parallel = std::cos(latitude * degree);
    const double zone = std::acos(1 - (1 - std::cos(pi / 30)) / (parallel * parallel));
    // The formula gives 60 on the equator itself, where the standard has 59.
    return std::min(59, static_cast<int>(2 * pi / zone));
}

} // namespace cw::transponder
