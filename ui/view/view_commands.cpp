#include "ui/view/view_commands.hpp"

#include "ui/figure/export_dialog.hpp"
#include "ui/figure/png.hpp"
#include "ui/run/hand_over.hpp"
#include "ui/run/run_controller.hpp"
#include "ui/text.hpp"

#include <QActionGroup>
#include <QApplication>
#include <QClipboard>
#include <QMessageBox>

namespace cw::ui {
namespace {

constexpr double zoomStep = 1.5;

} // namespace

ViewCommands::ViewCommands(QWidget& window, Hooks hooks)
    : QObject(&window), window_(window), hooks_(std::move(hooks)), tools_(new QActionGroup(this)) {
    makeZoomActions();
    makeToolActions();
    makeExportActions();
    connect(qApp, &QApplication::focusChanged, this,
            [this](QWidget* /*before*/, QWidget* focus) { followFocus(focus); });
}

ViewCommands::~ViewCommands() {
    exports_.clear();
}

QAction* ViewCommands::makeAction(const QString& name, const QString& text,
                                  const QList<QKeySequence>& keys) {
    auto* action = new QAction(text, this);
    action->setObjectName(name);
    action->setShortcuts(keys);
    action->setToolTip(action->iconText() + " (" +
                       action->shortcut().toString(QKeySequence::NativeText) + ')');
    window_.addAction(action);
    return action;
}

void ViewCommands::makeZoomActions() {
    const auto add = [this](QAction* action, const std::function<void(Viewer&)>& command) {
        connect(action, &QAction::triggered, this, [this, command] {
            if (Viewer* target = viewer()) {
                command(*target);
            }
        });
        zoomActions_.append(action);
    };
    add(makeAction("fit", "&Fit", {Qt::Key_F}), &Viewer::fit);
    add(makeAction("actualSize", "&Actual Size", {Qt::Key_1}), &Viewer::showActualSize);
    add(makeAction("peak", "&Peak", {Qt::Key_P}), &Viewer::showPeak);
    add(makeAction("zoomIn", "Zoom &In", {Qt::Key_Plus, Qt::Key_Equal}),
        [](Viewer& target) { target.zoomBy(zoomStep); });
    add(makeAction("zoomOut", "Zoom &Out", {Qt::Key_Minus}),
        [](Viewer& target) { target.zoomBy(1 / zoomStep); });
}

void ViewCommands::makeToolActions() {
    const auto add = [this](QAction* action, Tool tool) {
        action->setCheckable(true);
        action->setChecked(tool == tool_);
        tools_->addAction(action);
        connect(action, &QAction::triggered, this, [this, tool] {
            // A tool's key, pressed again, puts it away.
            if (tool == tool_ && tool != Tool::pan) {
                tools_->actions().front()->trigger();
                return;
            }
            tool_ = tool;
            for (QWidget* widget : window_.findChildren<QWidget*>()) {
                if (auto* target = dynamic_cast<Viewer*>(widget)) {
                    target->setTool(tool);
                }
            }
        });
    };
    add(makeAction("pan", "Pa&n", {Qt::CTRL | Qt::Key_H}), Tool::pan);
    add(makeAction("boxZoom", "Box &Zoom", {Qt::Key_Z}), Tool::boxZoom);
    add(makeAction("ruler", "R&uler", {Qt::Key_M}), Tool::ruler);
    add(makeAction("profile", "Profi&le", {Qt::Key_L}), Tool::profile);
    add(makeAction("region", "&Region", {Qt::Key_R}), Tool::region);

    copyReadout_ = makeAction("copyReadout", "&Copy Readout", {QKeySequence("Ctrl+Shift+C")});
    copyReadout_->setEnabled(false);
    connect(copyReadout_, &QAction::triggered, this, [this] {
        QApplication::clipboard()->setText(QString(readout_).replace(u'−', '-'));
        emit noted("Copied the readout");
    });
}

void ViewCommands::makeExportActions() {
    const auto add = [this](const char* name, const char* text, const char* key, auto command) {
        exportActions_.append(makeAction(name, text, {QKeySequence(key)}));
        connect(exportActions_.back(), &QAction::triggered, this, command);
    };
    add("exportFigure", "Export &Figure…", "Ctrl+Shift+F", &ViewCommands::exportFigure);
    add("copyFigure", "Cop&y Figure", "Ctrl+Alt+C", [this] {
        if (const auto drawing = drawingToExport("Copy Figure")) {
            const QSize size = drawing->naturalSize();
            copyFigure(drawing, {size.width(), size.height()});
        }
    });
    add("exportPixels", "Export Pi&xels…", "Ctrl+Shift+X", &ViewCommands::exportPixels);
    add("exportNumbers", "Export &Numbers…", "Ctrl+Shift+N", &ViewCommands::exportNumbers);
}

QList<QAction*> ViewCommands::toolActions() const {
    return tools_->actions();
}

void ViewCommands::followFocus(QWidget* focus) {
    QWidget* found = nullptr;
    for (QWidget* widget = focus; widget != nullptr; widget = widget->parentWidget()) {
        if (found == nullptr && dynamic_cast<Viewer*>(widget) != nullptr) {
            found = widget;
        }
        if (found != nullptr && widget == &window_) {
            focused_ = found;
            dynamic_cast<Viewer&>(*found).setTool(tool_);
        }
    }
}

Viewer* ViewCommands::viewer() const {
    if (!focused_.isNull() && focused_->isVisible() && !focused_->visibleRegion().isEmpty()) {
        return dynamic_cast<Viewer*>(focused_.data());
    }
    return hooks_.defaultViewer();
}

void ViewCommands::setReadout(const QString& text) {
    if (!text.isEmpty()) {
        readout_ = text;
        copyReadout_->setEnabled(true);
    }
    emit readoutChanged(text);
}

std::shared_ptr<const Drawing> ViewCommands::drawingToExport(const QString& title) {
    const Viewer* source = viewer();
    const std::shared_ptr<const Drawing> drawing = source == nullptr ? nullptr : source->drawing();
    if (!drawing) {
        tell(title, "There is nothing to export yet. Run the scenario, or click a plot.");
        return nullptr;
    }
    return hooks_.mayExport(*source) ? drawing : nullptr;
}

void ViewCommands::exportFigure() {
    if (const auto drawing = drawingToExport("Export Figure")) {
        askAndSave(drawing);
    }
}

void ViewCommands::offerFigure(const Viewer& source,
                               const std::shared_ptr<const Drawing>& drawing) {
    if (hooks_.mayExport(source)) {
        askAndSave(drawing);
    }
}

void ViewCommands::askAndSave(const std::shared_ptr<const Drawing>& drawing) {
    ExportDialog dialog(drawing, &window_);
    // Declining the file leads back to the dialog, so that its settings are not lost.
    while (dialog.exec() == QDialog::Accepted) {
        QStringList extensions{dialog.extension()};
        std::ranges::transform(figureExtensions(), std::back_inserter(extensions), toQt);
        extensions.removeDuplicates();
        if (const auto file = hooks_.chooseFile("Export Figure", extensions); !file.empty()) {
            write(file, [=, size = dialog.figureSize()] { saveFigure(*drawing, size, file); });
            return;
        }
    }
    if (dialog.result() == ExportDialog::copied) {
        copyFigure(drawing, dialog.figureSize());
    }
}

void ViewCommands::copyFigure(const std::shared_ptr<const Drawing>& drawing,
                              const FigureSize& size) {
    const auto image = std::make_shared<QImage>();
    inBackground([=] { *image = renderFigure(*drawing, size); },
                 [this, image] {
                     QApplication::clipboard()->setImage(*image);
                     emit noted("Copied the figure");
                 });
}

void ViewCommands::exportPixels() {
    const auto drawing = drawingToExport("Export Pixels");
    if (!drawing) {
        return;
    }
    const auto image = std::make_shared<QImage>();
    inBackground([=] { *image = drawing->barePixels(); },
                 [this, image] {
                     if (image->isNull()) {
                         tell("Export Pixels", "Only an image has pixels. Click one, or export "
                                               "this plot as a figure or as numbers.");
                     } else if (const auto file = hooks_.chooseFile("Export Pixels", {".png"});
                                !file.empty()) {
                         write(file, [=] { savePng(*image, file); });
                     }
                 });
}

void ViewCommands::exportNumbers() {
    if (const auto drawing = drawingToExport("Export Numbers")) {
        const auto file = hooks_.chooseFile("Export Numbers", drawing->numberExtensions());
        if (!file.empty()) {
            write(file, [=] { drawing->writeNumbers(file); });
        }
    }
}

void ViewCommands::write(const std::filesystem::path& file, std::function<void()> writer) {
    emit noted("Writing " + toQt(file.filename().string()) + "…");
    inBackground(std::move(writer), [this, file] { emit wrote(file); });
}

// Not a Worker, since a second export must not replace the first.
void ViewCommands::inBackground(std::function<void()> work, std::function<void()> done) {
    const auto job = exports_.emplace(exports_.end());
    *job =
        std::async(std::launch::async, [=, this, work = std::move(work), done = std::move(done)] {
            std::optional<QString> problem;
            try {
                work();
            } catch (const std::exception& error) {
                problem = Failure::of(error).message;
            }
            handOver(this, [=, this] {
                exports_.erase(job);
                if (problem) {
                    emit noted("The export failed");
                    tell("Cannot Export", *problem);
                } else {
                    done();
                }
            });
        });
}

void ViewCommands::tell(const QString& title, const QString& text) {
    auto* box = new QMessageBox(QMessageBox::Warning, title, text, QMessageBox::Ok, &window_);
    box->setTextFormat(Qt::PlainText);
    box->setAttribute(Qt::WA_DeleteOnClose);
    box->open();
}

} // namespace cw::ui
