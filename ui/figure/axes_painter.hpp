#pragma once

#include <QPainter>

namespace cw::ui {

/// "Label (unit)".
QString axisTitle(const QString& label, std::string_view unit);

/// A font whose text has the same shape at every size and in every format.
QFont figureFont(int pixelSize);

/// Draws the frames, ticks and labels of images and plots, in the painter's font and pen.
class AxesPainter {
public:
    /// In lines of text, so that layouts follow the font.
    static constexpr double tickLength = 0.3;
    static constexpr double labelGap = 0.5;

    explicit AxesPainter(QPainter& painter) : target_(painter) {}

    void text(QPointF anchor, Qt::Alignment alignment, const QString& words);
    /// Reads upwards, and is shortened to `room`.
    void uprightText(QPointF centre, const QString& words, double room);
    /// Sharp at any scale.
    void rule(const QRectF& rect, const QColor& colour);
    void outline(const QRectF& inner);
    /// A tick and its label. `outwards` is a unit vector along x or y.
    void mark(QPointF at, QPointF outwards, Qt::Alignment alignment, const QString& label);

private:
    QPainter& target_;
};

} // namespace cw::ui
