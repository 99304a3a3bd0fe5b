#include "ui/editors/constellation/orbit_import.hpp"

#include "core/geometry/tle.hpp"
#include "core/io/csv.hpp"
#include "core/sar/fields.hpp"
#include "core/sar/model/imported_orbits.hpp"
#include "core/scenario/words.hpp"
#include "ui/editors/constellation/edits.hpp"
#include "ui/text.hpp"
#include "ui/widgets.hpp"

#include <QComboBox>
#include <QDialog>
#include <QDialogButtonBox>
#include <QFormLayout>
#include <QLineEdit>
#include <QListWidget>
#include <QPushButton>

#include <fmt/format.h>

#include <set>

namespace cw::ui {
namespace {

using sar::fields;

enum class Use { formation, newSatellites, selectedSatellite };

struct Catalogue {
    explicit Catalogue(const std::filesystem::path& path) : file(path) {
        std::set<int> seen;
        for (const ElementSet& set : file.sets()) {
            if (seen.insert(set.number).second) {
                satellites.push_back(&set);
                titles.append(toQt(set.title()));
            }
        }
    }

    TleFile file;
    /// The first set of each.
    std::vector<const ElementSet*> satellites;
    QStringList titles;
};

/// Its name where that is enough to find it, and otherwise its number. Throws InputError if it
/// cannot be flown.
std::string checkedName(const TleFile& file, const ElementSet& set) {
    const std::string number = std::to_string(set.number);
    [[maybe_unused]] const Sgp4 flown(file.find(number));
    const bool shared = std::ranges::any_of(file.sets(), [&](const ElementSet& other) {
        return other.number != set.number && lowerCase(other.name) == lowerCase(set.name);
    });
    return set.name.empty() || shared ? number : set.name;
}

/// `names` has one entry for each satellite, which is empty for state vectors.
void assign(Scenario& scenario, const std::string& file, const std::vector<std::string>& names,
            Use use, std::size_t selected) {
    const sar::Fields& f = fields();
    const std::size_t count = scenario.items(sar::satelliteSection);
    std::size_t first = use == Use::newSatellites ? count : selected;
    if (use == Use::formation) {
        if (scenario.applies(f.platform.squint)) {
            scenario.set(f.orbit.squint, scenario.value(f.platform.squint));
        }
        scenario.setText(f.platform.path, "imported");
        scenario.set(f.orbit.file, file);
        scenario.set(f.orbit.name, names.front());
        scenario.set(f.orbit.time, {});
        scenario.set(f.orbit.after, {});
        if (names.size() == 1) {
            for (std::size_t i = 0; i < count; ++i) {
                scenario.set(f.satellite.orbitFile, std::string(), i);
                scenario.set(f.satellite.orbitName, std::string(), i);
            }
            return;
        }
        regroup(scenario, names.size());
        first = 0;
    } else if (use == Use::newSatellites) {
        scenario.setItems(sar::satelliteSection, count + names.size());
    } else if (names.size() > 1) {
        throw InputError("one satellite follows one orbit; choose only one");
    }
    for (std::size_t i = 0; i < names.size(); ++i) {
        const bool shares = file == scenario.word(f.orbit.file) && !names[i].empty();
        scenario.set(f.satellite.orbitFile, shares ? std::string() : file, first + i);
        scenario.set(f.satellite.orbitName, names[i], first + i);
    }
}

/// Asks what an import leaves open, and says at once if the answer cannot be used.
class ImportDialog : public QDialog {
public:
    /// Gives the names of the chosen satellites, and may set fields. Throws InputError.
    using Choose = std::function<std::vector<std::string>(Scenario&)>;

