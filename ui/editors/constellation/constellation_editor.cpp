#include "ui/editors/constellation/constellation_editor.hpp"

#include "core/sar/fields.hpp"
#include "core/sar/model/imported_orbits.hpp"
#include "core/scenario/keys.hpp"
#include "ui/edit/document.hpp"
#include "ui/edit/field_editor.hpp"
#include "ui/edit/item_table.hpp"
#include "ui/editors/constellation/formation_dialog.hpp"
#include "ui/editors/constellation/formation_view.hpp"
#include "ui/editors/constellation/globe_view.hpp"
#include "ui/editors/constellation/orbit_import.hpp"
#include "ui/editors/constellation/time_bar.hpp"
#include "ui/editors/parts.hpp"
#include "ui/editors/timing/timing_diagram.hpp"
#include "ui/run/hand_over.hpp"
#include "ui/text.hpp"
#include "ui/widgets.hpp"

#include <QAction>
#include <QGridLayout>
#include <QSplitter>
#include <QStackedWidget>
#include <QTabBar>
#include <QToolButton>

#include <utility>

namespace cw::ui {
namespace {

using sar::fields;

QWidget* makePresetBar(FlightView& view) {
    auto* bar = new QWidget;
    auto* layout = new QHBoxLayout(bar);
    layout->setContentsMargins({});
    layout->setSpacing(0);
    for (const QString& preset : view.presets()) {
        QToolButton* button = textButton(preset, view.objectName() + '.' + preset.toLower());
        button->setAutoRaise(true);
        button->setToolTip("Go to this view (V for the next)");
        QObject::connect(button, &QToolButton::clicked, &view,
                         [&view, index = layout->count()] { view.showPreset(index); });
        layout->addWidget(button);
    }
    return bar;
}

} // namespace

ConstellationEditor::ConstellationEditor(Document& document)
    : Editor(document, "constellation"), document_(document),
      views_{new GlobeView(document), new FormationView(document)},
      tabs_(compactTabs("constellation.tabs")), pages_(new QStackedWidget), timeBar_(new TimeBar) {
    makeTable();
    auto* splitter = new QSplitter(Qt::Vertical);
    splitter->addWidget(makeStage());
    splitter->addWidget(table_);
    splitter->setCollapsible(0, false);
    splitter->setStretchFactor(0, 1);
    const int line = fontMetrics().height();
    splitter->setSizes({12 * line, 17 * line / 2});
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins(4, 4, 4, 4);
    layout->addWidget(splitter);
    makeActions();
    showPage(0);
    setFocusProxy(views_.front());

    connect(tabs_, &QTabBar::currentChanged, this, &ConstellationEditor::showPage);
    connect(timeBar_, &TimeBar::moved, this, [this] {
        for (FlightView* view : views_) {
            view->showTime(timeBar_->time());
        }
    });
    connect(&document, &Document::replaced, this, [this] {
        std::ranges::for_each(placeEditors_, &FieldEditor::discard);
        timeBar_->rewind();
    });
    connect(&document, &Document::changed, this, [this] {
        if (isVisible()) {
            refresh();
        }
    });
    connect(&document, &Document::selected, this, &ConstellationEditor::showSelection);
    showSelection();
}

QWidget* ConstellationEditor::makeStage() {
    tabs_->setDrawBase(false);
    tabs_->setExpanding(false);
    for (const char* title : {"Globe", "Formation", "Timing"}) {
        tabs_->addTab(title);
    }
    pages_->addWidget(makeGlobePage());
    pages_->addWidget(views_.back());
    pages_->addWidget(new TimingDiagram(document_));
    auto* head = new QHBoxLayout;
    head->addWidget(tabs_, 1, Qt::AlignBottom);
    for (FlightView* view : views_) {
        head->addWidget(presetBars_.emplace_back(makePresetBar(*view)));
    }
    auto* stage = new QWidget;
    auto* grid = new QGridLayout(stage);
    grid->setContentsMargins({});
    grid->setSpacing(0);
    grid->addLayout(head, 0, 0);
    grid->addWidget(pages_, 1, 0);
    // Over the view, which must not change its size in the middle of a drag.
    grid->addWidget(makeNotice(), 1, 0, Qt::AlignTop);
    grid->addWidget(timeBar_, 2, 0);
    grid->setRowStretch(1, 1);
    timeBar_->setContentsMargins(0, 4, 0, 0);
    return stage;
}

QWidget* ConstellationEditor::makeGlobePage() {
    auto* row = new QHBoxLayout;
    for (const Field* field : {&fields().scene.latitude, &fields().scene.longitude}) {
        FieldEditor* editor = placeEditors_.emplace_back(new FieldEditor(document_, *field, 0));
        // The scenario's own form has inputs with the fields' keys as their names.
        editor->focusProxy()->setObjectName("globe." + toQt(field->label).toLower());
        connect(editor, &FieldEditor::problemChanged, this, &ConstellationEditor::showProblem);
        row->addWidget(new QLabel(toQt(field->label)));
        row->addWidget(editor, 1);
    }
    row->setSpacing(6);
    auto* page = new QWidget;
    auto* layout = new QVBoxLayout(page);
    layout->setContentsMargins({});
    layout->setSpacing(4);
    layout->addWidget(views_.front(), 1);
    layout->addLayout(row);
    return page;
}

QWidget* ConstellationEditor::makeNotice() {
    notice_ = new QWidget;
    notice_->setAutoFillBackground(true);
    problem_ = new Note(Tone::problem);
    problem_->setObjectName("constellation.problem");
    rescue_ = textButton("Move the Scene There", "constellation.rescue");
    auto* layout = new QVBoxLayout(notice_);
    layout->setContentsMargins({});
    layout->setSpacing(2);
    layout->addWidget(problem_);
    layout->addWidget(rescue_, 0, Qt::AlignRight);
    notice_->hide();
    connect(rescue_, &QToolButton::clicked, this, [this] {
        Scenario next = document_.scenario();
        moveTarget(next, flown_.refuge.value_or(targetOf(next)), 0.01);
        document_.change(std::move(next), "Move Target");
    });
    return notice_;
}

void ConstellationEditor::makeTable() {
    const sar::SatelliteFields& f = fields().satellite;
    table_ =
        new ItemTable(document_, sar::satelliteSection,
                      {&f.transmits, &f.orbitName, &f.offsetAlong, &f.offsetAcross, &f.offsetUp});
    table_->setHeadings({"Transmits", "Own orbit", "Along", "Across", "Up"});
    table_->prepareNewItems(keepApart);
    QToolButton* formation = textButton("Formation…", "constellation.formation");
    formation->setToolTip("Start from a formation (N)");
    QToolButton* orbits = textButton("Import…", "constellation.import");
    orbits->setToolTip("Import two-line element sets or state vectors (I)");
    table_->buttons().addWidget(formation);
    table_->buttons().addWidget(orbits);
    connect(formation, &QToolButton::clicked, this, &ConstellationEditor::startFormation);
    connect(orbits, &QToolButton::clicked, this, &ConstellationEditor::chooseFile);
}

void ConstellationEditor::makeActions() {
    add_ = command("&Add Satellite", "add", Qt::Key_A, [this] { table_->addItem(); });
    remove_ = command("&Remove Satellite", "remove", Qt::Key_Delete,
                      [this] { table_->removeCurrentItem(); });
    transmit_ =
        command("Switch &Transmitter", "transmit", Qt::Key_T, [this] { switchTransmitter(); });
    command("Start from a Formatio&n…", "start", Qt::Key_N, [this] { startFormation(); });
    command("&Import Orbits…", "orbits", Qt::Key_I, [this] { chooseFile(); });
    addSeparator();
    command("&Globe", "globe", Qt::Key_G, [this] { tabs_->setCurrentIndex(0); });
    command("Formation &Close-Up", "closeUp", Qt::Key_C, [this] { tabs_->setCurrentIndex(1); });
    command("Timing &Diagram", "timing", Qt::Key_D, [this] { tabs_->setCurrentIndex(2); });
    command("Next &View", "view", Qt::Key_V, [this] {
        if (std::cmp_less(pages_->currentIndex(), views_.size())) {
            views_[pages_->currentIndex()]->showNextPreset();
        }
    });
    addSeparator();
    addAction(timeBar_->playAction());
    command("Aperture or Whole &Orbit", "span", Qt::Key_O, [this] { timeBar_->switchSpan(); });
    command("Go to the &Middle Pulse", "rewind", Qt::Key_0, [this] { timeBar_->rewind(); });
}

void ConstellationEditor::showPage(int page) {
    pages_->setCurrentIndex(page);
    for (std::size_t i = 0; i < presetBars_.size(); ++i) {
        presetBars_[i]->setVisible(std::cmp_equal(i, page));
    }
    const bool flies = std::cmp_less(page, views_.size());
    timeBar_->setVisible(flies);
    timeBar_->playAction()->setEnabled(flies);
    showProblem();
}

void ConstellationEditor::showEvent(QShowEvent* /*event*/) {
    refresh();
}

ConstellationEditor::Flown ConstellationEditor::fly(const Scenario& scenario) {
    try {
        try {
            return {std::make_shared<const Tracks>(scenario)};
        } catch (const FieldError& error) {
            Flown flown{.problem = problemOf(error, scenario)};
            if (&error.field() == &fields().scene.latitude &&
                scenario.applies(fields().orbit.file)) {
                flown.refuge = sar::ImportedOrbits(scenario).placeInView();
            }
            return flown;
        }
    } catch (const std::exception& error) {
        return {.problem = problemOf(error, scenario)};
    }
}

// Every result is shown, even an outdated one, so that a quick drag does not starve the picture.
void ConstellationEditor::refresh() {
    if (&document_.scenario().schema() != &fields().schema) {
        return;
    }
    std::ranges::for_each(placeEditors_, &FieldEditor::refresh);
    showSelection();
    worker_.submit([this, scenario = document_.scenario()](const std::stop_token&) {
        handOver(this, [this, flown = fly(scenario)] { take(flown); });
    });
}

void ConstellationEditor::take(const Flown& flown) {
    flown_ = flown;
    if (flown.tracks) {
        timeBar_->showTracks(*flown.tracks);
        for (FlightView* view : views_) {
            view->showTracks(flown.tracks, timeBar_->time());
        }
    }
    showProblem();
}

void ConstellationEditor::showProblem() {
    QString problem = flown_.problem;
    for (const FieldEditor* editor : placeEditors_) {
        if (!editor->problem().isEmpty()) {
            problem = toQt(editor->field().label) + ": " + editor->problem();
        }
    }
    problem_->setText(problem);
    rescue_->setVisible(flown_.refuge && problem == flown_.problem);
    notice_->setVisible(!problem.isEmpty() && !timeBar_->isHidden());
}

void ConstellationEditor::showSelection() {
    const std::optional<std::size_t> selected = table_->currentItem();
    for (FlightView* view : views_) {
        view->showSelection(selected);
    }
    const std::size_t count = document_.scenario().items(sar::satelliteSection);
    add_->setEnabled(count < findSection(fields().schema, sar::satelliteSection)->maximumItems);
    remove_->setEnabled(selected && count > 1);
    transmit_->setEnabled(selected.has_value());
}

void ConstellationEditor::switchTransmitter() {
    if (const std::optional<std::size_t> selected = table_->currentItem()) {
        const Field& transmits = fields().satellite.transmits;
        Scenario next = document_.scenario();
        next.set(transmits, !next.flag(transmits, *selected), *selected);
        document_.change(std::move(next), "Switch Transmitter");
    }
}

void ConstellationEditor::startFormation() {
    if (std::optional<Scenario> next = askForFormation(document_.scenario(), this)) {
        document_.change(std::move(*next), "Start from a Formation");
        tabs_->setCurrentIndex(1);
    }
}

void ConstellationEditor::chooseFile() {
    browse("Import Orbits", "Orbits (*.tle *.2le *.3le *.txt *.csv *.tsv)", read);
}

bool ConstellationEditor::takes(const std::filesystem::path& file) {
    return isOrbitFile(file);
}

Import ConstellationEditor::read(const std::filesystem::path& file,
                                 const std::stop_token& /*stop*/) {
    return [orbits = readOrbits(file)](Editor& editor) {
        auto& self = dynamic_cast<ConstellationEditor&>(editor);
        if (auto next = orbits(self.document_.scenario(), self.table_->currentItem(), &self)) {
            self.document_.change(std::move(*next), "Import Orbits");
        }
    };
}

} // namespace cw::ui
