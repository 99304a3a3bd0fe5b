#include "ui/widgets.hpp"

#include "ui/text.hpp"

#include <QApplication>
#include <QPainter>
#include <QProxyStyle>
#include <QScrollArea>
#include <QScrollBar>
#include <QStyleOption>
#include <QToolButton>

namespace cw::ui {
namespace {

/// Fusion outlines a box in a darker shade of the window, which a dark theme swallows.
class OutliningStyle : public QProxyStyle {
public:
    using QProxyStyle::QProxyStyle;

    void drawPrimitive(PrimitiveElement element, const QStyleOption* option, QPainter* painter,
                       const QWidget* widget) const override {
        QProxyStyle::drawPrimitive(element, option, painter, widget);
        if (element == PE_IndicatorCheckBox && option->palette.base().color().lightness() < 128) {
            const bool focused =
                option->state.testFlags(State_HasFocus | State_KeyboardFocusChange);
            QColor ink = option->palette.color(focused ? QPalette::Highlight : QPalette::Text);
            ink.setAlphaF(focused ? 1 : 0.6F);
            painter->save();
            painter->setPen(ink);
            painter->setBrush(Qt::NoBrush);
            painter->drawRect(QRectF(option->rect).adjusted(0.5, 0.5, -0.5, -0.5));
            painter->restore();
        }
    }
};

} // namespace

QColor colourOf(Tone tone) {
    if (tone == Tone::notice) {
        return {0x30, 0x8c, 0xc6};
    }
    return tone == Tone::problem ? QColor(0xe5, 0x48, 0x4d) : QColor(0xe0, 0x9b, 0x1a);
}

QColor tintOf(Tone tone) {
    QColor tint = colourOf(tone);
    tint.setAlphaF(0.18F);
    return tint;
}

QLabel* plainLabel(const QString& text) {
    auto* label = new QLabel;
    label->setTextFormat(Qt::PlainText);
    label->setWordWrap(true);
    label->setText(text);
    return label;
}

QLabel* headingLabel(const QString& text) {
    QLabel* label = plainLabel(text);
    QFont font;
    font.setBold(true);
    label->setFont(font);
    label->setContentsMargins(0, 4, 0, 0);
    return label;
}

QToolButton* textButton(const QString& text, const QString& name) {
    auto* button = new QToolButton;
    button->setText(text);
    button->setObjectName(name);
    button->setFocusPolicy(Qt::StrongFocus); // so that a click first enters any typed text
    return button;
}

void slimScrollBars(QAbstractScrollArea& area) {
    // The style's own bar needs a frame around it. This grey shows in both themes.
    for (QScrollBar* bar : {area.verticalScrollBar(), area.horizontalScrollBar()}) {
        bar->setStyleSheet(
            "QScrollBar { border: none; background: transparent; }"
            "QScrollBar:vertical { width: 8px; } QScrollBar:horizontal { height: 8px; }"
            "QScrollBar::handle { border-radius: 4px; background: #90808080; }"
            "QScrollBar::handle:vertical { min-height: 24px; }"
            "QScrollBar::handle:horizontal { min-width: 24px; }"
            "QScrollBar::add-line, QScrollBar::sub-line { width: 0; height: 0; }"
            "QScrollBar::add-page, QScrollBar::sub-page { background: none; }");
    }
}

QScrollArea* plainScroller() {
    auto* scroller = new QScrollArea;
    scroller->setFrameShape(QFrame::NoFrame);
    scroller->setFocusPolicy(Qt::NoFocus);
    scroller->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    scroller->setWidgetResizable(true);
    slimScrollBars(*scroller);
    return scroller;
}

Note::Note(Tone tone, const QString& text) : tone_(tone) {
    setTextFormat(Qt::PlainText);
    setTextInteractionFlags(Qt::TextSelectableByMouse);
    setFocusPolicy(Qt::NoFocus);
    setWordWrap(true);
    setContentsMargins(10, 5, 6, 5);
    setText(text);
}

void Note::paintEvent(QPaintEvent* event) {
    {
        QPainter painter(this);
        painter.fillRect(0, 0, 3, height(), colourOf(tone_));
        painter.fillRect(rect(), tintOf(tone_));
    }
    QLabel::paintEvent(event);
}

ElidedLabel::ElidedLabel(const QString& name, int leastWidth) : leastWidth_(leastWidth) {
    setObjectName(name);
    setTextFormat(Qt::PlainText);
    setContentsMargins(6, 0, 6, 0);
}

void ElidedLabel::setLine(const QString& line) {
    if (line != text()) {
        setText(line);
        setToolTip(toolTipOf(line));
    }
}

QSize ElidedLabel::minimumSizeHint() const {
    return QLabel::minimumSizeHint().boundedTo(
        {leastWidth_ * fontMetrics().height(), QWIDGETSIZE_MAX});
}

void ElidedLabel::paintEvent(QPaintEvent* /*event*/) {
    QPainter painter(this);
    const int room = contentsRect().width() + 2;
    QString line = text();
    // The first few words of a remark in brackets say little, so half of it must fit.
    if (const qsizetype remark = line.indexOf(" (");
        remark > 0 && line.endsWith(')') &&
        fontMetrics().horizontalAdvance(line.left((remark + line.size()) / 2)) > room) {
        line = line.left(remark) + " (…)";
    }
    painter.drawText(contentsRect(), Qt::AlignVCenter | Qt::TextSingleLine,
                     fontMetrics().elidedText(line, Qt::ElideRight, room));
}

void setDarkTheme(bool dark) {
    if (!dark) {
        QApplication::setPalette(QPalette());
        return;
    }
    if (dynamic_cast<OutliningStyle*>(QApplication::style()) == nullptr) {
        QApplication::setStyle(new OutliningStyle(QApplication::style()->name()));
    }
    const QColor ground(0x32, 0x35, 0x3a);
    const QColor paper(0x18, 0x19, 0x1c);
    const QColor ink(0xe3, 0xe5, 0xe8);
    const QColor button(0x35, 0x38, 0x3d);
    QPalette palette(ink, button, button.lighter(), paper, ground, ink, Qt::white, paper, ground);
    palette.setColor(QPalette::PlaceholderText, {0xa0, 0xa4, 0xab});
    palette.setColor(QPalette::Highlight, {0x2f, 0x6f, 0xb8});
    palette.setColor(QPalette::HighlightedText, Qt::white);
    for (const auto role : {QPalette::WindowText, QPalette::Text, QPalette::ButtonText}) {
        palette.setColor(QPalette::Disabled, role, {0x75, 0x78, 0x7e});
    }
    palette.setColor(QPalette::Disabled, QPalette::Light, ground);
    QApplication::setPalette(palette);
}

} // namespace cw::ui
