#include "ui/editors/model/model_editor.hpp"

#include "core/scatter/fields.hpp"
#include "core/scatter/mesh/bodies.hpp"
#include "core/scatter/mesh/body.hpp"
#include "core/scatter/rcs/reference_table.hpp"
#include "core/scenario/keys.hpp"
#include "core/scenario/words.hpp"
#include "ui/edit/document.hpp"
#include "ui/edit/place.hpp"
#include "ui/editors/model/model_view.hpp"
#include "ui/editors/parts.hpp"
#include "ui/text.hpp"
#include "ui/view/image_view.hpp"
#include "ui/view/result_pane.hpp"
#include "ui/widgets.hpp"
#include "ui/window/result_area.hpp"

#include <QBoxLayout>
#include <QComboBox>
#include <QGridLayout>
#include <QMenu>
#include <QSlider>
#include <QToolButton>

namespace cw::ui {
namespace {

using model::Choice;
using model::Thing;
using scatter::fields;

QToolButton* flatButtonFor(QAction* action, const QString& text) {
    QToolButton* button = buttonFor(action, text);
    button->setAutoRaise(true);
    return button;
}

const Section& sectionOf(const Thing& thing) {
    return *findSection(fields().schema, thing.section());
}

bool isTable(const std::filesystem::path& file) {
    const std::string extension = lowerCase(file.extension().string());
    return extension == ".txt" || extension == ".csv";
}

/// Whether it is the one body that a new scenario has until somebody gives a real one.
bool hasOnlyPlaceholder(const Scenario& scenario) {
    return scenario.items(scatter::bodySection) == 1 &&
           std::ranges::all_of(sectionOf({Thing::body}).fields, [&](const Field* field) {
               return scenario.value(*field) == Scenario(scenario.schema()).value(*field);
           });
}

Scenario withReference(Scenario scenario, const std::filesystem::path& table) {
    scenario.addItem(scatter::referenceSection);
    scenario.set(fields().rcs.reference.file, std::filesystem::absolute(table).string(),
                 scenario.items(scatter::referenceSection) - 1);
    return scenario;
}

} // namespace

ModelEditor::ModelEditor(Document& document)
    : Editor(document, "model"), document_(document), session_(new model::ModelSession(document)),
      view_(new model::ModelView(*session_)), colouring_(new QComboBox), order_(new QComboBox),
      light_(new QSlider(Qt::Horizontal)), lightName_(new QLabel),
      problem_(new Note(Tone::problem)) {
    setFocusProxy(view_);
    drape_.setSingleShot(true);
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins(4, 4, 4, 4);
    layout->setSpacing(4);
    layout->addLayout(makeTopRow());
    auto* stage = new QGridLayout;
    stage->addWidget(view_, 0, 0);
    // Over the view, which must not change its size in the middle of a drag.
    stage->addWidget(makeNotice(), 0, 0, Qt::AlignBottom);
    layout->addLayout(stage, 1);
    layout->addLayout(makeLightRow());
    makeEditCommands();
    connect(session_, &model::ModelSession::changed, this, &ModelEditor::refresh);
    connect(session_, &model::ModelSession::staged, this, [this] { refusal_.clear(); });
    connect(
        view_, &GlCanvas::failed, this,
        [this](const QString& message) {
            refusal_ = message;
            refresh();
        },
        Qt::QueuedConnection);
    refresh();
}

ModelEditor::~ModelEditor() {
    delete view_;
    session_->retire();
}

void ModelEditor::accompany(const ResultArea& results, Runner& runner, const RunOptions& options) {
    session_->setOptions(options);
    // A run reads a mesh anew if another program has saved it.
    connect(&runner.controller(), &RunController::started, session_, &model::ModelSession::follow);
    const ImageView& image = results.pane().view();
    const auto drape = [this, &results, &runner, &image] {
        // While a run is under way, its frames or the last map stand in for the result.
        const bool isOfNow =
            runner.isBusy() || (runner.outcome() && runner.outcome() == results.shown());
        const Scenario& scenario = document_.scenario();
        const bool hasPlane = &scenario.schema() == &fields().schema &&
                              scatter::studyOf(scenario) == scatter::Study::field;
        const bool isMap = image.raster() && image.raster()->info().isMap();
        session_->drape(isVisible() && isOfNow && hasPlane && isMap ? &image : nullptr);
    };
    connect(&drape_, &QTimer::timeout, this, drape);
    const auto start = [this] { drape_.start(); };
    // A new raster brings a new stretch too.
    connect(&image, &RasterCanvas::stretchChanged, &drape_, start);
    connect(&results, &ResultArea::shownChanged, &drape_, start);
    connect(&runner, &Runner::outdated, &drape_, start);
}

bool ModelEditor::isBusy() const {
    return drape_.isActive() || session_->isBusy();
}

QBoxLayout* ModelEditor::makeTopRow() {
    colouring_->setObjectName("model.colouring");
    colouring_->addItems({"Currents", "Materials", "Parts"});
    colouring_->setToolTip("What colours the bodies (C for the next)");
    connect(colouring_, &QComboBox::currentIndexChanged, this, [this](int index) {
        choose([&](Choice& choice) { choice.colouring = static_cast<model::Colouring>(index); });
    });
    command("Next &Colouring", "nextColouring", Qt::Key_C, [this] {
        colouring_->setCurrentIndex((colouring_->currentIndex() + 1) % colouring_->count());
    });
    const auto toggle = [this](const char* text, const char* name, Qt::Key key, bool Choice::* is) {
        QAction* action = command(text, name, key, [this, is] {
            choose([&](Choice& choice) { choice.*is = !(choice.*is); });
        });
        action->setCheckable(true);
        return action;
    };
    rays_ = toggle("Sample Ra&ys", "rays", Qt::Key_Y, &Choice::rays);
    edges_ = toggle("Diffracting &Edges", "edges", Qt::Key_E, &Choice::edges);
    map_ = toggle("Fiel&d on the Plane", "map", Qt::Key_D, &Choice::map);
    mapButton_ = flatButtonFor(map_, "Field");
    addSeparator();
    auto* row = new QHBoxLayout;
    row->setSpacing(0);
    row->addWidget(colouring_);
    row->addSpacing(4);
    row->addWidget(flatButtonFor(rays_, "Rays"));
    row->addWidget(flatButtonFor(edges_, "Edges"));
    row->addWidget(mapButton_);
    row->addStretch();
    row->addWidget(makeViewButton());
    addSeparator();
    QAction* import = command("&Import a Mesh…", "import", Qt::Key_I, [this] {
        browse("Import a Mesh", "Meshes (*.obj *.stl *.ply *.gltf *.glb *.inp)", read);
    });
    row->addWidget(flatButtonFor(import, "Mesh…"));
    addSeparator();
    return row;
}

QWidget* ModelEditor::makeViewButton() {
    QToolButton* button = textButton("View", "model.standpoint");
    button->setAutoRaise(true);
    button->setPopupMode(QToolButton::InstantPopup);
    button->setToolTip("Standard views. Drag to orbit, with Shift or the right button to pan.");
    button->setMenu(new QMenu(button));
    const auto add = [&](model::Standpoint from, const char* text, const char* name, Qt::Key key) {
        button->menu()->addAction(
            command(text, name, key, [this, from] { view_->lookFrom(from); }));
    };
    add(model::Standpoint::oblique, "&Oblique View", "oblique", Qt::Key_O);
    add(model::Standpoint::top, "From the &Top", "top", Qt::Key_T);
    add(model::Standpoint::front, "From the Front, +&x", "front", Qt::Key_X);
    add(model::Standpoint::side, "From the &Side, −y", "side", Qt::Key_S);
    add(model::Standpoint::source, "Along the &Wave", "fromSource", Qt::Key_W);
    return button;
}

QBoxLayout* ModelEditor::makeLightRow() {
    light_->setObjectName("model.light");
    light_->setToolTip("Where the wave comes from (comma and full stop)");
    connect(light_, &QSlider::valueChanged, this, [this](int index) {
        choose([&](Choice& choice) { choice.light = static_cast<std::size_t>(index); });
    });
    command("&Previous Source or Aspect", "previous", Qt::Key_Comma,
            [this] { light_->triggerAction(QSlider::SliderSingleStepSub); });
    command("&Next Source or Aspect", "next", Qt::Key_Period,
            [this] { light_->triggerAction(QSlider::SliderSingleStepAdd); });
    polarisation_ =
        buttonFor(command("Vertical or &Horizontal Wave", "polarisation", Qt::Key_H,
                          [this] { choose([](Choice& c) { c.isHorizontal = !c.isHorizontal; }); }),
                  "V");
    order_->setObjectName("model.order");
    order_->setToolTip("Shows only the waves with one number of bounces (N for the next)");
    order_->setSizeAdjustPolicy(QComboBox::AdjustToContents);
    connect(order_, &QComboBox::currentIndexChanged, this, [this](int index) {
        choose([&](Choice& choice) { choice.order = static_cast<std::size_t>(index); });
    });
    command("Next Number of &Bounces", "nextOrder", Qt::Key_N,
            [this] { order_->setCurrentIndex((order_->currentIndex() + 1) % order_->count()); });
    auto* row = new QHBoxLayout;
    row->addWidget(lightName_);
    row->addWidget(light_, 1);
    row->addStretch();
    row->addWidget(polarisation_);
    row->addWidget(order_);
    return row;
}

QWidget* ModelEditor::makeNotice() {
    problem_->setObjectName("model.problem");
    auto* notice = new QWidget;
    notice->setAutoFillBackground(true);
    notice->setAttribute(Qt::WA_TransparentForMouseEvents);
    (new QVBoxLayout(notice))->addWidget(problem_);
    notice->layout()->setContentsMargins({});
    return notice;
}

void ModelEditor::makeEditCommands() {
    addSeparator();
    command("Select the Next Thin&g", "selectNext", Qt::Key_G, [this] { selectNext(); });
    remove_ = command("&Remove the Selection", "remove", Qt::Key_Delete, [this] {
        if (const std::optional<Thing> thing = session_->showing().selected) {
            session_->select(std::nullopt);
            removeItem(document_, sectionOf(*thing), thing->item);
        }
    });
}

void ModelEditor::choose(const std::function<void(Choice&)>& change) {
    Choice choice = session_->showing().choice;
    change(choice);
    session_->choose(choice);
}

void ModelEditor::refresh() {
    const model::Showing& showing = session_->showing();
    const model::Staging* staging = showing.staging.get();
    const QString problem = refusal_.isEmpty() ? session_->problem() : refusal_;
    problem_->setText(problem);
    problem_->parentWidget()->setVisible(!problem.isEmpty());
    rays_->setChecked(showing.choice.rays);
    edges_->setChecked(showing.choice.edges);
    map_->setChecked(showing.choice.map);
    mapButton_->setVisible(staging != nullptr && staging->plane);

    const std::array blockers{QSignalBlocker(light_), QSignalBlocker(order_)};
    const int lights = staging != nullptr ? static_cast<int>(staging->lights()) : 0;
    const bool hasAspects = staging != nullptr && !staging->aspects.empty();
    lightName_->setText(hasAspects ? "Aspect" : "Source");
    lightName_->setVisible(lights > 1);
    light_->setVisible(lights > 1);
    light_->setMaximum(std::max(lights - 1, 0));
    light_->setPageStep(lights / 12 + 1);
    light_->setValue(static_cast<int>(showing.choice.light));
    polarisation_->setVisible(hasAspects);
    polarisation_->defaultAction()->setEnabled(hasAspects);
    polarisation_->defaultAction()->setIconText(showing.choice.isHorizontal ? "H" : "V");
    if (const int orders = 1 + (staging != nullptr ? staging->tracing.bounces : 0);
        order_->count() != orders) {
        order_->clear();
        for (int n = 0; n < orders; ++n) {
            order_->addItem(n == 0 ? QString("All bounces") : QString("Bounce %1").arg(n));
        }
    }
    order_->setCurrentIndex(static_cast<int>(showing.choice.order));

    const std::optional<Thing>& thing = showing.selected;
    const std::size_t items =
        thing && session_->isCurrent() ? document_.scenario().items(thing->section()) : 0;
    remove_->setEnabled(thing && sectionOf(*thing).isList() && thing->item < items &&
                        items > sectionOf(*thing).minimumItems);
}

void ModelEditor::selectNext() {
    if (session_->isCurrent()) {
        const std::vector<Thing> things = session_->showing().things();
        auto next = std::ranges::find(things, session_->showing().selected);
        next = next == things.end() ? things.begin() : next + 1;
        session_->select(next == things.end() ? std::nullopt : std::optional(*next));
    }
}

void ModelEditor::showEvent(QShowEvent* /*event*/) {
    session_->setAwake(true);
    drape_.start();
}

void ModelEditor::hideEvent(QHideEvent* /*event*/) {
    session_->setAwake(false);
}

bool ModelEditor::takes(const std::filesystem::path& file) {
    return scatter::isMeshFile(file) || isTable(file);
}

/// Reading refuses a bad file before it enters the scenario.
Import ModelEditor::read(const std::filesystem::path& file, const std::stop_token& stop) {
    if (isTable(file)) {
        scatter::rcs::referencesOf(withReference(Scenario(fields().schema), file));
        return [file](Editor& editor) { dynamic_cast<ModelEditor&>(editor).addReference(file); };
    }
    scatter::meshIn(FileStamp(std::filesystem::absolute(file)), 0,
                    stop); // and keeps it for the run
    return [file](Editor& editor) { dynamic_cast<ModelEditor&>(editor).addBody(file); };
}

void ModelEditor::addReference(const std::filesystem::path& table) {
    if (scatter::studyOf(document_.scenario()) == scatter::Study::field) {
        throw InputError(table.string() + ": a field profile takes no table of cross-sections; "
                                          "set the study to cross-section first");
    }
    document_.change(withReference(document_.scenario(), table), "Import Reference");
    document_.select(*findSection(fields().schema, scatter::referenceSection),
                     document_.scenario().items(scatter::referenceSection) - 1);
}

void ModelEditor::addBody(const std::filesystem::path& file) {
    Scenario next = document_.scenario();
    if (!hasOnlyPlaceholder(next)) {
        next.addItem(scatter::bodySection);
    }
    const Thing body{Thing::body, next.items(scatter::bodySection) - 1};
    next.set(fields().body.shape, std::string("file"), body.item);
    next.set(fields().body.file, std::filesystem::absolute(file).string(), body.item);
    document_.change(std::move(next), "Import Mesh");
    session_->select(body);
    view_->fit();
}

} // namespace cw::ui
