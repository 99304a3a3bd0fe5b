#pragma once

#include "core/transponder/secondary/interrogator.hpp"

namespace cw::transponder {

/// One pass of the beam over one aircraft.
struct Sighting {
    double time = 0;
    /// Slant range in metres, and radians clockwise from north.
    double range = 0;
    double azimuth = 0;
    /// As far as the replies gave them. The altitude is in metres.
    std::optional<std::uint16_t> squawk{};
    std::optional<double> altitude{};
    std::optional<std::uint32_t> icao{};
    int replies = 0;
};

/// What became of a reply.
enum class Standing {
    synchronous, ///< it answers this radar
    squitter,    ///< Mode S that needs no interrogation, or answers another's
    stray,       ///< Mode A/C that keeps no time with this radar
    sidelobe     ///< stronger in the control channel than in the sum
};

struct JudgedReply {
    Reply reply;
    Standing standing = Standing::squitter;
    /// These three hold for a synchronous reply. The azimuth is by monopulse, if there is any.
    Question question = Question::identity;
    double range = NAN;
    double azimuth = NAN;
};

struct Extracted {
    /// Every reply once, in the order of time.
    std::vector<JudgedReply> replies;
    std::vector<Sighting> sightings;
};

/// Tells a radar's own replies from the rest, and joins them into sightings.
class Extractor {
public:
    explicit Extractor(Interrogator interrogator);
    ~Extractor();

    /// Takes all the replies up to `time`, in order, and gives what is settled by then.
    Extracted push(std::vector<Reply> replies, double time);
    Extracted drain();

private:
    class State;
    std::unique_ptr<State> state_;
};

} // namespace cw::transponder
