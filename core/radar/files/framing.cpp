#include "core/radar/files/framing.hpp"

#include "core/radar/fields.hpp"
#include "core/radar/files/captures.hpp"
#include "core/radar/files/stream_cut.hpp"
#include "core/radar/pulse_rates.hpp"
#include "core/scenario/units.hpp"
#include "core/scenario/words.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <numeric>

namespace cw::radar {
namespace {

constexpr std::size_t fewestSamples = 4;
/// A recording within both limits makes one map, and a longer one frames of about `usualPulses`.
constexpr std::size_t mostAutoPulses = 4096;
constexpr std::size_t mostAutoSamples = std::size_t{1} << 25;
constexpr std::size_t usualPulses = 512;
constexpr std::size_t mostBurstSamples = std::size_t{1} << 30;

class Framer {
public:
    Framer(const Scenario& scenario, const Container& container)
        : scenario_(scenario), container_(container), samples_(container.samples) {}

    Framed frame() {
        if (std::ranges::count(samples_.stored->shape(), 0U) > 0) {
            container_.refuse("holds no samples; check that it is the right file");
        }
        if (captures_.firstGap && captures_.length == 0 && scenario_.isAuto(f_.samples)) {
            container_.refuse(
                fmt::format("lost samples before sample {}, by core:global_index; "
                            "cut it there, or give --samples if it holds whole pulses",
                            *captures_.firstGap));
        }
        readRates();
        sensor_.channels = lengthOf(Role::channel, f_.channels);
        sensor_.realSamples = !samples_.isComplex() || container_.facts.contains(realFact);
        samples_.gain = safeGain(*samples_.stored);
        if (samples_.gain != 1) {
            warn(fmt::format("the samples were scaled by {:+.1f} dB, so that their powers fit a "
                             "float; the maps' levels include that",
                             2 * toDecibels(samples_.gain)));
        }
        if (!samples_.has(Role::pulse)) {
            cutStream();
        } else {
            sensor_.samples = lengthOf(Role::sample, f_.samples);
            framePulses_ = samples_.has(Role::frame) ? samples_.length(Role::pulse) : 0;
            dealPulses(samples_.length(Role::frame) * samples_.length(Role::pulse));
        }
        return {std::move(samples_), std::move(sensor_), std::move(warnings_)};
    }

private:
    void warn(const std::string& text) {
        warnings_.push_back(container_.file.filename().string() + ": " + text);
    }

    [[nodiscard]] std::size_t lengthOf(Role role, const Field& field) const {
        const std::size_t length = samples_.length(role);
        if (!scenario_.isAuto(field) && countOf(scenario_, field) != length) {
            scenario_.reject(field, fmt::format("the file has {}; leave it out", length));
        }
        if (static_cast<double>(length) > field.maximum) {
            container_.refuse(
                fmt::format("has {} {}s, and the most is {}; name its axes with --axes", length,
                            roleNames.at(static_cast<std::size_t>(role)), field.maximum));
        }
        return length;
    }

    void readRates() {
        std::vector<const Field*> missing;
        if (!scenario_.numbers(f_.prf).empty()) {
            sensor_.prfs = readPulseRates(scenario_, f_.prf);
        }
        const bool capturesArePulses =
            hasGaps_ && captures_.length > 0 &&
            (scenario_.isAuto(f_.samples) || countOf(scenario_, f_.samples) == captures_.length);
        std::vector<std::string> names;
        std::vector<std::string> options;
        const auto need = [&](bool absent, const Field& field, const char* name,
                              const char* option) {
            if (absent) {
                missing.push_back(&field);
                names.emplace_back(name);
                options.emplace_back(option);
            }
        };
        need(scenario_.isAuto(f_.rate), f_.rate, "the sample rate", "--rate");
        need(sensor_.prfs.empty() && !capturesArePulses, f_.prf, "the pulse rate (PRF)", "--prf");
        need(scenario_.isAuto(f_.carrier), f_.carrier, "the carrier", "--carrier");
        if (!missing.empty()) {
            scenario_.reject(*missing.front(),
                             fmt::format("the file does not give {}; fill that in, or add {}",
                                         alternatives(names), fmt::join(options, ", ")));
        }
        sensor_.sampleRate = scenario_.quantity(f_.rate);
        sensor_.carrier = scenario_.quantity(f_.carrier);
        sensor_.firstRange =
            scenario_.isAuto(f_.firstRange) ? 0 : scenario_.quantity(f_.firstRange);
        if (sensor_.prfs.empty()) {
            sensor_.prfs = {sensor_.sampleRate / captures_.step};
            warn(
                fmt::format("each capture is taken for a pulse, at {}; give --prf if it is a burst",
                            formatFigure(sensor_.prfs[0], "Hz")));
        }
        if (!scenario_.isAuto(f_.framePeriod)) {
            sensor_.framePeriod = scenario_.quantity(f_.framePeriod);
        }
    }

