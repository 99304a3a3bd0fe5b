#pragma once

// What a plan view shows. Positions are metres east and north of the traffic's centre.

#include "core/transponder/traffic.hpp"

#include <QPointF>
#include <QString>

namespace cw::ui {

using SharedTraffic = std::shared_ptr<const transponder::Traffic>;

/// Null unless the dossier is a TrafficDossier.
SharedTraffic trafficOf(const std::shared_ptr<const Dossier>& dossier);

struct PlanLayers {
    bool labels = true;
    bool trails = true;
    /// The replies that the radar rejected.
    bool strays = false;
};

struct Plan {
    /// An aircraft whose place is known.
    struct Blip {
        const transponder::Aircraft* aircraft = nullptr;
        QPointF place;
        /// Whether only the radar has placed it.
        bool isRadarOnly = false;
    };
    /// A rejected reply, where a radar without defences would have drawn it.
    struct Stray {
        QPointF place;
        transponder::Standing standing = transponder::Standing::stray;
    };

    explicit Plan(SharedTraffic heard);

    SharedTraffic traffic;
    std::vector<Blip> blips;
    std::vector<Stray> strays;
    /// Of the farthest aircraft or trail.
    double reach = 0;
};

/// Such as "FL350 ↑ 452 kt". It may be empty.
QString motionText(const transponder::Aircraft& aircraft);

/// Whether it says so, or squawks 7500, 7600 or 7700.
bool isInDistress(const transponder::Aircraft& aircraft);

/// Degrees clockwise from north.
double bearingOf(QPointF place);

} // namespace cw::ui
