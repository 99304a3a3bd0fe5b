#pragma once

#include "core/scenario/scenario.hpp"

#include <QWidget>

class QCheckBox;
class QComboBox;
class QLineEdit;

namespace cw::ui {

class Document;

/// A flag that may also be "auto" is typed instead.
bool isCheckBox(const Field& field);
/// The value as the user reads and edits it.
QString shownValue(const Scenario& scenario, const Field& field, std::size_t item);
QStringList choicesOf(const Field& field);

/// The input for one field, made from its declaration, and named after its key.
/// Typed text enters the document on Enter or when the focus leaves.
class FieldEditor : public QWidget {
    Q_OBJECT

public:
    FieldEditor(Document& document, const Field& field, std::size_t item);
    ~FieldEditor() override;

    [[nodiscard]] const Field& field() const { return field_; }
    /// Why the typed text was refused; empty if it was not.
    [[nodiscard]] const QString& problem() const { return problem_; }

    /// Drops typed text; refresh() then shows the other item.
    void setItem(std::size_t item);
    /// Shows the document's value, if that exists and has changed.
    void refresh();
    /// Enters typed text now. False if it is refused.
    bool commit();
    /// Drops typed text quietly, without looking at a document that may have lost the field.
    void discard();

signals:
    void focused();
    void problemChanged();
    /// The scenario as it would be with the text typed so far.
    void drafted(const cw::Scenario& scenario);

protected:
    bool eventFilter(QObject* watched, QEvent* event) override;

private:
    QWidget* makeInput();
    [[nodiscard]] bool exists() const;
    [[nodiscard]] bool hasTypedText() const;
    bool filterKey(QKeyEvent& event);
    bool enter(const QString& text);
    void draft(const QString& text);
    void browse();
    void showValue();
    void setProblem(const QString& problem);

    Document& document_;
    const Field& field_;
    std::size_t item_;
    QString shown_;
    QString problem_;
    /// One of the three exists.
    QCheckBox* flag_ = nullptr;
    QComboBox* choice_ = nullptr;
    QLineEdit* text_ = nullptr;
};

} // namespace cw::ui
