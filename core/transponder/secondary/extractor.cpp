#include "core/transponder/secondary/extractor.hpp"

#include "core/base/numbers.hpp"
#include "core/transponder/messages/codes.hpp"

#include <algorithm>
#include <deque>
#include <map>
#include <unordered_map>
#include <utility>

namespace cw::transponder {
namespace {

/// One aircraft's ranges differ by this many metres through its transponder's jitter and noise,
/// and by more between Mode S and Mode A/C (ICAO Annex 10, volume IV, 3.1.1.7.10).
constexpr double rangeGate = 50;
constexpr double mixedRangeGate = 130;
/// In metres a second.
constexpr double fastest = 700;
/// The main lobe from null to null, in beamwidths.
constexpr double lobeWidth = 2.7;
/// One aircraft's azimuths by monopulse differ by less than this many beamwidths.
constexpr double azimuthGate = 0.3;
/// A run goes on if its code comes again within this many rounds of the questions.
constexpr double longestSilence = 3;
/// A sighting needs odds of e to this power against strays that line up by chance.
constexpr double leastEvidence = 15;
/// Without a control channel, replies this many decibels below a pass's peak lie off its main lobe.
constexpr float belowPeak = 20;
constexpr int allCallFormat = 11;

struct Entry {
    JudgedReply judged;
    /// The interrogation that it would answer.
    std::int64_t sweep = 0;
    /// Whether it may still turn out to be synchronous.
    bool isOpen = false;

    [[nodiscard]] double time() const { return judged.reply.time; }
    [[nodiscard]] bool hasMonopulse() const { return !std::isnan(judged.reply.monopulse); }

    /// The same for replies that say the same.
    [[nodiscard]] std::uint32_t content() const {
        const Reply& reply = judged.reply;
        return reply.mode == Mode::s ? 1U << 24U | reply.icao : reply.code;
    }
};

/// Replies at one range that give one answer to one question, in the order of time.
using Run = std::vector<Entry*>;

bool saysTheSame(const Entry& a, const Entry& b) {
    if (a.judged.question != b.judged.question) {
        return false;
    }
    if (a.content() == b.content() || a.judged.question != Question::altitude) {
        return a.content() == b.content();
    }
    const auto first = gillhamFeet(a.judged.reply.code);
    const auto second = gillhamFeet(b.judged.reply.code);
    return first && second && std::abs(*first - *second) <= 100;
}

double turnBetween(double from, double to) {
    return std::remainder(to - from, twoPi);
}

float peakOf(const Run& run) {
    return std::ranges::max(run, {}, [](const Entry* e) { return e->judged.reply.level; })
        ->judged.reply.level;
}

} // namespace

/// Replies wait for the time of two main lobes. As the oldest leaves, it may found a sighting with
/// those behind it. So nothing depends on when a push ends.
class Extractor::State {
public:
    explicit State(Interrogator radar)
        : radar_(std::move(radar)),
          round_(radar_.period * static_cast<double>(radar_.pattern.size())),
          silence_((longestSilence + 0.01) * round_),
          lobe_(std::max(lobeWidth * radar_.beamwidth / twoPi * radar_.turn, silence_)),
          wait_(2 * lobe_) {}

    void add(Reply reply, Extracted& out) {
        settleBefore(reply.time - wait_, out);
        Entry& entry = waiting_.emplace_back(entryOf(std::move(reply)));
        if (entry.isOpen) {
            open_.emplace(entry.judged.range, &entry);
        }
        ++heard_[entry.content()];
    }

    void settleBefore(double time, Extracted& out) {
        for (; !waiting_.empty() && waiting_.front().time() < time; waiting_.pop_front()) {
            Entry& oldest = waiting_.front();
            if (oldest.isOpen) {
                judge(oldest, out.sightings);
            }
            if (oldest.judged.standing != Standing::synchronous) {
                close(oldest);
                oldest.judged.range = oldest.judged.azimuth = NAN;
            }
            if (const auto count = heard_.find(oldest.content()); --count->second == 0) {
                heard_.erase(count);
            }
            out.replies.push_back(std::move(oldest.judged));
        }
    }

    [[nodiscard]] double wait() const { return wait_; }

private:
    /// With the standing that it keeps unless others confirm it.
    [[nodiscard]] Entry entryOf(Reply heard) const {
        Entry entry{{std::move(heard)}};
        JudgedReply& judged = entry.judged;
        const Reply& reply = judged.reply;
        const bool isModeS = reply.mode == Mode::s;
        const bool isSidelobe = reply.control > 0;
        if (!isModeS) {
            judged.standing = isSidelobe ? Standing::sidelobe : Standing::stray;
        }
        const double since = reply.time - radar_.first -
                             turnaround(isModeS ? Question::allCall : Question::identity);
        entry.sweep = static_cast<std::int64_t>(std::floor(since / radar_.period));
        judged.question = radar_.questionOf(entry.sweep);
        entry.isOpen = !isSidelobe && isModeS == (judged.question == Question::allCall) &&
                       (!isModeS || reply.bytes[0] >> 3U == allCallFormat);
        judged.range =
            (since - static_cast<double>(entry.sweep) * radar_.period) * speedOfLight / 2;
        judged.azimuth =
            compassAngle(radar_.azimuthAt(reply.time) +
                         (entry.hasMonopulse() ? angleOfRatio(radar_, reply.monopulse) : 0));
        return entry;
    }

