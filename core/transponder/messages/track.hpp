#pragma once

#include "core/transponder/messages/locator.hpp"
#include "core/transponder/messages/message.hpp"
#include "core/transponder/traffic.hpp"

namespace cw::transponder {

/// Joins all that is heard of one aircraft.
class Track {
public:
    Track(std::uint64_t key, std::optional<std::uint32_t> icao, double time);

    [[nodiscard]] const Aircraft& aircraft() const { return aircraft_; }

    /// Gives the message's position, if it has one that passes the checks.
    std::optional<LatLon> hear(const Message& message, const Reply& reply,
                               std::optional<LatLon> centre);
    /// Adds a position of its own to the trail.
    void follow(const Fix& fix);
    void see(const Sighting& sighting, std::optional<LatLon> receiver);
    void countReplies(std::size_t count) { aircraft_.replies += count; }

    /// What a Mode A/C reply would answer, if it could be this aircraft's.
    [[nodiscard]] std::optional<Question> explains(const JudgedReply& judged,
                                                   std::optional<int> feet) const;
    /// How far a sighting lies from it, where 1 is the most allowed; nothing if they disagree.
    [[nodiscard]] std::optional<double> misfit(const Sighting& sighting) const;

private:
    void setAltitude(double altitude, double time);
    void deriveMotion();

    Aircraft aircraft_;
    Locator locator_;
    /// The least seconds between the entries of its histories.
    double trailStep_ = 0;
    double altitudeStep_ = 0;
    /// When it last reported these itself.
    double reportedPlace_ = -HUGE_VAL;
    double reportedFix_ = -HUGE_VAL;
    double reportedMotion_ = -HUGE_VAL;
};

} // namespace cw::transponder
