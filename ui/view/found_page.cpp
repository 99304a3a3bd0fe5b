#include "ui/view/found_page.hpp"

#include "ui/view/listing_table.hpp"
#include "ui/widgets.hpp"

#include <QBoxLayout>

namespace cw::ui {

FoundPage::FoundPage() : count_(plainLabel()), table_(new ListingTable("found")) {
    count_->setObjectName("foundCount");
    count_->setWordWrap(false);
    count_->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
    count_->setForegroundRole(QPalette::PlaceholderText);
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins(0, 6, 0, 0);
    layout->addWidget(count_);
    layout->addWidget(table_, 1);
    connect(table_, &ListingTable::chosen, this, &FoundPage::choose);
}

void FoundPage::setStill(std::shared_ptr<const Still> still) {
    still_ = std::move(still);
    refresh();
}

void FoundPage::showEvent(QShowEvent* /*event*/) {
    refresh();
}

void FoundPage::refresh() {
    if (!isVisible()) {
        return;
    }
    table_->setListing(still_ ? still_->found : Listing{});
    const std::size_t count = table_->listing().rows.size();
    count_->setText(count == 0 ? "None in this frame."
                               : QString("%1 in this frame. Click a row to go to it.").arg(count));
    markCursor();
}

void FoundPage::markCursor() {
    std::optional<std::size_t> nearest;
    double least = 1.5; // cells
    for (std::size_t row = 0; still_ && row < still_->places.size(); ++row) {
        const RasterInfo& info = still_->raster->info();
        const Marker::Place place = still_->places[row];
        const double cells = std::hypot((place.x - still_->cursor.x) / info.x.values.step,
                                        (place.y - still_->cursor.y) / info.y.values.step);
        if (cells < least) {
            least = cells;
            nearest = row;
        }
    }
    table_->mark(nearest);
}

void FoundPage::choose(std::size_t row) {
    if (still_ && row < still_->places.size()) {
        const Marker::Place place = still_->places[row];
        if (std::isfinite(place.x + place.y)) {
            emit chosen({place.x, place.y});
        }
    }
}

} // namespace cw::ui
