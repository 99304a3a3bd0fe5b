#include "gpu/burst_groups.cuh"

#include <algorithm>

namespace cw::gpu::groups {
namespace {

using namespace burst;

static_assert(1 << (smoothings - 2) < span);

class Grouper : public Grouping {
public:
    Grouper(const Stage& stage, std::span<const Ring> rings, int room)
        : rings_(rings), slots_(rings.size(), -1) {
        for (std::size_t first = 0, end = 0; first < stage.rows.size(); first = end) {
            for (; end < stage.rows.size() && end - first < mostRows; ++end) {
                const std::span terms = stage.termsOf(end);
                if (end > first && !fits(terms, room)) {
                    break;
                }
                std::ranges::for_each(terms, [&](const Term& term) { add(term); });
            }
            close(stage, first, end);
        }
    }

private:
    struct Reach {
        int source = 0;
        int least = 0;
        int most = 0;

        [[nodiscard]] int back() const { return roundUp(most, vectorSamples); }
        [[nodiscard]] int count() const { return roundUp(back() - least + span, vectorSamples); }
        [[nodiscard]] Reach with(int lag) const {
            return {source, std::min(least, lag), std::max(most, lag)};
        }
    };

    /// A row that reads one source twice counts as two strands, which is never too little.
    [[nodiscard]] bool fits(std::span<const Term> terms, int room) const {
        std::int64_t samples = samples_;
        std::size_t count = reaches_.size();
        for (const auto [source, lag] : terms) {
            if (const int slot = slots_[source]; slot >= 0) {
                samples += reaches_[slot].with(lag).count() - reaches_[slot].count();
            } else {
                samples += Reach{source, lag, lag}.count();
                ++count;
            }
        }
        return samples <= room && count <= mostStrands;
    }

    void add(const Term& term) {
        int& slot = slots_[term.source];
        if (slot < 0) {
            slot = static_cast<int>(reaches_.size());
            reaches_.push_back({term.source, term.lag, term.lag});
        } else {
            samples_ -= reaches_[slot].count();
        }
        reaches_[slot] = reaches_[slot].with(term.lag);
        samples_ += reaches_[slot].count();
    }

    void close(const Stage& stage, std::size_t first, std::size_t end) {
        const int firstStrand = static_cast<int>(strands.size());
        groups.push_back({static_cast<int>(first), static_cast<int>(end - first), firstStrand,
                          static_cast<int>(reaches_.size())});
        int place = 0;
        for (const Reach& reach : reaches_) {
            strands.push_back({rings_[reach.source], reach.back(), reach.count(), place});
            place += reach.count();
        }
        mostSamples = std::max(mostSamples, place);
        for (std::size_t row = first; row < end; ++row) {
            outputs.push_back(rings_[stage.rows[row]]);
            mostTerms = std::max(mostTerms, static_cast<int>(stage.termsOf(row).size()));
            auto& own = offsets.emplace_back().ofTerms;
            own.fill(noTerm);
            std::ranges::transform(stage.termsOf(row), own.begin(), [&](const Term& term) {
                const Strand& strand = strands[firstStrand + slots_[term.source]];
                return static_cast<std::uint16_t>(strand.place + strand.back - term.lag);
            });
        }
        for (const Reach& reach : reaches_) {
            slots_[reach.source] = -1;
        }
        reaches_.clear();
        samples_ = 0;
    }

    std::span<const Ring> rings_;
    /// For each source, its place among the open group's reaches.
    std::vector<int> slots_;
    std::vector<Reach> reaches_;
    int samples_ = 0;
};

} // namespace

Grouping groupRows(const Stage& stage, std::span<const Ring> rings, int room) {
    return Grouper(stage, rings, room);
}

} // namespace cw::gpu::groups
