#include "core/stream/transport/timetable.hpp"

#include <algorithm>

namespace cw::stream {
namespace {

using namespace std::chrono_literals;

/// Batches are this far apart at least while on time, since each costs both ends a wake-up.
constexpr double tickSeconds = 200e-6;
/// After a lag, this much may leave at once, and the rest at up to twice the pace.
constexpr double burstSeconds = 2e-3;
constexpr double catchUpSpeed = 2;
/// How far a source may get ahead of another whose thread is held up.
constexpr double leadSeconds = 10e-3;
constexpr std::uint64_t leadPacketsEach = 256;
/// A packet that is earlier than the last by more than this is not merely out of order.
constexpr auto longestDisorder = 1s;
/// Files that were recorded on different days follow each other after this long.
constexpr auto longestWaitForSource = 1s;

} // namespace

Timetable::Timetable(std::size_t sources, const Pace& pace) : pace_(pace), lines_(sources) {}

void Timetable::add(std::size_t source, const Packet& packet) {
    if (isOver_) {
        return;
    }
    Line& line = lines_[source];
    const Clock::time_point time = packet.time + line.setBack;
    const Clock::time_point latest = std::max(time, line.latest.value_or(time));
    if (latest - time > longestDisorder) {
        line.setBack += latest - time;
    }
    line.latest = latest;
    line.entries.push_back({packet.bytes, latest});
    merge();
}

void Timetable::end(std::size_t source) {
    lines_[source].hasEnded = true;
    merge();
}

bool Timetable::hasEnded(std::size_t source) const {
    const Line& line = lines_[source];
    return isOver_ || (line.hasEnded && line.timed == line.entries.size());
}

std::size_t Timetable::waiting(std::size_t source) const {
    return lines_[source].entries.size();
}

/// Null while a source has yet to show its next packet, which might be earlier.
Timetable::Line* Timetable::earliestLine() {
    const auto order = [](const Line& line) {
        return std::pair(line.entries[line.timed].time, line.everTimed);
    };
    Line* earliest = nullptr;
    for (Line& line : lines_) {
        if (line.timed < line.entries.size()) {
            earliest = earliest == nullptr || order(line) < order(*earliest) ? &line : earliest;
        } else if (!line.hasEnded) {
            return nullptr;
        }
    }
    return earliest;
}

void Timetable::merge() {
    while (Line* line = isOver_ ? nullptr : earliestLine()) {
        Entry& entry = line->entries[line->timed];
        if (!hasBegun()) {
            origin_ = entry.time;
        } else if (line->everTimed == 0 && entry.time - latest_ > longestWaitForSource) {
            origin_ += entry.time - latest_ - longestWaitForSource;
        }
        latest_ = entry.time;
        entry.due = pace_.bitsPerSecond > 0
                        ? 8 * static_cast<double>(timedBytes_) / pace_.bitsPerSecond
                        : std::chrono::duration<double>(entry.time - origin_).count() / pace_.speed;
        isOver_ = pace_.seconds > 0 && entry.due >= pace_.seconds;
        if (!isOver_) {
            entry.rank = ranked_++;
            timedBytes_ += entry.bytes.size();
            ++line->timed;
            ++line->everTimed;
        }
    }
}

std::optional<double> Timetable::nextTime(std::size_t source) const {
    const Line& line = lines_[source];
    if (line.timed == 0) {
        return {};
    }
    return std::max(line.entries.front().due, line.notBefore);
}

double Timetable::packetsPerSecond(std::size_t source) const {
    const Line& line = lines_[source];
    if (line.timed == 0 || line.everTimed < 4096) {
        return 0;
    }
    return static_cast<double>(line.everTimed) / line.entries[line.timed - 1].due;
}

void Timetable::batch(std::size_t source, double now,
                      std::vector<std::span<const std::byte>>& out) const {
    out.clear();
    const Line& line = lines_[source];
    if (now < line.notBefore) {
        return;
    }
    double lastDue = now;
    std::uint64_t lastRank = ranked_;
    for (const Line& other : lines_) {
        if (&other != &line && other.timed > 0) {
            const Entry& next = other.entries.front();
            lastDue = std::min(lastDue, next.due + leadSeconds);
            lastRank = std::min(lastRank, next.rank + leadPacketsEach * lines_.size());
        }
    }
    for (std::size_t i = 0; i < std::min(line.timed, batchPackets); ++i) {
        const Entry& entry = line.entries[i];
        if (entry.due > lastDue || entry.rank > lastRank) {
            break;
        }
        out.push_back(entry.bytes);
    }
}

void Timetable::remove(std::size_t source, std::size_t count, double now) {
    if (count == 0) {
        return;
    }
    Line& line = lines_[source];
    const double first = line.entries.front().due;
    const double last = line.entries[count - 1].due;
    for (std::size_t i = 0; i < count; ++i) {
        sent_.bytes += line.entries.front().bytes.size();
        line.entries.pop_front();
    }
    line.timed -= count;
    sent_.packets += count;
    sent_.seconds = std::max(sent_.seconds, now);
    sent_.lag = std::max(sent_.lag, now - first);
    sent_.behind = now - last;

    const bool lags = line.timed > 0 && line.entries.front().due <= now;
    line.notBefore = lags ? std::max(line.notBefore, now - burstSeconds / catchUpSpeed) +
                                (line.entries.front().due - first) / catchUpSpeed
                          : now + tickSeconds;
}

} // namespace cw::stream
