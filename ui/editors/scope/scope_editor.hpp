#pragma once

#include "ui/editors/leading_editor.hpp"

namespace cw::ui {

/// The window for a search for bursts: spectrograms at any time and DM, masks, and the candidates.
class ScopeEditor : public LeadingEditor {
    Q_OBJECT

public:
    explicit ScopeEditor(Document& document);
    ~ScopeEditor() override;

    void watch(Runner& runner, const RunOptions& options) override;
    [[nodiscard]] Viewer& viewer() const override;
    [[nodiscard]] bool isBusy() const override;

protected:
    bool event(QEvent* event) override;
    bool eventFilter(QObject* watched, QEvent* event) override;

private:
    struct Parts;

    void arrange();
    void makeMaskActions();
    void gatherActions();
    void changeMasks(const QString& description, const std::function<Scenario()>& next);
    /// Whether the key moves the view or steps through the candidates, which it then has done.
    bool steer(int key);

    Document& document_;
    std::unique_ptr<Parts> parts_;
};

} // namespace cw::ui
