#pragma once

#include "core/burst/clean/scouts.hpp"
#include "core/burst/clean/settings.hpp"

namespace cw::burst {

/// Turns measured cells into their remedies. Scouts find what the whole band does, and then the
/// threads of the caller's arena share the strips of the band. No result depends on their number.
class Sieve {
public:
    /// The ring outlives it.
    Sieve(const SourceInfo& source, const CleanSettings& settings, const MeasuredRing& cells);

    /// For one run of segments after the other, once twice the ring's `ahead` more have been
    /// measured, or all. Fills all but the gaps. A masked cell has a limit of 0.
    void decide(std::int64_t first, int count, const CellTable<Remedy>& remedies);
    /// In place of that, only learns from them.
    void watch(std::int64_t first, int count);

    [[nodiscard]] int searched() const { return searched_; }
    /// For each channel of the band, in the source's units.
    void tellLevels(std::span<float> levels, std::span<float> noises) const;
    static double bytesFor(const SourceInfo& source, const CleanSettings& settings);

private:
    /// What is kept of a cell until its turn.
    struct Case {
        /// Its level is `base`, and `offset` deviations more.
        float base = 0;
        float offset = 0;
        float gain = 0;
        float peak = 0;
        /// 0 if it has no samples.
        float mean = 0;
        /// In deviations, and the rise beyond what the whole band shares.
        float rise = 0;
        float roughness = 0;
    };
    /// Some neighbouring channels during a segment.
    struct Strip {
        /// Over the cells that are steady.
        float meanSum = 0;
        int steady = 0;
        /// The mean of the cells', times the root of their number.
        float flutter = 0;
        /// Whether its channels have shared their noise lately.
        bool isShared = false;
    };
    /// The whole band during a segment.
    struct Overall {
        Common common{};
        float steadyMean = 0;
    };

    [[nodiscard]] int strips() const { return divideUp(searched_, stripChannels_); }
    template <class Work>
    void shareStrips(int channels, const Work& work) const;
    void add(std::int64_t end);
    void addStrips(std::int64_t segment, int first, std::span<const Reading> readings);
    void joinStrips(std::int64_t segment);
    [[nodiscard]] bool isLine(int rank, const Case* cases) const;
    [[nodiscard]] float limitOf(int rank, std::int64_t segment, const Activity& own,
                                const Activity& usual) const;
    void decideStrips(std::int64_t segment, int first, int end,
                      const CellTable<Remedy>& remedies) const;

    /// The searched channels by descending frequency, and then the others. All that follows is
    /// indexed by their rank here.
    std::vector<int> channels_;
    int searched_;
    /// In a spectrum.
    std::vector<int> places_;
    int stripChannels_;
    /// The most segments that are handled in one go.
    int batch_;
    std::int64_t first_;
    std::int64_t end_;
    int ahead_;
    std::int64_t added_;
    bool clips_;
    bool masks_;
    bool zeroDm_;
    float threshold_;

    Scouts scouts_;
    Levels levels_;
    Trails trails_;
    SegmentRing<Case> cases_;
    SegmentRing<Strip> strips_;
    SegmentRing<Overall> overall_;
    std::vector<Habits> habits_;
    std::vector<std::uint64_t> marks_;
    /// The running mean of each strip's squared flutter, which is 1 if each channel has its own
    /// noise.
    std::vector<float> sharing_;
};

} // namespace cw::burst
