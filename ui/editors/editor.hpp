#pragma once

#include <QWidget>

#include <filesystem>
#include <vector>

namespace cw::ui {

class Document;

/// A graphical editor of part of a scenario, which the window shows beside the result. Its
/// actions() make up its menu, and Space triggers the one whose objectName is "play". It edits
/// through the document alone, and works only while it is visible.
class Editor : public QWidget {
    Q_OBJECT

public:
    using QWidget::QWidget;

    /// Takes a file that was dropped on the window, as one edit. False if it is not of a type that
    /// this editor takes. Throws InputError for one that is, but cannot be used.
    virtual bool import(const std::filesystem::path& file) = 0;
};

/// An editor that is built only when it is first needed, to keep start-up fast.
struct LazyEditor {
    /// Names its tab and its menu.
    QString title;
    Editor* (*build)(Document&);
};

/// The editors for the document's kind; none while it holds recorded data.
std::vector<LazyEditor> makeEditors(const Document& document);

} // namespace cw::ui
