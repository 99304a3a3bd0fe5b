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

/// Asks the palette for its colour at each use, so that it follows a change of theme.
class InkEngine : public QIconEngine {
public:
    explicit InkEngine(QString name, QColor ink = {}) : name_(std::move(name)), ink_(ink) {}

    [[nodiscard]] QIconEngine* clone() const override { return new InkEngine(name_, ink_); }

    QPixmap pixmap(const QSize& size, QIcon::Mode mode, QIcon::State /*state*/) override {
        const auto group = mode == QIcon::Disabled ? QPalette::Disabled : QPalette::Active;
        const QColor ink =
            ink_.isValid() ? ink_ : QApplication::palette().color(group, QPalette::ButtonText);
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
