#pragma once

#include "core/run/kind.hpp"

#include <QStringList>

#include <filesystem>

class QWidget;

namespace cw::ui {

class Document;

/// Asks for a file that may be written and has one of the extensions, such as ".csv". It suggests
/// the document's name with `ending` and the first extension. Empty if the user declines. It
/// refuses the files that the scenario reads, and any further `inputs`.
std::filesystem::path askForTarget(QWidget& window, const Document& document, const QString& title,
                                   const QStringList& extensions, const QString& ending = {},
                                   const std::vector<std::string>& inputs = {});

/// The same, with a choice between named formats.
std::filesystem::path askForFormat(QWidget& window, const Document& document, const QString& title,
                                   const std::vector<Format>& formats, const QString& ending = {},
                                   const std::vector<std::string>& inputs = {});

} // namespace cw::ui
