#pragma once

#include "core/cpu/transponder_kernels.hpp"
#include "core/transponder/engine/demodulator.hpp"
#include "core/transponder/engine/replica.hpp"

namespace cw::transponder {

/// Reads a frame's Mode S replies, and separates those that overlap. It serves one thread.
class ModeSSearch {
public:
    /// The plan and the model outlive it.
    ModeSSearch(const FrontPlan& plan, const PulseModel& model, int repair);

    /// In the order of time.
    std::vector<Hearing> search(const VideoFrame& frame);

private:
    struct Entry {
        Hearing hearing;
        /// Whether the back end flagged it, so that the video around it is there to search.
        bool isFlagged = false;
        /// What has been taken out of the residue for it.
        std::optional<Replica> replica{};
    };

    [[nodiscard]] bool hasRoom(double centre) const;
    [[nodiscard]] double endOf(const Hearing& hearing) const;
    [[nodiscard]] bool overlap(const Hearing& a, const Hearing& b) const;
    [[nodiscard]] bool isDisturbed(const Hearing& hearing, std::span<const Level> levels) const;
    /// Drops false starts, which ran on into a reply that nothing disturbs.
    void dropMisreadings();
    [[nodiscard]] bool isWorthSubtracting(const Entry& entry) const;
    /// The strongest of those, or null.
    Entry* nextToSubtract();
    /// Gives the new entry, if the preamble is more than a part of a reply that is in the video.
    Entry* hearNew(const Complex* video, Lead lead, float least);
    void subtract(Entry& entry);
    /// Gives whether that improved it.
    bool hearAgain(Entry& entry);
    void searchBeside(Hearing subtracted);
    void separate(std::span<const Complex> video);

    const FrontPlan* plan_;
    const PulseModel* model_;
    Demodulator demodulator_;
    Chips chips_;
    cpu::BankMemory bankMemory_;
    float noise_ = 0;
    std::vector<Entry> entries_;
    /// The video less the replicas.
    std::vector<Complex> residue_;
};

} // namespace cw::transponder
