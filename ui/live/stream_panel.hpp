#pragma once

#include "ui/run/history.hpp"

#include <QElapsedTimer>
#include <QTimer>
#include <QWidget>

class QLabel;
class QToolButton;

namespace cw::ui {

class Document;
class ElidedLabel;
class Gauge;
class ListingTable;
class LiveCommands;
class ResultArea;
class Runner;

/// How a stream stands, what has been found in it, and the buttons that start, stop and record it.
/// Between runs it shows the totals of the run on show.
class StreamPanel : public QWidget {
    Q_OBJECT

public:
    StreamPanel(const Document& document, Runner& runner, const ResultArea& results,
                LiveCommands& commands);

    /// Whether the scenario, the run in hand or the run on show takes a stream.
    [[nodiscard]] bool applies() const;
    /// Start, stop, record and export. The caller places and owns them.
    [[nodiscard]] QWidget* buttons() const { return buttons_; }
    /// False where an editor lists them.
    void setListsFinds(bool lists);

signals:
    void appliesChanged(bool applies);
    /// It should come into sight.
    void wanted();

private:
    void arrangeButtons();
    QWidget* makeStanding();
    QWidget* makeFinds();
    void watch();
    void follow();
    void clear();
    void showBulletin(const Bulletin& bulletin);
    void showOutcome();
    void showReport(const std::vector<Figure>& counts, const std::vector<std::string>& warnings);
    void showFinds(const Listing& found, std::shared_ptr<const Dossier> dossier);
    void showState();
    [[nodiscard]] bool isReceiving() const;
    [[nodiscard]] QString stateText() const;

    const Document& document_;
    Runner& runner_;
    const ResultArea& results_;
    LiveCommands& commands_;
    ElidedLabel* state_;
    QWidget* buttons_;
    QToolButton* start_;
    QToolButton* stop_;
    QToolButton* export_;
    QLabel* edited_;
    /// By the key of their figure.
    std::map<std::string, Gauge*> gauges_;
    QLabel* counts_;
    QLabel* warnings_;
    ElidedLabel* findsTitle_;
    ListingTable* finds_;
    QToolButton* figure_;
    /// Of the finds in the table. It may be null.
    std::shared_ptr<const Dossier> dossier_;
    bool listsFinds_ = true;
    bool applied_ = false;
    /// Whether any of the input has come.
    bool hasBegun_ = false;
    /// The figures without a gauge, as the last bulletin had them.
    std::vector<Figure> counted_;
    /// The run on show, and the one that the gauges have plotted.
    std::weak_ptr<const Outcome> shown_;
    std::weak_ptr<const Outcome> plotted_;
    QElapsedTimer clock_;
    QTimer ticks_;
};

} // namespace cw::ui
