#include "ui/view/mark_pages.hpp"

#include "ui/figure/marks.hpp"
#include "ui/figure/statistics.hpp"
#include "ui/plot/plot_view.hpp"
#include "ui/view/figure_table.hpp"
#include "ui/view/raster_canvas.hpp"

#include <QLabel>

namespace cw::ui {
namespace {

Plot profilePlot(const Depiction& depiction, const QLineF& line) {
    const RasterInfo& info = depiction.raster->info();
    const Quantity quantity = depiction.quantity();
    Plot plot{"Profile",
              profileAxis(info, line),
              {depiction.quantityName().toStdString(), depiction.unit()},
              {},
              quantity == Quantity::level ? 80.0 : 0.0};
    const auto add = [&](const Raster& raster, const QString& name) {
        plot.curves.push_back(profileOf(raster, info, line, quantity));
        plot.curves.back().label = name.toStdString();
    };
    const Comparison& comparison = depiction.comparison;
    if (depiction.sharesStretch()) {
        add(*depiction.raster, comparison.presentName);
        add(*comparison.reference, comparison.referenceName);
    } else {
        add(*depiction.shown(), {});
        plot.title += comparison.reference ? " of " + depiction.title().toStdString() : "";
    }
    return plot;
}

Table regionTable(const Depiction& depiction, const QRectF& region, const std::stop_token& stop) {
    const Comparison& comparison = depiction.comparison;
    const bool isCoherence = comparison.mode == Compare::coherence;
    if (comparison.reference && comparison.mode != Compare::residual && !isCoherence) {
        return tableOf(comparison.referenceName, regionFigures(*comparison.reference, region, stop),
                       comparison.presentName, regionFigures(*depiction.raster, region, stop));
    }
    Table table = tableOf(regionFigures(*depiction.shown(), region, stop));
    table.header.last() = comparison.mode == Compare::residual ? "Residual" : "Region";
    return table;
}

} // namespace

LinePage::LinePage(const RasterCanvas& view)
    : view_(view),
      hint_(appendHint("Drag across the image with the Ruler (M) or the Profile tool (L).")),
      ruler_(new FigureTable("rulerFigures")) {
    append(ruler_);
}

void LinePage::refresh() {
    const Marks& marks = view_.marks();
    hint_->setVisible(!marks.ruler && !marks.profile);
    Table table = tableOf(marks.ruler ? rulerFigures(view_.raster()->info(), *marks.ruler)
                                      : std::vector<Figure>());
    table.header.last() = "Ruler";
    ruler_->setTable(std::move(table));
    if (marks.profile && profile_ == nullptr) {
        profile_ = appendPlot("profilePlot");
    }
    if (profile_ != nullptr) {
        profile_->setVisible(marks.profile.has_value());
    }
    if (!marks.profile) {
        cancel();
        return;
    }
    submit([this, depiction = view_.depiction(), line = *marks.profile](const std::stop_token&) {
        return [this, plot = profilePlot(depiction, line)] { profile_->setPlot(plot); };
    });
}

RegionPage::RegionPage(const RasterCanvas& view)
    : view_(view), hint_(appendHint("Drag a box over the image with the Region tool (R).")),
      table_(new FigureTable("regionFigures")) {
    append(table_);
}

void RegionPage::refresh() {
    const std::optional<QRectF> region = view_.marks().region;
    hint_->setVisible(!region);
    if (!region) {
        cancel();
        table_->setTable({});
        return;
    }
    submit([this, depiction = view_.depiction(), box = *region](const std::stop_token& stop) {
        return [this, table = regionTable(depiction, box, stop)] { table_->setTable(table); };
    });
}

} // namespace cw::ui
