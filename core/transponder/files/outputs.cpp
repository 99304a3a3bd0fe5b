#include "core/transponder/files/outputs.hpp"

#include "core/io/csv.hpp"
#include "core/io/whole_number.hpp"
#include "core/io/write_queue.hpp"
#include "core/run/provenance.hpp"
#include "core/scenario/words.hpp"
#include "core/transponder/fields.hpp"
#include "core/transponder/files/dataset.hpp"
#include "core/transponder/files/sample_writer.hpp"

#include <fmt/format.h>

#include <list>
#include <map>

namespace cw::transponder {
namespace {

namespace fs = std::filesystem;

/// In the order of outputFormats().
enum class Holder { dataset, table, lines, sigmf, raw };

Holder holderOf(const fs::path& file) {
    const std::vector<Format> formats = outputFormats();
    const auto found = std::ranges::find_if(formats, [&](const Format& format) {
        return std::ranges::count(format.extensions, lowerCase(file.extension().string())) > 0;
    });
    return found == formats.end() ? Holder::dataset : static_cast<Holder>(found - formats.begin());
}

const std::vector<TableColumn>& columnsOf(const std::string& product) {
    return product == "replies" ? replyColumns() : aircraftColumns();
}

/// The products that are tables, in the order in which they were asked for.
std::vector<std::string> tablesOf(const Scenario& scenario, const RunContext& context) {
    const bool hasTruth = scenario.paths(fields().inputFiles).empty();
    if (context.products.empty()) {
        std::vector<std::string> all{"replies", "aircraft", "truth"};
        all.resize(hasTruth ? 3 : 2);
        return all;
    }
    std::vector<std::string> tables;
    for (const std::string& product : context.products) {
        if (product == "truth" && !hasTruth) {
            throw InputError("a recording has no truth to write; leave it out of the products");
        }
        if (product != "samples" && std::ranges::count(tables, product) == 0) {
            tables.push_back(product);
        }
    }
    return tables;
}

/// A simulation's levels suit its own format, and would vanish between the steps of 8 bits.
void requireDepth(const Scenario& scenario, const SignalInfo& signal, const fs::path& file,
                  const SampleFormat& written) {
    const Fields& f = fields();
    if (written.width == 1 && signal.format.width > 1 && scenario.paths(f.inputFiles).empty() &&
        scenario.isAuto(f.model.noise)) {
        throw InputError(file.string() + ": has 8 bits, too few for this simulation's levels; set "
                                         "simulation.format to cu8 or cs8, or write .cs16");
    }
}

std::size_t queueBytes(const RunContext& context) {
    constexpr std::size_t most = std::size_t{128} << 20;
    return context.memory > 0 ? std::min(most, context.memory / 8) : most;
}

void writeCells(CsvWriter& table, const TableRow& row) {
    for (const auto& cell : row) {
        if (const auto* text = std::get_if<std::string>(&cell)) {
            table.text(*text);
        } else if (const auto whole = asWhole(std::get<double>(cell))) {
            table.whole(*whole);
        } else {
            table.number(std::get<double>(cell));
        }
    }
    table.endRow();
}

/// Wherever the rows of one product go.
struct Tables {
    std::list<CsvWriter> texts;
    std::list<StoredTable> stored;

    [[nodiscard]] bool isEmpty() const { return texts.empty() && stored.empty(); }

    template <class Items>
    void add(const Items& items) {
        if (isEmpty()) {
            return;
        }
        for (const auto& item : items) {
            const TableRow row = rowOf(item);
            for (CsvWriter& table : texts) {
                writeCells(table, row);
            }
            for (StoredTable& table : stored) {
                table.add(row);
            }
        }
    }
};

} // namespace

class Outputs::Files {
public:
    Files(const Scenario& scenario, const SignalInfo& signal, const RunContext& context)
        : tableQueue(queueBytes(context) / 4), sampleQueue(queueBytes(context)) {
        const std::vector<std::string> wanted = tablesOf(scenario, context);
        for (const std::string& product : outputProducts()) {
            tables.try_emplace(product);
        }
        std::size_t textTables = 0;
        for (const fs::path& file : context.datasets) {
            if (const Holder holder = holderOf(file); holder == Holder::dataset) {
                openDataset(file, wanted, provenanceOf(scenario, context));
            } else if (holder == Holder::table) {
                // Tables take the products in turn, and hold the replies unless any were named.
                const bool isNamed = !context.products.empty() && !wanted.empty();
                openTable(file, isNamed ? wanted[textTables++ % wanted.size()] : "replies");
            } else if (holder == Holder::lines) {
                lines.emplace_back(file);
            } else {
                samples.emplace_back(file, signal, toToml(scenario),
                                     !scenario.paths(fields().inputFiles).empty());
                requireDepth(scenario, signal, file, samples.back().format());
            }
        }
        for (const std::string& product : context.products) {
            if (!context.datasets.empty() && !holds(product)) {
                throw InputError(fmt::format("--products: none of the data files can hold {}; add "
                                             "-o FILE{}, or leave it out",
                                             product,
                                             product == "samples" ? ".sigmf-meta" : ".csv"));
            }
        }
    }

