#pragma once

#include <QWidget>

class QComboBox;
class QDoubleSpinBox;
class QSlider;

namespace cw::ui {

class Navigator;
class SpeedBox;

// The actions() of both are for a menu.

/// The dispersion measure, as a slider over the search's range and as a number.
class DmBar : public QWidget {
    Q_OBJECT

public:
    explicit DmBar(Navigator& navigator);

signals:
    /// Enter was pressed in the number.
    void entered();

protected:
    bool eventFilter(QObject* watched, QEvent* event) override;

private:
    [[nodiscard]] std::pair<double, double> range() const;
    void refresh();

    Navigator& navigator_;
    QSlider* slider_;
    QDoubleSpinBox* number_;
    /// The number is rewritten only when this changes, since the user may be typing.
    double shown_ = -1;
};

/// Playing, and how the pictures are made.
class PlayBar : public QWidget {
public:
    explicit PlayBar(Navigator& navigator);

private:
    void makeActions();
    void listChoices();
    void refresh();

    Navigator& navigator_;
    SpeedBox* speed_;
    QComboBox* width_;
    QComboBox* rows_;
    QAction* play_ = nullptr;
    /// Until the user chooses a speed, it follows the zoom.
    bool speedIsChosen_ = false;
    /// The lists are for this many channels and this sample time.
    std::pair<int, double> listed_;
};

} // namespace cw::ui
