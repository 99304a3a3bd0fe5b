#pragma once

#include "ui/figure/depiction.hpp"

#include <QWidget>

namespace cw::ui {

class RasterCanvas;

/// The legend of a view's markers, whose entries switch their layer on and off. An entry appears
/// with its first marker and stays while frames follow each other, so that nothing jumps.
class MarkerSwitches : public QWidget {
public:
    explicit MarkerSwitches(RasterCanvas& view);

private:
    void followRaster();
    void apply();

    RasterCanvas& view_;
    MarkerLayers offered_;
    QList<QWidget*> buttons_;
};

} // namespace cw::ui
