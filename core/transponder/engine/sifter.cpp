#include "core/transponder/engine/sifter.hpp"

namespace cw::transponder {

void Sifter::add(std::vector<Claim> claims) {
    for (Claim& claim : waiting_) {
        const auto place = std::ranges::lower_bound(
            claims, claim.reply.time, {}, [](const Claim& other) { return other.reply.time; });
        claims.insert(place, std::move(claim));
    }
    waiting_ = std::move(claims);
}

bool Sifter::isDuplicate(const Claim& claim) const {
    const Reply& reply = claim.reply;
    return std::ranges::any_of(recent_, [&](const Claim& earlier) {
        if (earlier.reply.mode != reply.mode) {
            return false;
        }
        // A message that overlaps itself is an echo, as from a building.
        return reply.mode == Mode::s ? earlier.reply.bytes == reply.bytes
                                     : earlier.frame != claim.frame &&
                                           reply.time - earlier.reply.time < chipSeconds / 2;
    });
}

bool Sifter::admits(const Claim& claim) {
    const Reply& reply = claim.reply;
    // What sends format 18 has no transponder, so its address vouches for no other format.
    const std::uint32_t key = reply.icao | (reply.bytes[0] >> 3U == 18 ? 1U << 24U : 0);
    if (claim.proof == Proof::needsAddress) {
        const auto found = confirmed_.find(key);
        return found != confirmed_.end() && reply.time - found->second <= addressLifetime;
    }
    // With an address of 0, a message of all zeros would pass.
    if (claim.proof == Proof::confirms && reply.icao != 0) {
        confirmed_[key] = reply.time;
        if (confirmed_.size() > mostAddresses) {
            confirmed_.erase(std::ranges::min_element(
                confirmed_, {}, [](const auto& entry) { return entry.second; }));
        }
    }
    return true;
}

void Sifter::release(double time, std::vector<Reply>& replies) {
    auto claim = waiting_.begin();
    for (; claim != waiting_.end() && claim->reply.time < time; ++claim) {
        std::erase_if(recent_, [&](const Claim& earlier) {
            return earlier.reply.time + durationOf(earlier.reply) - 2e-6 < claim->reply.time;
        });
        if (!isDuplicate(*claim) && admits(*claim)) {
            recent_.push_back(*claim);
            replies.push_back(std::move(claim->reply));
        }
    }
    waiting_.erase(waiting_.begin(), claim);
}

} // namespace cw::transponder
