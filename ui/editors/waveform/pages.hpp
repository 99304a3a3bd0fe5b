#pragma once

#include "ui/editors/waveform/page.hpp"

namespace cw::ui {

WaveformPage* makeSamplesPage();
WaveformPage* makeSpectrumPage();
WaveformPage* makeSpectrogramPage();
WaveformPage* makeCompressionPage();
WaveformPage* makeAmbiguityPage();
WaveformPage* makeIsolationPage();

} // namespace cw::ui
