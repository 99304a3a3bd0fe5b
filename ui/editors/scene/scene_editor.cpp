#include "ui/editors/scene/scene_editor.hpp"

#include "core/sar/fields.hpp"
#include "ui/edit/document.hpp"
#include "ui/edit/item_table.hpp"
#include "ui/editors/parts.hpp"
#include "ui/editors/scene/tool_options.hpp"
#include "ui/picture_reader.hpp"
#include "ui/text.hpp"
#include "ui/widgets.hpp"

#include <QActionGroup>
#include <QBoxLayout>
#include <QImageReader>
#include <QSplitter>
#include <QStackedWidget>
#include <QToolButton>

namespace cw::ui {
namespace {

using sar::fields;
using scene::Mode;

constexpr int pointTable = 0;
constexpr int strokeTable = 1;

QToolButton* flatButtonFor(QAction* action, const QString& text) {
    QToolButton* button = buttonFor(action, text);
    button->setAutoRaise(true);
    return button;
}

} // namespace

SceneEditor::SceneEditor(Document& document)
    : Editor(document, "scene"), document_(document), view_(new scene::SceneView(document)),
      options_(new scene::ToolOptions), tables_(new QStackedWidget),
      problem_(new Note(Tone::problem)) {
    setFocusProxy(view_);
    makeTables();
    // Over the map, which must not change its size in the middle of a drag.
    auto* notice = new QWidget;
    notice->setAutoFillBackground(true);
    notice->setAttribute(Qt::WA_TransparentForMouseEvents);
    (new QVBoxLayout(notice))->addWidget(problem_);
    notice->layout()->setContentsMargins({});
    problem_->setObjectName("scene.problem");
    auto* over = new QVBoxLayout(view_);
    over->setContentsMargins({});
    over->setSizeConstraint(QLayout::SetNoConstraint);
    over->addWidget(notice, 0, Qt::AlignTop);
    notice->hide();
    view_->setMinimumSize(view_->minimumSizeHint());

    auto* splitter = new QSplitter(Qt::Vertical);
    splitter->addWidget(view_);
    splitter->addWidget(tables_);
    splitter->setCollapsible(0, false);
    splitter->setStretchFactor(0, 1);
    splitter->setSizes({12 * fontMetrics().height(), 7 * fontMetrics().height()});
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins(4, 4, 4, 4);
    layout->setSpacing(2);
    QBoxLayout* row = makeToolRow();
    makeCommands(*row);
    layout->addLayout(row);
    layout->addWidget(options_);
    layout->addWidget(splitter, 1);

    connect(options_, &scene::ToolOptions::changed, this,
            [this] { view_->setToolbox(options_->toolbox()); });
    connect(view_, &scene::SceneView::sceneFitted, options_, &scene::ToolOptions::suit);
    connect(view_, &scene::SceneView::problemChanged, this, [this, notice](const QString& text) {
        problem_->setText(text);
        notice->setVisible(!text.isEmpty());
    });
    connect(view_, &scene::SceneView::selectionChanged, this, &SceneEditor::followSelection);
    connect(&document, &Document::changed, this,
            [this] { remove_->setEnabled(view_->selection().has_value()); });
    followSelection();
}

QBoxLayout* SceneEditor::makeToolRow() {
    auto* row = new QHBoxLayout;
    row->setSpacing(0);
    auto* group = new QActionGroup(this);
    const auto tool = [&](Mode mode, const QString& text, const QString& name, Qt::Key key) {
        QAction* action = command(text, name.toLower() + "Tool", key, [this, mode] {
            options_->setMode(mode);
            if (mode != Mode::select) {
                tables_->setCurrentIndex(mode == Mode::point ? pointTable : strokeTable);
            }
            view_->setFocus();
        });
        group->addAction(action)->setCheckable(true);
        action->setChecked(mode == Mode::select);
        row->addWidget(flatButtonFor(action, name));
    };
    tool(Mode::select, "&Select and Move", "Select", Qt::Key_S);
    tool(Mode::paint, "&Paint", "Paint", Qt::Key_D);
    tool(Mode::erase, "&Erase", "Erase", Qt::Key_E);
    tool(Mode::stamp, "S&tamp", "Stamp", Qt::Key_T);
    tool(Mode::point, "Pl&ace Points", "Point", Qt::Key_A);
    row->addStretch();
    return row;
}

void SceneEditor::makeCommands(QBoxLayout& row) {
    addSeparator();
    command("S&maller Brush", "smaller", Qt::Key_Comma, [this] { options_->scaleBrush(0.8); });
    command("&Larger Brush", "larger", Qt::Key_Period, [this] { options_->scaleBrush(1.25); });
    addSeparator();
    remove_ = command("&Remove the Selection", "remove", Qt::Key_Delete,
                      [this] { view_->removeSelection(); });
    QAction* picture = command("&Import a Picture…", "import", Qt::Key_I, [this] {
        const QString patterns = QImageReader::supportedImageFormats().join(" *.");
        browse("Import a Picture", "Pictures (*." + patterns + ")", read);
    });
    command("Automatic Image &Grid", "automaticGrid", Qt::Key_G, [this] {
        Scenario next = document_.scenario();
        scene::setAutomaticGrid(next);
        document_.change(std::move(next), "Automatic Image Grid");
    });
    addSeparator();
    QAction* fit = command("Fit the S&cene", "fitScene", Qt::Key_C, [this] { view_->fit(); });
    QAction* beam = command("Fit the Beams' F&ootprints", "fitFootprints", Qt::Key_O,
                            [this] { view_->fitFootprints(); });
    row.addWidget(flatButtonFor(picture, "Picture…"));
    row.addWidget(flatButtonFor(fit, "Fit"));
    row.addWidget(flatButtonFor(beam, "Beam"));
}

void SceneEditor::makeTables() {
    const sar::PointFields& p = fields().point;
    const sar::StrokeFields& s = fields().scene.stroke;
    const std::array tables{new ItemTable(document_, sar::pointSection,
                                          {&p.x, &p.y, &p.rcs, &p.velocityX, &p.velocityY}),
                            new ItemTable(document_, sar::strokeSection,
                                          {&s.shape, &s.size, &s.width, &s.angle, &s.level})};
    tables[pointTable]->setHeadings({"x", "y", "RCS", "Velocity x", "Velocity y"});
    for (ItemTable* table : tables) {
        const int page = tables_->addWidget(table);
        for (const int other : {pointTable, strokeTable}) {
            const QString name = other == pointTable ? "Points" : "Strokes";
            QToolButton* button = textButton(name, "scene.show" + name);
            button->setAutoRaise(true);
            button->setCheckable(true);
            button->setChecked(other == page);
            table->buttons().addWidget(button);
            connect(button, &QToolButton::clicked, this, [=, this] {
                button->setChecked(other == page);
                tables_->setCurrentIndex(other);
            });
        }
    }
}

void SceneEditor::followSelection() {
    const std::optional<scene::Item> item = view_->selection();
    remove_->setEnabled(item.has_value());
    if (item) {
        tables_->setCurrentIndex(item->isPoint() ? pointTable : strokeTable);
    }
}

bool SceneEditor::takes(const std::filesystem::path& file) {
    const QByteArray extension = QByteArray(file.extension().c_str()).mid(1).toLower();
    return QImageReader::supportedImageFormats().contains(extension);
}

Import SceneEditor::read(const std::filesystem::path& file, const std::stop_token& /*stop*/) {
    checkPicture(file);
    return [file](Editor& editor) { dynamic_cast<SceneEditor&>(editor).takePicture(file); };
}

void SceneEditor::takePicture(const std::filesystem::path& file) {
    const sar::SceneFields& f = fields().scene;
    const sar::ImageFields& image = fields().image;
    Scenario next = document_.scenario();
    // A scene of points has no size yet. The picture then fills an image whose size is given.
    if (!next.applies(f.size) && !next.isAuto(image.spacing) && !next.isAuto(image.width)) {
        const double size =
            next.quantity(image.spacing) * static_cast<double>(next.integer(image.width));
        next.set(f.size, std::clamp(size, f.size.minimum, f.size.maximum));
    }
    next.set(f.pattern, std::string("picture"));
    next.set(f.picture, std::filesystem::absolute(file).string());
    document_.change(std::move(next), "Import Picture");
}

} // namespace cw::ui
