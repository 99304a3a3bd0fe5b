#pragma once

#include <QRectF>

#include <optional>
#include <vector>

namespace cw::ui {

/// Finds room for labels beside points, clear of each other and of all that has been reserved.
class LabelPlacer {
public:
    struct Spot {
        QRectF box;
        /// Numbers the places around a point.
        int side = 0;
    };

    /// `gap` is the least distance from a point to its label.
    LabelPlacer(const QRectF& area, double gap);

    void reserve(const QRectF& box);
    /// Tries `side` first, so that a label holds still from one picture to the next. Nothing if
    /// there is no room.
    std::optional<Spot> place(QPointF point, QSizeF size, int side);
    /// The side that lies nearest to a direction, in degrees clockwise from up.
    static int sideTowards(double degrees);

private:
    [[nodiscard]] QRect cellsOf(const QRectF& box) const;
    [[nodiscard]] bool isFree(const QRectF& box) const;

    QRectF area_;
    double gap_;
    /// A grid keeps the work for each label the same, however many there are.
    double cell_;
    QRect grid_;
    std::vector<char> taken_;
};

} // namespace cw::ui