    ImportDialog(const Scenario& scenario, const std::filesystem::path& file,
                 std::optional<std::size_t> selected, QWidget* parent)
        : QDialog(parent), scenario_(scenario), file_(std::filesystem::absolute(file)),
          selected_(selected.value_or(0)) {
        setObjectName("orbit.import");
        setWindowTitle("Import Orbits");
        setMinimumWidth(24 * fontMetrics().height());
        form_->addRow(headingLabel(toQt(file.filename().string())));
        use_->setObjectName("import.use");
        use_->addItems({"The whole formation", "New satellites"});
        if (selected) {
            use_->addItem(QString("Satellite %1").arg(*selected + 1));
        }
        problem_->setObjectName("import.problem");
        buttons_->button(QDialogButtonBox::Ok)->setText("Import");
        connect(use_, &QComboBox::currentIndexChanged, this, &ImportDialog::check);
        connect(buttons_, &QDialogButtonBox::accepted, this, &QDialog::accept);
        connect(buttons_, &QDialogButtonBox::rejected, this, &QDialog::reject);
    }

    [[nodiscard]] QFormLayout& form() const { return *form_; }

    /// Shows itself only if `doubtful`, or if there are orbits already that it might replace.
    std::optional<Scenario> ask(bool doubtful, Choose choose) {
        choose_ = std::move(choose);
        const bool hasOrbits =
            scenario_.applies(fields().orbit.file) && !scenario_.word(fields().orbit.file).empty();
        form_->addRow("Use for", use_);
        form_->setRowVisible(use_, hasOrbits);
        form_->addRow(problem_);
        form_->addRow(buttons_);
        check();
        return (doubtful || hasOrbits) && exec() != Accepted ? std::nullopt : imported();
    }

    void check() {
        bool usable = false;
        try {
            usable = imported().has_value();
            problem_->clear();
        } catch (const InputError& failure) {
            problem_->setText(failure.what());
        }
        problem_->setHidden(problem_->text().isEmpty());
        buttons_->button(QDialogButtonBox::Ok)->setEnabled(usable);
    }

private:
    [[nodiscard]] std::optional<Scenario> imported() const {
        Scenario next = scenario_;
        const std::vector<std::string> names = choose_(next);
        if (names.empty()) {
            return std::nullopt;
        }
        assign(next, file_, names, static_cast<Use>(use_->currentIndex()), selected_);
        return next;
    }

