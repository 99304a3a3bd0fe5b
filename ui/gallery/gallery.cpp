#include "ui/gallery/gallery.hpp"

#include "core/run/catalog.hpp"
#include "ui/editors/editor.hpp"
#include "ui/text.hpp"

#include <QBoxLayout>
#include <QDialog>
#include <QDialogButtonBox>
#include <QLabel>
#include <QListWidget>
#include <QPainter>
#include <QPainterPath>
#include <QPushButton>
#include <QScreen>
#include <QScrollBar>
#include <QStyledItemDelegate>
#include <QTabWidget>

namespace cw::ui {
namespace {

constexpr int summaryRole = Qt::UserRole;
constexpr int lessonRole = Qt::UserRole + 1;
constexpr int columns = 3;

QSize cardSize(const QFontMetrics& metrics) {
    return {21 * metrics.height(), 8 * metrics.height()};
}

class CardDelegate : public QStyledItemDelegate {
public:
    using QStyledItemDelegate::QStyledItemDelegate;

    [[nodiscard]] QSize sizeHint(const QStyleOptionViewItem& option,
                                 const QModelIndex& /*index*/) const override {
        return cardSize(option.fontMetrics);
    }

    void paint(QPainter* painter, const QStyleOptionViewItem& option,
               const QModelIndex& index) const override {
        const double line = option.fontMetrics.height();
        const double gap = line / 2;
        const QRectF card = QRectF(option.rect).adjusted(gap / 2, gap / 2, -gap / 2, -gap / 2);
        const bool chosen = option.state.testFlag(QStyle::State_Selected);
        const bool lit = chosen || option.state.testFlag(QStyle::State_MouseOver);
        painter->save();
        painter->setRenderHints(QPainter::Antialiasing | QPainter::SmoothPixmapTransform);
        painter->setPen(
            {option.palette.brush(lit ? QPalette::Highlight : QPalette::Mid), chosen ? 2.0 : 1.0});
        painter->setBrush(option.palette.base());
        painter->drawRoundedRect(card, gap / 2, gap / 2);

        const double side = card.height() - 2 * gap;
        const QRectF picture(card.left() + gap, card.top() + gap, side, side);
        const QRectF text = card.adjusted(side + 2.5 * gap, gap, -gap, -gap);
        painter->setPen(option.palette.color(QPalette::Text));
        painter->drawText(text.adjusted(0, 1.25 * line, 0, 0), Qt::TextWordWrap,
                          index.data(summaryRole).toString());
        QFont bold = option.font;
        bold.setBold(true);
        painter->setFont(bold);
        painter->drawText(text, Qt::TextSingleLine, index.data().toString());

        QPainterPath rounded;
        rounded.addRoundedRect(picture, gap / 3, gap / 3);
        painter->setClipPath(rounded, Qt::IntersectClip);
        const auto thumbnail = index.data(Qt::DecorationRole).value<QPixmap>();
        painter->drawPixmap(picture, thumbnail, thumbnail.rect());
        painter->restore();
    }
};

QListWidget* makeCards(const Shelf& shelf) {
    auto* cards = new QListWidget;
    cards->setObjectName("examples");
    cards->setAccessibleName("Examples");
    cards->setViewMode(QListView::IconMode);
    cards->setMovement(QListView::Static);
    cards->setResizeMode(QListView::Adjust);
    cards->setFrameShape(QFrame::NoFrame);
    cards->setItemDelegate(new CardDelegate(cards));
    cards->viewport()->setAutoFillBackground(false);
    cards->viewport()->setAttribute(Qt::WA_Hover);
    for (const Example* example : shelf.examples) {
        const QString name = toQt(example->name);
        const QString summary = toQt(example->summary);
        auto* card = new QListWidgetItem(name, cards);
        card->setData(Qt::DecorationRole, QPixmap(":/gallery/" + name + ".png"));
        card->setData(Qt::AccessibleDescriptionRole, summary);
        card->setData(summaryRole, summary);
        card->setData(lessonRole, lessonOf(*example));
    }
    cards->setCurrentRow(0);
    return cards;
}

} // namespace

std::vector<Shelf> shelves() {
    std::vector<Shelf> all;
    for (const Kind* kind : kinds()) {
        Shelf shelf{kind, titleOf(*kind->schema), {}};
        const std::string line = "\nkind = \"" + kind->schema->kind + '"';
        for (const Example& example : examples()) {
            if (example.toml.find(line) != std::string_view::npos) {
                // The example that has its kind's name is the one to begin with.
                std::vector<const Example*>& list = shelf.examples;
                list.insert(example.name == kind->schema->kind ? list.begin() : list.end(),
                            &example);
            }
        }
        if (!shelf.examples.empty()) {
            all.push_back(std::move(shelf));
        }
    }
    return all;
}

QString lessonOf(const Example& example) {
    QString lesson;
    for (const QString& line : toQt(example.toml).split('\n').mid(1)) {
        if (!line.startsWith('#')) {
            break;
        }
        lesson += line == "#" ? QString("\n") : line.mid(2) + ' ';
    }
    return lesson.trimmed();
}

QString chooseExample(QWidget* parent, const Kind& first) {
    QDialog dialog(parent);
    dialog.setObjectName("gallery");
    dialog.setWindowTitle("Examples");
    auto* tabs = new QTabWidget;
    tabs->setObjectName("kinds");
    tabs->setDocumentMode(true);
    const int line = dialog.fontMetrics().height();
    auto* lesson = new QLabel;
    lesson->setObjectName("lesson");
    lesson->setTextFormat(Qt::PlainText);
    lesson->setWordWrap(true);
    lesson->setAlignment(Qt::AlignTop);
    lesson->setMargin(line / 4);
    lesson->setMinimumHeight(11 * line / 2);
    auto* buttons = new QDialogButtonBox(QDialogButtonBox::Open | QDialogButtonBox::Cancel);
    auto* layout = new QVBoxLayout(&dialog);
    layout->addWidget(tabs, 1);
    layout->addWidget(lesson);
    layout->addWidget(buttons);
    QObject::connect(buttons, &QDialogButtonBox::accepted, &dialog, &QDialog::accept);
    QObject::connect(buttons, &QDialogButtonBox::rejected, &dialog, &QDialog::reject);

    const auto front = [tabs] { return qobject_cast<QListWidget*>(tabs->currentWidget()); };
    const auto follow = [=] {
        lesson->setText(front()->currentIndex().data(lessonRole).toString());
        front()->setFocus();
    };
    int most = 0;
    for (const Shelf& shelf : shelves()) {
        QListWidget* cards = makeCards(shelf);
        most = std::max(most, cards->count());
        tabs->addTab(cards, shelf.title);
        if (shelf.kind == &first) {
            tabs->setCurrentWidget(cards);
        }
        QObject::connect(cards, &QListWidget::itemDoubleClicked, &dialog, &QDialog::accept);
        QObject::connect(cards, &QListWidget::currentRowChanged, lesson, follow);
    }
    const auto following = QObject::connect(tabs, &QTabWidget::currentChanged, lesson, follow);
    follow();

    const QSize card = cardSize(dialog.fontMetrics());
    const QSize wanted(columns * card.width() + front()->verticalScrollBar()->sizeHint().width() +
                           2 * line,
                       divideUp(most, columns) * card.height() + 12 * line);
    dialog.resize(wanted.boundedTo(dialog.screen()->availableSize() * 0.92));
    const bool accepted = dialog.exec() == QDialog::Accepted;
    QObject::disconnect(following); // the tabs change as they are destroyed
    return accepted ? front()->currentIndex().data().toString() : QString();
}

} // namespace cw::ui
