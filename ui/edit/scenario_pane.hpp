#pragma once

#include <QSplitter>

class QToolButton;

namespace cw {
struct Field;
}

namespace cw::ui {

class Document;
class FiguresPanel;
class Findings;
class PlaceForm;
class ScenarioTree;

/// The left of the window: the tree, the selected fields, and figures that follow the typing.
class ScenarioPane : public QSplitter {
    Q_OBJECT

public:
    ScenarioPane(Document& document, Findings& findings);

    /// Selects the field's place and gives it the focus.
    void goTo(const Field& field, std::size_t item);
    void resetSizes();

signals:
    void problemsWanted();

protected:
    void showEvent(QShowEvent* event) override;

private:
    QWidget* makeLowerPart();
    void showFindings();

    Document& document_;
    Findings& findings_;
    ScenarioTree* tree_;
    PlaceForm* form_;
    FiguresPanel* figures_;
    QToolButton* alert_;
};

} // namespace cw::ui
