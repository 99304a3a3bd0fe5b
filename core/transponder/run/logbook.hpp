#pragma once

#include "core/transponder/files/outputs.hpp"
#include "core/transponder/messages/tracker.hpp"
#include "core/transponder/run/score.hpp"
#include "core/transponder/run/setup.hpp"

namespace cw::transponder {

/// What a run has heard. Copies share the large parts.
struct Hearing {
    Traffic traffic;
    std::vector<Figure> figures;
    /// Of a live run, which cannot be repeated: its latest replies, and the aircraft that have left
    /// its traffic.
    std::vector<std::shared_ptr<const std::vector<HeardReply>>> replies{};
    std::vector<std::shared_ptr<const Aircraft>> gone{};
};

/// Takes a receiver's replies through the extractor and the tracker to the outputs, and keeps the
/// latest. Its memory has a bound.
class Logbook {
public:
    static constexpr std::size_t mostShown = 4096;
    static constexpr std::size_t mostGone = 2000;

    /// All three outlive it.
    Logbook(const Setup& setup, Outputs& outputs, const RunContext& context);

    /// In order. No later reply lies before `settled`.
    void add(std::vector<Reply> replies, double settled);
    void finish(double time);

    /// While the run goes on, the traffic holds only the aircraft that are still heard.
    [[nodiscard]] Hearing hearing(double time) const;
    [[nodiscard]] std::size_t count(Mode mode) const {
        return counts_.modes.at(static_cast<std::size_t>(mode));
    }
    /// After the end. Some may have no curves.
    [[nodiscard]] std::vector<Plot> plots() const;
    [[nodiscard]] std::vector<std::string> warnings() const;

private:
    struct Counts {
        std::array<std::size_t, 2> modes{};
        std::array<std::size_t, 4> standings{};
        std::size_t repaired = 0;
        std::size_t positions = 0;
        std::size_t sightings = 0;
        std::size_t gone = 0;
    };

    void take(Extracted extracted);
    void hear(JudgedReply judged);
    /// Hands those that it has heard to the outputs.
    void passOn();
    /// Takes its trace, which only the latest replies keep.
    void note(HeardReply& heard);
    void close(std::vector<Aircraft> aircraft);
    void retireUntil(double time);
    [[nodiscard]] std::vector<Figure> figures(std::size_t present) const;

    const Setup* setup_;
    Outputs* outputs_;
    const RunContext* context_;
    std::optional<Extractor> extractor_;
    Tracker tracker_;
    std::optional<Score> score_;

    /// For the extractor's next slice of time.
    std::deque<Reply> waiting_;
    std::int64_t slices_ = 0;
    double nextRetirement_ = 0;
    bool isFinished_ = false;

    std::vector<HeardReply> unwritten_;
    Counts counts_;
    /// A ring, whose oldest is at `oldestShown_`.
    std::vector<HeardReply> shown_;
    std::size_t oldestShown_ = 0;
    std::optional<Reply> strongest_;
    std::deque<std::shared_ptr<const Aircraft>> gone_;
    std::deque<std::shared_ptr<const std::vector<HeardReply>>> pages_;
    std::vector<HeardReply> openPage_;
};

} // namespace cw::transponder
