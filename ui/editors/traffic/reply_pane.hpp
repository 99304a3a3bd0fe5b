#pragma once

#include "ui/editors/traffic/plan.hpp"

#include <QSplitter>

class QBoxLayout;
class QLabel;

namespace cw::ui {

class ElidedLabel;
class ListingTable;
class PlotView;

/// The latest replies of one aircraft or of all, and the pulses and fields of one of them. Until
/// the user chooses one, that is the newest from a known aircraft.
class ReplyPane : public QSplitter {
public:
    ReplyPane();

    /// Null empties it. The chosen reply stays, even once the traffic has let it go.
    void setTraffic(SharedTraffic traffic);
    /// Nothing lists all replies.
    void setAircraft(std::optional<std::uint64_t> key);
    void forgetChoice() { isChosen_ = false; }
    /// At the end of the heading.
    void addButton(QWidget* button);

private:
    void list();
    void showReply(std::optional<transponder::JudgedReply> reply);

    SharedTraffic traffic_;
    std::optional<std::uint64_t> aircraft_;
    /// Of the traffic, the newest first.
    std::vector<const transponder::HeardReply*> listed_;
    std::optional<transponder::JudgedReply> shown_;
    bool isChosen_ = false;
    QBoxLayout* heading_;
    ElidedLabel* title_;
    ListingTable* table_;
    PlotView* pulses_;
    QLabel* fields_;
};

} // namespace cw::ui
