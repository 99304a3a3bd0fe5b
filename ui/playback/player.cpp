#include "ui/playback/player.hpp"

#include <cmath>

namespace cw::ui {
namespace {

/// The frame that begins nearest to a time, unless the time lies outside the reel.
std::optional<std::size_t> frameAt(const Axis& times, double time) {
    const double frame = time == times.start ? 0 : std::round((time - times.start) / times.step);
    return frame >= 0 && frame < static_cast<double>(times.count)
               ? std::optional(static_cast<std::size_t>(frame))
               : std::nullopt;
}

} // namespace

struct Player::Source {
    Scenario scenario;
    SharedOutcome run;
    const Kind* kind = nullptr;
    /// Touched only by the errand's thread, since opening it may read files.
    std::shared_ptr<const Reel> draft{};

    const Reel& reel() {
        if (!run && !draft) {
            draft = kind->reel(scenario);
        }
        return run ? *run->result.reel : *draft;
    }
};

Player::Player(const RunOptions& options) : backend_(options) {
    connect(&pace_, &Pace::advanced, this, &Player::advance);
}

void Player::load(const SharedOutcome& run) {
    if (!run || !run->result.reel) {
        setSource(nullptr, false);
    } else if (!source_ || source_->run != run) {
        setSource(std::make_shared<Source>(Source{run->scenario, run}),
                  source_ && source_->scenario == run->scenario);
    }
}

void Player::load(const Kind& kind, const Scenario& scenario, bool patiently) {
    if (!source_ || failed_ || source_->scenario != scenario) {
        setSource(std::make_shared<Source>(Source{scenario, nullptr, &kind}), patiently);
    }
}

void Player::setSource(std::shared_ptr<Source> source, bool patiently) {
    if (!patiently) {
        errand_.cancel();
    }
    subject_ += source && source_ && source->scenario == source_->scenario ? 0 : 1;
    source_ = std::move(source);
    failed_ = false;
    request();
    if (!source_) {
        take_ = nullptr;
        shownSource_ = nullptr;
    }
}

void Player::reset() {
    setSource(nullptr, false);
    position_ = 0;
    choices_.clear();
    cursor_.reset();
    playing_ = true;
    emit wasReset();
    emit moved();
}

void Player::setReference(const SharedOutcome& run) {
    const SharedOutcome withFrames = run && run->result.reel ? run : nullptr;
    if (std::exchange(reference_, withFrames) != withFrames) {
        ++subject_;
        request();
    }
}

void Player::setInSight(bool inSight) {
    if (std::exchange(inSight_, inSight) == inSight) {
        return;
    }
    if (!inSight) {
        errand_.cancel();
    } else if (!isAnswered() || (take_ && take_->frame != frame())) {
        submit();
    }
    runClock();
}

bool Player::shows(const Scenario& scenario) const {
    return shownSource_ && shownSource_->scenario == scenario;
}

void Player::setPlaying(bool playing) {
    if (std::exchange(playing_, playing) == playing) {
        return;
    }
    if (playing && take_ && frame() + 1 >= take_->times.count) {
        seek(0);
    } else if (!playing && take_ && take_->frame != frame() && isAnswered()) {
        // The user means the frame in sight, not one that the clock has asked for.
        errand_.cancel();
        seek(take_->frame);
    }
    runClock();
    emit moved();
}

void Player::setHeld(bool held) {
    held_ = held;
    runClock();
}

void Player::seek(std::size_t frame) {
    position_ = static_cast<double>(take_ ? std::min(frame, take_->times.count - 1) : frame);
    request();
    emit moved();
}

void Player::choose(std::size_t selector, std::size_t option) {
    const Selector& chosen = take_->selectors.at(selector);
    choices_[chosen.label] = {option, chosen.options.at(option)};
    ++subject_;
    request();
}

void Player::setCursor(std::optional<QPointF> cursor) {
    if (std::exchange(cursor_, cursor) != cursor) {
        ++subject_;
        request();
    }
}

/// An option is known by its words or, if an edit has changed those, by its place.
std::vector<std::size_t> Player::resolve(const Choices& choices,
                                         const std::vector<Selector>& selectors) {
    std::vector<std::size_t> indices;
    for (const auto& [label, options] : selectors) {
        const Choice choice = choices.contains(label) ? choices.at(label) : Choice{};
        const auto named = std::ranges::find(options, choice.option);
        if (named != options.end()) {
            indices.push_back(named - options.begin());
        } else {
            indices.push_back(choice.index < options.size() ? choice.index : 0);
        }
    }
    return indices;
}

/// Of the same beam, say, even where the reference would choose another by itself.
Still Player::counterpart(const Take& take, Choices choices, const RunContext& context) {
    for (std::size_t i = 0; const std::size_t option : take.still.choices) {
        const Selector& selector = take.selectors.at(i++);
        choices[selector.label] = {option, selector.options.at(option)};
    }
    const Reel& reel = *take.reference->result.reel;
    const auto frame = frameAt(reel.times(), take.times.at(take.frame));
    return frame
               ? reel.show({*frame, resolve(choices, reel.selectors()), take.still.cursor}, context)
               : Still{};
}

void Player::request() {
    ++asked_;
    submit();
    runClock();
}

void Player::submit() {
    if (!source_ || !inSight_) {
        return;
    }
    Cue cue{frame()};
    if (cursor_) {
        cue.cursor = {cursor_->x(), cursor_->y()};
    }
    Take blank;
    blank.run = source_->run;
    blank.reference = reference_ != source_->run ? reference_ : nullptr;
    blank.subject = subject_;
    errand_.submit([this, source = source_, cue, choices = choices_, blank,
                    asked = asked_](const std::stop_token& stop) -> Errand::Reply {
        try {
            const RunContext context = backend_.contextFor(stop);
            const Reel& reel = source->reel();
            const auto take = std::make_shared<Take>(blank);
            take->times = reel.times();
            take->selectors = reel.selectors();
            take->choices = resolve(choices, take->selectors);
            take->frame = std::min(cue.frame, take->times.count - 1);
            take->still = reel.show({take->frame, take->choices, cue.cursor}, context);
            if (take->reference) {
                take->referenceStill = counterpart(*take, choices, context);
            }
            return [=, this] {
                answered_ = asked;
                arrive(source, take);
            };
        } catch (const std::exception& error) {
            return [=, this, failure = Failure::of(error)] {
                answered_ = asked;
                fail(source, failure);
            };
        }
    });
}

void Player::arrive(const std::shared_ptr<const Source>& source, std::shared_ptr<const Take> take) {
    take_ = std::move(take);
    shownSource_ = source;
    if (source == source_) {
        failed_ = false;
        if (frame() >= take_->times.count) {
            position_ = static_cast<double>(take_->times.count - 1);
        }
    }
    runClock();
    pace_.catchUp();
    emit shown();
}

void Player::fail(const std::shared_ptr<const Source>& source, const Failure& failure) {
    if (source != source_) {
        return;
    }
    failed_ = true;
    if (take_) {
        position_ = static_cast<double>(take_->frame);
    }
    runClock();
    emit moved();
    emit failed(failure);
}

void Player::runClock() {
    pace_.setRunning(playing_ && !held_ && inSight_ && !failed_ && source_ && take_ &&
                     take_->times.count > 1);
}

void Player::advance(double seconds) {
    const std::size_t before = frame();
    const auto count = static_cast<double>(take_->times.count);
    position_ += seconds / take_->times.step;
    if (looping_) {
        position_ = std::fmod(position_, count);
    } else if (position_ >= count - 1) {
        position_ = count - 1;
        playing_ = false;
        request();
        emit moved();
        return;
    }
    if (frame() != before) {
        submit();
        emit moved();
    }
}

} // namespace cw::ui
