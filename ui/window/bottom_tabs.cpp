#include "ui/window/bottom_tabs.hpp"

#include "core/run/catalog.hpp"
#include "ui/gallery/gallery.hpp"
#include "ui/icons.hpp"
#include "ui/run/findings.hpp"

#include <QListWidget>
#include <QScrollArea>
#include <QTabBar>

namespace cw::ui {

BottomTabs::BottomTabs(QWidget* historyPane, QWidget* sweepPane, QWidget* streamPanel,
                       const Document& document, const Findings& findings)
    : document_(document), findings_(findings), problems_(new QListWidget), lesson_(plainLabel()) {
    setObjectName("bottom");
    setDocumentMode(true);
    problems_->setObjectName("problems");
    problems_->setAccessibleName("Problems");
    problems_->setFrameShape(QFrame::NoFrame);
    problems_->setWordWrap(true);
    problems_->setSpacing(2);
    problems_->setIconSize(QSize(1, 1) * fontMetrics().height());
    problems_->setSelectionMode(QAbstractItemView::NoSelection);
    problems_->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    problems_->setVerticalScrollMode(QAbstractItemView::ScrollPerPixel);
    slimScrollBars(*problems_);
    addTab(historyPane, "History");
    addTab(sweepPane, "Sweeps");
    addTab(problems_, "Problems");
    lesson_->setObjectName("lessonText");
    lesson_->setAlignment(Qt::AlignTop);
    lesson_->setContentsMargins(8, 4, 8, 0);
    QScrollArea* scroller = plainScroller();
    scroller->setBackgroundRole(QPalette::Base);
    scroller->setWidget(lesson_);
    addTab(scroller, "Lesson");
    addTab(streamPanel, "Stream");
    offerStream(false);

    const auto choose = [this](const QListWidgetItem* line) {
        const std::vector<Fault> errors = findings_.errors();
        const int row = problems_->row(line);
        if (row < std::ssize(errors) && errors[row].field != nullptr) {
            emit faultChosen(errors[row]);
        }
    };
    connect(problems_, &QListWidget::itemClicked, this, choose);
    connect(problems_, &QListWidget::itemActivated, this, choose);
    connect(&findings, &Findings::changed, this, &BottomTabs::showProblems);
    connect(this, &QTabWidget::currentChanged, this, &QWidget::updateGeometry);
    connect(&document, &Document::replaced, this, [this] {
        if (showLesson()) {
            setCurrentIndex(lesson);
        } else if (currentIndex() == lesson) {
            setCurrentIndex(history);
        }
    });
    showProblems();
    showLesson();
}

bool BottomTabs::showLesson() {
    const std::string name = document_.name().toStdString();
    const auto example = std::ranges::find(examples(), name, &Example::name);
    const bool isExample = document_.file().empty() && example != examples().end();
    lesson_->setText(isExample ? lessonOf(*example)
                               : "Open an example, and its lesson appears here.");
    return isExample;
}

void BottomTabs::offerStream(bool offered) {
    if (!offered && currentIndex() == stream) {
        setCurrentIndex(history);
    }
    setTabVisible(stream, offered);
}

QSize BottomTabs::minimumSizeHint() const {
    const QWidget* page =
        currentIndex() == sweeps || currentIndex() == stream ? currentWidget() : widget(history);
    return page->minimumSizeHint().expandedTo(page->minimumSize()) +
           QSize(0, tabBar()->sizeHint().height());
}

void BottomTabs::showProblems() {
    QStringList lines;
    for (const Fault& fault : findings_.errors()) {
        lines << describe(fault, document_.scenario());
    }
    const qsizetype errors = lines.size();
    lines << findings_.warnings();
    if (std::exchange(listed_, lines) == lines) {
        return;
    }
    problems_->clear();
    for (qsizetype row = 0; row < lines.size(); ++row) {
        new QListWidgetItem(iconOf(row < errors ? Tone::problem : Tone::warning), lines[row],
                            problems_);
    }
    if (lines.isEmpty()) {
        (new QListWidgetItem("No warnings or errors.", problems_))->setFlags({});
    }
    setTabText(problems, lines.isEmpty() ? "Problems" : QString("Problems (%1)").arg(lines.size()));
    setTabIcon(problems, problems_->item(0)->icon());
}

} // namespace cw::ui
