#include "app/bench/workloads.hpp"
#include "core/base/error.hpp"
#include "core/base/stop.hpp"
#include "core/scenario/words.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <chrono>

namespace cw::bench {
namespace {

struct Workload {
    const char* name;
    std::vector<Result> (*run)(const Trial&);
    /// It opens a window or takes long, and runs only when it is named.
    bool isRare = false;
};

constexpr std::array<Workload, 16> workloads{{
    {"datacube", [](const Trial& trial) { return std::vector{datacube(trial)}; }},
    {"backprojection", [](const Trial& trial) { return std::vector{backprojection(trial, 0)}; }},
    {"backprojection-oblique",
     [](const Trial& trial) { return std::vector{backprojection(trial, 35)}; }},
    {"factorized", [](const Trial& trial) { return std::vector{factorized(trial)}; }},
    {"omega-k", [](const Trial& trial) { return std::vector{omegaK(trial)}; }},
    {"range-doppler", [](const Trial& trial) { return std::vector{rangeDoppler(trial)}; }},
    {"doppler-bank", [](const Trial& trial) { return std::vector{dopplerBank(trial)}; }},
    {"cfar", cfar},
    {"burst-l-band", [](const Trial& trial) { return std::vector{burstLBand(trial, false)}; }},
    {"burst-full", [](const Trial& trial) { return std::vector{burstLBand(trial, true)}; }},
    {"burst-low-band", [](const Trial& trial) { return std::vector{burstLowBand(trial)}; }},
    {"radiate", radiate},
    {"rays", [](const Trial& trial) { return std::vector{rays(trial)}; }},
    {"decode", [](const Trial& trial) { return std::vector{decode(trial)}; }},
    {"lunar", [](const Trial& trial) { return std::vector{lunar(trial)}; }, true},
    {"window", window, true},
}};

std::vector<std::string> names(bool withRare) {
    std::vector<std::string> all;
    for (const Workload& workload : workloads) {
        if (withRare || !workload.isRare) {
            all.emplace_back(workload.name);
        }
    }
    return all;
}

const Workload& workloadNamed(const std::string& name) {
    const auto* workload = std::ranges::find(workloads, name, &Workload::name);
    if (workload == workloads.end()) {
        throw InputError(fmt::format("there is no benchmark {}; {}", inQuotes(name),
                                     suggestChoice(name, names(true))));
    }
    return *workload;
}

} // namespace

double Trial::time(const std::function<void()>& work) const {
    return median([&] {
        const auto start = std::chrono::steady_clock::now();
        work();
        backend.finish();
        return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
    });
}

double Trial::median(const std::function<double()>& secondsOfWork) const {
    std::vector<double> seconds(1 + repeat);
    std::ranges::generate(seconds, secondsOfWork);
    std::sort(seconds.begin() + 1, seconds.end());
    return seconds[1 + repeat / 2];
}

void Trial::throwIfStopped() const {
    cw::throwIfStopped(stop);
}

std::vector<std::string> usualNames() {
    return names(false);
}

void requireKnown(const std::string& name) {
    workloadNamed(name);
}

std::vector<Result> run(const std::string& name, Backend& backend, const Settings& settings) {
    std::vector<Result> results = workloadNamed(name).run({settings, backend});
    for (Result& result : results) {
        result.name = result.name.empty() ? name : result.name;
        result.backend = backend.name();
        result.device = backend.device();
    }
    return results;
}

} // namespace cw::bench
