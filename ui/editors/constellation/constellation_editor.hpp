#pragma once

#include "core/geometry/geodetic.hpp"
#include "core/scenario/scenario.hpp"
#include "ui/editors/editor.hpp"
#include "ui/run/worker.hpp"

#include <memory>

class QLabel;
class QStackedWidget;
class QTabBar;
class QToolButton;

namespace cw::ui {

class FieldEditor;
class FlightView;
class ItemTable;
class TimeBar;
struct Tracks;

/// The platforms on a globe, in a close-up and in a table, and the timing of their pulses.
class ConstellationEditor : public Editor {
public:
    explicit ConstellationEditor(Document& document);

    static bool takes(const std::filesystem::path& file);
    static Import read(const std::filesystem::path& file, const std::stop_token& stop);

protected:
    void showEvent(QShowEvent* event) override;

private:
    /// What became of a scenario on the worker.
    struct Flown {
        std::shared_ptr<const Tracks> tracks{};
        QString problem{};
        /// A place that an imported orbit does see, if it misses the scene.
        std::optional<Geodetic> refuge{};
    };

    static Flown fly(const Scenario& scenario);

    QWidget* makeStage();
    QWidget* makeGlobePage();
    QWidget* makeNotice();
    void makeTable();
    void makeActions();

    void refresh();
    void take(const Flown& flown);
    void showProblem();
    void showSelection();
    void showPage(int page);
    void switchTransmitter();
    void startFormation();
    void chooseFile();

    Document& document_;
    /// The globe, then the close-up.
    std::vector<FlightView*> views_;
    std::vector<QWidget*> presetBars_;
    std::vector<FieldEditor*> placeEditors_;
    QTabBar* tabs_;
    QStackedWidget* pages_;
    TimeBar* timeBar_;
    ItemTable* table_ = nullptr;
    QWidget* notice_ = nullptr;
    QLabel* problem_ = nullptr;
    QToolButton* rescue_ = nullptr;
    QAction* add_ = nullptr;
    QAction* remove_ = nullptr;
    QAction* transmit_ = nullptr;
    Flown flown_;
    /// Last, so that its jobs end before anything that they use.
    Worker worker_;
};

} // namespace cw::ui
