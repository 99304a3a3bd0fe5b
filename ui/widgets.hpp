#pragma once

#include <QLabel>

class QAbstractScrollArea;
class QScrollArea;
class QToolButton;

namespace cw::ui {

enum class Tone { notice, warning, problem };

/// Reads well as a border or a mark in light and dark themes.
QColor colourOf(Tone tone);
/// The same, translucent, as a ground for text.
QColor tintOf(Tone tone);

/// A wrapping label that never takes its text for markup.
QLabel* plainLabel(const QString& text = {});

QLabel* headingLabel(const QString& text = {});

/// No wider than its text needs.
QToolButton* textButton(const QString& text, const QString& name);

void slimScrollBars(QAbstractScrollArea& area);

/// Scrolls up and down only, and has no frame.
QScrollArea* plainScroller();

/// A message on a tinted ground.
class Note : public QLabel {
public:
    explicit Note(Tone tone, const QString& text = {});

protected:
    void paintEvent(QPaintEvent* event) override;

private:
    Tone tone_;
};

/// One line that shortens its text when room is scarce, and has all of it in its tool tip.
class ElidedLabel : public QLabel {
public:
    /// It gives up no room below `leastWidth`, which is in heights of a line.
    ElidedLabel(const QString& name, int leastWidth);

    void setLine(const QString& line);
    [[nodiscard]] QSize minimumSizeHint() const override;

protected:
    void paintEvent(QPaintEvent* event) override;

private:
    int leastWidth_;
};

/// Switches the application between a dark palette and the desktop's own.
void setDarkTheme(bool dark);

} // namespace cw::ui
