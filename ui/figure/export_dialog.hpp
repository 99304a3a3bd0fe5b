#pragma once

#include "ui/figure/drawing.hpp"
#include "ui/figure/export.hpp"
#include "ui/run/worker.hpp"

#include <QDialog>

class QCheckBox;
class QComboBox;
class QDoubleSpinBox;
class QLabel;
class QSpinBox;

namespace cw::ui {

/// Asks for a figure's size and format, beside a preview. It writes nothing itself.
class ExportDialog : public QDialog {
public:
    /// What exec() returns for Copy. Save is Accepted.
    static constexpr int copied = 2;

    ExportDialog(std::shared_ptr<const Drawing> drawing, QWidget* parent);

    [[nodiscard]] FigureSize figureSize() const;
    /// Such as ".png".
    [[nodiscard]] QString extension() const;

private:
    [[nodiscard]] QLayout* makeForm();
    [[nodiscard]] double pixelsPerUnit() const;
    void sideChanged(const QDoubleSpinBox* side);
    void resolutionChanged(int dotsPerInch);
    /// Shows size_ in the fields, the summary and the preview.
    void refresh();
    void showPreview(const QImage& image, const QString& problem);

    std::shared_ptr<const Drawing> drawing_;
    /// In pixels, and not rounded, so that a change of unit loses nothing.
    QSizeF size_;
    int dotsPerInch_ = FigureSize().dotsPerInch;
    QLabel* preview_;
    QComboBox* format_;
    QComboBox* unit_;
    QDoubleSpinBox* width_;
    QDoubleSpinBox* height_;
    QCheckBox* keepShape_;
    QSpinBox* resolution_;
    QLabel* summary_;
    /// Last, so that its thread ends before anything that it uses.
    Worker worker_;
};

} // namespace cw::ui
