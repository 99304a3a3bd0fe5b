#include "ui/editors/waveform/page.hpp"

#include "ui/plot/plot_view.hpp"
#include "ui/text.hpp"
#include "ui/view/figure_table.hpp"
#include "ui/view/image_view.hpp"

#include <QBoxLayout>
#include <QCheckBox>

namespace cw::ui {

WaveformPage::WaveformPage() : column_(new QVBoxLayout(this)) {
    column_->setContentsMargins({});
    column_->setSpacing(fontMetrics().height() / 4);
    connect(&errand_, &Errand::failed, this, &WaveformPage::failed);
}

void WaveformPage::setSubject(const WaveformSubject& subject) {
    if (std::exchange(subject_, subject) != subject) {
        stale_ = !isVisible();
        if (!stale_) {
            refresh();
        }
    }
}

void WaveformPage::showEvent(QShowEvent* /*event*/) {
    if (std::exchange(stale_, false)) {
        refresh();
    }
}

void WaveformPage::hideEvent(QHideEvent* /*event*/) {
    if (isBusy()) {
        stale_ = true;
        stop();
    }
}

void WaveformPage::compute(Errand::Job job) {
    errand_.cancel();
    errand_.submit(std::move(job));
}

PlotView* WaveformPage::addPlot(QBoxLayout& layout, const char* name, int stretch) {
    auto* plot = new PlotView;
    plot->setObjectName(name);
    plot->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Ignored);
    layout.addWidget(plot, stretch);
    return plot;
}

ImageView* WaveformPage::addSurface(const char* name, int stretch) {
    auto* surface = new ImageView;
    surface->setObjectName(name);
    surface->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Ignored);
    Look look;
    look.palette = "viridis";
    look.range = 50;
    surface->setLook(look);
    column_->addWidget(surface, stretch);
    return surface;
}

void WaveformPage::addFigures() {
    figures_ = new FigureTable("waveformFigures");
    column_->addWidget(figures_);
}

void WaveformPage::showFigures(const std::string& heading, const std::vector<Figure>& figures) {
    Table table = tableOf(figures);
    table.header.front() = toQt(heading);
    figures_->setTable(std::move(table));
}

QCheckBox* WaveformPage::makeCloseUp(bool checked) {
    closeUp_ = new QCheckBox("Main lobe only");
    closeUp_->setObjectName("closeUp");
    closeUp_->setChecked(checked);
    return closeUp_;
}

Plot levelPlot(std::string title, PlotAxis x, std::vector<Curve> curves) {
    std::erase_if(curves, [](const Curve& curve) { return curve.x.empty(); });
    return {std::move(title), std::move(x), {"Level", "dB"}, std::move(curves), 60};
}

} // namespace cw::ui
