#pragma once

#include "ui/editors/editor.hpp"

class QBoxLayout;
class QStackedWidget;

namespace cw::ui {

class Note;

namespace scene {
class SceneView;
class ToolOptions;
} // namespace scene

/// The true scene with its tools, over a table of its points or of its strokes.
class SceneEditor : public Editor {
    Q_OBJECT

public:
    explicit SceneEditor(Document& document);

    static bool takes(const std::filesystem::path& file);
    /// A picture, as the pattern.
    static Import read(const std::filesystem::path& file, const std::stop_token& stop);

private:
    QBoxLayout* makeToolRow();
    void makeCommands(QBoxLayout& row);
    void makeTables();
    void takePicture(const std::filesystem::path& file);
    void followSelection();

    Document& document_;
    scene::SceneView* view_;
    scene::ToolOptions* options_;
    QStackedWidget* tables_;
    Note* problem_;
    QAction* remove_ = nullptr;
};

} // namespace cw::ui
