#include "core/radar/files/container.hpp"

#include "core/io/signature.hpp"
#include "core/radar/fields.hpp"
#include "core/run/provenance.hpp"
#include "core/scenario/words.hpp"
#include "core/signal/pulse_file.hpp"
#include "core/sweep/dataset.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <numeric>

namespace cw::radar {
namespace {

using Arrays = std::vector<hdf5::ArrayEntry>;

std::size_t valuesIn(const Shape& shape) {
    return std::reduce(shape.begin(), shape.end(), std::size_t{1}, std::multiplies());
}

std::ptrdiff_t longAxes(const Shape& shape) {
    return std::ranges::count_if(shape, [](std::size_t length) { return length > 1; });
}

bool holdsSar(const hdf5::File& file) {
    const bool ours = file.attribute("format") == runFormat;
    return ours ? !isExport(file)
                : file.has("/cube/frequency") || file.has("/cube/samples") || file.has("/data/fp");
}

/// The arrays that may be samples: matrices before vectors, and complex before real.
std::vector<std::string> candidates(const Arrays& arrays) {
    std::vector<std::string> best;
    int bestRank = 0;
    for (const auto& [name, shape, isComplex] : arrays) {
        // MATLAB keeps its own records in groups whose names begin with #.
        if (valuesIn(shape) < 16 || name.starts_with("/#") || name.ends_with("/waveform")) {
            continue;
        }
        const int rank = (longAxes(shape) > 1 ? 2 : 0) + (isComplex ? 1 : 0);
        if (rank > bestRank) {
            best.clear();
            bestRank = rank;
        }
        if (rank == bestRank) {
            best.push_back(name);
        }
    }
    return best;
}

std::string listed(std::vector<std::string> names) {
    constexpr std::size_t mostShown = 8;
    if (names.size() > mostShown) {
        names[mostShown - 1] = fmt::format("{} more", names.size() - mostShown + 1);
        names.resize(mostShown);
    }
    return alternatives(names);
}

std::string chooseDataset(const Scenario& scenario, const hdf5::File& file, const Arrays& arrays) {
    const Field& field = fields().input.dataset;
    if (const std::string& given = scenario.word(field); !given.empty()) {
        std::string name = given.starts_with('/') ? given : '/' + given;
        if (!file.has(name)) {
            const std::vector<std::string> others = candidates(arrays);
            scenario.reject(field, fmt::format("the file has no {}; {}", inQuotes(name),
                                               others.empty() ? "check that it is the right file"
                                                              : "name " + listed(others)));
        }
        return name;
    }
    sweep::refuseDataset(file);
    if (holdsSar(file)) {
        file.refuse("holds SAR data; use `chirpwright focus`");
    }
    if (isExport(file)) {
        if (!file.has(exportedSamples)) {
            file.refuse("holds results but no samples; `chirpwright run` makes it again, and "
                        "--products samples writes them");
        }
        return exportedSamples;
    }
    const std::vector<std::string> names = candidates(arrays);
    if (names.empty()) {
        file.refuse("holds no array of samples; store one as [pulse, sample] or [pulse, channel, "
                    "sample]");
    }
    if (names.size() > 1) {
        scenario.reject(field, fmt::format("is missing, and the samples could be {}; give "
                                           "--dataset, or store I and Q as one array",
                                           listed(names)));
    }
    return names.front();
}

/// The values of a short list, as I and Q in turn if `asComplex`.
std::vector<double> readList(const hdf5::File& file, const std::string& name, bool asComplex) {
    const hdf5::Dataset list = file.dataset(name);
    const std::size_t count = valuesIn(list.shape());
    if (count > mostPulseSamples || longAxes(list.shape()) > 1) {
        list.refuse("is too long or not a vector; store one list under that name, or rename it");
    }
    if (!asComplex) {
        std::vector<double> numbers(count);
        list.read(list.whole(), numbers);
        return numbers;
    }
    const Conversion conversion(list.sampleFormat().value_or(SampleFormat()));
    std::vector<char> bytes(count * conversion.format.size());
    list.readRaw(list.whole(), bytes);
    std::vector<Complex> pulse(count);
    convertSamples(conversion, bytes.data(), pulse);
    return partsOf(pulse);
}

/// From attributes of the samples, of their group or of the root, or from datasets beside them.
Facts readFacts(const Scenario& scenario, const hdf5::File& file, const hdf5::Dataset& samples,
                const Arrays& arrays) {
    const std::string folder = samples.name().substr(0, samples.name().rfind('/') + 1);
    const hdf5::Object group = file.group(folder);
    const auto isBeside = [&](const char* name) {
        return std::ranges::count(arrays, folder + name, &hdf5::ArrayEntry::name) > 0;
    };
    std::vector<const char*> names{realFact, reversedFact};
    for (const auto& [name, field] : fieldFacts()) {
        names.push_back(name);
    }
    Facts facts;
    for (const char* name : names) {
        for (const hdf5::Object* holder :
             std::array<const hdf5::Object*, 3>{&file, &group, &samples}) {
            if (std::vector<double> numbers = holder->numbers(name); !numbers.empty()) {
                facts[name] = std::move(numbers);
            }
        }
        if (!facts.contains(name) && isBeside(name) && name != realFact) {
            facts[name] = readList(file, folder + name, false);
        }
    }
    if (isBeside(waveformFact) && scenario.word(fields().input.waveform).empty()) {
        facts[waveformFact] = readList(file, folder + waveformFact, true);
    }
    return facts;
}

} // namespace

bool isExport(const hdf5::File& file) {
    return file.attribute("format") == runFormat && file.has("/recording");
}

std::vector<std::string> candidateDatasets(const hdf5::File& file) {
    if (isExport(file)) {
        return file.has(exportedSamples) ? std::vector<std::string>{exportedSamples}
                                         : std::vector<std::string>();
    }
    return holdsSar(file) || sweep::isDataset(file) ? std::vector<std::string>()
                                                    : candidates(file.sampleArrays());
}

void openHdf5(const Scenario& scenario, Container& container) {
    if (SampleFile(container.file).bytes() == 0) {
        container.refuse("is empty; write or copy it again");
    }
    if (fileStartsWith(container.file, "MATLAB 5")) {
        container.refuse("is a MAT file of before version 7.3; save it with -v7.3, or use "
                         "`chirpwright focus` if it holds SAR data");
    }
    const hdf5::File file = openDatasetFile(container.file);
    const Arrays arrays = file.sampleArrays();
    container.dataset = chooseDataset(scenario, file, arrays);
    hdf5::Dataset samples = file.dataset(container.dataset);
    if (!samples.sampleFormat()) {
        samples.refuse("does not hold samples; store numbers, or a compound of r and i");
    }
    container.facts = readFacts(scenario, file, samples, arrays);
    container.samples.stored = arrayOf(container.file, std::move(samples));
}

} // namespace cw::radar
