#pragma once

#include "core/run/kind.hpp"

#include <functional>
#include <string>
#include <string_view>

namespace cw {

/// A job cut into parts that need nothing from one another, such as stretches of pulses.
struct Parts {
    /// All that decides the cut and the meaning of the bytes, in words. A part counts only where
    /// this is the same, in another process or a later run. The scenario need not be repeated.
    std::string plan;
    std::size_t count = 0;
    /// Gives a part's result, packed, in 256 MiB or less. Each process is asked for some parts, in
    /// any order. The context has no team, datasets or callbacks.
    std::function<std::string(std::size_t part, const RunContext&)> compute;
    /// Gets every result in the order of the parts, in the leader alone.
    std::function<void(std::size_t part, std::string_view bytes)> take;
    /// Whether `take` keeps the results for a rerun itself.
    bool keptByTaker = false;
    /// Whether `take` may have them as they finish.
    bool inAnyOrder = false;
    /// The parts that the leader's `take` has kept from an earlier run. It may be short or empty.
    std::vector<bool> finished{};
    /// Answers an errand of Team::delegate. With it, followers stay until the leader's run ends.
    std::function<std::string(std::string_view errand, const RunContext&)> serve{};
};

/// Leaves a follower's run once it has nothing more to do.
struct Dismissed : std::exception {};

/// The processes that share a run. Each starts the same scenario with the same context, but only
/// the leader may open the datasets. A run calls share() or workAlone() once; in a follower, both
/// end by throwing Dismissed.
class Team {
public:
    virtual ~Team() = default;

    /// How many processes to cut the work for. A rerun keeps the number of the first run.
    [[nodiscard]] virtual std::size_t size() const = 0;
    [[nodiscard]] virtual bool leads() const = 0;

    /// Calls `compute` and `take` on this thread, reports progress, and keeps finished parts
    /// for a rerun.
    virtual void share(const Parts& parts, const RunContext& context) = 0;
    /// For the leader after share(): work that depends on the parts' results. Any process serves
    /// any errand. The answers come in order, and are not kept for a rerun.
    virtual std::vector<std::string> delegate(const std::vector<std::string>& errands,
                                              const RunContext& context) = 0;
    /// For a run that cannot be cut. `reason` goes into a warning, as in "autofocus needs all
    /// pulses at once".
    virtual void workAlone(const std::string& reason) = 0;
};

/// Items `first` to `first + count`.
struct Share {
    std::size_t first = 0;
    std::size_t count = 0;
};

/// Cuts items into even shares of whole `grain`s, none empty: `each` for each process, or more so
/// that none passes `most` items.
std::vector<Share> sharesOf(const Team& team, std::size_t items, std::size_t most,
                            std::size_t grain = 1, std::size_t each = 4);

} // namespace cw