    /// A PRF that was typed to a few digits gives a whole interval where the file bears that out.
    [[nodiscard]] std::vector<double> intervalsIn(std::size_t length) const {
        std::vector<double> intervals;
        for (const double prf : sensor_.prfs) {
            const double interval = sensor_.sampleRate / prf;
            const double whole = std::max(1.0, std::round(interval));
            const double slack = length % static_cast<std::size_t>(whole) == 0 ? 2e-5 : 1e-12;
            intervals.push_back(std::abs(interval / whole - 1) < slack ? whole : interval);
        }
        return intervals;
    }

    void cutStream() {
        const std::size_t skip = countOf(scenario_, f_.skip);
        if (skip >= samples_.length(Role::sample)) {
            scenario_.reject(f_.skip, fmt::format("leaves none of the file's {} samples; lessen it",
                                                  samples_.length(Role::sample)));
        }
        const std::size_t length = samples_.length(Role::sample) - skip;
        PulseGrid grid{static_cast<double>(skip), intervalsIn(length)};
        const auto shortest = static_cast<std::size_t>(std::ranges::min(grid.intervals));
        const bool continuous = scenario_.flag(f_.continuous);
        const bool given = !scenario_.isAuto(f_.samples);
        const bool byCapture =
            !given && !continuous && captures_.length > 0 && captures_.length < shortest;
        sensor_.samples = byCapture ? captures_.length : shortest;
        if (given) {
            sensor_.samples = countOf(scenario_, f_.samples);
        }
        if (byCapture && !hasGaps_) {
            warn("each capture is taken for a pulse; give --continuous if there are no gaps");
        }
        if (continuous && (hasGaps_ || sensor_.samples > shortest)) {
            scenario_.reject(f_.continuous, hasGaps_ ? "the captures have gaps; leave it out"
                                                     : "pulses of that many samples would overlap; "
                                                       "lessen --samples, or check --prf");
        }
        requireSaneRecord();
        if (!continuous && (given || byCapture || hasGaps_)) {
            cutPacked(grid, length);
        } else {
            cutContinuous(grid, length);
        }
        samples_ =
            cutIntoPulses(samples_, grid, sensor_.frames * pulsesPerFrame(), sensor_.samples);
    }

    /// Each pulse's samples follow those of the last at once.
    void cutPacked(PulseGrid& grid, std::size_t length) {
        const std::size_t unit = captures_.length > 0 && hasGaps_ ? captures_.length : length;
        if (unit % sensor_.samples != 0) {
            scenario_.reject(f_.samples,
                             fmt::format("the {} samples of {} do not divide into pulses of {}, as "
                                         "{} are left over; check --samples{}",
                                         unit, unit == length ? "the file" : "a capture",
                                         sensor_.samples, unit % sensor_.samples,
                                         container_.type == FileType::raw
                                             ? ", --format, --channels and --header-bytes"
                                             : ""));
        }
        requireGapsBetweenPulses(container_, sensor_.samples);
        if (unit != length && unit > sensor_.samples) {
            framePulses_ = unit / sensor_.samples;
            if (scenario_.isAuto(f_.framePeriod) && scenario_.isAuto(f_.pulses)) {
                sensor_.framePeriod = captures_.step / sensor_.sampleRate;
            }
        }
        dealPulses(length / sensor_.samples);
        grid.intervals = {static_cast<double>(sensor_.samples)};
        grid.frameLength = grid.intervals[0];
    }

