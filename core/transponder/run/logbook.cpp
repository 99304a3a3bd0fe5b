#include "core/transponder/run/logbook.hpp"

#include "core/transponder/files/tables.hpp"

#include <fmt/format.h>

#include <utility>

namespace cw::transponder {
namespace {

/// The extractor and the tracker go by the signal's clock, so that the size of blocks changes
/// nothing.
constexpr double sliceSeconds = 0.02;
constexpr double retirementSeconds = 1;

/// In decibels of full scale.
constexpr float faintestLevel = -260;

constexpr std::size_t pageReplies = 4096;
constexpr std::size_t mostPages = 32;

} // namespace

Logbook::Logbook(const Setup& setup, Outputs& outputs, const RunContext& context)
    : setup_(&setup), outputs_(&outputs), context_(&context),
      tracker_(setup.receiver, setup.interrogator.has_value()) {
    if (setup.interrogator) {
        extractor_.emplace(*setup.interrogator);
    }
    if (setup.simulation) {
        score_.emplace(*setup.simulation);
    }
}

void Logbook::add(std::vector<Reply> replies, double settled) {
    if (!extractor_) {
        for (Reply& reply : replies) {
            const Standing standing = reply.mode == Mode::s ? Standing::squitter : Standing::stray;
            hear({std::move(reply), standing});
        }
        passOn();
        retireUntil(settled);
        return;
    }
    Extractor& extractor = *extractor_;
    std::ranges::move(replies, std::back_inserter(waiting_));
    while (static_cast<double>(slices_ + 1) * sliceSeconds <= settled) {
        const double end = static_cast<double>(++slices_) * sliceSeconds;
        std::vector<Reply> slice;
        for (; !waiting_.empty() && waiting_.front().time < end; waiting_.pop_front()) {
            slice.push_back(std::move(waiting_.front()));
        }
        take(extractor.push(std::move(slice), end));
        retireUntil(end);
    }
}

void Logbook::finish(double time) {
    add({}, time + (extractor_ ? sliceSeconds : 0));
    if (extractor_) {
        take(extractor_->drain());
    }
    close(tracker_.retire(HUGE_VAL));
    if (score_) {
        score_->finish(time);
    }
    isFinished_ = true;
}

void Logbook::take(Extracted extracted) {
    for (JudgedReply& judged : extracted.replies) {
        hear(std::move(judged));
    }
    for (const Sighting& sighting : extracted.sightings) {
        ++counts_.sightings;
        tracker_.add(sighting);
        if (score_) {
            score_->add(sighting);
        }
    }
    passOn();
}

void Logbook::hear(JudgedReply judged) {
    retireUntil(judged.reply.time);
    note(unwritten_.emplace_back(tracker_.add(std::move(judged))));
}

void Logbook::passOn() {
    if (context_->onLines && !unwritten_.empty()) {
        context_->onLines(rawLines(unwritten_));
    }
    outputs_->addReplies(unwritten_);
    unwritten_.clear();
}

void Logbook::note(HeardReply& heard) {
    Reply& reply = heard.judged.reply;
    ++counts_.modes.at(static_cast<std::size_t>(reply.mode));
    ++counts_.standings.at(static_cast<std::size_t>(heard.judged.standing));
    counts_.repaired += reply.repairedBits > 0 ? 1 : 0;
    counts_.positions += std::isnan(heard.latitude) ? 0 : 1;
    if (score_) {
        score_->add(heard);
    }
    if (!strongest_ || reply.level > strongest_->level) {
        strongest_ = reply;
    }
    std::shared_ptr<const Trace> trace = std::move(reply.trace);
    if (shown_.size() < mostShown) {
        shown_.emplace_back(heard).judged.reply.trace = std::move(trace);
    } else {
        shown_[oldestShown_] = heard;
        shown_[oldestShown_].judged.reply.trace = std::move(trace);
        oldestShown_ = (oldestShown_ + 1) % mostShown;
    }
    if (setup_->signal.samples) {
        return;
    }
    openPage_.push_back(heard);
    if (openPage_.size() == pageReplies) {
        pages_.push_back(std::make_shared<std::vector<HeardReply>>(std::exchange(openPage_, {})));
        if (pages_.size() > mostPages) {
            pages_.pop_front();
        }
    }
}

void Logbook::retireUntil(double time) {
    for (; nextRetirement_ <= time; nextRetirement_ += retirementSeconds) {
        close(tracker_.retire(nextRetirement_));
        while (gone_.size() > mostGone) {
            gone_.pop_front();
        }
    }
}

void Logbook::close(std::vector<Aircraft> aircraft) {
    outputs_->addAircraft(aircraft);
    counts_.gone += aircraft.size();
    for (Aircraft& one : aircraft) {
        if (score_) {
            score_->add(one);
        }
        gone_.push_back(std::make_shared<Aircraft>(std::move(one)));
    }
}

std::vector<Figure> Logbook::figures(std::size_t present) const {
    std::vector<Figure> all;
    const auto add = [&](const char* key, const char* label, std::size_t count) {
        all.push_back({key, label, static_cast<double>(count), ""});
    };
    const auto standing = [&](Standing one) {
        return counts_.standings.at(static_cast<std::size_t>(one));
    };
    add("aircraft", "Aircraft", isFinished_ ? counts_.gone : present);
    add("mode_s", "Mode S messages", count(Mode::s));
    add("mode_ac", "Mode A/C replies", count(Mode::ac));
    add("repaired", "Messages repaired", counts_.repaired);
    add("positions", "ADS-B positions", counts_.positions);
    if (extractor_) {
        add("sightings", "Sightings", counts_.sightings);
        add("synchronous", "Replies to this radar", standing(Standing::synchronous));
        add("strays", "Stray replies", standing(Standing::stray));
        add("sidelobes", "Replies in sidelobes", standing(Standing::sidelobe));
    }
    if (score_ && isFinished_) {
        std::ranges::move(score_->figures(), std::back_inserter(all));
        std::erase_if(all, [&](const Figure& figure) {
            return (figure.key == "mode_s_yield" && !setup_->settings.modeS) ||
                   (figure.key == "mode_ac_yield" && !setup_->settings.modeAc);
        });
    }
    return all;
}

Hearing Logbook::hearing(double time) const {
    const LatLon centre = tracker_.centre().value_or(LatLon{NAN, NAN});
    Hearing hearing{{time, centre.latitude, centre.longitude, tracker_.aircraft(), shown_,
                     setup_->interrogator},
                    {}};
    std::vector<HeardReply>& shown = hearing.traffic.replies;
    std::ranges::rotate(shown, shown.begin() + static_cast<std::ptrdiff_t>(oldestShown_));
    std::vector<Aircraft>& aircraft = hearing.traffic.aircraft;
    hearing.figures = figures(aircraft.size());
    if (isFinished_) {
        for (const auto& one : gone_) {
            aircraft.push_back(*one);
        }
        std::ranges::sort(aircraft, {}, &Aircraft::key);
    } else {
        hearing.gone.assign(gone_.begin(), gone_.end());
    }
    hearing.replies.assign(pages_.begin(), pages_.end());
    hearing.replies.push_back(std::make_shared<std::vector<HeardReply>>(openPage_));
    return hearing;
}

std::vector<Plot> Logbook::plots() const {
    std::vector<Plot> all;
    if (strongest_) {
        all.emplace_back(pulsesOf(*strongest_)).title = "Pulses of the strongest reply";
    }
    if (score_) {
        all.push_back(score_->yieldPlot());
    }
    return all;
}

std::vector<std::string> Logbook::warnings() const {
    std::vector<std::string> all;
    if (strongest_ && strongest_->level < faintestLevel) {
        all.emplace_back("The samples are below 1e-13, where weak replies vanish in the rounding "
                         "of floats. Multiply them by 1e9.");
    }
    if (counts_.gone != gone_.size()) {
        all.push_back(fmt::format("The table and the figures show the last {} of {} aircraft. The "
                                  "files that the run wrote hold all.",
                                  gone_.size(), counts_.gone));
    }
    return all;
}

} // namespace cw::transponder
