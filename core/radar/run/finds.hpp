#pragma once

#include "core/radar/design/prediction.hpp"
#include "core/radar/detection/detection.hpp"

#include <map>

namespace cw::radar {

Kinematics kinematicsOf(const Detection& detection);

/// The detections of the frames that have been processed, in any order.
class Finds {
public:
    void add(std::size_t frame, std::vector<Detection> detections);
    /// Forgets the earliest frames until neither they nor their detections are more than `most`,
    /// or one is left.
    void keepLatest(std::size_t most);

    [[nodiscard]] bool knows(std::size_t frame) const { return frames_.contains(frame); }
    /// The strongest first; none for a frame that it does not know.
    [[nodiscard]] std::span<const Detection> in(std::size_t frame) const;
    [[nodiscard]] std::size_t count() const { return count_; }

    /// Up to `most` detections of the same target in earlier frames, the latest first. Each is the
    /// nearest to where the one after it says that the target was.
    [[nodiscard]] std::vector<const Detection*>
    trailOf(const Design& design, const Detection& detection, std::size_t most) const;
    /// The detection of a frame, in one beam or in any, that has been the strongest of late, so
    /// that a fluctuation does not change it. Null if there is none.
    [[nodiscard]] const Detection* leader(const Design& design, std::size_t frame,
                                          std::optional<std::size_t> beam) const;
    /// The frame that shows most: the last of those in which most detections have a trail.
    [[nodiscard]] std::size_t bestFrame(const Design& design) const;

    /// Of every frame, in order.
    [[nodiscard]] Listing listing(const Design& design) const;
    /// The last rows of that.
    [[nodiscard]] Listing latest(const Design& design, std::size_t most) const;
    /// Without the columns that are the same for a whole frame.
    [[nodiscard]] Listing listing(const Design& design, std::size_t frame) const;

private:
    std::map<std::size_t, std::vector<Detection>> frames_;
    std::size_t count_ = 0;
};

} // namespace cw::radar
