#include "core/sar/fields.hpp"
#include "ui/edit/document.hpp"
#include "ui/editors/constellation/constellation_editor.hpp"
#include "ui/editors/editor.hpp"
#include "ui/editors/scene/scene_editor.hpp"
#include "ui/editors/waveform/waveform_editor.hpp"

namespace cw::ui {
namespace {

template <class T>
Editor* build(Document& document) {
    return new T(document);
}

} // namespace

std::vector<LazyEditor> makeEditors(const Document& document) {
    const Scenario& scenario = document.scenario();
    if (&scenario.schema() != &sar::fields().schema ||
        !scenario.paths(sar::fields().inputFiles).empty()) {
        return {};
    }
    // In the order of the tabs, each as {"Title", build<Class>}.
    return {
        // Where the radars are
        {"Constellation", build<ConstellationEditor>},

        // When they listen

        // What they send
        {"Waveform", build<WaveformEditor>},

        // What they see
        {"Scene", build<SceneEditor>},
    };
}

} // namespace cw::ui
