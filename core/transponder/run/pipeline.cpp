#include "core/transponder/run/pipeline.hpp"

#include "core/run/blocks.hpp"
#include "core/run/bulletins.hpp"
#include "core/scenario/units.hpp"
#include "core/transponder/files/read_ahead.hpp"
#include "core/transponder/files/soundings.hpp"
#include "core/transponder/files/tables.hpp"
#include "core/transponder/run/dossier.hpp"
#include "core/transponder/run/views.hpp"

#include <fmt/format.h>

#include <utility>

namespace cw::transponder {
namespace {

constexpr std::size_t mebibyte = 1 << 20;
/// Of the first samples, which tell afterwards why nothing was decoded.
constexpr std::size_t keptBytes = mebibyte;
/// Several times the seconds of signal that the receiver holds back.
constexpr double receiverLag = 0.02;

/// A pipe's ring must ride out a stall, since its writer may not be able to wait.
std::size_t ringBytes(const Setup& setup, const RunContext& context) {
    const std::size_t bytes = (setup.signal.samples ? 4 : 16) * mebibyte;
    return context.memory > 0 ? std::clamp(context.memory / 8, mebibyte / 4, bytes) : bytes;
}

/// Reads a pipe until its messages show its rate or it has been quiet too long, and gives all that
/// it read.
std::vector<std::byte> awaitRate(Setup& setup, ReadAhead& source, const RunContext& context) {
    constexpr std::size_t mostHeld = 64 * mebibyte;
    const std::size_t stretch = soundingSamples * setup.signal.sampleBytes();
    std::vector<std::byte> held;
    std::vector<std::byte> piece(stretch);
    std::size_t tried = 0;
    std::optional<double> rate;
    BulletinPacer pacer;
    while (!rate && tried <= mostHeld && (!source.hasEnded() || tried < held.size())) {
        throwIfStopped(context);
        const std::size_t count = source.take(piece);
        held.insert(held.end(), piece.begin(), piece.begin() + static_cast<std::ptrdiff_t>(count));
        if (held.size() >= tried + stretch || (count == 0 && held.size() > tried)) {
            // A little of the last stretch too, lest a message lie across both.
            const std::size_t overlap = std::min(tried, stretch / 32);
            rate = soundRate(std::span(held).subspan(tried - overlap), setup.signal);
            tried = held.size();
        }
        pacer.offer(context, [] {
            return Bulletin{{{}, {"Waiting for a Mode S message that shows the sample rate."}}};
        });
    }
    setup.settleRate(rate);
    return held;
}

class Run {
public:
    Run(const Scenario& scenario, const Setup& setup, ReadAhead& source,
        std::vector<std::byte> held, const RunContext& context)
        : setup_(setup), source_(source), context_(context), held_(std::move(held)),
          outputs_(scenario, setup.signal, context),
          receiver_(setup.signal, setup.settings, *context.backend, context.memory),
          logbook_(setup, outputs_, context) {
        if (setup.recording && setup.isRateAssumed) {
            lookout_.emplace(*setup.recording, setup.signal);
        }
    }

    RunResult toEnd() {
        BulletinPacer pacer;
        while (!held_.empty() || !source_.hasEnded()) {
            step();
            if (const auto total = setup_.signal.samples; total && context_.onProgress) {
                context_.onProgress(static_cast<double>(samples_) / static_cast<double>(*total));
            }
            pacer.offer(context_, [this] { return bulletin(); });
        }
        if (samples_ == 0 && setup_.recording && !context_.finish.stop_requested()) {
            throw InputError(setup_.recording->name +
                             ": ended before its first sample; check what should feed it");
        }
        log();
        logbook_.add(receiver_.drain(), time());
        logbook_.finish(time());
        return conclude();
    }

private:
    [[nodiscard]] double time() const { return static_cast<double>(samples_) / setup_.signal.rate; }

    std::size_t takeHeld(std::span<std::byte> room) {
        const std::size_t count = std::min(room.size(), held_.size() - heldTaken_);
        std::ranges::copy(std::span(held_).subspan(heldTaken_, count), room.begin());
        heldTaken_ += count;
        if (heldTaken_ == held_.size()) {
            held_ = std::vector<std::byte>();
        }
        return count;
    }

    /// A pipe's samples go on as they come, and others in whole blocks.
    void step() {
        const std::size_t size = setup_.signal.sampleBytes();
        std::span<std::byte> room = receiver_.input();
        room = room.first(room.size() / size * size);
        std::size_t filled = 0;
        do {
            throwIfStopped(context_);
            const std::span rest = room.subspan(filled);
            filled += held_.empty() ? source_.take(rest) : takeHeld(rest);
        } while (setup_.signal.samples && filled < room.size() && !source_.hasEnded());
        if (filled == 0) {
            return;
        }
        const std::span kept = room.first(std::min(filled, keptBytes - start_.size()));
        start_.insert(start_.end(), kept.begin(), kept.end());
        if (lookout_) {
            lookout_->add(room.first(filled));
        }
        outputs_.addSamples(room.first(filled));
        samples_ += static_cast<std::int64_t>(filled / size);
        // A file's replies are logged while its next block is read, so that no thread waits.
        unlogged_ = receiver_.push(filled / size, [this] { log(); });
        settled_ = time() - receiverLag;
        if (!setup_.signal.samples) {
            log();
        }
    }

