#pragma once

#include <QWidget>

#include <filesystem>
#include <vector>

namespace cw::ui {

class Document;

/// A graphical editor of part of a scenario, which the window shows beside the result. Its window
/// title names its tab, and its actions() make up its menu. It edits through the document alone,
/// and works only while it is visible.
class Editor : public QWidget {
    Q_OBJECT

public:
    using QWidget::QWidget;

    /// Takes a file that was dropped on the window, as one edit. False if it is not of a type that
    /// this editor takes. Throws InputError for one that is, but cannot be used.
    virtual bool import(const std::filesystem::path& file) = 0;
};

/// The editors for the document's kind; none while it holds recorded data.
std::vector<Editor*> makeEditors(Document& document);

} // namespace cw::ui
