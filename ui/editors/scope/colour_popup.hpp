#pragma once

#include "ui/editors/scope/scope_frame.hpp"

namespace cw::ui {

class ScopeCanvas;

/// Opens the histogram, stretch and palette of a panel beside its colour bar. Nothing happens if it
/// has no raster.
void offerColours(ScopeCanvas& canvas, Panel panel);

} // namespace cw::ui
