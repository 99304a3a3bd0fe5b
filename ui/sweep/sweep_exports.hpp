#pragma once

#include "core/sweep/results.hpp"

#include <QObject>

#include <future>
#include <list>

namespace cw::ui {

class Document;

/// Asks where a sweep's outputs should go, and writes them off the GUI thread.
class SweepExports : public QObject {
    Q_OBJECT

public:
    SweepExports(QWidget& pane, const Document& document);

    /// Each takes the results as they are before it asks.
    void exportTable(sweep::Results results);
    void exportFigure(const sweep::Results& results, const std::string& metric);
    /// Empty if the user declines.
    std::filesystem::path chooseDataset(const sweep::Plan& plan);

signals:
    void wrote(const std::filesystem::path& file);
    void failed(const QString& message);

private:
    std::filesystem::path choose(const sweep::Plan& plan, const QString& title,
                                 const QStringList& extensions);
    void write(const std::filesystem::path& file, std::function<void()> writer);

    QWidget& pane_;
    const Document& document_;
    /// Their destructors wait, so that closing loses no file.
    std::list<std::future<void>> writing_;
};

} // namespace cw::ui
