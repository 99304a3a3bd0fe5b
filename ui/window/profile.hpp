#pragma once

#include <QVariantMap>

namespace cw::ui {

/// What a window keeps between starts. One made without places keeps nothing, and touches no file.
class Profile {
public:
    Profile() = default;
    Profile(QString settingsFile, QString recoveryFolder)
        : settingsFile_(std::move(settingsFile)), recoveryFolder_(std::move(recoveryFolder)) {}
    /// In the user's own folders.
    static Profile ofUser();

    [[nodiscard]] const QString& recoveryFolder() const { return recoveryFolder_; }
    [[nodiscard]] QVariant value(const QString& key) const;
    void setValue(const QString& key, const QVariant& value);

    /// The newest first.
    [[nodiscard]] QStringList recentFiles() const { return value("recentFiles").toStringList(); }
    void addRecentFile(const QString& file);

private:
    QString settingsFile_;
    QString recoveryFolder_;
    QVariantMap unkept_;
};

} // namespace cw::ui