    /// The pulses lie where their times put them.
    void cutContinuous(PulseGrid& grid, std::size_t length) {
        const double round = std::reduce(grid.intervals.begin(), grid.intervals.end());
        const auto total = static_cast<double>(length);
        const bool paused = sensor_.framePeriod > 0;
        if (paused && scenario_.isAuto(f_.pulses)) {
            scenario_.reject(f_.pulses, "is missing, and a frame period needs it; give --pulses");
        }
        // A last pulse that lacks less than a sample is complete.
        const auto rounds = static_cast<std::size_t>(std::ceil((total + 1) / round) - 1);
        const double left = total - static_cast<double>(rounds) * round;
        // SigMF declares its captures continuous, and only whole intervals can be asked to divide.
        const bool declared = scenario_.flag(f_.continuous) || paused || grid.first > 0 ||
                              (container_.type == FileType::sigmf && !grid.isWhole());
        if (left >= 1 && !declared) {
            scenario_.reject(
                f_.samples,
                fmt::format("the file's {} samples do not divide into pulses of {:.8g} (the rate "
                            "over the PRF), as {:.0f} are left over; check --rate and --prf, give "
                            "--samples if the pulses were cut out, or --continuous if the capture "
                            "has no gaps and merely stops there",
                            length, fmt::join(grid.intervals, " and "), left));
        }
        if (!paused) {
            dealPulses(rounds * sensor_.bursts());
        } else {
            dealPulses(countOf(scenario_, f_.pulses) * sensor_.bursts());
        }
        grid.pulsesPerBurst = sensor_.pulses;
        const double bursts = static_cast<double>(sensor_.pulses) * round;
        grid.frameLength =
            paused ? std::max(bursts, sensor_.framePeriod * sensor_.sampleRate) : bursts;
        if (std::abs(grid.frameLength - std::round(grid.frameLength)) < 1e-12 * grid.frameLength) {
            grid.frameLength = std::round(grid.frameLength);
        }
        if (paused) {
            if (total + 1 <= bursts) {
                scenario_.reject(f_.pulses, "the file is shorter than one frame; lessen --pulses");
            }
            sensor_.frames =
                static_cast<std::size_t>(std::ceil((total + 1 - bursts) / grid.frameLength));
        } else if (left >= 1 && !scenario_.flag(f_.continuous)) {
            warn(fmt::format("its samples do not divide into pulses of {:.8g} (the rate over the "
                             "PRF), so the last {:.0f} are left out",
                             fmt::join(grid.intervals, " and "), left));
        }
    }

    void requireSaneRecord() const {
        if (sensor_.samples < fewestSamples ||
            static_cast<double>(sensor_.samples) > f_.samples.maximum) {
            container_.refuse(fmt::format("would have {} samples a pulse, and needs {} to {}; {}",
                                          sensor_.samples, fewestSamples, f_.samples.maximum,
                                          samples_.has(Role::pulse)
                                              ? "name its axes with --axes"
                                              : "check --rate, --prf and --samples"));
        }
    }

    [[nodiscard]] std::size_t pulsesPerFrame() const { return sensor_.pulses * sensor_.bursts(); }

