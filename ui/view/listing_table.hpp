#pragma once

#include "core/run/report.hpp"

#include <QTableView>

namespace cw::ui {

/// Shows a listing that may change many times a second. Rows are known by their place in the
/// listing, however they are sorted. Ctrl+C and the context menu copy all of it.
class ListingTable : public QTableView {
    Q_OBJECT

public:
    explicit ListingTable(const QString& name);

    /// A click on a heading sorts by it, and a third click goes back to the listing's order.
    [[nodiscard]] bool isSorted() const;
    /// If the marked row was in sight, `marked` takes its place on the screen.
    void setListing(Listing listing, std::optional<std::size_t> marked = {});
    [[nodiscard]] const Listing& listing() const;
    /// Without a signal.
    void mark(std::optional<std::size_t> row);
    void scrollToMark();
    /// Goes so many lines on, as the user would.
    void step(int by);
    [[nodiscard]] std::optional<std::size_t> marked() const;

signals:
    /// The user has clicked a row, or moved to it with the keys.
    void chosen(std::size_t row);

protected:
    bool event(QEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override;
    void mouseMoveEvent(QMouseEvent* /*event*/) override {}
    void mouseReleaseEvent(QMouseEvent* /*event*/) override {}
    void focusInEvent(QFocusEvent* event) override;
    void keyboardSearch(const QString& /*text*/) override {}

private:
    class Rows;

    void offerSorting();
    void widenColumns(bool afresh);
    void choose(int line);
    void copy() const;

    Rows* rows_;
};

} // namespace cw::ui
