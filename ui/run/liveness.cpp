#include "ui/run/liveness.hpp"

#include "core/scenario/keys.hpp"
#include "core/stream/fields.hpp"
#include "ui/text.hpp"

#include <QRegularExpression>

namespace cw::ui {
namespace {

using stream::Origin;

Origin originOf(const Scenario& scenario) {
    const Field* source = findField(scenario.schema(), "stream.source");
    return source != nullptr && scenario.applies(*source) ? chosen<Origin>(scenario, *source)
                                                          : Origin::none;
}

} // namespace

bool takesPackets(const Scenario& scenario) {
    return originOf(scenario) != Origin::none;
}

bool isRehearsal(const Scenario& scenario) {
    return originOf(scenario) == Origin::loopback;
}

bool listensBeyondLoopback(const Scenario& scenario) {
    if (originOf(scenario) != Origin::udp) {
        return originOf(scenario) == Origin::dpdk;
    }
    // A name counts as foreign, since looking it up could block the window.
    static const QRegularExpression ownAddress(R"((^|,)\s*127(\.\d+){3}:)");
    return toQt(scenario.word(*findField(scenario.schema(), "stream.listen")))
        .remove(ownAddress)
        .contains(':');
}

} // namespace cw::ui
