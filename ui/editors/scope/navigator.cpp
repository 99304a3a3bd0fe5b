#include "ui/editors/scope/navigator.hpp"

#include "core/burst/run/setup.hpp"

namespace cw::ui {
namespace {

// Samples.
constexpr double narrowestSpan = 16;
constexpr double firstSpan = 4096;

} // namespace

Interval timesOf(const burst::SourceInfo& source) {
    return {source.startTime(),
            source.startTime() + static_cast<double>(source.samples) * source.band.sampleTime};
}

Interval timesOf(const burst::Aim& aim) {
    return {aim.time - aim.span / 2, aim.time + aim.span / 2};
}

Interval rawTimesOf(const burst::Aim& aim, const burst::Band& band) {
    const auto [start, end] = timesOf(aim);
    const double sweep = aim.wholeSweep ? band.sweep(aim.dm) * band.sampleTime : 0;
    return {start, std::max(end, aim.time + sweep + std::min(aim.span / 2, sweep / 4))};
}

Interval edgesOf(const burst::Band& band) {
    return {band.frequencies.back() - band.channelWidth / 2,
            band.frequencies.front() + band.channelWidth / 2};
}

Navigator::Navigator() {
    connect(&pace_, &Pace::advanced, this, &Navigator::advance);
}

bool Navigator::setSetup(std::shared_ptr<const burst::Setup> setup) {
    const bool stays =
        setup && setup_ && setup->band() == setup_->band() && timesOf(setup->info()) == allTimes();
    setup_ = std::move(setup);
    if (!stays) {
        aim_ = best_ = {};
        steered_ = playing_ = false;
        pace_.setRunning(false);
    }
    if (!stays && setup_) {
        const auto [start, end] = allTimes();
        aim_.span = std::min(end - start, firstSpan * setup_->band().sampleTime);
        aim_.time = start + aim_.span / 2;
        // At DM 0 the zero-DM filter leaves the series empty.
        aim_.dm = std::lerp(setup_->search.lowestDm, setup_->search.highestDm, 0.1);
        frequencies_ = edgesOf(setup_->band());
    }
    emit moved();
    return stays;
}

burst::Aim Navigator::aim() const {
    burst::Aim aim = aim_;
    // Columns stay as coarse as the last burst needed, until there would be too many.
    aim.columns = static_cast<int>(
        std::clamp<double>(std::round(best_.columns * aim.span / best_.span), best_.columns,
                           std::max(best_.columns, burst::Aim().columns)));
    aim.rows = rows_ > 0 ? rows_ : best_.rows;
    aim.width = width_ > 0 ? width_ : aim.width;
    aim.cleaned = cleaned_;
    aim.wholeSweep = wholeSweep_;
    aim.wholeSweep = setup_ && rawTimesOf(aim, setup_->band()) != timesOf(aim);
    return aim;
}

Interval Navigator::allTimes() const {
    return setup_ ? timesOf(setup_->info()) : Interval();
}

double Navigator::dmStep() const {
    if (!setup_ || setup_->band().channels() < 2) {
        return 1;
    }
    const burst::Band& band = setup_->band();
    return std::max(1.0, aim_.span / band.sampleTime / aim().columns) / band.sweep(1);
}

void Navigator::present(const burst::Candidate& burst) {
    if (setup_) {
        aim_ = best_ = burst::aimAt(burst, setup_->band());
        setPlaying(false);
    }
}

void Navigator::goTo(const burst::Candidate& burst) {
    steered_ = true;
    present(burst);
}

void Navigator::place(double time, double span) {
    if (!setup_) {
        return;
    }
    const auto [start, end] = allTimes();
    const double least = narrowestSpan * setup_->band().sampleTime;
    aim_.span = std::clamp(span, least, std::max({least, end - start, aim_.span}));
    // A burst may have passed the top of the band before the recording began.
    aim_.time = std::clamp(time, std::min(start, aim_.time), end);
    if (!(std::abs(aim_.pulseTime - aim_.time) < aim_.span / 2)) {
        aim_.pulseTime = NAN;
        aim_.width = 0;
    }
}

void Navigator::steer() {
    steered_ = setup_ != nullptr;
    emit moved();
}

void Navigator::goToTime(double time) {
    place(time, aim_.span);
    steer();
}

void Navigator::zoom(double factor, double about) {
    const double share = (aim_.time - about) / aim_.span;
    const burst::Aim before = aim_;
    place(aim_.time, aim_.span / factor); // finds what span is possible
    const double span = aim_.span;
    aim_ = before;
    place(about + share * span, span);
    steer();
}

void Navigator::showTimes(Interval times) {
    place((times.low + times.high) / 2, times.high - times.low);
    steer();
}

void Navigator::showFrequencies(Interval frequencies) {
    if (setup_) {
        const Interval all = edgesOf(setup_->band());
        const double span =
            std::min(std::max(frequencies.high - frequencies.low, 4 * setup_->band().channelWidth),
                     all.high - all.low);
        const double low = std::max(
            all.low, std::min((frequencies.low + frequencies.high - span) / 2, all.high - span));
        frequencies_ = {low, low + span};
        emit moved();
    }
}

void Navigator::setDm(double dm) {
    if (setup_ && setup_->band().channels() > 1) {
        aim_.dm = std::max(0.0, dm);
        steer();
    }
}

void Navigator::setPulseTime(double time) {
    aim_.pulseTime = time;
    steer();
}

void Navigator::setRows(int rows) {
    rows_ = rows;
    emit moved();
}

void Navigator::setWidth(double seconds) {
    width_ = seconds;
    emit moved();
}

void Navigator::setCleaned(bool cleaned) {
    cleaned_ = cleaned;
    emit moved();
}

void Navigator::setWholeSweep(bool whole) {
    wholeSweep_ = whole;
    emit moved();
}

void Navigator::setPlaying(bool playing) {
    playing_ = playing && setup_;
    steered_ = steered_ || playing_;
    if (playing_ && aim_.time >= allTimes().high) {
        place(allTimes().low, aim_.span);
    }
    pace_.setRunning(playing_);
    emit moved();
}

void Navigator::advance(double seconds) {
    place(aim_.time + seconds, aim_.span);
    if (aim_.time < allTimes().high) {
        emit advanced();
    } else {
        setPlaying(false);
    }
}

} // namespace cw::ui
