#include "core/burst/run/dataset.hpp"

#include "core/burst/detection/cutout_pass.hpp"
#include "core/burst/fields.hpp"
#include "core/burst/files/recording.hpp"
#include "core/burst/run/score.hpp"
#include "core/burst/run/tables.hpp"
#include "core/burst/view/dedispersed.hpp"
#include "core/run/blocks.hpp"
#include "core/run/listing_files.hpp"
#include "core/run/provenance.hpp"

#include <fmt/format.h>

namespace cw::burst {
namespace {

constexpr const char* searchGroup = "/search";

void setNumber(const hdf5::Object& object, const char* key, std::optional<double> number) {
    if (number) {
        object.setNumbers(key, std::array{*number});
    }
}

void storeObservation(hdf5::Writer& out, const SourceInfo& source) {
    const hdf5::Object group = out.file.createGroup("/observation");
    const Observation& observation = source.observation;
    group.setAttribute("target", observation.target);
    group.setAttribute("telescope", observation.telescope);
    setNumber(group, "start_mjd", observation.startMjd);
    setNumber(group, "right_ascension", observation.rightAscension);
    setNumber(group, "declination", observation.declination);
    setNumber(group, "sample_time", source.band.sampleTime);
    setNumber(group, "channel_width", source.band.channelWidth);
    setNumber(group, "coherent_dm", source.band.coherentDm);
    out.store("/observation/frequency", source.band.frequencies, "Hz",
              {{"channel", source.band.frequencies.size()}});
}

/// What the scenario may leave automatic.
void storeSearch(hdf5::Writer& out, const Setup& setup) {
    const hdf5::Object group = out.file.createGroup(searchGroup);
    const Band& band = setup.band();
    setNumber(group, "dispersion_constant", dispersionConstant / 1e12);
    group.setAttribute("dispersion_constant_units", "s MHz^2 cm^3/pc");
    setNumber(group, "reference_frequency", band.frequencies.front());
    setNumber(group, "start", setup.info().startTime());
    setNumber(group, "duration", static_cast<double>(setup.info().samples) * band.sampleTime);
    setNumber(group, "min_dm", setup.search.lowestDm);
    setNumber(group, "max_dm", setup.search.highestDm);
    setNumber(group, "max_width", setup.search.widest * band.sampleTime);
    if (setup.isSearchable()) {
        setNumber(group, "threshold", setup.threshold());
    }
}

void storePicture(hdf5::Writer& out, const std::string& group, const char* name,
                  const Raster& picture, const char* rows, const hdf5::Dataset& time) {
    const RasterAxis& y = picture.info().y;
    const hdf5::Dataset scale = out.storeAxis(group, rows, y.values, y.unit.c_str());
    std::vector<float> values(picture.width() * picture.height());
    std::ranges::transform(picture.values(), values.begin(), [](Complex z) { return z.real(); });
    const hdf5::Dataset stored =
        out.create(group + '/' + name, hdf5::Element::float32, "sigma",
                   {{rows, picture.height(), &scale}, {"time", picture.width(), &time}});
    stored.write(stored.whole(), std::as_bytes(std::span(values)));
}

/// Finer than a figure's, and of one size for all the candidates of a recording.
Framing framingOf(const Setup& setup, const Candidate& candidate) {
    constexpr int side = 256;
    Aim aim = aimAt(candidate, setup.band());
    aim.span = aim.span * side / aim.columns;
    aim.columns = aim.rows = side;
    Framing framing(aim, setup.info(), setup.search.highestDm);
    framing.centreOn(candidate.time);
    return framing;
}

void storeCutout(hdf5::Writer& out, std::size_t number, const Candidate& candidate,
                 const Framing& framing, Cutout cutout) {
    const std::string name = fmt::format("/cutouts/{}", number);
    const hdf5::Object group = out.file.createGroup(name);
    setNumber(group, "snr", candidate.snr);
    setNumber(group, "dm", candidate.dm);
    setNumber(group, "time_s", candidate.time);
    setNumber(group, "width_s", candidate.width);
    const Dedispersed data(framing, std::move(cutout));
    storePicture(out, name, "dedispersed", *data.spectrogram(data.spectrogramInfo({})), "frequency",
                 out.storeAxis(name, "time", framing.times(), "s"));
    if (framing.dms.count > 1) {
        const std::shared_ptr<const Raster> plane = data.plane(framing.boxcar, {});
        storePicture(out, name, "dm_time", *plane, "dm",
                     out.storeAxis(name, "plane_time", plane->info().x.values, "s"));
    }
}

void storeCutouts(hdf5::Writer& out, const Findings& findings, std::span<const std::size_t> chosen,
                  const RunContext& context) {
    std::ignore = out.file.createGroup("/cutouts");
    const Setup& setup = *findings.setup;
    std::vector<Framing> framings;
    std::vector<CutoutRequest> requests;
    for (const std::size_t index : chosen) {
        framings.push_back(framingOf(setup, findings.candidates[index]));
        requests.push_back(framings.back().dedispersed());
    }
    gatherCutouts(*setup.source, setup.clean, requests, context, [&](std::size_t i, Cutout cutout) {
        throwIfStopped(context);
        storeCutout(out, findings.earlier + chosen[i] + 1, findings.candidates[chosen[i]],
                    framings[i], std::move(cutout));
    });
}

} // namespace

CutoutRequest datasetRequest(const Setup& setup, const Candidate& candidate) {
    return framingOf(setup, candidate).dedispersed();
}

std::vector<std::size_t> chooseCutouts(const Scenario& scenario, const Findings& findings) {
    const std::vector<Candidate>& candidates = findings.candidates;
    const std::vector<Verdict> verdicts = verdictsOn(scenario, findings.setup->band(), candidates);
    const std::size_t most = countOf(scenario, fields().output.cutouts);
    std::vector<std::size_t> chosen;
    for (std::size_t index = 0; index < candidates.size(); ++index) {
        if (verdicts[index] != Verdict::reject && findings.isPictured(index)) {
            chosen.push_back(index);
        }
    }
    std::ranges::sort(chosen, std::greater(), [&](std::size_t index) {
        return std::tuple(verdicts[index], candidates[index].snr, index);
    });
    chosen.resize(std::min(chosen.size(), most));
    std::ranges::sort(chosen);
    return chosen;
}

void fillDataset(hdf5::Writer& out, const Scenario& scenario, const Findings& findings,
                 const std::set<std::string>& products, const RunContext& context) {
    const Setup& setup = *findings.setup;
    const std::vector<Verdict> verdicts = verdictsOn(scenario, setup.band(), findings.candidates);
    writeProvenance(provenanceOf(scenario, context), out.file, out.output);
    storeObservation(out, setup.info());
    out.file.group("/observation").setAttribute("files", stampsOfRecording(scenario));
    storeSearch(out, setup);
    if (products.contains("candidates")) {
        storeListing(
            out, "/candidates",
            candidateListing(setup.info(), findings.candidates, verdicts, findings.earlier));
    }
    if (products.contains("truth")) {
        storeListing(out, "/truth", truthListing(expectedPulses(setup)));
    }
    if (products.contains("cutouts")) {
        storeCutouts(out, findings, chooseCutouts(scenario, findings), context);
    }
    out.file.close();
}

std::optional<Description> describeDataset(const std::filesystem::path& path) {
    if (!hdf5::hasSignature(path)) {
        return std::nullopt;
    }
    const hdf5::File file = openDatasetFile(path);
    if (file.attribute("format") != runFormat || !file.has(searchGroup)) {
        return std::nullopt;
    }
    Description lines{{"Format", "Search for bursts (HDF5)"}};
    const hdf5::Object search = file.group(searchGroup);
    for (const auto& [label, key] :
         {std::pair{"Lowest DM", "min_dm"}, {"Highest DM", "max_dm"}, {"Least S/N", "threshold"}}) {
        for (const double number : search.numbers(key)) {
            lines.emplace_back(label, fmt::format("{:.6g}", number));
        }
    }
    for (const auto& [label, name] :
         {std::pair{"Candidates", "/candidates/snr"}, {"Pulses put in", "/truth/snr"}}) {
        if (file.has(name)) {
            lines.emplace_back(label, fmt::to_string(fmt::join(file.dataset(name).shape(), " x ")));
        }
    }
    std::ranges::copy(describeProvenance(file), std::back_inserter(lines));
    return lines;
}

} // namespace cw::burst
