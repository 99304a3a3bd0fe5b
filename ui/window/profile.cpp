#include "ui/window/profile.hpp"

#include <QFileInfo>
#include <QSettings>
#include <QStandardPaths>

namespace cw::ui {

Profile Profile::ofUser() {
    return {QSettings().fileName(),
            QStandardPaths::writableLocation(QStandardPaths::GenericDataLocation) +
                "/chirpwright/recovery"};
}

QVariant Profile::value(const QString& key) const {
    return settingsFile_.isEmpty() ? unkept_.value(key)
                                   : QSettings(settingsFile_, QSettings::IniFormat).value(key);
}

void Profile::setValue(const QString& key, const QVariant& value) {
    if (settingsFile_.isEmpty()) {
        unkept_.insert(key, value);
    } else {
        QSettings(settingsFile_, QSettings::IniFormat).setValue(key, value);
    }
}

void Profile::addRecentFile(const QString& file) {
    QStringList files = recentFiles();
    files.prepend(QFileInfo(file).absoluteFilePath());
    files.removeDuplicates();
    setValue("recentFiles", files.mid(0, 9));
}

} // namespace cw::ui
