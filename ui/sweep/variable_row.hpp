#pragma once

#include "core/sweep/plan.hpp"

#include <QObject>

class QComboBox;
class QGridLayout;
class QLineEdit;

namespace cw::ui {

class Document;

/// A searchable choice of field and its values, as one row of a grid.
class VariableRow : public QObject {
    Q_OBJECT

public:
    /// The rows after the first may stay empty. Widgets are named sweepField1, sweepValues1 and so
    /// on.
    VariableRow(const Document& document, QGridLayout& grid, int row);

    /// Keeps the choice if it is still among them.
    void offer(const std::vector<sweep::Variable>& variables);
    /// Also a field that is not on offer, as that of a late item of a long list.
    void choose(const QString& key, const QString& values);
    /// Nothing if no field is chosen. Throws InputError while the typed name is no field's.
    [[nodiscard]] std::optional<sweep::Request::Entry> entry() const;

signals:
    void edited();
    /// Enter was pressed in the values.
    void submitted();

private:
    void suggest();

    const Document& document_;
    bool optional_;
    QComboBox* field_;
    QLineEdit* values_;
    QStringList keys_;
    /// The field that the values are for.
    QString chosen_;
};

} // namespace cw::ui
