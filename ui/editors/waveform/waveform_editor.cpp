#include "ui/editors/waveform/waveform_editor.hpp"

#include "core/sar/fields.hpp"
#include "core/sar/model/transmitters.hpp"
#include "core/scenario/keys.hpp"
#include "core/scenario/words.hpp"
#include "core/signal/pulse_file.hpp"
#include "ui/edit/document.hpp"
#include "ui/edit/field_form.hpp"
#include "ui/edit/place.hpp"
#include "ui/editors/waveform/pulse_import.hpp"
#include "ui/editors/waveform/waveform_views.hpp"
#include "ui/text.hpp"
#include "ui/widgets.hpp"

#include <QAction>
#include <QComboBox>
#include <QGridLayout>
#include <QToolButton>

namespace cw::ui {
namespace {

using sar::fields;

const Section& satellites() {
    return *findSection(fields().schema, sar::satelliteSection);
}

/// Reads files, so it runs off the GUI thread.
Errand::Reply readWaveforms(const Scenario& scenario, std::size_t satellite, WaveformViews* views) {
    try {
        std::vector<NamedWaveform> waveforms;
        std::size_t chosen = 0;
        for (const sar::Transmitter& transmitter : sar::readTransmitters(scenario)) {
            chosen = transmitter.satellite == satellite ? waveforms.size() : chosen;
            waveforms.push_back({satellites().label, transmitter.satellite + 1,
                                 transmitter.waveform, transmitter.energy});
        }
        const auto window = cw::chosen<Taper>(scenario, fields().image.rangeWindow);
        return [=] { views->showWaveforms(waveforms, chosen, window); };
    } catch (const FieldError& error) {
        // The form and the list of problems say what is wrong.
        const QString problem = QString("The pulses cannot be shown until %1 › %2 is mended.")
                                    .arg(placeOf(scenario, error.field(), error.item()).label(),
                                         toQt(error.field().label));
        return [=] { views->showProblem(problem); };
    }
}

} // namespace

WaveformEditor::WaveformEditor(Document& document)
    : Editor(document, "waveform"), document_(document), chooser_(new QComboBox),
      pulseForm_(
          new FieldForm(document, {&fields().satellite.waveform, &fields().satellite.waveformFile,
                                   &fields().satellite.waveformRate, &fields().radar.pulseLength})),
      views_(new WaveformViews) {
    chooser_->setObjectName("transmitter");
    chooser_->setAccessibleName("Transmitter");
    chooser_->setToolTip("The transmitter to show and edit");
    QToolButton* importButton = textButton("Import…", "importSamples");
    importButton->setToolTip("Send the samples of a CSV, .npy or SigMF file");
    layOut(importButton);
    setFocusProxy(chooser_);
    makeActions();
    connect(importButton, &QToolButton::clicked, this, &WaveformEditor::chooseFile);
    connect(chooser_, &QComboBox::activated, this, &WaveformEditor::choose);
    connect(&reading_, &Errand::failed, views_, &WaveformViews::showProblem);
    connect(&document, &Document::changed, this, &WaveformEditor::refresh);
    connect(&document, &Document::selected, this, [this](const Section* section, std::size_t item) {
        if (section == &satellites() && item < document_.scenario().items(section->key) &&
            document_.scenario().flag(fields().satellite.transmits, item)) {
            satellite_ = item;
            refresh();
        }
    });
}

void WaveformEditor::layOut(QWidget* importButton) {
    auto* top = new QHBoxLayout;
    top->addWidget(chooser_, 1);
    top->addWidget(importButton);
    auto* left = new QVBoxLayout;
    left->setSpacing(3);
    left->addLayout(top);
    left->addWidget(pulseForm_);
    left->addStretch();
    auto* bandForm = new FieldForm(
        document_, {&fields().radar.bandwidth, &fields().radar.bands, &fields().image.rangeWindow});
    auto* grid = new QGridLayout(this);
    const int gap = fontMetrics().height() / 3;
    grid->setContentsMargins(gap, gap, gap, gap);
    grid->setHorizontalSpacing(3 * gap);
    grid->setVerticalSpacing(gap);
    grid->addLayout(left, 0, 0);
    grid->addWidget(bandForm, 0, 1, Qt::AlignTop);
    grid->addWidget(views_, 1, 0, 1, 2);
    grid->setColumnStretch(0, 1);
    grid->setColumnStretch(1, 1);
    grid->setRowStretch(1, 1);
}

void WaveformEditor::makeActions() {
    command("&Import Samples…", "importPulse", Qt::Key_I, [this] { chooseFile(); });
    command("Next &Transmitter", "nextTransmitter", Qt::Key_T,
            [this] { choose((chooser_->currentIndex() + 1) % std::max(chooser_->count(), 1)); });
    addSeparator();
    addActions(views_->actions());
}

void WaveformEditor::choose(int entry) {
    document_.select(satellites(), chooser_->itemData(entry).toUInt());
}

bool WaveformEditor::isBusy() const {
    return reading_.isBusy() || views_->isBusy();
}

void WaveformEditor::showEvent(QShowEvent* /*event*/) {
    refresh();
}

void WaveformEditor::listTransmitters() {
    const Scenario& scenario = document_.scenario();
    int entry = 0;
    for (std::size_t row = 0; row < scenario.items(sar::satelliteSection); ++row) {
        if (!scenario.flag(fields().satellite.transmits, row)) {
            continue;
        }
        if (entry == chooser_->count()) {
            chooser_->addItem({});
        }
        chooser_->setItemText(entry, Place{&satellites(), row}.label());
        chooser_->setItemData(entry++, static_cast<uint>(row));
    }
    while (chooser_->count() > entry) {
        chooser_->removeItem(entry);
    }
    chooser_->setCurrentIndex(std::max(chooser_->findData(static_cast<uint>(satellite_)), 0));
    satellite_ = chooser_->currentData().toUInt();
}

void WaveformEditor::refresh() {
    if (!isVisible()) {
        return;
    }
    listTransmitters();
    pulseForm_->showItem(satellite_);
    reading_.cancel();
    reading_.submit([scenario = document_.scenario(), satellite = satellite_,
                     views = views_](const std::stop_token& /*stop*/) {
        return readWaveforms(scenario, satellite, views);
    });
}

void WaveformEditor::chooseFile() {
    browse("Import Samples", "Samples (*.csv *.tsv *.txt *.npy *.sigmf-meta *.sigmf-data)", read);
}

bool WaveformEditor::takes(const std::filesystem::path& file) {
    return isPulseFile(file) || lowerCase(file.extension().string()) == ".txt";
}

Import WaveformEditor::read(const std::filesystem::path& file) {
    return [file, pulse = readPulse(file)](Editor& editor) {
        dynamic_cast<WaveformEditor&>(editor).load(file, *pulse);
    };
}

void WaveformEditor::load(const std::filesystem::path& file, const SampledPulse& pulse) {
    const sar::SatelliteFields& f = fields().satellite;
    const std::filesystem::path path = std::filesystem::absolute(file);
    const std::optional<Value> rate = ratePulseFile(*window(), path, pulse, f.waveformRate);
    if (!rate) {
        return;
    }
    listTransmitters();
    Scenario next = document_.scenario();
    next.set(f.transmits, true, satellite_);
    next.set(f.waveform, std::string("file"), satellite_);
    next.set(f.waveformFile, path.string(), satellite_);
    next.set(f.waveformRate, *rate, satellite_);
    document_.change(std::move(next), "Import " + toQt(file.filename().string()));
    refresh(); // the name may be the same while the samples are new
}

} // namespace cw::ui
