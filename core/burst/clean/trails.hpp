#pragma once

#include "core/burst/clean/levels.hpp"
#include "core/burst/clean/segment_ring.hpp"

#include <optional>

namespace cw::burst {

/// How far a cell stands out of the noise, by its highest sample and by any measure.
struct Activity {
    float peak = 0;
    float any = 0;

    /// Noise is, in one cell of some thousands.
    [[nodiscard]] bool isMarked() const { return any > 3; }
};
using Measure = float Activity::*;

/// What a channel is like, from the segments up to one.
struct Conduct {
    /// A bit for each of the last 64 cells that stood out. The lowest is the latest.
    std::uint64_t marks = 0;
    bool wanders = false;
    /// Whether it is dead or always uneven.
    bool isBad = false;
};

enum class Course {
    unclear,
    /// It comes down through some channels as a dispersed pulse does.
    sweeping,
    /// It comes to all its channels at once.
    upright
};

/// Tells interference from bursts. Both stand out of the noise. But interference stays in its
/// channels and comes to all of them at once, while a burst has come through the channels above and
/// goes on to those below. Channels are counted by their rank, from the highest that is searched.
class Trails {
public:
    struct Cell {
        /// Beyond the whole band's.
        Activity activity{};
        /// The place in the segment at which it is brightest.
        float when = 0;
    };

    /// `delays` are the channels' at the highest DM, in segments. `stream` gives the extent, and
    /// `batch` segments are written before the first of them is asked about.
    Trails(std::vector<double> delays, const MeasuredRing& stream, int batch);

    [[nodiscard]] Cell* cells(std::int64_t segment) { return cells_[segment]; }
    [[nodiscard]] Conduct* conduct(std::int64_t segment) { return conduct_[segment]; }

    // What follows needs the stream's `ahead` segments after the one that is asked about, or all.

    /// As it is known when a segment's turn comes.
    [[nodiscard]] const Conduct* conductAround(std::int64_t segment) const {
        return conduct_[newest(segment)];
    }
    /// The activity that most channels reach in a wide part of the band on one side of a cell,
    /// within the time that a burst would take to come to them.
    [[nodiscard]] float support(Measure measure, int rank, std::int64_t segment) const;
    /// Of the event that a cell is part of.
    [[nodiscard]] Course courseOf(int rank, std::int64_t segment) const;

    static double bytesFor(const std::vector<double>& delays, int batch);

private:
    /// Cells of one channel that stand out together. Its height is 0 if it has no end.
    struct Event {
        std::int64_t crest = 0;
        float height = 0;
        /// Of its middle, in samples from the segment whose turn it is.
        double time = 0;
    };

    [[nodiscard]] int ranks() const { return static_cast<int>(delays_.size()); }
    [[nodiscard]] std::int64_t oldest(std::int64_t segment) const;
    [[nodiscard]] std::int64_t newest(std::int64_t segment) const;
    [[nodiscard]] std::int64_t farthest(int rank, int other, std::int64_t segment) const;
    [[nodiscard]] float side(Measure measure, int rank, int reach, std::int64_t segment) const;
    [[nodiscard]] Event eventAt(int rank, std::int64_t from, std::int64_t segment) const;
    [[nodiscard]] std::optional<double> arrival(const Event& event, int rank, int other,
                                                std::int64_t segment) const;
    template <class Visit>
    void follow(const Event& event, int rank, int step, std::int64_t segment,
                const Visit& visit) const;

    std::vector<double> delays_;
    std::int64_t first_;
    std::int64_t end_;
    int ahead_;
    /// The segments that a burst may take through a third of the band.
    int history_;
    SegmentRing<Cell> cells_;
    SegmentRing<Conduct> conduct_;
};

} // namespace cw::burst
