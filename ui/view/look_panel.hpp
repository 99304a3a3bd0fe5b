#pragma once

#include "ui/figure/look.hpp"

#include <QWidget>

#include <map>

class QCheckBox;
class QComboBox;
class QDoubleSpinBox;
class QSpinBox;

namespace cw::ui {

class Coloured;

/// The histogram, palette and stretch of a view. Its actions switch to phase and lock the stretch.
class LookPanel : public QWidget {
public:
    explicit LookPanel(Coloured& view);

    /// To be called whenever the view's stretch may have changed.
    void refresh();

private:
    /// In the order of the list.
    enum class Rule { automatic, belowPeak, percentiles, limits };

    void arrange();
    void listen();
    [[nodiscard]] Rule rule() const;
    void change(const std::function<void(Look&)>& edit);
    void chooseRule(Rule chosen);
    void setLocked(bool locked);
    void takeTypedEnd(bool isHigh);
    void followSubject();
    void showLook();
    void showEnds();

    Coloured& view_;
    QWidget* histogram_;
    QComboBox* palette_;
    QComboBox* quantity_;
    QComboBox* rule_;
    QSpinBox* range_;
    QCheckBox* lock_;
    QDoubleSpinBox* low_;
    QDoubleSpinBox* high_;
    QAction* phaseAction_;
    QAction* lockAction_;
    /// What the values are. Limits for one subject are of no use for another, so each has its own.
    QString subject_;
    std::map<QString, std::optional<Interval>> limits_;
};

} // namespace cw::ui
