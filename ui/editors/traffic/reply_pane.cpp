#include "ui/editors/traffic/reply_pane.hpp"

#include "ui/editors/traffic/traffic_tables.hpp"
#include "ui/figure/ticks.hpp"
#include "ui/plot/plot_view.hpp"
#include "ui/text.hpp"
#include "ui/view/listing_table.hpp"
#include "ui/widgets.hpp"

#include <QBoxLayout>
#include <QScrollArea>

#include <ranges>

namespace cw::ui {
namespace {

using namespace transponder;

bool areSame(const Reply& a, const Reply& b) {
    return a.time == b.time && a.mode == b.mode && a.code == b.code && a.bytes == b.bytes;
}

/// The first line is its heading. Text from the air stays text.
QString markupOf(const Description& lines) {
    const auto escaped = [](const std::string& text) {
        return withMinusSigns(toQt(text)).toHtmlEscaped();
    };
    QString markup = "<b>" + escaped(lines.front().second) + "</b><table>";
    for (const auto& [label, value] : lines | std::views::drop(1)) {
        markup +=
            "<tr><td>" + escaped(label) + "&nbsp;&nbsp;</td><td>" + escaped(value) + "</td></tr>";
    }
    return markup + "</table>";
}

} // namespace

ReplyPane::ReplyPane()
    : QSplitter(Qt::Vertical), heading_(new QHBoxLayout),
      title_(new ElidedLabel("traffic.repliesTitle", 6)),
      table_(new ListingTable("traffic.replies")), pulses_(new PlotView), fields_(plainLabel()) {
    QFont bold;
    bold.setBold(true);
    title_->setFont(bold);
    title_->setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Preferred);
    table_->setAccessibleName("Replies");
    pulses_->setObjectName("traffic.pulses");
    pulses_->setPlaceholder("The pulses of a reply appear here.");
    fields_->setObjectName("traffic.fields");
    fields_->setTextFormat(Qt::RichText);
    fields_->setTextInteractionFlags(Qt::TextSelectableByMouse);
    fields_->setFocusPolicy(Qt::NoFocus);
    fields_->setAlignment(Qt::AlignTop);
    fields_->setContentsMargins(6, 4, 2, 0);
    heading_->addWidget(title_);
    auto* list = new QWidget;
    auto* column = new QVBoxLayout(list);
    column->setContentsMargins({});
    column->setSpacing(2);
    column->addLayout(heading_);
    column->addWidget(table_, 1);
    QScrollArea* scroller = plainScroller();
    scroller->setBackgroundRole(QPalette::Base);
    scroller->setWidget(fields_);
    scroller->setMinimumWidth(9 * fontMetrics().height());
    auto* detail = new QSplitter;
    detail->setChildrenCollapsible(false);
    detail->addWidget(pulses_);
    detail->addWidget(scroller);
    detail->setSizes({60'000, 40'000}); // as shares
    setChildrenCollapsible(false);
    addWidget(list);
    addWidget(detail);
    setSizes({48'000, 52'000});
    connect(table_, &ListingTable::chosen, this, [this](std::size_t row) {
        isChosen_ = true;
        showReply(listed_.at(row)->judged);
    });
    list->setMinimumHeight(6 * fontMetrics().height());
}

void ReplyPane::addButton(QWidget* button) {
    heading_->addWidget(button);
}

void ReplyPane::setTraffic(SharedTraffic traffic) {
    traffic_ = std::move(traffic);
    isChosen_ = isChosen_ && traffic_;
    list();
}

void ReplyPane::setAircraft(std::optional<std::uint64_t> key) {
    if (std::exchange(aircraft_, key) != key) {
        isChosen_ = isChosen_ && !key;
        list();
        table_->scrollToTop();
        table_->scrollToMark();
    }
}

void ReplyPane::list() {
    static const Traffic silence;
    const Traffic& traffic = traffic_ ? *traffic_ : silence;
    listed_.clear();
    std::optional<std::size_t> marked;
    for (const HeardReply& heard : std::views::reverse(traffic.replies)) {
        if (aircraft_ && heard.aircraft != aircraft_) {
            continue;
        }
        if (isChosen_ && shown_ && areSame(heard.judged.reply, shown_->reply)) {
            marked = listed_.size();
        }
        listed_.push_back(&heard);
    }
    table_->setListing(replyListing(traffic, listed_), marked);
    const auto sender = std::ranges::find(traffic.aircraft, aircraft_, &Aircraft::key);
    title_->setLine(QString("Latest replies%1 (%2)")
                        .arg(sender == traffic.aircraft.end() ? "" : " of " + toQt(nameOf(*sender)),
                             QString::number(listed_.size())));
    if (!isChosen_) {
        const auto newest = std::ranges::max_element(
            listed_, {}, [](const HeardReply* heard) { return heard->aircraft.has_value(); });
        showReply(newest == listed_.end() ? std::nullopt : std::optional((*newest)->judged));
    }
}

void ReplyPane::showReply(std::optional<JudgedReply> reply) {
    if (reply && shown_ && areSame(reply->reply, shown_->reply)) {
        return;
    }
    shown_ = std::move(reply);
    pulses_->setPlot(shown_ ? pulsesOf(shown_->reply) : Plot(), !isChosen_);
    fields_->setText(shown_ ? markupOf(describeReply(*shown_)) : QString());
}

} // namespace cw::ui