    [[nodiscard]] bool holds(const std::string& product) const {
        if (product == "samples") {
            return !samples.empty();
        }
        return !tables.at(product).isEmpty() || (product == "replies" && !lines.empty());
    }

    std::list<hdf5::Writer> datasets;
    std::map<std::string, Tables> tables;
    std::list<AtomicFile> lines;
    std::list<SampleWriter> samples;
    /// Last, so that they end before the files do.
    WriteQueue tableQueue;
    WriteQueue sampleQueue;

private:
    void openDataset(const fs::path& file, const std::vector<std::string>& products,
                     const Provenance& provenance) {
        hdf5::Writer& out = datasets.emplace_back(file);
        writeProvenance(provenance, out.file, out.output);
        for (const std::string& product : products) {
            tables.at(product).stored.emplace_back(out, '/' + product, columnsOf(product));
        }
    }

    void openTable(const fs::path& file, const std::string& product) {
        std::vector<std::string> header;
        for (const TableColumn& column : columnsOf(product)) {
            header.push_back(column.heading.key);
        }
        tables.at(product).texts.emplace_back(file, header);
    }
};

std::vector<Format> outputFormats() {
    return {{{".h5", ".hdf5"}, "Replies and aircraft as HDF5"},
            {{".csv"}, "Replies as CSV"},
            {{".txt", ".avr"}, "Replies as *hex; lines"},
            {{".sigmf-meta", ".sigmf-data"}, "Samples as SigMF"},
            {{".cs16", ".cu8", ".cs8", ".cf32", ".bin"}, "Raw samples"}};
}

std::vector<std::string> outputProducts() {
    return {"replies", "aircraft", "truth", "samples"};
}

bool isSampleFile(const fs::path& file) {
    return holderOf(file) >= Holder::sigmf;
}

Outputs::Outputs(const Scenario& scenario, const SignalInfo& signal, const RunContext& context)
    : files_(std::make_unique<Files>(scenario, signal, context)) {}

Outputs::~Outputs() = default;

void Outputs::addSamples(std::span<const std::byte> samples) {
    if (samples.empty() || !files_->holds("samples")) {
        return;
    }
    files_->sampleQueue.add(samples.size(),
                            [&files = *files_, copy = std::vector(samples.begin(), samples.end())] {
                                for (SampleWriter& writer : files.samples) {
                                    writer.write(copy);
                                }
                            });
}

void Outputs::addReplies(std::span<const HeardReply> replies) {
    if (replies.empty() || !files_->holds("replies")) {
        return;
    }
    std::vector copy(replies.begin(), replies.end());
    for (HeardReply& heard : copy) {
        heard.judged.reply.trace.reset();
    }
    files_->tableQueue.add(replies.size_bytes(), [&files = *files_, copy = std::move(copy)] {
        files.tables.at("replies").add(copy);
        for (AtomicFile& file : files.lines) {
            file.write(rawLines(copy));
        }
    });
}

void Outputs::addAircraft(std::span<const Aircraft> aircraft) {
    if (!aircraft.empty() && files_->holds("aircraft")) {
        files_->tableQueue.add(
            aircraft.size_bytes(),
            [&files = *files_, copy = std::vector(aircraft.begin(), aircraft.end())] {
                files.tables.at("aircraft").add(copy);
            });
    }
}

void Outputs::commit(std::span<const Aircraft> truth, std::span<const Figure> figures) {
    Files& files = *files_;
    files.tableQueue.finish();
    files.sampleQueue.finish();
    std::ranges::for_each(files.samples, &SampleWriter::flush);
    files.tables.at("truth").add(truth);
    for (auto& [product, tables] : files.tables) {
        std::ranges::for_each(tables.texts, &CsvWriter::flush);
        std::ranges::for_each(tables.stored, &StoredTable::flush);
        tables.stored.clear();
    }
    for (hdf5::Writer& out : files.datasets) {
        storeFigures(out, figures);
        out.file.close();
    }
    // Only now can nothing more run out of room.
    for (hdf5::Writer& out : files.datasets) {
        out.output.commit();
    }
    for (auto& [product, tables] : files.tables) {
        std::ranges::for_each(tables.texts, &CsvWriter::commit);
    }
    std::ranges::for_each(files.lines, &AtomicFile::commit);
    std::ranges::for_each(files.samples, &SampleWriter::commit);
}

} // namespace cw::transponder
