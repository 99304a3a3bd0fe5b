#pragma once

#include "ui/editors/constellation/camera.hpp"
#include "ui/editors/constellation/edits.hpp"
#include "ui/editors/constellation/tracks.hpp"

#include <QWidget>

namespace cw::ui {

class Document;
class Sketch;

/// A 3-D view of the platforms, in which one can pick and drag them.
class FlightView : public QWidget {
    Q_OBJECT

public:
    explicit FlightView(Document& document);

    void showTracks(std::shared_ptr<const Tracks> tracks, double time);
    void showTime(double time);
    void showSelection(std::optional<std::size_t> satellite);

    [[nodiscard]] virtual QStringList presets() const = 0;
    /// The view keeps to it through edits, until the user moves the view.
    void showPreset(int preset);
    void showNextPreset();

    [[nodiscard]] virtual Camera camera() const = 0;
    /// Nothing while the satellite is out of sight.
    [[nodiscard]] virtual std::optional<QPointF> pixelOf(std::size_t satellite) const = 0;
    /// Null until a scenario has been valid.
    [[nodiscard]] const Tracks* tracks() const { return tracks_.get(); }
    [[nodiscard]] const Moment& moment() const { return moment_; }

protected:
    /// Follows the pointer, given its travel since the drag began.
    using Drag = std::function<void(QPointF travel)>;

    /// What the pointer is on: a satellite, the target or neither.
    struct Handle {
        std::optional<std::size_t> satellite{};
        bool target = false;

        [[nodiscard]] bool edits() const { return satellite || target; }
    };

    virtual void paint(Sketch& sketch) = 0;
    virtual void applyPreset(int preset) = 0;
    /// Called when an edit from elsewhere has moved something. `preset` is the one that it keeps
    /// to.
    virtual void follow(std::optional<int> preset) = 0;
    virtual void zoom(QPointF at, double factor) = 0;
    /// `other` is for the right button, or a modifier key.
    virtual Drag dragView(bool other) = 0;
    virtual Drag dragHandle(const Handle& handle, Qt::KeyboardModifiers modifiers) = 0;
    [[nodiscard]] virtual Handle handleAt(QPointF pixel) const;

    /// `toCamera` turns an Earth-fixed vector into the camera's axes.
    [[nodiscard]] AxisDrag axisDrag(const Motion& motion, const std::function<Vec3(Vec3)>& toCamera,
                                    Qt::KeyboardModifiers modifiers) const;
    Drag dragSatellite(std::size_t satellite, const AxisDrag& axes);
    /// An edit that leaves the view where it is.
    void edit(Scenario next, const QString& description);
    void paintSatellites(Sketch& sketch) const;

    [[nodiscard]] Document& document() const { return document_; }
    [[nodiscard]] std::optional<std::size_t> selected() const;
    [[nodiscard]] const Handle& hovered() const { return handle_; }
    [[nodiscard]] std::optional<QPointF> pointer() const { return pointer_; }
    /// How near the pointer must be to a handle, in pixels.
    [[nodiscard]] double reach() const { return 0.7 * fontMetrics().height(); }

    void paintEvent(QPaintEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override;
    void mouseMoveEvent(QMouseEvent* event) override;
    void mouseReleaseEvent(QMouseEvent* event) override;
    void wheelEvent(QWheelEvent* event) override;
    void leaveEvent(QEvent* event) override;
    void hideEvent(QHideEvent* event) override;

private:
    void continueDrag(const QMouseEvent& event);
    void endDrag();

    Document& document_;
    std::shared_ptr<const Tracks> tracks_;
    Moment moment_;
    std::optional<std::size_t> selected_;
    int preset_ = 0;
    bool keepsToPreset_ = true;
    /// Whether the document is changing, and whether it last changed, by this view's hand.
    bool editing_ = false;
    bool editedLast_ = false;

    std::optional<QPointF> pointer_;
    Handle handle_;
    /// Where the drag began, while a button is down. It has no drag_ until the pointer moves.
    std::optional<QPointF> anchor_;
    Qt::KeyboardModifiers modifiers_;
    Drag drag_;
};

} // namespace cw::ui