    void log() { logbook_.add(std::exchange(unlogged_, {}), settled_); }

    [[nodiscard]] Hearing hearing() const {
        Hearing heard = logbook_.hearing(time());
        std::vector<Figure> ofSignal = setup_.report().figures;
        std::erase_if(ofSignal, [](const Figure& figure) { return figure.key == "duration"; });
        ofSignal.push_back({"duration", "Duration", time(), "s"});
        if (const double noise = receiver_.noiseLevel(); std::isfinite(noise)) {
            ofSignal.push_back({"noise", "Noise to full scale", noise, "dB"});
        }
        std::ranges::move(ofSignal, std::back_inserter(heard.figures));
        return heard;
    }

    [[nodiscard]] Bulletin bulletin() const {
        Hearing heard = hearing();
        Bulletin news{{heard.figures, {}}, listingOf(heard.traffic)};
        if (!setup_.signal.samples) {
            news.report.figures.push_back({"ring_fill", "Ring fill", 100 * source_.fill(), "%"});
        }
        news.dossier = dossierOf(std::move(heard), setup_);
        return news;
    }

    /// Mode A/C proves nothing here, since it has no parity.
    [[nodiscard]] std::optional<std::string> whyNothing() const {
        if (!setup_.recording || samples_ == 0 || !setup_.settings.modeS ||
            logbook_.count(Mode::s) > 0) {
            return std::nullopt;
        }
        const std::string how =
            fmt::format("{} gave no Mode S message as {} at {}.", setup_.recording->name,
                        inWords(setup_.signal.format), formatFigure(setup_.signal.rate, "Hz"));
        if (const std::string options = optionsThatDecode(start_, *setup_.recording);
            !options.empty()) {
            return fmt::format("{} It does with {}.", how, options);
        }
        if (logbook_.count(Mode::ac) > 0) {
            return std::nullopt;
        }
        return how +
               " If aircraft were in reach, check --rate, --format and the tuning to 1090 MHz.";
    }

    RunResult conclude() {
        Hearing heard = hearing();
        const std::vector<Aircraft> truth =
            setup_.simulation ? trueAircraft(*setup_.simulation, time()) : std::vector<Aircraft>();
        RunResult result{{heard.figures, setup_.report().warnings}};
        std::vector<std::string>& warnings = result.report.warnings;
        std::ranges::move(source_.warnings(), std::back_inserter(warnings));
        if (setup_.recording && source_.spoiled() > 0) {
            warnings.push_back(
                fmt::format("{} holds {} numbers that are NaN or infinite. They count as 0.",
                            setup_.recording->name, source_.spoiled()));
        }
        std::ranges::move(logbook_.warnings(), std::back_inserter(warnings));
        if (std::optional<std::string> why = whyNothing()) {
            warnings.push_back(*std::move(why));
        }
        throwIfStopped(context_);
        outputs_.commit(truth, heard.figures);

        result.found = listingOf(heard.traffic);
        result.rasters = {planOf(heard.traffic, truth, setup_.planRange)};
        result.plots = logbook_.plots();
        result.plots.insert(result.plots.begin(), altitudesOf(heard.traffic.aircraft));
        std::erase_if(result.plots, [](const Plot& plot) { return plot.curves.empty(); });
        result.dossier = dossierOf(std::move(heard), setup_);
        if (context_.onFrame) {
            context_.onFrame(result.rasters.front());
        }
        return result;
    }

    const Setup& setup_;
    /// Refuses an assumed rate once messages show another.
    std::optional<Lookout> lookout_;
    ReadAhead& source_;
    const RunContext& context_;
    /// What was read while the rate was unknown.
    std::vector<std::byte> held_;
    std::size_t heldTaken_ = 0;
    std::vector<std::byte> start_;
    std::int64_t samples_ = 0;
    /// No later reply lies before `settled_`.
    std::vector<Reply> unlogged_;
    double settled_ = -receiverLag;
    Outputs outputs_;
    Receiver receiver_;
    Logbook logbook_;
};

} // namespace

RunResult decode(const Scenario& scenario, const RunContext& context) {
    Setup setup(scenario);
    // Only someone who watches the run can pick a reply to look at.
    setup.settings.traces = context.onBulletin ? Traces::all : Traces::strongest;
    ReadAhead source(
        [&](const std::stop_token& stop) {
            return setup.simulation ? simulateSignal(*setup.simulation)
                                    : setup.recording.value().open(stop);
        },
        ringBytes(setup, context));
    const std::stop_callback finishing(context.finish, [&source] { source.finish(); });
    std::vector<std::byte> held;
    if (setup.signal.rate == 0) {
        held = awaitRate(setup, source, context);
    }
    return Run(scenario, setup, source, std::move(held), context).toEnd();
}

} // namespace cw::transponder