    /// The document's own, since another import may finish while this one asks.
    const Scenario& scenario_;
    std::string file_;
    std::size_t selected_;
    Choose choose_;
    QFormLayout* form_ = new QFormLayout(this);
    QComboBox* use_ = new QComboBox(this);
    Note* problem_ = new Note(Tone::problem);
    QDialogButtonBox* buttons_ =
        new QDialogButtonBox(QDialogButtonBox::Ok | QDialogButtonBox::Cancel);
};

/// Hides the rows that lack the text.
void filter(QListWidget& list, const QString& text) {
    for (int row = 0; row < list.count(); ++row) {
        list.setRowHidden(row,
                          !list.item(row)->text().contains(text.trimmed(), Qt::CaseInsensitive));
    }
}

/// Chooses the first row that is shown, unless one of those is chosen already.
void chooseFirstShown(QListWidget& list) {
    for (int row = 0; row < list.count() && list.selectedItems().isEmpty(); ++row) {
        if (!list.isRowHidden(row)) {
            list.item(row)->setSelected(true);
        }
    }
}

std::optional<Scenario> importElementSets(ImportDialog& dialog, const Catalogue& catalogue) {
    const TleFile& file = catalogue.file;
    const std::vector<const ElementSet*>& satellites = catalogue.satellites;
    if (satellites.size() == 1) {
        return dialog.ask(false, [name = checkedName(file, *satellites[0])](Scenario&) {
            return std::vector{name};
        });
    }
    auto* search = new QLineEdit;
    search->setObjectName("import.search");
    search->setPlaceholderText(
        QString("Search %1 satellites by name or number").arg(satellites.size()));
    search->setClearButtonEnabled(true);
    auto* list = new QListWidget;
    list->setObjectName("import.satellites");
    list->setSelectionMode(QAbstractItemView::MultiSelection);
    list->setUniformItemSizes(true);
    list->addItems(catalogue.titles);
    QLabel* summary = plainLabel();
    dialog.form().addRow(search);
    dialog.form().addRow(list);
    dialog.form().addRow(summary);
    search->setFocus();
    QObject::connect(search, &QLineEdit::textChanged, list,
                     [=](const QString& text) { filter(*list, text); });
    QObject::connect(search, &QLineEdit::returnPressed, list, [=] {
        if (!search->text().isEmpty()) {
            chooseFirstShown(*list);
        }
    });
    QObject::connect(list, &QListWidget::itemSelectionChanged, &dialog, &ImportDialog::check);
    return dialog.ask(true, [&](Scenario scenario) {
        // In the order in which they were chosen, and whether or not the search hides them.
        const QModelIndexList rows = list->selectionModel()->selectedIndexes();
        summary->setText("Click one or several; the first is the centre.");
        if (!rows.isEmpty()) {
            scenario.setItems(sar::satelliteSection, rows.size()); // refuses too many
        }
        std::vector<std::string> names;
        for (const QModelIndex& row : rows) {
            names.push_back(checkedName(file, *satellites[row.row()]));
        }
        if (!names.empty()) {
            summary->setText("Chosen: " + toQt(fmt::to_string(fmt::join(names, ", "))));
        }
        return names;
    });
}

std::optional<Scenario> importStateVectors(ImportDialog& dialog,
                                           const std::shared_ptr<const StateVectors>& vectors,
                                           const std::filesystem::path& file) {
    const auto verify = [&](OrbitFrame frame) {
        return Ephemeris(vectors, frame, file.filename().string());
    };
    if (vectors->declaredFrame()) {
        verify({});
        return dialog.ask(false, [](Scenario&) { return std::vector{std::string()}; });
    }
    auto* frame = new QComboBox;
    frame->setObjectName("import.frame");
    frame->addItems({"Earth-fixed", vectors->dated() ? "Inertial (TEME)" : "Inertial"});
    frame->setCurrentIndex(static_cast<int>(vectors->misfit(OrbitFrame::inertial) <
                                            vectors->misfit(OrbitFrame::earthFixed) / 4));
    dialog.form().addRow(plainLabel("The header does not say which axes the positions are in."));
    dialog.form().addRow("Frame", frame);
    QObject::connect(frame, &QComboBox::currentIndexChanged, &dialog, &ImportDialog::check);
    return dialog.ask(true, [&](Scenario& scenario) {
        verify(static_cast<OrbitFrame>(frame->currentIndex()));
        const Field& field = fields().orbit.frame;
        scenario.set(field, field.choices[frame->currentIndex()]);
        return std::vector{std::string()};
    });
}

} // namespace

bool isOrbitFile(const std::filesystem::path& file) {
    const std::string extension = lowerCase(file.extension().string());
    if (extension == ".tle" || extension == ".2le" || extension == ".3le") {
        return true;
    }
    try {
        return sar::namesStateVectors(file) ? StateVectors::describes(CsvTable(file))
                                            : extension == ".txt" && !TleFile(file).sets().empty();
    } catch (const InputError&) {
        return false;
    }
}

OrbitImport readOrbits(const std::filesystem::path& file) {
    std::shared_ptr<const StateVectors> vectors;
    std::shared_ptr<const Catalogue> catalogue;
    if (sar::namesStateVectors(file)) {
        vectors = std::make_shared<const StateVectors>(CsvTable(file), file.string());
    } else {
        catalogue = std::make_shared<const Catalogue>(file);
    }
    return [=](const Scenario& scenario, std::optional<std::size_t> selected, QWidget* parent) {
        ImportDialog dialog(scenario, file, selected, parent);
        return vectors ? importStateVectors(dialog, vectors, file)
                       : importElementSets(dialog, *catalogue);
    };
}

} // namespace cw::ui
