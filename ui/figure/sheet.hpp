#pragma once

#include "ui/figure/drawing.hpp"
#include "ui/figure/table.hpp"

#include <memory>

namespace cw::ui {

/// What was measured in an image, to set beside it.
struct SheetContents {
    QString heading;
    Table table;
    QStringList notes{};
    std::vector<std::shared_ptr<const Drawing>> plots{};
};

/// The image with the table beside it and the plots below. Its numbers and pixels are the image's.
std::shared_ptr<const Drawing> sheetOf(std::shared_ptr<const Drawing> image,
                                       SheetContents contents);

} // namespace cw::ui
