#pragma once

#include "ui/editors/scene/scene_view.hpp"

class QComboBox;
class QDoubleSpinBox;

namespace cw::ui {
class ElidedLabel;
}

namespace cw::ui::scene {

/// A row with the settings of the tool in hand, and a hint on its use.
class ToolOptions : public QWidget {
    Q_OBJECT

public:
    ToolOptions();

    [[nodiscard]] Toolbox toolbox() const;
    void setMode(Mode mode);
    /// Gives the brush a size that suits a scene so many metres across.
    void suit(double sceneSize);
    void scaleBrush(double factor);

signals:
    void changed();

private:
    void add(const QString& label, QWidget* input, const QString& name, std::vector<Mode> modes);

    Mode mode_ = Mode::select;
    QComboBox* shape_;
    QDoubleSpinBox* size_;
    QDoubleSpinBox* level_;
    QDoubleSpinBox* crossSection_;
    ElidedLabel* hint_;
    std::vector<std::pair<QWidget*, std::vector<Mode>>> parts_;
};

} // namespace cw::ui::scene