    [[nodiscard]] std::size_t choosePulses(std::size_t total) const {
        if (!scenario_.isAuto(f_.pulses)) {
            return countOf(scenario_, f_.pulses);
        }
        if (framePulses_ > 0) {
            return framePulses_ / sensor_.bursts();
        }
        if (sensor_.bursts() > 1) {
            scenario_.reject(f_.pulses, "is missing, and several pulse rates need it to tell where "
                                        "each burst ends; give --pulses");
        }
        const std::size_t fitting = std::max<std::size_t>(16, mostAutoSamples / sensor_.samples);
        if (total <= std::min(mostAutoPulses, fitting)) {
            return total;
        }
        const std::size_t most = std::min(usualPulses, std::bit_floor(fitting));
        for (std::size_t pulses = most; pulses > most / 4; --pulses) {
            if (total % pulses == 0) {
                return pulses;
            }
        }
        return most;
    }

    void dealPulses(std::size_t total) {
        requireSaneRecord();
        sensor_.pulses = choosePulses(total);
        if (sensor_.pulses < 2 || pulsesPerFrame() > total) {
            scenario_.reject(f_.pulses,
                             fmt::format("the file has {} pulse{} of {} samples, and a frame needs "
                                         "{}; check --prf, --samples and --pulses",
                                         total, total == 1 ? "" : "s", sensor_.samples,
                                         std::max(pulsesPerFrame(), 2 * sensor_.bursts())));
        }
        if (sensor_.pulses * sensor_.samples > mostBurstSamples ||
            static_cast<double>(sensor_.pulses) > f_.pulses.maximum) {
            scenario_.reject(f_.pulses, fmt::format("a burst of {} pulses of {} samples is too "
                                                    "large; give fewer with --pulses",
                                                    sensor_.pulses, sensor_.samples));
        }
        requireWholeBursts();
        sensor_.frames = total / pulsesPerFrame();
        if (const std::size_t left = total % pulsesPerFrame(); left > 0) {
            warn(fmt::format("its {} pulses do not divide into frames of {}, so the last {} are "
                             "left out; --pulses changes that",
                             total, pulsesPerFrame(), left));
        }
        const double length =
            sensor_.timeOf(0, sensor_.bursts() - 1, static_cast<double>(sensor_.pulses));
        if (sensor_.framePeriod > 0 && sensor_.framePeriod < length * (1 - 1e-6)) {
            scenario_.reject(f_.framePeriod,
                             fmt::format("is less than the {} that a frame's pulses "
                                         "take; check it, --prf and --pulses",
                                         formatFigure(length, "s")));
        }
        sensor_.framePeriod = std::max(sensor_.framePeriod, length);
    }

    /// No burst may reach across a pause or a change of the pulse rate.
    void requireWholeBursts() const {
        const Facts& facts = container_.facts;
        const auto fact = [&](const char* name) {
            return facts.contains(name) && !facts.at(name).empty() ? facts.at(name).front() : 0;
        };
        const double stated = fact("pulses_per_burst");
        const auto pulses = static_cast<double>(sensor_.pulses);
        const bool staggered = facts.contains("prf") && facts.at("prf").size() > 1;
        const bool paused = fact("frame_period") * fact("prf") > stated + 1e-3;
        if (stated > 0 &&
            (staggered ? pulses != stated : paused && std::fmod(stated, pulses) != 0)) {
            scenario_.reject(f_.pulses, fmt::format("the file's bursts have {} pulses; leave out "
                                                    "--pulses",
                                                    stated));
        }
        if (framePulses_ % pulsesPerFrame() != 0) {
            scenario_.reject(f_.pulses,
                             fmt::format("the file's frames of {} pulses do not divide into {} "
                                         "burst(s) of {}; check --prf and --pulses",
                                         framePulses_, sensor_.bursts(), sensor_.pulses));
        }
    }

    const InputFields& f_ = fields().input;
    const Scenario& scenario_;
    const Container& container_;
    SampleArray samples_;
    Sensor sensor_;
    std::vector<std::string> warnings_;
    CapturePattern captures_ = patternOf(container_);
    bool hasGaps_ = captures_.firstGap.has_value();
    /// The pulses between two pauses, where the file shows them; otherwise 0.
    std::size_t framePulses_ = 0;
};

} // namespace

Framed frameRecording(const Scenario& scenario, const Container& container) {
    return Framer(scenario, container).frame();
}

} // namespace cw::radar
