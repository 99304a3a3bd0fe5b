#pragma once

#include "core/burst/clean/levels.hpp"
#include "core/burst/clean/settings.hpp"

namespace cw::burst {

/// Tells interference from bursts, cell by cell. Both stand out of the noise. But interference
/// stays in its channels, while a burst has come through the channels above and goes on to those
/// below. So a cell may stand out as far as most of its neighbours on one side do, within the time
/// that a burst would take to reach them.
class Sieve {
public:
    /// For the segments from `first` to before `end`.
    Sieve(const SourceInfo& source, const CleanSettings& settings, std::int64_t first,
          std::int64_t end);

    /// Takes the readings of one segment after the other.
    void add(std::int64_t segment, std::span<const Reading> readings);
    /// Fills all but the gaps, once exactly segmentsAhead more have been added, or all. A masked
    /// cell has a limit of 0.
    void decide(std::int64_t segment, const CellTable<Remedy>& remedies) const;

    [[nodiscard]] int searched() const { return static_cast<int>(places_.size()); }
    static double bytesFor(const SourceInfo& source, const CleanSettings& settings);

private:
    /// What is kept of a cell until its turn.
    struct Case {
        double level = 0;
        float gain = 0;
        float peak = 0;
        /// How far its mean lies above that of the band's steady channels.
        float stray = 0;
        /// In deviations, and the rise beyond what the whole band shares.
        float rise = 0;
        float roughness = 0;
    };
    /// How far a cell stands out of the noise, by its highest sample and by any measure.
    struct Activity {
        float peak = 0;
        float any = 0;
    };
    using Measure = float Activity::*;
    /// What the whole band shares during a segment.
    struct Common {
        /// Its rise and 0, in order.
        float low = 0;
        float high = 0;
        /// 1 over the scatter of the channels' rises, but at most 1.
        float sharpness = 1;
        Activity activity{};

        [[nodiscard]] float ownRise(const Reading& reading) const;
        [[nodiscard]] Activity activityOf(const Reading& reading) const;
    };

    /// Running means over a channel's recent cells, which are 1 on white noise.
    struct Habits {
        /// The variance of its rises, from the negative ones: no burst makes those.
        float wander = 0;
        /// The square of its swell. No cell counts for much, so a burst does not either.
        float swell = 0;
    };

    [[nodiscard]] Common commonOf(std::span<const Reading> readings) const;
    void limitHabits(float cells);
    [[nodiscard]] bool isBad(int rank, const Case* cases) const;
    [[nodiscard]] int lag(int rank, int other) const;
    [[nodiscard]] bool lasts(int rank, std::int64_t segment) const;
    [[nodiscard]] float side(Measure measure, int rank, int reach, std::int64_t segment) const;
    [[nodiscard]] float support(Measure measure, int rank, std::int64_t segment) const;
    [[nodiscard]] float limitOf(int rank, std::int64_t segment, float peak, float excess,
                                const Activity& usual) const;

    /// The searched channels by descending frequency, as places in a spectrum. All that follows is
    /// indexed by their rank here.
    std::vector<int> places_;
    /// In segments, at the highest DM.
    std::vector<double> delays_;
    std::int64_t first_;
    std::int64_t end_;
    bool clips_;
    bool masks_;
    float threshold_;
    /// The segments that the rings of activity hold.
    int history_;

    /// Rings, as [segment][rank].
    std::vector<Case> cases_;
    /// Beyond the whole band's.
    std::vector<Activity> activity_;
    std::vector<Activity> bandActivity_;
    std::vector<Habits> habits_;
    Habits worstHabits_;
};

} // namespace cw::burst
