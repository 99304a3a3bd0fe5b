#include "core/burst/run/outputs.hpp"

#include "core/burst/fields.hpp"
#include "core/burst/files/filterbank_writer.hpp"
#include "core/burst/run/dataset.hpp"
#include "core/burst/run/score.hpp"
#include "core/burst/run/tables.hpp"
#include "core/run/blocks.hpp"
#include "core/run/listing_files.hpp"
#include "core/run/progress.hpp"
#include "core/scenario/words.hpp"
#include "core/stream/intake.hpp"

#include <fmt/format.h>

namespace cw::burst {
namespace {

namespace fs = std::filesystem;
using Products = std::set<std::string>;

/// In the order of outputFormats().
enum class FileType { dataset, table, heimdall, presto, filterbank, packets };

FileType typeOf(const fs::path& file) {
    const std::vector<Format> formats = outputFormats();
    const auto found = std::ranges::find_if(formats, [&](const Format& format) {
        return std::ranges::count(format.extensions, lowerCase(file.extension().string())) > 0;
    });
    return found == formats.end() ? FileType::dataset
                                  : static_cast<FileType>(found - formats.begin());
}

std::vector<fs::path> filesOf(const RunContext& context, FileType type) {
    std::vector<fs::path> files = context.datasets;
    std::erase_if(files, [type](const fs::path& file) { return typeOf(file) != type; });
    return files;
}

/// A table holds the candidates, unless only the truth is asked for.
bool tableIsOfTruth(const Products& products) {
    return products.contains("truth") && !products.contains("candidates");
}

Products heldBy(FileType type, Products products) {
    switch (type) {
    case FileType::dataset:
        products.erase("samples");
        return products;
    case FileType::table:
        return {tableIsOfTruth(products) ? "truth" : "candidates"};
    case FileType::filterbank:
    case FileType::packets:
        return {"samples"};
    default:
        return {"candidates"};
    }
}

} // namespace

std::vector<Format> outputFormats() {
    return {{{".h5", ".hdf5"}, "Candidates and cut-outs as HDF5"},
            {{".csv"}, "Candidates as CSV"},
            {{".cand"}, "Candidates as Heimdall lists them"},
            {{".singlepulse"}, "Candidates as PRESTO lists them"},
            {{".fil"}, "Samples as a SIGPROC filterbank"},
            stream::packetFormat()};
}

std::vector<fs::path> filterbanksOf(const RunContext& context) {
    return filesOf(context, FileType::filterbank);
}

void refuseRecordings(const RunContext& context) {
    for (const fs::path& file : context.datasets) {
        if (typeOf(file) >= FileType::filterbank) {
            throw InputError(fmt::format("{}: a stream's spectra and packets are not kept; ask for "
                                         "the file before the run starts",
                                         file.string()));
        }
    }
}

std::vector<std::string> outputProducts() {
    return {"candidates", "cutouts", "truth", "samples"};
}

std::vector<std::string> searchProducts() {
    return {"candidates", "cutouts"};
}

Outputs::Outputs(const Scenario& scenario, const Setup& setup, const RunContext& context)
    : scenario_(&scenario), products_(context.products.begin(), context.products.end()) {
    if (const auto files = filesOf(context, FileType::packets); !setup.isStream && !files.empty()) {
        throw InputError(fmt::format("{}: the scenario has no packets to record; set stream.source",
                                     files.front().string()));
    }
    const bool hasTruth =
        (!setup.isStream && scenario.paths(fields().inputFiles).empty()) || !setup.sky.isEmpty();
    if (!hasTruth && products_.contains("truth")) {
        throw InputError("a recording has no truth to write; leave it out of the products");
    }
    if (products_.empty()) {
        products_ = {"candidates", "cutouts"};
        if (hasTruth) {
            products_.insert("truth");
        }
    }
    for (const fs::path& file : context.datasets) {
        held_.merge(heldBy(typeOf(file), products_));
    }
    for (const std::string& product : context.products) {
        if (!context.datasets.empty() && !held_.contains(product)) {
            throw InputError(fmt::format(
                "--products: none of the data files can hold {}; add -o FILE{}, or leave it out",
                product, product == "samples" ? ".fil" : ".h5"));
        }
    }
}

bool Outputs::needsSearch() const {
    return std::ranges::any_of(searchProducts(), [&](const std::string& product) {
        return products_.contains(product) || held_.contains(product);
    });
}

double Outputs::share() const {
    return (held_.contains("samples") ? 0.3 : 0) + (held_.contains("cutouts") ? 0.1 : 0);
}

void Outputs::write(const Findings& findings, const RunContext& context) const {
    const Setup& setup = *findings.setup;
    const std::vector<Verdict> verdicts = verdictsOn(*scenario_, setup.band(), findings.candidates);
    const double split = held_.contains("samples") ? 0.25 : 1;
    std::vector<std::unique_ptr<hdf5::Writer>> datasets;
    for (const fs::path& file : filesOf(context, FileType::dataset)) {
        fillDataset(*datasets.emplace_back(std::make_unique<hdf5::Writer>(file)), *scenario_,
                    findings, products_, partOf(context, 0, split));
    }
    throwIfStopped(context);
    for (const fs::path& file : filesOf(context, FileType::filterbank)) {
        if (!setup.isStream) {
            writeFilterbank(*setup.source, file, context.stop,
                            partOf(context, split, 1).onProgress);
        }
    }
    for (const auto& dataset : datasets) {
        dataset->output.commit();
    }
    for (const fs::path& file : filesOf(context, FileType::table)) {
        CsvWriter table(file, {});
        writeListing(table, tableIsOfTruth(products_)
                                ? truthListing(expectedPulses(setup))
                                : candidateListing(setup.info(), findings.candidates, verdicts,
                                                   findings.earlier));
        table.commit();
    }
    for (const fs::path& file : filesOf(context, FileType::heimdall)) {
        writeFile(file, heimdallText(setup.info(), findings.candidates, verdicts));
    }
    for (const fs::path& file : filesOf(context, FileType::presto)) {
        writeFile(file, prestoText(setup.info(), findings.candidates, verdicts));
    }
}

} // namespace cw::burst
