#include "ui/editors/targets/predictions.hpp"

#include "core/radar/cfar/theory.hpp"
#include "core/radar/fields.hpp"
#include "core/radar/run/outlook.hpp"
#include "core/scenario/keys.hpp"
#include "ui/figure/ticks.hpp"
#include "ui/text.hpp"

namespace cw::ui::targets {
namespace {

using radar::fields;

/// Each frame is one trial. With these, a probability's standard error is at most 0.05.
constexpr std::size_t leastTrials = 100;
constexpr double mostSteps = 14;

std::vector<radar::Outlook> outlooksOf(const radar::Setup& setup, const std::stop_token& stop) {
    RunContext context;
    context.stop = stop;
    return radar::outlooksOf(setup, context);
}

} // namespace

QStringList predictedSnrs(const Scenario& scenario, const std::stop_token& stop) {
    QStringList snrs;
    for (const radar::Outlook& outlook : outlooksOf(radar::Setup(scenario), stop)) {
        snrs << (outlook.snr > 0 ? numberText(toDecibels(outlook.snr), 0.1) : "blind");
    }
    return snrs;
}

QStringList detectionSweep(Scenario scenario, std::size_t target, const std::stop_token& stop) {
    const Field& snr = fields().target.snr;
    const Field& frames = fields().radar.frames;
    QStringList varied;
    if (countOf(scenario, frames) < leastTrials) {
        scenario.set(frames, static_cast<std::int64_t>(leastTrials));
        varied << toQt(frames.key + '=' + scenario.text(frames));
    }
    scenario.set(snr, 0.0, target); // so that what is left of it is the losses
    const radar::Setup setup(scenario);
    const double gain = outlooksOf(setup, stop).at(target).snr;
    if (gain == 0) {
        throw InputError("Target " + std::to_string(target + 1) +
                         " is on no map, whatever its SNR. Move it out of the blind ranges.");
    }
    const radar::Threshold threshold = radar::cfarThreshold(setup.design.bursts.front().plan);
    const auto needed = [&](double probability) {
        const double ratio = requiredSnr(setup.study->swerling(target), probability, threshold);
        return std::clamp(toDecibels(ratio / gain), snr.minimum + 10, snr.maximum - 10);
    };
    const double low = std::floor(needed(std::lerp(setup.falseAlarmRate, 1, 0.02)));
    // Straddling, which the gain leaves out, moves the curve up a little.
    const double high = needed(std::lerp(setup.falseAlarmRate, 1, 0.97)) + 2;
    const double step = std::ceil((high - low) / mostSteps);
    const Section& list = *findSection(fields().schema, radar::targetSection);
    varied.prepend(QString("%1=%2:%3:%4")
                       .arg(toQt(itemKey(list, snr, target)))
                       .arg(low)
                       .arg(low + step * std::ceil((high - low) / step))
                       .arg(step));
    return varied;
}

} // namespace cw::ui::targets
