#pragma once

// A follower asks, and waits for the leader's answer. So no two processes ever send to each other
// at once, and nothing relies on MPI's buffers.
//
//     hello  -> the number of processes to cut for
//     ready  -> a part, an errand or dismissal
//     result -> the same
//     either of the two failures -> the end of the job

#include "core/cluster/link.hpp"

#include <cstdint>
#include <stop_token>

namespace cw::cluster {

inline constexpr int leaderRank = 0;
inline constexpr std::size_t dismissal = SIZE_MAX;

enum class Subject : char { hello, ready, result, badInput, failure };

struct Request {
    Subject subject{};
    int from = 0;
    /// The job, the plan, a part's result or the error's message.
    std::string text{};
    std::string host{};
};

struct Answer {
    std::size_t number = 0;
    std::optional<std::string> errand{};
};

void sendRequest(Link& link, Subject subject, std::string text);
Request requestIn(Letter letter);
void sendAnswer(Link& link, int to, const Answer& answer);
Answer answerIn(const Letter& letter);

/// Sleeps between looks, where MPI would keep a core busy. Throws Cancelled.
Letter awaitLetter(Link& link, const std::stop_token& stop);

} // namespace cw::cluster
