#pragma once

#include "ui/run/checker.hpp"

#include <QSplitter>

namespace cw::ui {

class Document;
class FiguresPanel;
class PlaceForm;
class ScenarioTree;

/// The left of the window: the tree, the selected fields, and figures that follow the typing.
class ScenarioPane : public QSplitter {
    Q_OBJECT

public:
    explicit ScenarioPane(Document& document);

    /// Enters any typed text. False if some is refused.
    bool commit();
    void discard();
    /// Adds what a run of the present scenario found, until the next edit.
    void addReport(const Report& report);
    [[nodiscard]] bool isChecking() const { return checker_.isBusy(); }

private:
    void showFindings();

    ScenarioTree* tree_;
    PlaceForm* form_;
    FiguresPanel* figures_;
    Verdict verdict_;
    Report measured_;
    Checker checker_;
};

} // namespace cw::ui
