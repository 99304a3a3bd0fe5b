#pragma once

#include "ui/view/inspector_page.hpp"

namespace cw::ui {

class FigureTable;
class RasterCanvas;

/// The ruler's figures, and the profile.
class LinePage : public InspectorPage {
public:
    explicit LinePage(const RasterCanvas& view);

private:
    void refresh() override;

    const RasterCanvas& view_;
    QLabel* hint_;
    FigureTable* ruler_;
    PlotView* profile_ = nullptr;
};

/// The statistics of the region, for both runs if there are two.
class RegionPage : public InspectorPage {
public:
    explicit RegionPage(const RasterCanvas& view);

private:
    void refresh() override;

    const RasterCanvas& view_;
    QLabel* hint_;
    FigureTable* table_;
};

} // namespace cw::ui
