#include "ui/icons.hpp"

#include <QApplication>
#include <QFile>
#include <QIconEngine>
#include <QPainter>
#include <QPixmapCache>
#include <QSvgRenderer>

namespace cw::ui {
namespace {

QString fileOf(const QString& name) {
    return ":/icons/" + name + ".svg";
}

QPixmap draw(const QString& name, QSize size) {
    QPixmap picture(size);
    picture.fill(Qt::transparent);
    QPainter painter(&picture);
    QSvgRenderer(fileOf(name)).render(&painter);
    return picture;
}

/// A dark theme hardly shows that a button is down, so its icon says it too.
QColor inkFor(QIcon::Mode mode, QIcon::State state) {
    if (mode == QIcon::Disabled) {
        return QApplication::palette().color(QPalette::Disabled, QPalette::ButtonText);
    }
    const QColor text = QApplication::palette().color(QPalette::Active, QPalette::ButtonText);
    const QColor accent = colourOf(Tone::notice);
    if (state == QIcon::On) {
        return text.lightness() > 128 ? accent.lighter(140) : accent.darker(130);
    }
    return text;
}

/// Asks the palette for its colour at each use, so that it follows a change of theme.
class InkEngine : public QIconEngine {
public:
    explicit InkEngine(QString name, QColor ink = {}) : name_(std::move(name)), ink_(ink) {}

    [[nodiscard]] QIconEngine* clone() const override { return new InkEngine(name_, ink_); }

    QPixmap pixmap(const QSize& size, QIcon::Mode mode, QIcon::State state) override {
        const QColor ink = ink_.isValid() ? ink_ : inkFor(mode, state);
        const QString key = name_ + ink.name(QColor::HexArgb) + QString::number(size.width());
        QPixmap picture;
        if (!QPixmapCache::find(key, &picture)) {
            picture = draw(name_, size);
            QPainter painter(&picture);
            painter.setCompositionMode(QPainter::CompositionMode_SourceIn);
            painter.fillRect(picture.rect(), ink);
            painter.end();
            QPixmapCache::insert(key, picture);
        }
        return picture;
    }

    void paint(QPainter* painter, const QRect& rect, QIcon::Mode mode,
               QIcon::State state) override {
        painter->drawPixmap(
            rect, pixmap(rect.size() * painter->device()->devicePixelRatio(), mode, state));
    }

private:
    QString name_;
    QColor ink_;
};

} // namespace

QIcon themedIcon(const QString& name) {
    return QFile::exists(fileOf(name)) ? QIcon(new InkEngine(name)) : QIcon();
}

QIcon iconOf(Tone tone) {
    return QIcon(new InkEngine(tone == Tone::problem ? "error" : "warning", colourOf(tone)));
}

QIcon applicationIcon() {
    return draw("chirpwright", {128, 128});
}

} // namespace cw::ui
