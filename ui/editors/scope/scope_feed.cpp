#include "ui/editors/scope/scope_feed.hpp"

#include "core/burst/view/spectrogram.hpp"
#include "ui/run/hand_over.hpp"

namespace cw::ui {
namespace {

/// Milliseconds. A shorter read is left to finish, so that pictures keep coming during a drag.
constexpr int longRead = 150;

/// Columns lie on a grid, and would leave a sliver of the view empty.
burst::Aim widened(burst::Aim aim) {
    constexpr int spare = 4;
    aim.span *= 1 + static_cast<double>(spare) / aim.columns;
    aim.columns += spare;
    return aim;
}

} // namespace

Tile::Tile(std::shared_ptr<const Raster> values)
    : raster(std::move(values)),
      distribution(raster ? sampleOf(*raster) : Sample(), Quantity::value),
      stretch(stretchFor(distribution, {})) {}

Shot::Shot(const burst::Aim& aimed, burst::Pictures pictures)
    : aim(aimed), raw(pictures.raw), dedispersed(pictures.dedispersed), plane(pictures.plane),
      series(std::move(pictures.series)), spectrum(std::move(pictures.spectrum)),
      bandpass(std::move(pictures.bandpass)),
      dmCurve(pictures.plane ? burst::highestOverDm(*pictures.plane) : Plot()),
      peak(pictures.peak) {}

void ScopeFeed::open(const Scenario& scenario) {
    close();
    ++asked_;
    submit([this, scenario](const std::stop_token& /*stop*/) -> Errand::Reply {
        data_ = {};
        data_ = burst::unsearched(scenario);
        return [this, setup = data_.setup] {
            isOpen_ = true;
            emit opened(setup);
        };
    });
}

void ScopeFeed::close() {
    errand_.cancel();
    reading_.invalidate();
    isOpen_ = false;
}

void ScopeFeed::show(const burst::Aim& aim) {
    if (!isOpen_) {
        return;
    }
    if (reading_.isValid() && reading_.hasExpired(longRead)) {
        errand_.cancel();
        reading_.invalidate();
    }
    ++asked_;
    follow(aim);
}

void ScopeFeed::follow(const burst::Aim& aim) {
    if (!isOpen_) {
        return;
    }
    submit([this, aim, found = found_](const std::stop_token& stop) -> Errand::Reply {
        RunContext context = backend_.contextFor(stop);
        context.onProgress = [this, stop](double fraction) {
            handOver(this, [this, stop, fraction] {
                if (!stop.stop_requested()) {
                    noteProgress(fraction);
                }
            });
        };
        const burst::Sightings sightings{
            found ? found->candidates : std::vector<burst::Candidate>(), data_.known};
        return [this, shot = std::make_shared<const Shot>(
                          aim, data_.scope->show(widened(aim), sightings, context))] {
            emit shown(shot);
        };
    });
}

void ScopeFeed::submit(Errand::Job job) {
    errand_.submit([this, job = std::move(job), asked = asked_](const std::stop_token& stop) {
        Errand::Reply reply;
        try {
            reply = job(stop);
        } catch (const std::exception& error) {
            reply = [this, failure = Failure::of(error)] { emit failed(failure); };
        }
        return [this, asked, reply] {
            answered_ = asked;
            reading_.invalidate();
            reply();
        };
    });
}

void ScopeFeed::noteProgress(double fraction) {
    if (!reading_.isValid()) {
        reading_.start();
    } else if (reading_.hasExpired(longRead)) {
        emit progressed(fraction);
    }
}

} // namespace cw::ui
