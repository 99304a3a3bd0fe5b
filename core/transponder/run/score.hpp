#pragma once

#include "core/transponder/model/simulation.hpp"
#include "core/transponder/traffic.hpp"

#include <deque>
#include <map>
#include <set>

namespace cw::transponder {

/// Holds a run against its simulation's truth, as the run goes.
class Score {
public:
    /// The simulation outlives it.
    explicit Score(const Simulation& simulation) : simulation_(&simulation) {}

    /// In the order of time.
    void add(const HeardReply& heard);
    void add(const Sighting& sighting);
    /// When no more will be heard of it.
    void add(const Aircraft& aircraft);
    /// After the last of all those.
    void finish(double time);

    [[nodiscard]] std::vector<Figure> figures() const;
    /// The share of the aircraft's replies that were read, over their S/N.
    [[nodiscard]] Plot yieldPlot() const;

private:
    struct Mean {
        double sum = 0;
        double count = 0;

        void add(double value) {
            sum += value;
            ++count;
        }
    };
    struct OfMode {
        Mean yield;
        std::map<int, Mean> yieldBySnr;
        double invented = 0;
    };
    struct Awaited {
        TrueReply truth;
        bool wasRead = false;
    };

    /// Awaits the true replies up to `end`, and counts those before `start`.
    void advance(double start, double end);
    void count(const Awaited& awaited);

    const Simulation* simulation_;
    std::deque<Awaited> awaited_;
    double awaitedUntil_ = 0;
    /// In the order of Mode.
    std::array<OfMode, 2> modes_;
    /// Of squares.
    Mean positionError_;
    Mean rangeError_;
    Mean azimuthError_;
    double falseSightings_ = 0;
    std::set<std::size_t> found_;
    double falseAircraft_ = 0;
};

} // namespace cw::transponder
