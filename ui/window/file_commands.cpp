#include "ui/window/file_commands.hpp"

#include "core/image/image_file.hpp"
#include "core/run/catalog.hpp"
#include "core/scatter/mesh/bodies.hpp"
#include "ui/edit/document.hpp"
#include "ui/edit/field_editor.hpp"
#include "ui/edit/field_form.hpp"
#include "ui/figure/png.hpp"
#include "ui/live/live_commands.hpp"
#include "ui/picture_reader.hpp"
#include "ui/run/hand_over.hpp"
#include "ui/run/runner.hpp"
#include "ui/text.hpp"
#include "ui/window/dialogs.hpp"
#include "ui/window/editor_tabs.hpp"
#include "ui/window/profile.hpp"
#include "ui/window/target_dialog.hpp"

#include <QFileDialog>
#include <QTableView>

namespace cw::ui {
namespace {

constexpr const char* imageFilter =
    "Images: SICD, GeoTIFF and HDF5 (*.nitf *.ntf *.sicd *.tif *.tiff *.h5 *.hdf5)";

QString dataFilters() {
    return QStringList{
        "Phase history as CPHD (*.cphd)",
        imageFilter,
        "Scans: Touchstone and arrays (*.s1p *.s2p *.s3p *.s4p *.ts *.mat *.npy *.csv)",
        "Filterbanks, PSRFITS and time series (*.fil *.fits *.sf *.tim)",
        "Replies of transponders as I/Q (*.bin *.iq *.cu8 *.cs8 *.cs16 *.cf32 *.sigmf-meta)",
        "Datasets and recordings, lunar ones too (*.h5 *.hdf5 *.mat *.npy *.sigmf-meta)"}
        .join(";;");
}

QString folderOf(const Document& document) {
    return toQt(document.file().parent_path().string());
}

/// What is wrong with the data files themselves, which are adopted by their names alone. A value
/// that they lack is for the user to give.
QString damageOf(const Study& study, const std::stop_token& stop) {
    try {
        scatter::readMeshFiles(study.scenario, 0, stop);
        study.kind->check(study.scenario, readPicture);
        return {};
    } catch (const FieldError& error) {
        const Field& field = error.field();
        const bool namesFiles = field.type == FieldType::path || field.type == FieldType::paths;
        return namesFiles && study.scenario.value(field, error.item()) != field.initial
                   ? toQt(error.problem())
                   : QString();
    } catch (const InputError& error) {
        return error.what();
    }
}

} // namespace

bool commitTyping(QWidget& window) {
    for (QTableView* table : window.findChildren<QTableView*>()) {
        if (table->isAncestorOf(window.focusWidget())) {
            table->setFocus(); // a cell enters its text when the focus leaves it
        }
    }
    // An editor may have inputs outside any form.
    return std::ranges::all_of(window.findChildren<FieldForm*>(), &FieldForm::commit) &&
           std::ranges::all_of(window.findChildren<FieldEditor*>(), [](FieldEditor* input) {
               return !input->isVisible() || input->commit();
           });
}

FileCommands::FileCommands(QWidget& window, Document& document, Runner& runner, EditorTabs& editors,
                           Profile& profile)
    : QObject(&window), window_(window), document_(document), runner_(runner), editors_(editors),
      profile_(profile) {
    connect(&runner, &Runner::exported, this, &FileCommands::wrote);
    connect(&document, &Document::changed, this, [this] { editedSince_ = true; });
    connect(&document, &Document::saved, this, [this] { remember(document_.file()); });
    remember(document.file());
}

void FileCommands::remember(const std::filesystem::path& file) {
    if (!file.empty()) {
        profile_.addRecentFile(toQt(file.string()));
    }
}

void FileCommands::create(const Kind& kind) {
    if (mayLeave()) {
        cancel();
        runner_.stop();
        document_.replace({&kind, Scenario(*kind.schema)});
    }
}

void FileCommands::chooseAndTake() {
    take(toStd(QFileDialog::getOpenFileNames(&window_, "Open or Import", folderOf(document_),
                                             QString("All files (*);;Scenarios (*.toml);;") +
                                                 dataFilters())));
}

void FileCommands::chooseAndOpen() {
    const QStringList files =
        QFileDialog::getOpenFileNames(&window_, "Open Recording", folderOf(document_),
                                      QString("All files (*);;") + dataFilters());
    if (!files.isEmpty()) {
        open(toStd(files));
    }
}

void FileCommands::chooseFolder() {
    const QString folder =
        QFileDialog::getExistingDirectory(&window_, "Open Folder of a Scan", folderOf(document_));
    if (!folder.isEmpty()) {
        open({folder.toStdString()});
    }
}

void FileCommands::chooseImages() {
    std::vector<std::string> files = toStd(QFileDialog::getOpenFileNames(
        &window_, "Inspect One Image, or Interfere Two", folderOf(document_),
        imageFilter + QString(";;All files (*)")));
    for (std::string& file : files) {
        file.insert(0, imagePrefix);
    }
    if (!files.empty()) {
        open(files);
    }
}

void FileCommands::take(std::vector<std::string> files) {
    commitTyping(window_);
    if (files.empty()) {
        return;
    }
    if (editors_.count() == 0 || std::ranges::any_of(files, namesScenario)) {
        open(files);
        return;
    }
    read("Reading…", "Cannot Import",
         [this, files = std::move(files),
          list = makeEditors(document_)](const std::stop_token& stop) {
             std::vector<std::pair<int, Import>> imports;
             std::vector<std::string> rest;
             for (const std::string& file : files) {
                 const auto taker = std::ranges::find_if(
                     list, [&](const LazyEditor& one) { return one.takes(file); });
                 // An editor would take a radar's GeoTIFF for a picture or for terrain.
                 if (taker == list.end() || image::isRadarGeoTiff(file)) {
                     rest.push_back(file);
                 } else {
                     imports.emplace_back(taker - list.begin(), taker->read(file, stop));
                 }
             }
             return [this, imports, rest] {
                 emit noted({});
                 const bool imported = attempt(window_, "Cannot Import", [&] {
                     for (const auto& [index, apply] : imports) {
                         if (index < editors_.count()) { // an edit may have named recorded data
                             editors_.bringUp(index);
                             apply(editors_.editor(index));
                         }
                     }
                 });
                 if (imported && !rest.empty()) {
                     open(rest);
                 }
             };
         });
}

void FileCommands::open(const std::vector<std::string>& inputs) {
    // Asking comes first, since it may save the very file that is to be opened.
    if (!mayLeave()) {
        return;
    }
    editedSince_ = false;
    read("Opening…", "Cannot Open", [this, inputs](const std::stop_token& stop) {
        const Study study = openStudy(inputs);
        const bool isData = std::ranges::none_of(inputs, namesScenario);
        return [this, inputs, study, damage = isData ? damageOf(study, stop) : QString()] {
            // A setting may yet make it readable.
            if (damage.isEmpty() ||
                confirm(window_, "Cannot Read", damage + "\n\nOpen it even so?")) {
                adopt(study, inputs);
            } else {
                emit noted({});
            }
        };
    });
}

void FileCommands::cancel() {
    opener_.cancel();
    if (std::exchange(opening_, false)) {
        emit noted("Cancelled");
    }
}

void FileCommands::read(const QString& note, const QString& failure,
                        std::function<std::function<void()>(const std::stop_token&)> job) {
    opening_ = true;
    emit noted(note);
    opener_.submit([this, failure, job = std::move(job)](const std::stop_token& stop) {
        std::function<void()> conclude;
        try {
            conclude = job(stop);
        } catch (const std::exception& error) {
            conclude = [this, failure, message = Failure::of(error).message] {
                emit noted({});
                ask(window_, failure, message, QMessageBox::Ok);
            };
        }
        handOver(this, [this, stop, conclude] {
            if (!stop.stop_requested()) {
                opening_ = false;
                conclude();
            }
        });
    });
}

void FileCommands::adopt(Study study, const std::vector<std::string>& inputs) {
    if (editedSince_) {
        emit noted({});
        open(inputs); // which asks about those edits
        return;
    }
    if (inputs.size() == 1 && !inputs.front().starts_with(examplePrefix)) {
        const std::string& input = inputs.front();
        remember(input.substr(input.starts_with(imagePrefix) ? imagePrefix.size() : 0));
    }
    runner_.stop();
    document_.replace(std::move(study));
}

bool FileCommands::save() {
    const std::filesystem::path file = document_.file();
    if (file.empty()) {
        return saveAs();
    }
    if (!commitTyping(window_)) {
        return false;
    }
    const bool changed = document_.fileHasChanged();
    if (changed || document_.fileHasComments()) {
        const char* loss = changed ? " has been changed by another program."
                                   : " has comments, which saving does not keep.";
        const int answer =
            ask(window_, "Save", toQt(file.filename().string()) + loss + " Save a copy instead?",
                QMessageBox::Yes, QMessageBox::No | QMessageBox::Cancel);
        if (answer != QMessageBox::No) {
            return answer == QMessageBox::Yes && saveAs();
        }
    }
    return write(file, [&] { document_.save(file); });
}

bool FileCommands::saveAs() {
    if (!commitTyping(window_)) {
        return false;
    }
    const std::filesystem::path file = chooseTarget("Save Scenario", {".toml"});
    return write(file, [&] { document_.save(file); });
}

void FileCommands::exportScreenshot() {
    const QImage picture = window_.grab().toImage();
    const std::filesystem::path file = chooseTarget("Export Screenshot", {".png"});
    write(file, [&] { savePng(picture, file); });
}

void FileCommands::exportDataset() {
    if (!commitTyping(window_)) {
        return;
    }
    const auto file = askForFormat(window_, document_, "Export Dataset", document_.kind().formats);
    if (!file.empty()) {
        runner_.exportDataset(file);
    }
}

bool FileCommands::mayLeave() {
    commitTyping(window_);
    if (!mayEndLiveRun(window_, runner_)) {
        return false;
    }
    if (runner_.isExporting() && !runner_.isLive() &&
        ask(window_, "Export", "A dataset is still being written. Abandon it?", QMessageBox::Cancel,
            QMessageBox::Discard) != QMessageBox::Discard) {
        return false;
    }
    if (!document_.isModified()) {
        return true;
    }
    const int answer =
        ask(window_, "Unsaved Changes", "Save the changes to " + document_.name() + "?",
            QMessageBox::Save, QMessageBox::Discard | QMessageBox::Cancel);
    return answer == QMessageBox::Discard || (answer == QMessageBox::Save && save());
}

std::filesystem::path FileCommands::chooseTarget(const QString& title,
                                                 const QStringList& extensions) {
    return askForTarget(window_, document_, title, extensions);
}

bool FileCommands::write(const std::filesystem::path& file, const std::function<void()>& writer) {
    if (file.empty() || !attempt(window_, "Cannot Write", writer)) {
        return false;
    }
    emit wrote(file);
    return true;
}

} // namespace cw::ui
