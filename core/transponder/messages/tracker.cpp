#include "core/transponder/messages/tracker.hpp"

#include "core/transponder/messages/codes.hpp"
#include "core/transponder/messages/plan.hpp"

#include <algorithm>

namespace cw::transponder {

Tracker::Tracker(std::optional<LatLon> receiver, bool isRadar)
    : receiver_(receiver), isRadar_(isRadar) {}

std::optional<LatLon> Tracker::centre() const {
    return receiver_ || isRadar_ ? receiver_ : firstPlace_;
}

Track& Tracker::open(std::optional<std::uint32_t> icao, double time) {
    ++lastKey_;
    return tracks_.try_emplace(lastKey_, lastKey_, icao, time).first->second;
}

Track& Tracker::trackOf(std::uint32_t icao, double time) {
    const auto [entry, isNew] = keys_.try_emplace(icao, lastKey_ + 1);
    return isNew ? open(icao, time) : tracks_.at(entry->second);
}

void Tracker::addModeS(HeardReply& heard) {
    const Reply& reply = heard.judged.reply;
    const Message message = decodeMessage(reply.message());
    if (!message.isOfAircraft) {
        return;
    }
    Track& track = trackOf(reply.icao | (message.hasIcaoAddress ? 0 : otherAddress), reply.time);
    heard.aircraft = track.aircraft().key;
    if (const auto place = track.hear(message, reply, receiver_ ? receiver_ : firstPlace_)) {
        heard.latitude = place->latitude;
        heard.longitude = place->longitude;
        firstPlace_ = firstPlace_.value_or(*place);
        if (const std::optional<LatLon> middle = centre()) {
            track.follow(fixOf(*place, *middle, reply.time));
        }
    }
}

// Such a reply only counts for an aircraft. It proves too little to change what is known of it.
void Tracker::addModeAc(HeardReply& heard) {
    const JudgedReply& judged = heard.judged;
    if (judged.standing == Standing::synchronous) {
        heard.answers = judged.question;
    }
    const std::optional<int> feet = gillhamFeet(judged.reply.code);
    Track* only = nullptr;
    std::optional<Question> answers;
    for (auto& [key, track] : tracks_) {
        if (const std::optional<Question> question = track.explains(judged, feet)) {
            if (only != nullptr) {
                return;
            }
            only = &track;
            answers = question;
        }
    }
    if (only != nullptr) {
        only->countReplies(1);
        heard.aircraft = only->aircraft().key;
        heard.answers = answers;
    }
}

HeardReply Tracker::add(JudgedReply judged) {
    HeardReply heard{std::move(judged)};
    if (heard.judged.reply.mode == Mode::s) {
        addModeS(heard);
    } else {
        addModeAc(heard);
    }
    return heard;
}

Track* Tracker::nearest(const Sighting& sighting, bool hasAddress) {
    Track* best = nullptr;
    double least = HUGE_VAL;
    for (auto& [key, track] : tracks_) {
        if (track.aircraft().icao.has_value() == hasAddress) {
            if (const double misfit = track.misfit(sighting).value_or(HUGE_VAL); misfit < least) {
                least = misfit;
                best = &track;
            }
        }
    }
    return best;
}

void Tracker::add(const Sighting& sighting) {
    Track* track =
        sighting.icao ? &trackOf(*sighting.icao, sighting.time) : nearest(sighting, true);
    Track* nameless = nearest(sighting, false);
    if (track != nullptr && nameless != nullptr && !sighting.icao &&
        nameless->misfit(sighting) < track->misfit(sighting) &&
        track->aircraft().squawk != sighting.squawk) {
        track = nullptr;
    }
    if (track == nullptr && nameless == nullptr) {
        track = &open(std::nullopt, sighting.time);
        track->countReplies(static_cast<std::size_t>(sighting.replies));
    } else if (track == nullptr) {
        track = nameless;
    } else if (nameless != nullptr && sighting.squawk &&
               nameless->aircraft().squawk == sighting.squawk) {
        // The radar saw it before its address was known.
        track->countReplies(nameless->aircraft().replies);
        tracks_.erase(nameless->aircraft().key);
    }
    track->see(sighting, receiver_);
}

std::vector<Aircraft> Tracker::retire(double time) {
    double oldest = time - silentSeconds;
    if (tracks_.size() > mostAircraft) {
        std::vector<double> times;
        times.reserve(tracks_.size());
        for (const auto& [key, track] : tracks_) {
            times.push_back(track.aircraft().lastHeard);
        }
        std::ranges::sort(times, std::greater());
        oldest = std::max(oldest, times[mostAircraft]);
    }
    std::vector<Aircraft> retired;
    std::erase_if(tracks_, [&](const auto& entry) {
        const Aircraft& aircraft = entry.second.aircraft();
        if (aircraft.lastHeard > oldest) {
            return false;
        }
        if (aircraft.icao) {
            keys_.erase(*aircraft.icao);
        }
        retired.push_back(aircraft);
        return true;
    });
    return retired;
}

std::vector<Aircraft> Tracker::aircraft() const {
    std::vector<Aircraft> all;
    all.reserve(tracks_.size());
    for (const auto& [key, track] : tracks_) {
        all.push_back(track.aircraft());
    }
    return all;
}

} // namespace cw::transponder
