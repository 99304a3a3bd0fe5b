#pragma once

#include "core/transponder/messages/track.hpp"

#include <map>
#include <unordered_map>

namespace cw::transponder {

/// Puts replies and sightings down to aircraft. It holds only those that are still heard.
class Tracker {
public:
    static constexpr double silentSeconds = 300;
    static constexpr std::size_t mostAircraft = 4096;

    /// A radar's plan is centred on the radar, even if its place is unknown.
    Tracker(std::optional<LatLon> receiver, bool isRadar);

    /// In the order of time.
    HeardReply add(JudgedReply judged);
    void add(const Sighting& sighting);
    /// Takes out the aircraft that have been silent too long by `time`, or that are too many.
    std::vector<Aircraft> retire(double time);

    /// In the order in which they were first heard.
    [[nodiscard]] std::vector<Aircraft> aircraft() const;
    [[nodiscard]] std::optional<LatLon> centre() const;

private:
    Track& open(std::optional<std::uint32_t> icao, double time);
    Track& trackOf(std::uint32_t icao, double time);
    /// Among those with an address, or among those without. Null if none fits.
    Track* nearest(const Sighting& sighting, bool hasAddress);
    void addModeS(HeardReply& heard);
    void addModeAc(HeardReply& heard);

    std::optional<LatLon> receiver_;
    std::optional<LatLon> firstPlace_;
    bool isRadar_;
    std::uint64_t lastKey_ = 0;
    std::map<std::uint64_t, Track> tracks_;
    std::unordered_map<std::uint32_t, std::uint64_t> keys_;
};

} // namespace cw::transponder
