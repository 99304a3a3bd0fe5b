#include "core/transponder/engine/proof.hpp"

#include "core/transponder/engine/bit_rows.hpp"
#include "core/transponder/messages/parity.hpp"

#include <bit>

namespace cw::transponder {
namespace {

/// Only so many of the least certain bits may be repaired, and only those below that confidence.
constexpr std::size_t mostSuspects = 8;
constexpr float suspectBelow = 6;
/// An all-call reply overlays its last seven bits with a label of 0 to 4 and a code of 0 to 15.
constexpr int interrogatorBits = 7;
constexpr std::uint32_t interrogatorCodes = 80;

void flip(Hearing& hearing, int bit) {
    hearing.bytes[bit / 8] ^= 0x80U >> (bit % 8);
}

std::uint32_t syndrome(const Hearing& hearing) {
    return syndromeOf(std::span(hearing.bytes).first(hearing.bits / 8));
}

std::uint32_t addressField(const Hearing& hearing) {
    return hearing.bytes[1] << 16U | hearing.bytes[2] << 8U | hearing.bytes[3];
}

bool hasPlainParity(const Hearing& hearing) {
    const int format = hearing.format();
    return hearing.bits == shortBits ? format == 11 : format == 17 || format == 18;
}

bool hasOverlaidAddress(const Hearing& hearing) {
    const int format = hearing.format();
    const bool isShort = hearing.bits == shortBits;
    if (format == (isShort ? 0 : 16)) {
        // Bits 8, 12, 13, 18 and 19 of these two are spare.
        return ((hearing.bytes[0] & 0x01) | (hearing.bytes[1] & 0x18) |
                (hearing.bytes[2] & 0x60)) == 0;
    }
    return isShort ? format == 4 || format == 5 : format == 20 || format == 21 || format == 24;
}

/// The least certain first.
std::vector<int> suspectsOf(std::span<const float> confidence) {
    std::vector<int> suspects;
    for (int bit = 0; bit < std::ssize(confidence); ++bit) {
        if (confidence[bit] < suspectBelow) {
            suspects.push_back(bit);
        }
    }
    std::ranges::sort(suspects, {}, [&](int bit) { return std::pair(confidence[bit], bit); });
    suspects.resize(std::min(suspects.size(), mostSuspects));
    return suspects;
}

/// Whether there are suspects, and changing them could give a format with a plain parity.
bool mayBeRepaired(const Hearing& hearing, std::span<const float> confidence, int repair) {
    const auto isNear = [&](unsigned format) {
        unsigned wrong = format ^ hearing.bytes[0] >> 3U;
        int left = repair;
        for (; wrong != 0 && confidence[4 - std::countr_zero(wrong)] < suspectBelow; --left) {
            wrong &= wrong - 1;
        }
        return wrong == 0 && left >= 0;
    };
    return hearing.doubt > 0 && (hearing.bits == shortBits ? isNear(11) : isNear(17) || isNear(18));
}

bool repairs(Hearing& hearing, std::span<const float> confidence, int repair) {
    const auto succeeds = [&](std::initializer_list<int> bits) {
        Hearing tried = hearing;
        for (const int bit : bits) {
            flip(tried, bit);
        }
        if (!hasPlainParity(tried) || syndrome(tried) != 0) {
            return false;
        }
        hearing = tried;
        for (const int bit : bits) {
            hearing.doubt -= doubtOf(confidence.subspan(bit, 1));
            ++hearing.repairedBits;
        }
        return true;
    };
    const std::vector<int> suspects = suspectsOf(confidence);
    if (repair >= 1 && std::ranges::any_of(suspects, [&](int bit) { return succeeds({bit}); })) {
        return true;
    }
    for (std::size_t j = 1; j < suspects.size() && repair >= 2; ++j) {
        for (std::size_t i = 0; i < j; ++i) {
            if (succeeds({suspects[i], suspects[j]})) {
                return true;
            }
        }
    }
    return false;
}

Proof proofOf(Hearing& hearing, std::span<const float> confidence, int repair) {
    const std::uint32_t remainder = syndrome(hearing);
    if (remainder == 0 && hasPlainParity(hearing)) {
        return hearing.doubt < 3 ? Proof::confirms : Proof::needsAddress;
    }
    if (hearing.format() == 11 && hearing.bits == shortBits && remainder < interrogatorCodes) {
        // No parity guards the code, so a doubtful bit in it could be an error or a true bit.
        if (doubtOf(confidence.last(interrogatorBits)) > 0.01F) {
            return Proof::none;
        }
        return hearing.doubt < 0.01F ? Proof::confirms : Proof::needsAddress;
    }
    if (hearing.doubt < 6 && mayBeRepaired(hearing, confidence, repair) &&
        repairs(hearing, confidence, repair)) {
        const bool isPlain =
            hearing.bits == longBits && hearing.repairedBits == 1 && hearing.doubt < 0.5F;
        return isPlain ? Proof::sufficient : Proof::needsAddress;
    }
    return hasOverlaidAddress(hearing) && hearing.doubt < 0.5F ? Proof::needsAddress : Proof::none;
}

} // namespace

bool hasKnownFormat(const Hearing& hearing) {
    return hasPlainParity(hearing) || hasOverlaidAddress(hearing);
}

void prove(Hearing& hearing, std::span<const float> confidence, int repair) {
    hearing.doubt = doubtOf(confidence);
    hearing.repairedBits = 0;
    hearing.proof = proofOf(hearing, confidence, repair);
    if (!hearing.hasPreamble) {
        hearing.proof = std::min(hearing.proof, Proof::needsAddress);
    }
    hearing.address = hasPlainParity(hearing) ? addressField(hearing) : syndrome(hearing);
    hearing.doubtfulAddress = 0;
    if (hearing.proof != Proof::none && !hasPlainParity(hearing)) {
        for (const float odds : confidence.last(24)) {
            hearing.doubtfulAddress =
                hearing.doubtfulAddress << 1U | (odds < 2 * suspectBelow ? 1U : 0U);
        }
    }
}

} // namespace cw::transponder
