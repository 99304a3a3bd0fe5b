#include "core/transponder/messages/registers.hpp"

namespace cw::transponder {
namespace {

/// Reads numbers that each follow a status bit, and notes any that could not be in this register.
class Trial {
public:
    explicit Trial(const MessageBits& data) : data_(data) {}

    /// NaN if its status bit is clear. The number must then be 0, and otherwise lie in its range.
    double read(int status, int last, double step, double least, double most) {
        const double value = step * (least < 0 ? data_.signedField(status + 1, last)
                                               : data_.field(status + 1, last));
        fits_ = fits_ && (data_.has(status) ? value >= least && value <= most : value == 0);
        return data_.has(status) ? value : NAN;
    }

    [[nodiscard]] std::optional<Message> verdict(const Message& message, bool isSensible) const {
        return fits_ && isSensible ? std::optional(message) : std::nullopt;
    }

private:
    MessageBits data_;
    bool fits_ = true;
};

/// Register 4,0.
std::optional<Message> asIntention(const MessageBits& data, Message message) {
    Trial trial(data);
    message.content = "selected altitude";
    const double onPanel = trial.read(1, 13, 16, 0, 55'000);
    const double inComputer = trial.read(14, 26, 16, 0, 55'000);
    message.selectedAltitude = std::isnan(onPanel) ? inComputer : onPanel;
    message.pressureSetting = (8000 + trial.read(27, 39, 1, 1000, 3000)) / 10;
    trial.read(48, 51, 1, 0, 7);
    trial.read(54, 56, 1, 0, 3);
    // Crews select hundreds of feet, which tells it from a register of capabilities.
    return trial.verdict(message,
                         data.field(40, 47) == 0 && data.field(52, 53) == 0 &&
                             std::abs(std::remainder(message.selectedAltitude, 100)) <= 16);
}

/// Register 5,0.
std::optional<Message> asTrackAndTurn(const MessageBits& data, Message message) {
    Trial trial(data);
    message.content = "track and turn";
    message.roll = trial.read(1, 11, 45.0 / 256, -50, 50);
    message.track = trial.read(12, 23, 90.0 / 512, 0, 360);
    message.speed = trial.read(24, 34, 2, 30, 750);
    trial.read(35, 45, 8.0 / 256, -16, 16);
    message.trueAirspeed = trial.read(46, 56, 2, 30, 650);
    return trial.verdict(message, std::isfinite(message.roll + message.track) &&
                                      std::abs(message.speed - message.trueAirspeed) <= 200);
}

/// The feet of the standard atmosphere at which an airspeed goes with a Mach number.
double altitudeOfSpeeds(double knots, double mach) {
    const auto impact = [](double m) { return std::pow(1 + 0.2 * m * m, 3.5) - 1; };
    const double pressure = impact(knots / 661.47) / impact(mach);
    constexpr double atTropopause = 0.22336;
    return pressure > atTropopause ? 145'442 * (1 - std::pow(pressure, 0.190263))
                                   : 36'089 + 20'806 * std::log(atTropopause / pressure);
}

/// Register 6,0.
std::optional<Message> asHeadingAndSpeed(const MessageBits& data, Message message) {
    Trial trial(data);
    message.content = "heading and speed";
    message.heading = trial.read(1, 12, 90.0 / 512, 0, 360);
    message.indicatedAirspeed = trial.read(13, 23, 1, 30, 500);
    message.mach = trial.read(24, 34, 4, 40, 1000) / 1000;
    const double barometric = trial.read(35, 45, 32, -8000, 8000);
    const double inertial = trial.read(46, 56, 32, -8000, 8000);
    message.climb = std::isnan(barometric) ? inertial : barometric;
    const double implied = altitudeOfSpeeds(message.indicatedAirspeed, message.mach);
    const bool contradicts =
        std::abs(implied - message.altitude) > 2500 || std::abs(barometric - inertial) > 2000;
    return trial.verdict(message, std::isfinite(message.heading) && implied > -3000 &&
                                      implied < 55'000 && !contradicts);
}

} // namespace

void readCommB(const MessageBits& data, Message& message) {
    if (data.field(1, 8) == 0x20) {
        message.callsign = callsignIn(data);
        message.content = message.callsign.empty() ? message.content : "identity";
        return;
    }
    std::optional<Message> only;
    for (const auto reading : {asIntention, asTrackAndTurn, asHeadingAndSpeed}) {
        if (std::optional<Message> fitting = reading(data, message)) {
            if (only) {
                return;
            }
            only = std::move(fitting);
        }
    }
    message = only.value_or(message);
}

} // namespace cw::transponder