    void close(Entry& entry) {
        if (std::exchange(entry.isOpen, false)) {
            auto at = open_.lower_bound(entry.judged.range);
            while (at->second != &entry) {
                ++at;
            }
            open_.erase(at);
        }
    }

    void confirm(Entry& entry) {
        close(entry);
        entry.judged.standing = Standing::synchronous;
    }

    /// Whether one aircraft could have sent both, by where they come from.
    [[nodiscard]] bool liesWith(const Entry& a, const Entry& b) const {
        const Reply& first = a.judged.reply;
        const Reply& second = b.judged.reply;
        const double gate = (first.mode == second.mode ? rangeGate : mixedRangeGate) +
                            fastest * std::abs(a.time() - b.time());
        if (std::abs(a.judged.range - b.judged.range) > gate) {
            return false;
        }
        const double angle =
            (first.isGarbled || second.isGarbled ? 2 : 1) * azimuthGate * radar_.beamwidth;
        return !a.hasMonopulse() ||
               std::abs(turnBetween(a.judged.azimuth, b.judged.azimuth)) < angle;
    }

    [[nodiscard]] bool follows(const Entry& next, const Entry& last) const {
        return next.sweep > last.sweep && next.time() - last.time() < silence_ &&
               liesWith(next, last) && saysTheSame(next, last);
    }

    [[nodiscard]] bool isRepeated(const Entry& seed) const {
        const double reach = rangeGate + fastest * silence_;
        return std::any_of(open_.lower_bound(seed.judged.range - reach),
                           open_.upper_bound(seed.judged.range + reach),
                           [&](const auto& other) { return follows(*other.second, seed); });
    }

    /// The open replies at about the seed's range, in runs. The seed begins the first.
    [[nodiscard]] std::vector<Run> runsAround(Entry& seed) const {
        const double reach = mixedRangeGate + fastest * wait_;
        Run near;
        for (auto at = open_.lower_bound(seed.judged.range - reach);
             at != open_.end() && at->first < seed.judged.range + reach; ++at) {
            if (at->second != &seed) {
                near.push_back(at->second);
            }
        }
        std::ranges::sort(near, {}, &Entry::time);
        std::vector<Run> runs{{&seed}};
        for (Entry* entry : near) {
            const auto run = std::ranges::find_if(
                runs, [&](const Run& candidate) { return follows(*entry, *candidate.back()); });
            (run == runs.end() ? runs.emplace_back() : *run).push_back(entry);
        }
        return runs;
    }

    /// Each repeat counts for less the more often the same is heard at other ranges.
    [[nodiscard]] double evidenceOf(const Run& run) const {
        const auto repeats = static_cast<double>(run.size() - 1);
        // An address is too long to come twice by chance, but a squitter may.
        const double least = run.front()->judged.reply.mode == Mode::s ? 1e-3 : 1;
        const double others = std::max(heard_.at(run.front()->content()) - repeats - 1, least);
        const double chance = others / wait_ * longestSilence * 4 * rangeGate / speedOfLight;
        return -repeats * std::log(std::min(chance, 1.0));
    }

    /// How unlike one aircraft's two runs are. Below 1 they may be.
    [[nodiscard]] double distanceOf(const Run& a, const Run& b) const {
        const Sighting first = sightingOf(a);
        const Sighting second = sightingOf(b);
        const bool isMixed = a.front()->judged.reply.mode != b.front()->judged.reply.mode;
        const double gate =
            (isMixed ? mixedRangeGate : rangeGate) + fastest * std::abs(first.time - second.time);
        const double angle = a.front()->hasMonopulse()
                                 ? azimuthGate * radar_.beamwidth
                                 : radar_.beamwidth / 2 + twoPi * round_ / radar_.turn;
        return std::hypot((first.range - second.range) / gate,
                          turnBetween(first.azimuth, second.azimuth) / angle,
                          (peakOf(a) - peakOf(b)) / 30.0);
    }

    /// A run's replies that lie in one main lobe.
    [[nodiscard]] Run lobeOf(Run run) const {
        if (!run.front()->hasMonopulse()) {
            const float least = peakOf(run) - belowPeak;
            std::erase_if(run, [&](const Entry* e) { return e->judged.reply.level < least; });
        }
        const double end = run.front()->time() + lobe_;
        std::erase_if(run, [&](const Entry* e) { return e->time() > end; });
        return run;
    }

    /// The first run, and for each other question the one that is most like it.
    [[nodiscard]] std::vector<Run> passOf(std::span<const Run> runs, Run first) const {
        std::vector<Run> pass{std::move(first)};
        for (const Question question :
             {Question::identity, Question::altitude, Question::allCall}) {
            Run best;
            double nearest = 1;
            for (const Run& whole : runs) {
                if (whole.size() < 2 || whole.front()->judged.question != question ||
                    question == pass[0].front()->judged.question) {
                    continue;
                }
                Run run = lobeOf(whole);
                const double distance = run.size() > 1 ? distanceOf(pass[0], run) : 1;
                if (distance < nearest) {
                    nearest = distance;
                    best = std::move(run);
                }
            }
            if (!best.empty()) {
                pass.push_back(std::move(best));
            }
        }
        return pass;
    }

