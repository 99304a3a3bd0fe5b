#pragma once

#include "core/run/report.hpp"

#include <QStringList>

namespace cw::ui {

/// Text in rows, each of which starts with its label.
struct Table {
    QStringList header;
    std::vector<QStringList> rows{};
    /// A remark on each row, or none at all.
    QStringList remarks{};

    /// With tabs and plain minus signs, to paste into a spreadsheet.
    [[nodiscard]] QString text() const;
};

/// Each figure, beside its prediction if any has one. Units stand in the labels.
Table tableOf(const std::vector<Figure>& figures);

/// The figures of two runs side by side, and the second less the first. They are paired by key.
Table tableOf(const QString& firstName, const std::vector<Figure>& first, const QString& secondName,
              const std::vector<Figure>& second);

} // namespace cw::ui
