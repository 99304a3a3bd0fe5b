#pragma once

#include "core/radar/detection/detection.hpp"
#include "core/radar/run/false_alarms.hpp"
#include "core/radar/run/gate.hpp"
#include "core/radar/run/outlook.hpp"

namespace cw::radar {

/// Holds a simulation's crossings and detections against its truth.
class Score {
public:
    /// The setup outlives this, and has a study.
    explicit Score(const Setup& setup);

    void addFalseAlarms(const FalseAlarms& more) { falseAlarms_.add(more); }
    /// Frames come in order.
    void addFrame(std::span<const Detection> detections);

    /// Adds the figures and the targets, which it places on the `shown` map. The run has passed
    /// `frames` frames, with any that it skipped. Throws Cancelled.
    void addTo(Report& report, const MapIndex& shown, std::size_t frames,
               const RunContext& context) const;

private:
    struct Tally {
        double hits = 0;
        double snr = 0;
        double squaredRangeError = 0;
        double squaredVelocityError = 0;
        /// Of the latest hit.
        Kinematics report{};
        double time = 0;

        void add(const Detection& detection, const Kinematics& error);
        void addErrorsTo(std::vector<Figure>& figures) const;
    };

    [[nodiscard]] Measurement measure(std::size_t target, const Outlook& outlook) const;

    const Setup* setup_;
    Gate gate_;
    std::vector<Tally> targets_;
    Tally all_;
    double frames_ = 0;
    double falseReports_ = 0;
    FalseAlarms falseAlarms_;
};

/// Every target in each of the first frames.
Listing truthListing(const Setup& setup, std::size_t frames);

} // namespace cw::radar
