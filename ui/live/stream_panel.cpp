#include "ui/live/stream_panel.hpp"

#include "core/scenario/figure_text.hpp"
#include "core/scenario/units.hpp"
#include "ui/edit/document.hpp"
#include "ui/live/gauge.hpp"
#include "ui/live/live_commands.hpp"
#include "ui/run/liveness.hpp"
#include "ui/text.hpp"
#include "ui/view/listing_table.hpp"
#include "ui/widgets.hpp"
#include "ui/window/file_commands.hpp"
#include "ui/window/result_area.hpp"

#include <QBoxLayout>
#include <QScrollArea>
#include <QScrollBar>
#include <QSplitter>
#include <QToolButton>

namespace cw::ui {
namespace {

constexpr const char* slowestKey = "latency_p99";

std::optional<Figure> figureIn(const Report& report, const std::string& key) {
    const auto found = std::ranges::find(report.figures, key, &Figure::key);
    return found == report.figures.end() ? std::nullopt : std::optional(*found);
}

QString slowestIn(const Report& report) {
    const std::optional<Figure> slowest = figureIn(report, slowestKey);
    return slowest && std::isfinite(slowest->value)
               ? "99 %: " + toQt(formatFigure(QString::number(slowest->value, 'g', 2).toDouble(),
                                              slowest->unit))
               : QString();
}

QString clockText(qint64 seconds) {
    return QString::asprintf("%lld:%02lld:%02lld", seconds / 3600, seconds / 60 % 60, seconds % 60);
}

bool isOfStream(const SharedOutcome& outcome) {
    return outcome && (outcome->isLive || takesPackets(outcome->scenario));
}

void say(QLabel& label, const QString& text) {
    label.setText(text);
    label.setHidden(text.isEmpty());
}

} // namespace

StreamPanel::StreamPanel(const Document& document, Runner& runner, const ResultArea& results,
                         LiveCommands& commands)
    : document_(document), runner_(runner), results_(results), commands_(commands),
      state_(new ElidedLabel("stream.state", 4)), buttons_(new QWidget),
      start_(textButton("Start", "stream.start")), stop_(textButton("Stop", "stream.stop")),
      export_(textButton("Export…", "stream.export")),
      edited_(new Note(Tone::notice, "This run goes on as it began. Restart applies your edits.")),
      counts_(plainLabel()), warnings_(new Note(Tone::warning)),
      findsTitle_(new ElidedLabel("stream.found", 4)), finds_(new ListingTable("stream.finds")),
      figure_(textButton("Figure…", "stream.figure")) {
    setObjectName("streamPanel");
    QFont bold;
    bold.setBold(true);
    state_->setFont(bold);
    findsTitle_->setFont(bold);
    arrangeButtons();
    auto* halves = new QSplitter;
    halves->setChildrenCollapsible(false);
    halves->addWidget(makeStanding());
    halves->addWidget(makeFinds());
    halves->setSizes({60'000, 40'000}); // as shares
    auto* layout = new QHBoxLayout(this);
    layout->setContentsMargins(0, 3, 0, 0);
    layout->addWidget(halves);
    watch();
    clear();
}

void StreamPanel::arrangeButtons() {
    start_->setToolTip("Start a new run of the scenario as it is now (F5)");
    stop_->setToolTip("End the run, and keep its results and its recording (Esc)");
    export_->setToolTip("Write what the run on show has found");
    QToolButton* record = textButton({}, "stream.record");
    commands_.recordAction()->setIconText("Record…");
    record->setDefaultAction(commands_.recordAction());
    auto* row = new QHBoxLayout(buttons_);
    row->setContentsMargins({});
    row->setSpacing(2);
    for (QToolButton* button : {start_, stop_, record, export_}) {
        row->addWidget(button);
    }
}

QWidget* StreamPanel::makeStanding() {
    auto* gauges = new QHBoxLayout;
    gauges->setSpacing(4);
    const auto add = [&](const char* key, const char* title, Gauge::Scale scale, const char* help) {
        auto* gauge = gauges_[key] = new Gauge(key, title, scale);
        gauge->setToolTip(toolTipOf(help + QString(" The plot shows up to the last minute.")));
        gauges->addWidget(gauge, 3);
    };
    add("rate", "Rate", {1}, "What arrives.");
    add("loss", "Loss", {0.01, 0}, "The share of the packets that have not come of late.");
    add("ring_fill", "Ring fill", {1, 0.5},
        "The share of the ring that waits for the processing. When it is full, blocks are "
        "dropped.");
    add("latency", "Latency", {1e-6}, "The median time from a block's last packet to its use.");
    for (const char* wordy : {"rate", "latency"}) {
        gauges->setStretchFactor(gauges_.at(wordy), 4);
    }
    edited_->setObjectName("stream.edited");
    counts_->setObjectName("stream.counts");
    counts_->setContentsMargins(6, 0, 0, 0);
    warnings_->setObjectName("stream.warnings");
    auto* body = new QWidget;
    auto* rows = new QVBoxLayout(body);
    rows->setContentsMargins({});
    rows->setSpacing(3);
    rows->addWidget(edited_);
    rows->addWidget(warnings_);
    rows->addLayout(gauges, 100);
    rows->addWidget(counts_);
    rows->addStretch(1);
    QScrollArea* scroller = plainScroller();
    scroller->setWidget(body);
    scroller->setMinimumWidth(26 * fontMetrics().height());
    auto* standing = new QWidget;
    auto* column = new QVBoxLayout(standing);
    column->setContentsMargins({});
    column->setSpacing(3);
    column->addWidget(state_);
    column->addWidget(scroller, 1);
    return standing;
}

QWidget* StreamPanel::makeFinds() {
    auto* finds = new QWidget;
    auto* column = new QVBoxLayout(finds);
    column->setContentsMargins(2, 0, 0, 0);
    column->setSpacing(3);
    auto* heading = new QHBoxLayout;
    heading->addWidget(findsTitle_, 1);
    heading->addWidget(figure_);
    figure_->setToolTip("Look at the picked find, and export its figure");
    figure_->setAutoRaise(true);
    figure_->setFixedHeight(state_->sizeHint().height());
    connect(finds_, &ListingTable::chosen, figure_, [this] { figure_->setEnabled(true); });
    connect(figure_, &QToolButton::clicked, this, [this] {
        if (const std::optional<std::size_t> row = finds_->marked(); row && dossier_) {
            commands_.portray(dossier_, *row);
        }
    });
    column->addLayout(heading);
    column->addWidget(finds_, 1);
    return finds;
}

void StreamPanel::watch() {
    const RunController* runs = &runner_.controller();
    connect(start_, &QToolButton::clicked, this, [this] {
        if (commitTyping(*window())) {
            runner_.run();
        }
    });
    connect(stop_, &QToolButton::clicked, &runner_, &Runner::stop);
    connect(export_, &QToolButton::clicked, &commands_, &LiveCommands::exportFinds);
    connect(&commands_, &LiveCommands::changed, this, &StreamPanel::follow);
    connect(&document_, &Document::replaced, this, [this] {
        applied_ = false;
        clear();
        emit appliesChanged(false);
    });
    connect(runs, &RunController::started, this, [this] {
        if (!runner_.outcome()) { // or else it only exports that
            clear();
            clock_.start();
        }
        showState();
        if (runner_.isLive()) {
            emit wanted();
        }
    });
    connect(runs, &RunController::bulletinArrived, this, [this](const SharedBulletin& bulletin) {
        if (isReceiving()) {
            showBulletin(*bulletin);
        }
    });
    connect(&runner_, &Runner::produced, this, [this](const SharedOutcome& outcome) {
        plotted_ = outcome;
        showOutcome();
    });
    // Queued, so that it follows the news of which run was produced.
    connect(&results_, &ResultArea::shownChanged, this, &StreamPanel::showOutcome,
            Qt::QueuedConnection);
    connect(&ticks_, &QTimer::timeout, this, &StreamPanel::showState);
    ticks_.setInterval(500);
}

bool StreamPanel::isReceiving() const {
    return runner_.isLive() || (runner_.controller().isRunning() && !runner_.outcome() &&
                                takesPackets(runner_.started()));
}

bool StreamPanel::applies() const {
    return commands_.isLive() || takesPackets(document_.scenario()) || isOfStream(results_.shown());
}

void StreamPanel::setListsFinds(bool lists) {
    listsFinds_ = lists;
    showFinds(finds_->listing(), dossier_);
}

void StreamPanel::follow() {
    showState();
    if (std::exchange(applied_, applies()) != applies()) {
        if (!isReceiving() && shown_.expired()) {
            clear();
        }
        emit appliesChanged(applied_);
        if (applied_ && !isOfStream(results_.shown())) { // a visit keeps the history in sight
            emit wanted();
        }
    }
}

void StreamPanel::clear() {
    const bool hasGauges = takesPackets(document_.scenario());
    setMinimumHeight((hasGauges ? 11 : 5) * fontMetrics().height());
    hasBegun_ = false;
    shown_.reset();
    plotted_.reset();
    for (const auto& [key, gauge] : gauges_) {
        gauge->clear();
        gauge->setVisible(hasGauges);
    }
    showReport({}, {});
    showFinds({}, nullptr);
}

void StreamPanel::showBulletin(const Bulletin& bulletin) {
    const Report& report = bulletin.report;
    const std::optional<Figure> packets = figureIn(report, "packets");
    hasBegun_ = !packets || packets->value > 0;
    counted_.clear();
    for (const Figure& figure : report.figures) {
        if (const auto gauge = gauges_.find(figure.key); gauge == gauges_.end()) {
            if (figure.key != slowestKey) {
                counted_.push_back(figure);
            }
        } else if (hasBegun_) {
            gauge->second->add(1e-3 * static_cast<double>(clock_.elapsed()), figure);
            gauge->second->show();
        }
    }
    if (figureIn(report, slowestKey)) { // there is none between two slow blocks
        gauges_.at("latency")->setRemark(slowestIn(report));
    }
    showReport(counted_, report.warnings);
    showFinds(bulletin.found, bulletin.dossier);
    showState();
}

void StreamPanel::showOutcome() {
    const SharedOutcome outcome = results_.shown();
    if (!isReceiving() && isOfStream(outcome) && outcome != shown_.lock()) {
        if (outcome != plotted_.lock()) {
            clear();
        }
        shown_ = outcome;
        const Report& report = outcome->result.report;
        for (const auto& [key, gauge] : gauges_) {
            if (const std::optional<Figure> total = figureIn(report, key)) {
                gauge->setFigure(total);
            }
        }
        gauges_.at("latency")->setRemark(slowestIn(report));
        std::vector<Figure> counts;
        std::ranges::copy_if(report.figures, std::back_inserter(counts), [this](const Figure& one) {
            return std::ranges::count(counted_, one.key, &Figure::key) > 0;
        });
        showReport(counts, report.warnings);
        showFinds(outcome->result.found, outcome->result.dossier);
    }
    follow();
}

void StreamPanel::showReport(const std::vector<Figure>& counts,
                             const std::vector<std::string>& warnings) {
    QStringList parts;
    for (const Figure& figure : counts) {
        if (!std::isnan(figure.value)) {
            // Lines break between figures only.
            parts << toQt(figure.label + ": " + formatFigure(figure)).replace(' ', QChar::Nbsp);
        }
    }
    say(*counts_, parts.join("     "));
    QStringList lines;
    for (const std::string& warning : warnings) {
        lines << sentence(toQt(warning));
    }
    say(*warnings_, lines.join('\n'));
}

/// It follows the newest, unless the user has scrolled away from them.
void StreamPanel::showFinds(const Listing& found, std::shared_ptr<const Dossier> dossier) {
    dossier_ = std::move(dossier);
    finds_->parentWidget()->setVisible(listsFinds_ && !found.columns.empty());
    findsTitle_->setLine(QString("%1 (%2 listed)").arg(toQt(found.title)).arg(found.rows.size()));
    const QScrollBar& bar = *finds_->verticalScrollBar();
    const bool follows = bar.value() == bar.maximum() && !finds_->isSorted();
    std::optional<std::size_t> marked = finds_->marked();
    if (marked) {
        // NaN differs from itself.
        const auto bytesOf = [](const std::vector<double>& row) {
            return std::as_bytes(std::span(row));
        };
        const auto same = std::ranges::find_if(found.rows, [&](const std::vector<double>& row) {
            return std::ranges::equal(bytesOf(row), bytesOf(finds_->listing().rows[*marked]));
        });
        marked = same - found.rows.begin();
    }
    finds_->setListing(found, marked);
    figure_->setVisible(dossier_ != nullptr);
    figure_->setEnabled(finds_->marked().has_value());
    if (follows && !finds_->marked()) {
        finds_->scrollToBottom();
    }
}

QString StreamPanel::stateText() const {
    if (!isReceiving()) {
        if (const SharedOutcome outcome = shown_.lock()) {
            return nameOf(*outcome) + " ended after " + toQt(formatFigure(outcome->seconds, "s"));
        }
        return listensBeyondLoopback(document_.scenario())
                   ? "Not listening. Start lets other machines send to this one."
                   : "Not receiving";
    }
    if (runner_.isStopping()) {
        return runner_.isExporting() ? "Completing the recording…" : "Stopping…";
    }
    const QString time = ", " + clockText(clock_.elapsed() / 1000);
    if (!hasBegun_) {
        return (takesPackets(runner_.started()) ? "Waiting for the first packet"
                                                : "Waiting for input") +
               time;
    }
    return (runner_.isExporting() ? "Recording " + toQt(runner_.dataset().filename().string())
                                  : QString("Receiving")) +
           time;
}

void StreamPanel::showState() {
    const bool isReceiving = this->isReceiving();
    if (isReceiving != ticks_.isActive()) {
        isReceiving ? ticks_.start() : ticks_.stop();
    }
    state_->setLine(stateText());
    start_->setText(runner_.isLive() ? "Restart" : "Start");
    start_->setEnabled(!(runner_.isLive() && runner_.isExporting()));
    stop_->setEnabled(isReceiving && !runner_.isStopping());
    export_->setEnabled(commands_.exportable() && !commands_.isExporting());
    edited_->setVisible(runner_.isLive() && !runner_.isCurrent() && !runner_.isStopping());
}

} // namespace cw::ui
