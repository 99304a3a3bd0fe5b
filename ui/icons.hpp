#pragma once

#include "ui/widgets.hpp"

#include <QIcon>

namespace cw::ui {

/// The drawing resources/icons/NAME.svg in the colour of the theme's text; null if there is none.
QIcon themedIcon(const QString& name);

QIcon iconOf(Tone tone);

QIcon applicationIcon();

} // namespace cw::ui
