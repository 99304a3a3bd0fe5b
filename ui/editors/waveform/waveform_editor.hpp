#pragma once

#include "ui/editors/editor.hpp"
#include "ui/view/errand.hpp"

class QComboBox;

namespace cw {
class SampledPulse;
}

namespace cw::ui {

class FieldForm;
class WaveformViews;

/// The waveforms of a SAR scenario's satellites.
class WaveformEditor : public Editor {
    Q_OBJECT

public:
    explicit WaveformEditor(Document& document);

    static bool takes(const std::filesystem::path& file);
    /// For the chosen transmitter.
    static Import read(const std::filesystem::path& file);
    /// Whether the view in front is out of date.
    [[nodiscard]] bool isBusy() const;

protected:
    void showEvent(QShowEvent* event) override;

private:
    void layOut(QWidget* importButton);
    void makeActions();
    void choose(int entry);
    void listTransmitters();
    void refresh();
    void chooseFile();
    void load(const std::filesystem::path& file, const SampledPulse& pulse);

    Document& document_;
    /// The row of the chosen transmitter among the satellites.
    std::size_t satellite_ = 0;
    QComboBox* chooser_;
    FieldForm* pulseForm_;
    WaveformViews* views_;
    Errand reading_;
};

} // namespace cw::ui
