#include "core/io/atomic_file.hpp"
#include "core/scan/files/scan_files.hpp"
#include "tests/support/refusal.hpp"
#include "tests/support/scratch.hpp"
#include "tests/support/suite.hpp"

#include <fmt/format.h>

using namespace cw;
using namespace cw::test;

namespace {

constexpr int frequencies = 24;

std::complex<double> echoAt(int k) {
    return std::polar(0.1, -0.9 * k);
}

/// `row` takes the frequency, the real and imaginary parts, the level and the phase by number.
std::shared_ptr<const scan::Recording> read(std::string text, const char* row,
                                            const char* end = "") {
    for (int k = 0; k < frequencies; ++k) {
        const std::complex<double> z = echoAt(k);
        text += fmt::format(fmt::runtime(row), 8e9 + 1e8 * k, z.real(), z.imag(),
                            toDecibels(std::norm(z)), std::arg(z) / degree);
    }
    const Scratch folder;
    writeFile(folder / "a.csv", text + end);
    return scan::readScan({folder / "a.csv"}, {});
}

} // namespace

class AnalyserTableTest : public QObject {
    Q_OBJECT

private slots:
    static void everyMakersTableGivesTheSameSweep() {
        for (const auto& sweep :
             {read("!CSV A.01.01\r\n!Keysight Technologies,N5222A,1,A.10.49\r\n\r\n"
                   "BEGIN CH1_DATA\r\nFreq(Hz),S11(DB),S11(DEG),S21(DB),S21(DEG)\r\n",
                   "{0},0,0,{3},{4}\r\n", "END\r\n\r\n"),
              read("! FILETYPE CSV\n! VERSION 1.0,1\nBEGIN\n", "{0},{1},{2}\n", "END"),
              read("\"# Channel 1\"\n\"# Trace 1\"\nFrequency, Formatted Data, Formatted Data\n",
                   "{0:+E}, {1:+E}, {2:+E}\n"),
              read("# Version 1.00\n#\nfreq[Hz];re:Trc1_S21;im:Trc1_S21;\n", "{0};{1};{2};\n")}) {
            QCOMPARE(sweep->samples.size(), std::size_t{frequencies});
            QCOMPARE(sweep->frequency.at(1), 8.1e9);
            for (int k = 0; k < frequencies; ++k) {
                CW_VERIFY_BELOW(std::abs(sweep->samples[k] - Complex(echoAt(k))), 1e-6);
            }
        }
    }

    static void refusesWhatWouldBeMisread() {
        const auto problem = [](const char* head, const char* row, const char* end = "") {
            return refusal([&] { read(head, row, end); });
        };
        CW_VERIFY_CONTAINS(problem("Frequency,Data,Data\n", "{0},{3},0\n"), "no phase");
        CW_VERIFY_CONTAINS(problem("", "{0},{3},{4}\n"), "could hold magnitudes and phases");
        CW_VERIFY_CONTAINS(problem("BEGIN\n", "{0},{1},{2}\n"), "cut off");
        CW_VERIFY_CONTAINS(problem("BEGIN\n", "{0},{1},{2}\n", "END\nBEGIN\n"), "single channel");
        CW_VERIFY_CONTAINS(problem("!\n!\nBEGIN\n", "{0},{1},{2}\n", "2e10,1,x\nEND"), "a.csv:28:");
    }
};

CW_TEST_SUITE(AnalyserTableTest)
#include "analyser_table_test.moc"
