#pragma once

#include "core/run/reel.hpp"
#include "ui/playback/pace.hpp"
#include "ui/run/history.hpp"
#include "ui/run/own_backend.hpp"
#include "ui/view/errand.hpp"

#include <QPointF>

#include <map>

namespace cw::ui {

/// A frame that is ready to show.
struct Take {
    Still still;
    std::size_t frame = 0;
    Axis times;
    std::vector<Selector> selectors;
    std::vector<std::size_t> choices;
    /// Null for a scenario whose run has not finished.
    SharedOutcome run;
    /// The pinned run, if it has frames and is another one.
    SharedOutcome reference;
    /// Its frame at the same time; no raster if it has none then.
    Still referenceStill;
    /// The same for takes that differ only in their frame.
    int subject = 0;
};

/// Makes the frames of a reel on a thread and a back end of its own. It keeps to the clock by
/// leaving frames out. The frame, the choices and the playing outlast a change of reel.
class Player : public QObject {
    Q_OBJECT

public:
    explicit Player(const RunOptions& options);

    /// A run without frames, or none, empties it.
    void load(const SharedOutcome& run);
    /// A scenario of a kind that has Kind::reel. During a drag, `patiently` lets the frame in hand
    /// finish, so that frames keep coming.
    void load(const Kind& kind, const Scenario& scenario, bool patiently);
    /// Empties it and goes back to the start, ready for another study.
    void reset();
    void setReference(const SharedOutcome& run);
    /// No frame is made and no time passes while it is out of sight.
    void setInSight(bool inSight);

    [[nodiscard]] bool isLoaded() const { return source_ != nullptr; }
    /// The last one made, which may be of the reel before. Null if there is none.
    [[nodiscard]] const std::shared_ptr<const Take>& take() const { return take_; }
    /// Whether the take is of this scenario.
    [[nodiscard]] bool shows(const Scenario& scenario) const;
    /// Whether the last request has had its answer. The clock's requests do not count.
    [[nodiscard]] bool isAnswered() const { return answered_ == asked_; }
    [[nodiscard]] bool isBusy() const { return errand_.isBusy() && !isAnswered(); }

    void setPlaying(bool playing);
    [[nodiscard]] bool isPlaying() const { return playing_; }
    /// The clock waits while the user holds the slider.
    void setHeld(bool held);
    /// Seconds of the reel to one of the clock.
    void setSpeed(double speed) { pace_.setSpeed(speed); }
    void setLooping(bool looping) { looping_ = looping; }
    /// Past the end means the last frame.
    void seek(std::size_t frame);
    /// The frame that was last asked for.
    [[nodiscard]] std::size_t frame() const { return static_cast<std::size_t>(position_); }
    /// By their places in the take.
    void choose(std::size_t selector, std::size_t option);
    void setCursor(std::optional<QPointF> cursor);

signals:
    /// There is a new take.
    void shown();
    void wasReset();
    /// The frame or the playing has changed.
    void moved();
    /// The last take stays, and the clock waits for another reel.
    void failed(const cw::ui::Failure& failure);

private:
    struct Source;
    struct Choice {
        std::size_t index = 0;
        std::string option;
    };
    /// By the selector's label.
    using Choices = std::map<std::string, Choice>;

    static std::vector<std::size_t> resolve(const Choices& choices,
                                            const std::vector<Selector>& selectors);
    /// The reference's frame for a take.
    static Still counterpart(const Take& take, Choices choices, const RunContext& context);
    void setSource(std::shared_ptr<Source> source, bool patiently);
    void request();
    void submit();
    void arrive(const std::shared_ptr<const Source>& source, std::shared_ptr<const Take> take);
    void fail(const std::shared_ptr<const Source>& source, const Failure& failure);
    void runClock();
    void advance(double seconds);

    std::shared_ptr<Source> source_;
    SharedOutcome reference_;
    std::shared_ptr<const Take> take_;
    /// What the take came from.
    std::shared_ptr<const Source> shownSource_;
    /// In frames.
    double position_ = 0;
    Choices choices_;
    std::optional<QPointF> cursor_;
    int subject_ = 0;
    /// Counts requests other than the clock's.
    int asked_ = 0;
    int answered_ = 0;
    bool inSight_ = false;
    bool failed_ = false;
    bool playing_ = true;
    bool held_ = false;
    bool looping_ = true;
    Pace pace_;
    OwnBackend backend_;
    /// Last, so that its thread ends before anything that it uses.
    Errand errand_;
};

} // namespace cw::ui
