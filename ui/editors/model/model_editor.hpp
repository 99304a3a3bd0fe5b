#pragma once

#include "ui/editors/editor.hpp"

#include <QTimer>

class QBoxLayout;
class QComboBox;
class QLabel;
class QSlider;
class QToolButton;

namespace cw::ui {

namespace model {
class ModelSession;
class ModelView;
struct Choice;
} // namespace model

/// The bodies, sources and observers of a study of scattering, in three dimensions.
class ModelEditor : public Editor {
    Q_OBJECT

public:
    explicit ModelEditor(Document& document);
    ~ModelEditor() override;

    void accompany(const ResultArea& results, Runner& runner, const RunOptions& options) override;
    [[nodiscard]] bool isBusy() const override;

    static bool takes(const std::filesystem::path& file);
    static Import read(const std::filesystem::path& file, const std::stop_token& stop);

protected:
    void showEvent(QShowEvent* event) override;
    void hideEvent(QHideEvent* event) override;

private:
    QBoxLayout* makeTopRow();
    QWidget* makeViewButton();
    QBoxLayout* makeLightRow();
    QWidget* makeNotice();
    void makeEditCommands();
    void choose(const std::function<void(model::Choice&)>& change);
    void refresh();
    void selectNext();
    void addReference(const std::filesystem::path& table);
    void addBody(const std::filesystem::path& file);

    Document& document_;
    model::ModelSession* session_;
    model::ModelView* view_;
    QComboBox* colouring_;
    QComboBox* order_;
    QSlider* light_;
    QLabel* lightName_;
    QLabel* problem_;
    QToolButton* polarisation_ = nullptr;
    QAction* rays_ = nullptr;
    QAction* edges_ = nullptr;
    QAction* map_ = nullptr;
    QToolButton* mapButton_ = nullptr;
    QAction* remove_ = nullptr;
    /// What OpenGL last refused, until the next staging.
    QString refusal_;
    /// Takes the result's image soon, once the runner has made up its mind.
    QTimer drape_;
};

} // namespace cw::ui
