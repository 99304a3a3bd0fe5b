#include "ui/editors/scene/tool_options.hpp"

#include "core/sar/fields.hpp"
#include "ui/figure/ticks.hpp"
#include "ui/text.hpp"
#include "ui/widgets.hpp"

#include <QBoxLayout>
#include <QComboBox>
#include <QDoubleSpinBox>

namespace cw::ui::scene {
namespace {

/// Shows no more digits than its value has, and takes a decimal point as every field does.
class NumberBox : public QDoubleSpinBox {
public:
    NumberBox(double low, double high, double value, const QString& unit) {
        setLocale(QLocale::c());
        setDecimals(4);
        setRange(low, high);
        setValue(value);
        setSuffix(' ' + unit);
        setKeyboardTracking(false);
    }

    [[nodiscard]] QString textFromValue(double value) const override {
        return QString::number(value, 'g', 6);
    }
};

} // namespace

ToolOptions::ToolOptions() : shape_(new QComboBox), hint_(new ElidedLabel("scene.hint", 0)) {
    const sar::StrokeFields& f = sar::fields().scene.stroke;
    for (const std::string& shape :
         std::span(f.shape.choices).subspan(static_cast<std::size_t>(sar::Shape::disc))) {
        shape_->addItem(toQt(shape));
    }
    size_ = new NumberBox(f.size.minimum, f.size.maximum, 20, "m");
    size_->setStepType(QAbstractSpinBox::AdaptiveDecimalStepType);
    size_->setToolTip(
        "The brush's diameter, or the stamp's length. Comma and full stop change it.");
    level_ = new NumberBox(f.level.minimum, f.level.maximum, 0, "dB");
    level_->setToolTip(toolTipOf(toQt(f.level.help)));
    crossSection_ = new NumberBox(-100, 120, 30, "dBsm");
    hint_->setForegroundRole(QPalette::PlaceholderText);

    auto* layout = new QHBoxLayout(this);
    layout->setContentsMargins(2, 0, 0, 0);
    using enum Mode;
    add({}, shape_, "shape", {stamp});
    shape_->setAccessibleName("Shape");
    add("Size", size_, "size", {paint, erase, stamp});
    add("Level", level_, "level", {paint, stamp});
    add("Cross-section", crossSection_, "crossSection", {point});
    layout->addWidget(hint_, 1);
    // The map below must stay where it is when the tool changes.
    setFixedHeight(sizeHint().height());
    connect(shape_, &QComboBox::currentIndexChanged, this, &ToolOptions::changed);
    for (const QDoubleSpinBox* box : {size_, level_, crossSection_}) {
        connect(box, &QDoubleSpinBox::valueChanged, this, &ToolOptions::changed);
    }
    setMode(select);
}

void ToolOptions::add(const QString& label, QWidget* input, const QString& name,
                      std::vector<Mode> modes) {
    input->setObjectName("scene.tool." + name);
    input->setAccessibleName(label);
    if (!label.isEmpty()) {
        layout()->addWidget(parts_.emplace_back(new QLabel(label), modes).first);
    }
    layout()->addWidget(input);
    parts_.emplace_back(input, std::move(modes));
}

Toolbox ToolOptions::toolbox() const {
    const double crossSection = fromDecibels(crossSection_->value());
    return {mode_,
            {shape_->currentText().toStdString(), size_->value(), level_->value()},
            tidy(crossSection, crossSection / 1000)};
}

void ToolOptions::setMode(Mode mode) {
    mode_ = mode;
    for (const auto& [widget, modes] : parts_) {
        widget->setVisible(std::ranges::count(modes, mode) > 0);
    }
    constexpr std::array hints{"Drag a point, a stroke or the image's outline.",
                               "Shift draws a straight line.", "Erased ground reflects nothing.",
                               "Drag to turn.", "Click to place. Its ring sets a velocity."};
    hint_->setLine(hints.at(static_cast<std::size_t>(mode)));
    emit changed();
}

void ToolOptions::suit(double sceneSize) {
    size_->setValue(roundStep(sceneSize / 30));
}

void ToolOptions::scaleBrush(double factor) {
    const double size = size_->value() * factor;
    size_->setValue(tidy(size, size / 10));
}

} // namespace cw::ui::scene
