#pragma once

#include "core/transponder/engine/claim.hpp"

#include <unordered_map>

namespace cw::transponder {

/// Puts the frames' claims in order, and drops duplicates and those from unknown addresses.
class Sifter {
public:
    /// The seconds for which a confirmed address is believed.
    static constexpr double addressLifetime = 60;
    /// Several times the aircraft that a receiver can see. The oldest make room.
    static constexpr std::size_t mostAddresses = 4096;

    /// Those of the next frame, in the order of time.
    void add(std::vector<Claim> claims);
    /// Appends the replies that begin before `time`. No later frame may claim any before it.
    void release(double time, std::vector<Reply>& replies);

private:
    /// These two give false for a duplicate, or a message that is not believed.
    bool takesModeAc(const Claim& claim);
    bool takesModeS(const Claim& claim);
    void confirm(std::uint32_t key, double time);
    bool admits(const Claim& claim);

    std::vector<Claim> waiting_;
    /// The latest messages that were released, as far as a later one could repeat them.
    std::vector<Reply> recent_;
    /// Of the latest Mode A/C reply.
    std::int64_t modeAcFrame_ = 0;
    double modeAcTime_ = -HUGE_VAL;
    /// When each address, or interrogator's code, was last confirmed.
    std::unordered_map<std::uint32_t, double> confirmed_;
};

} // namespace cw::transponder
