#pragma once

#include "core/run/journal.hpp"
#include "core/run/team.hpp"

#include <condition_variable>
#include <deque>
#include <mutex>
#include <set>

namespace cw::cluster {

/// The standing of a job's parts: open, handed out, finished or taken. Any thread may use it.
class Board {
public:
    /// Results wait in the journal, whose parts count as finished. With none they wait in memory,
    /// and no more than `mostWaiting` parts are then out or waiting.
    Board(const Parts& parts, Journal* journal, std::size_t mostWaiting);

    /// The next open part, unless there is none or too many wait.
    std::optional<std::size_t> handOut();
    [[nodiscard]] bool allHandedOut() const;
    void finish(std::size_t part, std::string result);

    /// The part whose turn it is, with its result, if that is finished.
    std::optional<std::pair<std::size_t, std::string>> take();
    /// Until take() has a part to give, or the stop.
    void awaitTurn(const std::stop_token& stop);
    [[nodiscard]] bool allTaken() const;
    [[nodiscard]] std::size_t finished() const;

private:
    [[nodiscard]] bool isTurn() const;

    bool inAnyOrder_;
    std::size_t mostWaiting_;
    mutable std::mutex mutex_;
    std::condition_variable_any changed_;
    std::deque<std::size_t> open_;
    std::set<std::size_t> untaken_;
    /// Finished and not yet taken. A result is empty if it is in the journal.
    std::map<std::size_t, std::string> waiting_;
    std::size_t finished_ = 0;

    /// It has its own lock, so that a slow disk keeps no process from its next part.
    Journal* journal_;
    std::mutex journalMutex_;
};

} // namespace cw::cluster
