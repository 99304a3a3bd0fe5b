#include "core/sar/fields.hpp"
#include "ui/edit/document.hpp"
#include "ui/editors/constellation/constellation_editor.hpp"
#include "ui/editors/editor.hpp"
#include "ui/editors/scene/scene_editor.hpp"
#include "ui/editors/waveform/waveform_editor.hpp"

namespace cw::ui {
namespace {

template <class T>
LazyEditor lazy(const QString& title) {
    return {title, [](Document& document) -> Editor* { return new T(document); }, T::takes,
            T::read};
}

} // namespace

std::vector<LazyEditor> makeEditors(const Document& document) {
    const Scenario& scenario = document.scenario();
    if (&scenario.schema() != &sar::fields().schema ||
        !scenario.paths(sar::fields().inputFiles).empty()) {
        return {};
    }
    return {lazy<ConstellationEditor>("Constellation"), lazy<WaveformEditor>("Waveform"),
            lazy<SceneEditor>("Scene")};
}

QString titleOf(const Schema& schema) {
    return &schema == &sar::fields().schema ? "Synthetic aperture radar" : "Pulse-Doppler radar";
}

} // namespace cw::ui
