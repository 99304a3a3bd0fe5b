#include "ui/window/target_dialog.hpp"

#include "core/run/output_check.hpp"
#include "ui/edit/document.hpp"
#include "ui/text.hpp"
#include "ui/window/dialogs.hpp"

#include <QFileDialog>

namespace cw::ui {

std::filesystem::path askForTarget(QWidget& window, const Document& document, const QString& title,
                                   const QStringList& extensions, const QString& ending,
                                   const std::vector<std::string>& inputs) {
    std::vector<Format> formats;
    for (const QString& extension : extensions) {
        formats.push_back(
            {{extension.toStdString()}, extension.mid(1).toUpper().toStdString() + " files"});
    }
    return askForFormat(window, document, title, formats, ending, inputs);
}

std::filesystem::path askForFormat(QWidget& window, const Document& document, const QString& title,
                                   const std::vector<Format>& formats, const QString& ending,
                                   const std::vector<std::string>& inputs) {
    QStringList filters;
    QStringList usual;
    QStringList extensions;
    for (const Format& format : formats) {
        QStringList own;
        std::ranges::transform(format.extensions, std::back_inserter(own), toQt);
        filters << toQt(format.label) + " (*" + own.join(" *") + ')';
        usual << own.first();
        extensions << own;
    }
    QFileDialog dialog(&window, title, toQt(document.file().parent_path().string()),
                       filters.join(";;"));
    dialog.setAcceptMode(QFileDialog::AcceptSave);
    // The dialog's own default suffix is not added to a name with a dot, such as "9.6 GHz".
    dialog.setOption(QFileDialog::DontConfirmOverwrite);
    dialog.selectFile(document.name() + ending + extensions.first());
    if (dialog.exec() != QDialog::Accepted) {
        return {};
    }
    QString name = dialog.selectedFiles().first();
    if (!extensions.contains('.' + QFileInfo(name).suffix(), Qt::CaseInsensitive)) {
        name += usual.value(filters.indexOf(dialog.selectedNameFilter()), extensions.first());
    }
    const std::string file = name.toStdString();
    const bool safe =
        attempt(window, "Cannot Write", [&] { checkOutputs({file}, inputs, document.scenario()); });
    return safe && (!QFile::exists(name) || confirm(window, title, name + " exists. Replace it?"))
               ? file
               : "";
}

} // namespace cw::ui
