#pragma once

#include "ui/view/viewer.hpp"

#include <QObject>
#include <QPointer>

#include <functional>
#include <future>
#include <list>

class QAction;
class QActionGroup;

namespace cw::ui {

struct FigureSize;

/// The actions that zoom, measure and export. They act on the visible Viewer that last had the
/// focus. Their object names are fit, actualSize, peak, zoomIn, zoomOut, pan, boxZoom, ruler,
/// profile, region, copyReadout, exportFigure, copyFigure, exportPixels and exportNumbers; an icon
/// at :/icons/NAME.svg is the window's to set.
class ViewCommands : public QObject {
    Q_OBJECT

public:
    /// What the window knows.
    struct Hooks {
        /// Stands in while no viewer has had the focus. It may return null.
        std::function<Viewer*()> defaultViewer;
        /// Asks the user first if the viewer's image is out of date or unfinished.
        std::function<bool(const Viewer&)> mayExport;
        /// Asks for a file that may be written and has one of the extensions, such as ".csv". The
        /// first is the default. Empty if the user declines.
        std::function<std::filesystem::path(const QString& title, const QStringList& extensions)>
            chooseFile;
    };

    /// Becomes a child of the window, and serves every viewer below it.
    ViewCommands(QWidget& window, Hooks hooks);
    /// Waits for the exports in hand.
    ~ViewCommands() override;

    /// Fit, actual size, peak, zoom in and zoom out.
    [[nodiscard]] QList<QAction*> zoomActions() const { return zoomActions_; }
    /// One of them is checked.
    [[nodiscard]] QList<QAction*> toolActions() const;
    [[nodiscard]] QAction* copyReadoutAction() const { return copyReadout_; }
    /// Export figure, copy figure, export pixels and export numbers.
    [[nodiscard]] QList<QAction*> exportActions() const { return exportActions_; }

    /// Null if there is none.
    [[nodiscard]] Viewer* viewer() const;
    [[nodiscard]] bool isExporting() const { return !exports_.empty(); }
    /// announceReadout ends here.
    void setReadout(const QString& text);
    /// Export Figure, for a drawing that holds more than the viewer shows.
    void offerFigure(const Viewer& source, const std::shared_ptr<const Drawing>& drawing);
    /// The commands that serve a widget; null if there are none.
    static ViewCommands* serving(const QWidget& widget);

signals:
    void readoutChanged(const QString& text);
    void wrote(const std::filesystem::path& file);
    /// For the status bar, such as "Copied the figure".
    void noted(const QString& text);

private:
    QAction* makeAction(const QString& name, const QString& text, const QList<QKeySequence>& keys);
    void makeZoomActions();
    void makeToolActions();
    void makeExportActions();
    void followFocus(QWidget* focus);
    [[nodiscard]] std::shared_ptr<const Drawing> drawingToExport(const QString& title);
    void exportFigure();
    void askAndSave(const std::shared_ptr<const Drawing>& drawing);
    void copyFigure(const std::shared_ptr<const Drawing>& drawing, const FigureSize& size);
    void exportPixels();
    void exportNumbers();
    void write(const std::filesystem::path& file, std::function<void()> writer);
    /// Runs `work` on a thread of its own, then `done` on this one, or shows what it threw.
    void inBackground(std::function<void()> work, std::function<void()> done);
    void tell(const QString& title, const QString& text);

    QWidget& window_;
    Hooks hooks_;
    QPointer<QWidget> focused_;
    Tool tool_ = Tool::pan;
    /// The last one that was not empty, since the pointer leaves the viewer on its way to a menu.
    QString readout_;
    QList<QAction*> zoomActions_;
    QActionGroup* tools_;
    QAction* copyReadout_ = nullptr;
    QList<QAction*> exportActions_;
    std::list<std::future<void>> exports_;
};

} // namespace cw::ui
