#pragma once

#include "core/run/kind.hpp"
#include "core/sar/refocus/history.hpp"
#include "core/sar/source.hpp"

namespace cw::sar {

/// [pair][point]
using PairHistories = std::vector<std::vector<History>>;

struct ClockErrors {
    /// [clock], less the first's. Empty if they are zero.
    std::vector<Phases> phases{};
    /// Whether every one stands out from the noise, and from other answers. The rest are zero.
    bool isSure = false;
};

/// Which stations share a clock. A pair's echo has its transmitter's phase less its receiver's.
class Clocks {
public:
    Clocks(const Scenario& scenario, const Source& source);

    /// The first are the receivers', in their order. Transmitters that stand alone follow.
    [[nodiscard]] std::size_t count() const { return count_; }
    [[nodiscard]] std::size_t ofTransmitter(std::size_t pair) const {
        return ofTransmitter_[pair % ofTransmitter_.size()];
    }
    [[nodiscard]] std::size_t ofReceiver(std::size_t pair) const {
        return pair / ofTransmitter_.size();
    }
    /// The pairs with one clock at both ends, whose error cancels. There is at least one.
    [[nodiscard]] const std::vector<std::size_t>& ownEchoes() const { return ownEchoes_; }

    /// From the histories of points near `centre`. Throws Cancelled.
    [[nodiscard]] ClockErrors estimate(const PairHistories& histories, Vec3 centre,
                                       const RunContext& context) const;

private:
    struct Agreement;

    [[nodiscard]] std::vector<std::size_t> referencesOf(std::size_t pair) const;
    [[nodiscard]] Agreement compare(const PairHistories& histories, std::size_t pair, Vec3 centre,
                                    bool whole) const;
    [[nodiscard]] std::vector<History> synchronize(const PairHistories& histories, Vec3 centre,
                                                   bool whole, const RunContext& context) const;

    const Collection* collection_;
    std::size_t count_;
    std::vector<std::size_t> ofTransmitter_;
    std::vector<std::size_t> ownEchoes_;
};

} // namespace cw::sar
