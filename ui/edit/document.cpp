#include "ui/edit/document.hpp"

#include "core/io/atomic_file.hpp"
#include "core/run/catalog.hpp"
#include "ui/text.hpp"

#include <QFileInfo>
#include <QRegularExpression>

#include <fstream>

namespace cw::ui {
namespace {

/// Empty if the file cannot be read.
std::string textOf(const std::filesystem::path& file) {
    std::string text;
    std::getline(std::ifstream(file), text, '\0');
    return text;
}

} // namespace

Study studyOf(Scenario scenario, const std::vector<std::string>& inputs) {
    Study study{&kindOf(scenario), std::move(scenario)};
    const std::string first =
        inputs.empty() ? std::string(examples().front().name) : inputs.front();
    if (!inputs.empty() && namesScenario(first) && std::filesystem::is_regular_file(first)) {
        study.file = first;
    }
    study.name = QFileInfo(toQt(first)).completeBaseName().section(':', -1);
    return study;
}

Study openStudy(const std::vector<std::string>& inputs) {
    return studyOf(openInputs(inputs), inputs);
}

/// Holds the scenario that the document does not. Copies share their values, so this is cheap.
class Document::Change : public QUndoCommand {
public:
    Change(Document& document, Scenario other, const QString& description)
        : QUndoCommand(description), document_(document), other_(std::move(other)),
          gesture_(document.gesture_) {}

    [[nodiscard]] int id() const override { return gesture_ > 0 ? gesture_ : -1; }
    /// This one already holds the scenario from before the gesture.
    bool mergeWith(const QUndoCommand* /*next*/) override {
        setObsolete(other_ == document_.scenario());
        return true;
    }

    void undo() override { redo(); }
    void redo() override {
        std::swap(document_.study_.scenario, other_);
        emit document_.changed();
    }

private:
    Document& document_;
    Scenario other_;
    int gesture_;
};

Document::Document(Study study) : study_(std::move(study)), fileText_(textOf(file())) {}

QString Document::name() const {
    return file().empty() ? study_.name : toQt(file().stem().string());
}

void Document::replace(Study study) {
    study_ = std::move(study);
    fileText_ = textOf(file());
    fault_ = {};
    gesture_ = 0;
    undoStack_.clear();
    emit replaced();
    emit changed();
}

void Document::change(Scenario next, const QString& description) {
    if (next != scenario()) {
        undoStack_.push(new Change(*this, std::move(next), description));
    }
}

void Document::endGesture() {
    if (std::exchange(gesture_, 0) > 0) {
        emit gestureEnded();
    }
}

void Document::setFault(const Fault& fault) {
    if (std::exchange(fault_, fault) != fault) {
        emit faultChanged();
    }
}

void Document::save(const std::filesystem::path& file) {
    writeFile(file, toToml(scenario(), std::filesystem::absolute(file).parent_path()));
    study_.file = file;
    fileText_ = textOf(file);
    undoStack_.setClean();
    emit saved();
}

bool Document::fileHasComments() const {
    static const QRegularExpression strings(R"("(?:[^"\\\n]|\\.)*"|'[^'\n]*')");
    return toQt(textOf(file())).remove(strings).contains('#');
}

bool Document::fileHasChanged() const {
    return textOf(file()) != fileText_;
}

} // namespace cw::ui
