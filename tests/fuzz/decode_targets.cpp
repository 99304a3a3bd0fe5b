#include "tests/fuzz/targets.hpp"

#include "core/base/error.hpp"
#include "core/io/csv.hpp"
#include "core/transponder/files/wav.hpp"

#include <cmath>

namespace cw::test {
namespace {

/// Gives false if `read` refuses its input.
bool accepts(const std::function<void()>& read) {
    try {
        read();
        return true;
    } catch (const InputError& refusal) {
        require(std::string_view(refusal.what()).starts_with("a.csv:"), "a refusal names the file");
        return false;
    }
}

void readCells(const CsvTable& table) {
    require(table.rows() > 0 && table.columns() > 0, "a table has cells");
    require(table.header().empty() || table.header().size() == table.columns(),
            "a header names every column");
    for (std::size_t column = 0; column < std::min<std::size_t>(table.columns(), 4); ++column) {
        std::ignore = table.unit(column);
        accepts([&] {
            for (std::size_t row = 0; row < table.rows(); ++row) {
                if (column > 0 || !table.timeStamp(row, column)) {
                    const std::complex<double> value = table.complex(row, column);
                    require(std::isfinite(value.real()) && std::isfinite(value.imag()),
                            "numbers are finite");
                }
            }
        });
    }
    std::ignore = table.find({"x", "time"});
}

bool feedCsv(Bytes bytes) {
    return accepts([&] { readCells(CsvTable(textOf(bytes), "a.csv")); });
}

bool feedWav(Bytes bytes) {
    return asFile(bytes, ".wav", [](const std::string& file) {
        if (!transponder::isWav(file)) {
            return false;
        }
        const SampleFile samples = transponder::openWav(file).samples;
        require(samples.count() * samples.format().size() <= samples.bytes(),
                "the samples lie in the file");
        std::vector<Complex> all(samples.count());
        samples.read(0, all);
        return true;
    });
}

std::string wavOf(int coding, int bits) {
    const std::string format = littleEndian(coding, 2) + littleEndian(2, 2) +
                               littleEndian(2'400'000, 4) + littleEndian(0, 6) +
                               littleEndian(bits, 2) + littleEndian(0, 8) + littleEndian(1, 2);
    return "RIFF" + littleEndian(0, 4) + "WAVEfmt " + littleEndian(format.size(), 4) + format +
           "note" + littleEndian(1, 4) + "a data" + littleEndian(16, 4) + std::string(16, 'x');
}

std::vector<FuzzTarget> decodeTargets() {
    return {{"csv",
             feedCsv,
             {"\xEF\xBB\xBFsep=;\r\nt;x (km)\r\n0;1.234,5\r\n1;\u22120,25\r\n",
              "A title\n\ntime,x,note\ns,[m],\n0,\"1,234.5\",\"a \"\"b\"\"\nc\"\n% end\n",
              "# t x\n0.0e+00   (1-2j)\n1.0e+00  3+4i\n", "level\n1,5\n2,25\n",
              "time\tx\n2024-03-01T12:00:00.25Z\t1\n2024-03-01 13:30+01:30\t2\n"}},
            {"wav", feedWav, {wavOf(1, 8), wavOf(3, 32), wavOf(0xfffe, 16)}}};
}

const bool added = addFuzzTargets(decodeTargets);

} // namespace
} // namespace cw::test
