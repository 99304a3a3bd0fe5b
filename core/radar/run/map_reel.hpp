#pragma once

#include "core/radar/run/picture.hpp"
#include "core/radar/run/processor.hpp"
#include "core/run/reel.hpp"

namespace cw::radar {

/// A scenario's range-Doppler maps, a frame at a time. Of all reels, only the two that were shown
/// last hold a back end and its memory.
class MapReel final : public Reel {
public:
    /// It adds each frame that it shows to `finds`, unless they know it.
    explicit MapReel(std::shared_ptr<const Setup> setup, Finds finds = {}, std::size_t opening = 0);

    [[nodiscard]] Axis times() const override;
    [[nodiscard]] std::vector<Selector> selectors() const override;
    [[nodiscard]] std::size_t bestFrame() const override { return opening_; }
    [[nodiscard]] Still show(const Cue& cue, const RunContext& context) const override;

    [[nodiscard]] const Setup& setup() const { return *setup_; }
    /// That of a finished run's main raster.
    [[nodiscard]] MapIndex openingMap() const;

private:
    struct State;

    [[nodiscard]] MapChoice choiceOf(const Cue& cue) const;

    std::shared_ptr<const Setup> setup_;
    std::size_t opening_;
    std::shared_ptr<State> state_;
};

} // namespace cw::radar
