#pragma once

#include "ui/editors/editor.hpp"
#include "ui/editors/waveform/transmission.hpp"
#include "ui/view/errand.hpp"

class QComboBox;

namespace cw {
class SampledPulse;
}

namespace cw::ui {

class FieldForm;
class WaveformViews;

/// The pulses of a SAR scenario's satellites, of a radar or of its recording.
class WaveformEditor : public Editor {
    Q_OBJECT

public:
    explicit WaveformEditor(Document& document);

    static bool takes(const std::filesystem::path& file);
    /// For the chosen transmitter.
    static Import read(const std::filesystem::path& file, const std::stop_token& stop);
    /// Whether the view in front is out of date.
    [[nodiscard]] bool isBusy() const override;

protected:
    void showEvent(QShowEvent* event) override;

private:
    void layOut(QWidget* importButton);
    void makeChooser();
    void choose(int entry);
    void listTransmitters();
    void refresh();
    void chooseFile();
    void load(const std::filesystem::path& file, const SampledPulse& pulse);

    Document& document_;
    Transmission transmission_;
    /// The row of the chosen transmitter in the list of stations.
    std::size_t station_ = 0;
    /// Null for a lone radar.
    QComboBox* chooser_ = nullptr;
    FieldForm* pulseForm_;
    WaveformViews* views_;
    Errand reading_;
};

} // namespace cw::ui
