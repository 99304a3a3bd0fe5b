#include "core/transponder/engine/mode_s_search.hpp"

#include "core/transponder/engine/flags.hpp"

#include <cstring>
#include <utility>

namespace cw::transponder {
namespace {

/// Preambles within so many chips of each other are taken as one.
constexpr double sameChips = 1.5;
/// This bounds the time that a frame can take. It is more than the replies that fit side by side.
constexpr int mostSubtractions = 96;

/// Without a preamble or a proof it may be any part of a reply, or a chance train of pulses.
bool isReply(const Hearing& hearing) {
    return hearing.hasPreamble || hearing.proof != Proof::none;
}

/// How well a reply fits at each of some consecutive points.
struct Scores {
    static constexpr int count = 8;
    using Row = std::int16_t __attribute__((vector_size(2 * count)));

    Row values{};
    Row hasPreamble{};
};

Scores scoresFrom(const Bank& bank, const Level* levels) {
    using Row = Scores::Row;
    const auto at = [&](int point) {
        using Bytes = Level __attribute__((vector_size(2 * Scores::count)));
        Bytes bytes;
        std::memcpy(&bytes, levels + point, sizeof bytes);
        using Wide = std::int16_t __attribute__((vector_size(4 * Scores::count)));
        const auto wide = __builtin_convertvector(bytes, Wide);
        return __builtin_shufflevector(wide, wide, 0, 1, 2, 3, 4, 5, 6, 7);
    };
    const auto least = [](Row a, Row b) { return a < b ? a : b; };
    Row pulses = at(0);
    Row weakestPulse = pulses;
    for (const int pulse : bank.pulses) {
        pulses += at(pulse);
        weakestPulse = least(weakestPulse, at(pulse));
    }
    Row bits{};
    Row weakestBit = Row{} + 255;
    for (const auto& [early, late] : bank.bits) {
        const Row weaker = least(at(early), at(late));
        const Row level = at(early) + at(late) - weaker;
        bits += 5 * level - weaker;
        weakestBit = least(weakestBit, level);
    }
    const Row hasPreamble = weakestPulse > weakestBit - 3 * levelsInOctave / 2;
    // Lowered, so that the highest fits in 16 bits.
    return {bits - 20000 + (hasPreamble ? 24 * pulses : 4 * pulses), hasPreamble};
}

/// The best point of each run of flags.
std::vector<Lead> leadsOf(const FrontPlan& plan, const Findings& findings) {
    const Bank& bank = plan.bank;
    std::vector<Lead> leads;
    std::pair<bool, int> best;
    Scores scores;
    int first = -Scores::count;
    forFlagged(findings.preambles, [&](int point) {
        if (point >= first + Scores::count) {
            first = point;
            scores = scoresFrom(bank, &findings.levels[point]);
        }
        const Lead lead{static_cast<double>(point) / bank.phases,
                        scores.hasPreamble[point - first] != 0};
        const std::pair<bool, int> score(lead.hasPreamble, +scores.values[point - first]);
        if (leads.empty() ||
            lead.centre - leads.back().centre > sameChips * chipSeconds * plan.rate) {
            leads.push_back(lead);
            best = score;
        } else if (score > best) {
            leads.back() = lead;
            best = score;
        }
    });
    return leads;
}

} // namespace

ModeSSearch::ModeSSearch(const FrontPlan& plan, const PulseModel& model, int repair)
    : plan_(&plan), model_(&model), demodulator_(model, repair), chips_(model) {}

bool ModeSSearch::hasRoom(double centre) const {
    // A hearing may move the centre by a chip.
    return centre >= 4 * model_->chip() + PulseModel::width &&
           centre + (replyRoom - 1e-6) * plan_->rate < plan_->layout.length;
}

double ModeSSearch::endOf(const Hearing& hearing) const {
    return hearing.centre + hearing.chips() * model_->chip();
}

bool ModeSSearch::overlap(const Hearing& a, const Hearing& b) const {
    return a.centre < endOf(b) && b.centre < endOf(a);
}

bool ModeSSearch::isDisturbed(const Hearing& hearing, std::span<const Level> levels) const {
    // The model of the pulses is good to a fiftieth of their power, once a preamble has timed them.
    const float share = hearing.hasPreamble ? 0.02F : 0.08F;
    if (hearing.misfit > 2.5F * noise_ + share * hearing.power() * model_->chip()) {
        return true;
    }
    // A much weaker reply shows only where it sticks out. A stronger one that leaves the nearest
    // bits as they should be is only a neighbour.
    const auto sticksOut = [&](double sample, float misfit) {
        // Mode S is never silent for three chips.
        const double window = 3 * chipSeconds * plan_->pointRate();
        Level loudest = 0;
        for (int i = 0; i < 3; ++i) {
            const auto first =
                static_cast<std::ptrdiff_t>(sample * plan_->bank.phases + i * window);
            const auto count = static_cast<std::ptrdiff_t>(window);
            if (first < 0 || first + count > std::ssize(levels)) {
                return false;
            }
            const Level level = std::ranges::max(levels.subspan(first, count));
            if (level < 7 * levelsInOctave / 2) {
                return false;
            }
            loudest = std::max(loudest, level);
        }
        return std::cmp_less(loudest, levelOf(7 * misfit / noise_));
    };
    return sticksOut(hearing.centre - 11 * model_->chip(), hearing.endMisfits[0]) ||
           sticksOut(endOf(hearing) + 2 * model_->chip(), hearing.endMisfits[1]);
}

void ModeSSearch::dropMisreadings() {
    for (std::size_t i = entries_.size(); i-- > 1;) {
        const Hearing& earlier = entries_[i - 1].hearing;
        const Hearing& later = entries_[i].hearing;
        if (earlier.proof == Proof::none && later.isSettled() && !later.isGarbled &&
            overlap(earlier, later) && earlier.hasPreamble) {
            entries_.erase(entries_.begin() + static_cast<std::ptrdiff_t>(i) - 1);
        }
    }
}

bool ModeSSearch::isWorthSubtracting(const Entry& entry) const {
    const Hearing& hearing = entry.hearing;
    if (!hearing.isGarbled || entry.replica || !isReply(hearing) ||
        (hearing.proof == Proof::none && hearing.doubt > 8)) {
        return false;
    }
    return entry.isFlagged || std::ranges::any_of(entries_, [&](const Entry& other) {
               return &other != &entry && isReply(other.hearing) && !other.hearing.isSettled() &&
                      overlap(other.hearing, hearing);
           });
}

ModeSSearch::Entry* ModeSSearch::nextToSubtract() {
    Entry* next = nullptr;
    for (Entry& entry : entries_) {
        if ((next == nullptr || entry.hearing.amplitude > next->hearing.amplitude) &&
            isWorthSubtracting(entry)) {
            next = &entry;
        }
    }
    return next;
}

ModeSSearch::Entry* ModeSSearch::hearNew(const Complex* video, Lead lead, float least) {
    const double centre = lead.centre;
    if (!hasRoom(centre)) {
        return nullptr;
    }
    for (const Entry& entry : entries_) {
        const Hearing& known = entry.hearing;
        if (std::abs(centre - known.centre) < sameChips * model_->chip()) {
            return nullptr;
        }
        if (centre > known.centre && centre < endOf(known) && !entry.replica) {
            // If there is another reply within a settled one, it shows once that is subtracted.
            // One whose preamble alone lies within it needs no such help.
            if (known.isSettled() && centre + firstDataChip * model_->chip() < endOf(known)) {
                return nullptr;
            }
            least = std::max(least, 1.1F * std::min(known.amplitude, 1.1F * known.firstAmplitude));
        }
    }
    const std::optional<Hearing> heard = demodulator_.hear(video, noise_, lead, least);
    if (!heard) {
        return nullptr;
    }
    Entry added{*heard};
    for (Entry& entry : entries_) {
        if (isReply(*heard) && isReply(entry.hearing) && overlap(entry.hearing, *heard)) {
            // A settled reply's own fit says more than a failed attempt beside it.
            entry.hearing.isGarbled |= heard->proof != Proof::none || !entry.hearing.isSettled();
            added.hearing.isGarbled |= entry.hearing.proof != Proof::none || !heard->isSettled();
        }
    }
    return &entries_.emplace_back(std::move(added));
}

void ModeSSearch::subtract(Entry& entry) {
    entry.replica.emplace(entry.hearing, residue_.data(), *model_, chips_)
        .addTo(residue_.data(), -1);
}

bool ModeSSearch::hearAgain(Entry& entry) {
    if (!hasRoom(entry.hearing.centre)) {
        return false;
    }
    const auto heard = demodulator_.hear(residue_.data(), noise_,
                                         {entry.hearing.centre, entry.hearing.hasPreamble});
    if (!heard || !heard->isBetterThan(entry.hearing)) {
        return false;
    }
    entry.hearing = *heard;
    entry.hearing.isGarbled = true;
    return true;
}

void ModeSSearch::searchBeside(Hearing subtracted) {
    const FrameLayout& layout = plan_->layout;
    const auto centre = static_cast<int>(subtracted.centre);
    const int first = std::max(centre - layout.before, 0);
    const int length = std::min(centre + layout.after, layout.length) - first;
    const std::span stretch = std::span(residue_).subspan(first, length - length % flagsInWord);
    for (Lead lead : leadsOf(*plan_, cpu::searchVideo(plan_->bank, stretch, noise_, bankMemory_))) {
        lead.centre += first;
        if (lead.hasPreamble && lead.centre < endOf(subtracted)) {
            // What is left of the subtracted reply is weaker than this.
            hearNew(residue_.data(), lead, 0.15F * subtracted.amplitude);
        }
    }
}

void ModeSSearch::separate(std::span<const Complex> video) {
    residue_.assign(video.begin(), video.end());
    for (int count = 0; count < mostSubtractions; ++count) {
        Entry* next = nextToSubtract();
        if (next == nullptr) {
            break;
        }
        subtract(*next);
        for (Entry& other : entries_) {
            if (&other == next || !isReply(other.hearing) || other.hearing.isSettled() ||
                !overlap(other.hearing, next->hearing)) {
                continue;
            }
            // One that was subtracted with wrong bits may be read rightly without its neighbour.
            if (other.replica) {
                other.replica->addTo(residue_.data(), 1);
            }
            if (hearAgain(other)) {
                other.replica.reset();
            } else if (other.replica) {
                other.replica->addTo(residue_.data(), -1);
            }
        }
        if (next->isFlagged) {
            searchBeside(next->hearing);
        }
    }
}

std::vector<Hearing> ModeSSearch::search(const VideoFrame& frame) {
    noise_ = frame.quiet.power;
    entries_.clear();
    for (const Lead lead : leadsOf(*plan_, frame.findings)) {
        if (Entry* entry = hearNew(frame.video[0].data(), lead, 0)) {
            entry->isFlagged = true;
            entry->hearing.isGarbled |= isDisturbed(entry->hearing, frame.findings.levels);
        }
    }
    dropMisreadings();
    if (nextToSubtract() != nullptr) {
        separate(frame.video[0]);
    }
    std::vector<Hearing> hearings(entries_.size());
    std::ranges::transform(entries_, hearings.begin(), &Entry::hearing);
    std::ranges::sort(hearings, {}, &Hearing::centre);
    return hearings;
}

} // namespace cw::transponder
