#include "core/transponder/engine/sifter.hpp"

#include "core/transponder/messages/parity.hpp"

namespace cw::transponder {

void Sifter::add(std::vector<Claim> claims) {
    for (Claim& claim : waiting_) {
        const auto place = std::ranges::lower_bound(
            claims, claim.reply.time, {}, [](const Claim& other) { return other.reply.time; });
        claims.insert(place, std::move(claim));
    }
    waiting_ = std::move(claims);
}

bool Sifter::takesModeAc(const Claim& claim) {
    if (claim.frame != modeAcFrame_ && claim.reply.time - modeAcTime_ < chipSeconds / 2) {
        return false;
    }
    modeAcFrame_ = claim.frame;
    modeAcTime_ = claim.reply.time;
    return true;
}

bool Sifter::takesModeS(const Claim& claim) {
    const Reply& reply = claim.reply;
    std::erase_if(recent_, [&](const Reply& earlier) {
        return earlier.time + durationOf(earlier) - 2e-6 < reply.time;
    });
    // A message that overlaps itself is an echo, as from a building.
    if (std::ranges::count(recent_, reply.bytes, &Reply::bytes) > 0 || !admits(claim)) {
        return false;
    }
    recent_.push_back(reply);
    return true;
}

void Sifter::confirm(std::uint32_t key, double time) {
    confirmed_[key] = time;
    if (confirmed_.size() > mostAddresses) {
        confirmed_.erase(std::ranges::min_element(confirmed_, {},
                                                  [](const auto& entry) { return entry.second; }));
    }
}

bool Sifter::admits(const Claim& claim) {
    const Reply& reply = claim.reply;
    // What sends format 18 has no transponder, so its address vouches for no other format.
    const std::uint32_t key = reply.icao | (reply.bytes[0] >> 3U == 18 ? 1U << 24U : 0);
    const auto isConfirmed = [&](std::uint32_t name) {
        const auto found = confirmed_.find(name);
        return found != confirmed_.end() && reply.time - found->second <= addressLifetime;
    };
    // Another reply's pulse can change an interrogator's code, and leave no sign of it.
    if (const std::uint32_t code = reply.bytes[0] >> 3U == 11 ? syndromeOf(reply.message()) : 0;
        code != 0) {
        if (!reply.isGarbled) {
            confirm(code | 1U << 25U, reply.time);
        } else if (!isConfirmed(code | 1U << 25U)) {
            return false;
        }
    }
    if (claim.proof == Proof::needsAddress) {
        // A fleet's addresses are close together, so one wrong bit may turn one into another.
        for (std::uint32_t left = claim.doubtfulAddress; left != 0; left &= left - 1) {
            if (isConfirmed(key ^ (left & -left))) {
                return false;
            }
        }
        return isConfirmed(key);
    }
    // With an address of 0, a message of all zeros would pass.
    if (claim.proof == Proof::confirms && reply.icao != 0) {
        confirm(key, reply.time);
    }
    return true;
}

void Sifter::release(double time, std::vector<Reply>& replies) {
    auto claim = waiting_.begin();
    for (; claim != waiting_.end() && claim->reply.time < time; ++claim) {
        if (claim->reply.mode == Mode::s ? takesModeS(*claim) : takesModeAc(*claim)) {
            replies.push_back(std::move(claim->reply));
        }
    }
    waiting_.erase(waiting_.begin(), claim);
}

} // namespace cw::transponder
