#pragma once

#include <QTabWidget>

#include <optional>

class QLabel;
class QListWidget;

namespace cw::ui {

class Document;
class Findings;
struct Fault;

/// History, sweeps, problems, an example's lesson and a stream. Only the page in sight asks for
/// room.
class BottomTabs : public QTabWidget {
    Q_OBJECT

public:
    enum Page { history, sweeps, problems, lesson, stream };

    BottomTabs(QWidget* historyPane, QWidget* sweepPane, QWidget* streamPanel,
               const Document& document, const Findings& findings);

    /// The stream's page is there only while it applies.
    void offerStream(bool offered);
    [[nodiscard]] QSize minimumSizeHint() const override;

signals:
    /// The user clicked an error that has a field.
    void faultChosen(const cw::ui::Fault& fault);

private:
    void showProblems();
    /// False if the scenario is no example, and so has none.
    bool showLesson();

    const Document& document_;
    const Findings& findings_;
    QListWidget* problems_;
    QLabel* lesson_;
    std::optional<QStringList> listed_;
};

} // namespace cw::ui
