#pragma once

#include "core/run/dossier.hpp"
#include "core/transponder/secondary/extractor.hpp"

namespace cw::transponder {

struct Fix {
    double time = 0;
    /// Metres from Traffic's centre.
    double east = 0;
    double north = 0;
};

struct AltitudeAt {
    double time = 0;
    double altitude = 0;
};

/// The latest that is known of one aircraft. Metres, seconds and degrees; NaN is unknown.
struct Aircraft {
    /// Names it for the whole run.
    std::uint64_t key = 0;
    /// With bit 24 set if ICAO did not assign it.
    std::optional<std::uint32_t> icao{};
    std::string callsign{};
    std::optional<std::uint16_t> squawk{};
    double altitude = NAN;
    double speed = NAN;
    /// Over the ground, clockwise from north.
    double track = NAN;
    double climb = NAN;
    double latitude = NAN;
    double longitude = NAN;
    /// By the radar.
    double range = NAN;
    double azimuth = NAN;
    std::size_t replies = 0;
    double firstHeard = 0;
    double lastHeard = 0;
    /// The oldest first, thinned to a few hundred.
    std::vector<Fix> trail{};
    std::vector<AltitudeAt> altitudes{};
    bool isOnGround = false;
    /// Such as "A3".
    std::string category{};
    /// Such as "minimum fuel"; empty if there is none.
    std::string emergency{};
    /// Whether any extended squitter of its own has come.
    bool sendsAdsb = false;
};

struct HeardReply {
    JudgedReply judged;
    /// The key of its aircraft, if it has one.
    std::optional<std::uint64_t> aircraft{};
    /// In degrees, if it gave a position that passed the checks.
    double latitude = NAN;
    double longitude = NAN;
    /// What a Mode A/C reply answers, if the radar or its aircraft tells.
    std::optional<Question> answers{};
};

/// What a run has heard so far.
struct Traffic {
    /// The seconds of signal.
    double time = 0;
    /// In degrees: the receiver, or else the first position that was heard. NaN if neither is
    /// known.
    double latitude = NAN;
    double longitude = NAN;
    /// In the order of the run's listing.
    std::vector<Aircraft> aircraft{};
    /// The latest few thousand, the oldest first, with their traces.
    std::vector<HeardReply> replies{};
    std::optional<Interrogator> interrogator{};
};

/// The dossier of every run and bulletin of this kind.
class TrafficDossier : public Dossier {
public:
    [[nodiscard]] virtual const Traffic& traffic() const = 0;
};

/// Such as "4D2023", or "~4D2023" for an address that ICAO did not assign.
std::string addressText(std::uint32_t address);
/// Four octal digits.
std::string squawkText(std::uint16_t squawk);
/// Its callsign, or else its address, its squawk or its key.
std::string nameOf(const Aircraft& aircraft);
/// Such as "synchronous".
std::string_view nameOf(Standing standing);

/// A Mode S message's bytes, or a Mode A/C reply's code.
std::string hexOf(const Reply& reply);
/// Such as "*8d4840d6202cc371c32ce0576098;", or "*7700;" for Mode A/C.
std::string rawLine(const Reply& reply);
/// What a reply says, as labelled lines. The first names its type.
Description describeReply(const JudgedReply& judged);
/// Its trace over time, with a mark on each pulse that was read.
Plot pulsesOf(const Reply& reply);

} // namespace cw::transponder