    void judge(Entry& seed, std::vector<Sighting>& sightings) {
        if (!isRepeated(seed)) {
            return;
        }
        const std::vector<Run> runs = runsAround(seed);
        Run first = lobeOf(runs[0]);
        if (first.front() != &seed) {
            // The sighting is left to the first reply of the main lobe.
            if (evidenceOf(runs[0]) > leastEvidence) {
                std::for_each(runs[0].begin(), std::ranges::find(runs[0], first.front()),
                              [&](Entry* entry) { confirm(*entry); });
            }
            return;
        }
        const std::vector<Run> pass = passOf(runs, std::move(first));
        double evidence = 0;
        Run members;
        for (const Run& run : pass) {
            evidence += evidenceOf(run);
            members.insert(members.end(), run.begin(), run.end());
        }
        if (evidence < leastEvidence) {
            return;
        }
        std::ranges::sort(members, {}, &Entry::time);
        Sighting& sighting = sightings.emplace_back(sightingOf(members));
        for (const Run& run : pass) {
            readAnswer(run, sighting);
        }
        for (Entry* member : members) {
            confirm(*member);
        }
        sighting.replies += confirmStragglers(runs, members);
    }

    /// Lone replies in the midst of a pass are its own, though their codes count for nothing. So
    /// are weak repeats of its answers, from the edge of the beam and beyond.
    int confirmStragglers(std::span<const Run> runs, const Run& members) {
        const float weak = peakOf(members) - belowPeak / 2;
        int count = 0;
        for (const Run& run : runs) {
            for (Entry* entry : run) {
                const auto isIn = [&](const Entry* m) { return m->sweep == entry->sweep; };
                const auto explains = [&](const Entry* m) {
                    const bool isLone = run.size() == 1 &&
                                        std::abs(entry->time() - m->time()) < 1.5 * radar_.period;
                    const bool isFaint =
                        entry->judged.reply.level < weak && saysTheSame(*entry, *m);
                    return (isLone || isFaint) && liesWith(*entry, *m);
                };
                if (entry->isOpen && std::ranges::none_of(members, isIn) &&
                    std::ranges::any_of(members, explains)) {
                    confirm(*entry);
                    ++count;
                }
            }
        }
        return count;
    }

    static void readAnswer(const Run& run, Sighting& sighting) {
        const JudgedReply& middle = run[run.size() / 2]->judged;
        if (run.size() < 2) {
            return;
        }
        if (middle.question == Question::identity) {
            sighting.squawk = middle.reply.code;
        } else if (middle.question == Question::allCall) {
            sighting.icao = middle.reply.icao;
        } else if (const auto feet = gillhamFeet(middle.reply.code)) {
            sighting.altitude = *feet * foot;
        }
    }

    /// Where replies in the order of time come from.
    [[nodiscard]] Sighting sightingOf(const Run& replies) const {
        const Entry& first = *replies.front();
        const double middle = (first.time() + replies.back()->time()) / 2;
        Sighting sighting{.time = middle,
                          .azimuth = radar_.azimuthAt(middle),
                          .replies = static_cast<int>(replies.size())};
        double turns = 0;
        double weights = 0;
        for (const Entry* entry : replies) {
            const Reply& reply = entry->judged.reply;
            sighting.range += entry->judged.range / sighting.replies;
            if (entry->hasMonopulse()) {
                // The angle's variance goes as one over the power, all through the main lobe.
                const double weight = fromDecibels(reply.level) * (reply.isGarbled ? 0.01 : 1);
                turns += weight * turnBetween(sighting.azimuth, entry->judged.azimuth);
                weights += weight;
            }
        }
        if (weights > 0) {
            sighting.azimuth = compassAngle(sighting.azimuth + turns / weights);
        }
        return sighting;
    }

    Interrogator radar_;
    /// Seconds: in which each question is asked, that end a run, of a pass, and that replies wait.
    double round_;
    double silence_;
    double lobe_;
    double wait_;
    /// A deque never moves its entries.
    std::deque<Entry> waiting_;
    /// By range.
    std::multimap<double, Entry*> open_;
    /// How many of the waiting have each content.
    std::unordered_map<std::uint32_t, int> heard_;
};

Extractor::Extractor(Interrogator interrogator)
    : state_(std::make_unique<State>(std::move(interrogator))) {}

Extractor::~Extractor() = default;

Extracted Extractor::push(std::vector<Reply> replies, double time) {
    Extracted out;
    for (Reply& reply : replies) {
        state_->add(std::move(reply), out);
    }
    state_->settleBefore(time - state_->wait(), out);
    return out;
}

Extracted Extractor::drain() {
    Extracted out;
    state_->settleBefore(HUGE_VAL, out);
    return out;
}

} // namespace cw::transponder
