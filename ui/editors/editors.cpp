#include "core/burst/fields.hpp"
#include "core/radar/fields.hpp"
#include "core/sar/fields.hpp"
#include "core/scatter/fields.hpp"
#include "core/transponder/fields.hpp"
#include "ui/edit/document.hpp"
#include "ui/editors/constellation/constellation_editor.hpp"
#include "ui/editors/editor.hpp"
#include "ui/editors/model/model_editor.hpp"
#include "ui/editors/scene/scene_editor.hpp"
#include "ui/editors/scope/scope_editor.hpp"
#include "ui/editors/targets/target_editor.hpp"
#include "ui/editors/traffic/traffic_editor.hpp"
#include "ui/editors/waveform/waveform_editor.hpp"
#include "ui/run/liveness.hpp"

namespace cw::ui {
namespace {

template <class T>
Editor* build(Document& document) {
    return new T(document);
}

template <class T>
LazyEditor importing(const QString& title) {
    return {title, build<T>, T::takes, T::read};
}

std::vector<LazyEditor> sarEditors(const Scenario& scenario) {
    if (!scenario.paths(sar::fields().inputFiles).empty()) {
        return {};
    }
    return {importing<ConstellationEditor>("Constellation"), importing<WaveformEditor>("Waveform"),
            importing<SceneEditor>("Scene")};
}

std::vector<LazyEditor> radarEditors(const Scenario& scenario) {
    const radar::Fields& f = radar::fields();
    const LazyEditor waveform = importing<WaveformEditor>("Waveform");
    if (scenario.paths(f.inputFiles).empty()) {
        if (radar::hasOutsideSender(scenario)) {
            return {waveform};
        }
        return {{"Targets", build<TargetEditor>}, waveform};
    }
    if (!scenario.word(f.input.waveform).empty()) {
        return {waveform};
    }
    return {};
}

} // namespace

std::vector<LazyEditor> makeEditors(const Document& document) {
    const Scenario& scenario = document.scenario();
    if (&scenario.schema() == &sar::fields().schema) {
        return sarEditors(scenario);
    }
    if (&scenario.schema() == &radar::fields().schema) {
        return radarEditors(scenario);
    }
    if (&scenario.schema() == &burst::fields().schema) {
        if (takesPackets(scenario)) { // the scope looks back, and a stream has gone by
            return {};
        }
        return {{.title = "Scope", .build = build<ScopeEditor>, .leads = true}};
    }
    if (&scenario.schema() == &transponder::fields().schema) {
        return {{.title = "Traffic", .build = build<TrafficEditor>, .leads = true}};
    }
    if (&scenario.schema() == &scatter::fields().schema) {
        return {importing<ModelEditor>("Model")};
    }
    return {};
}

QString titleOf(const Schema& schema) {
    static const std::map<std::string, const char*> titles{
        {"sar", "Synthetic aperture radar"},
        {"radar", "Pulse-Doppler radar"},
        {"burst", "Fast radio bursts"},
        {"scan", "Rail and planar scans"},
        {"lunar", "Bistatic radar of the Moon"},
        {"scatter", "Scattering"},
        {"transponder", "Secondary radar and ADS-B"},
        {"wavefront", "Wavefront sensors"},
        {"image", "Finished images"}};
    return titles.at(schema.kind);
}

} // namespace cw::ui
