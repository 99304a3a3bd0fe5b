#include "tests/app/damage.hpp"
#include "tests/support/sample_files.hpp"
#include "tests/support/suite.hpp"

#include <QRegularExpression>

using namespace cw::test;

namespace {

const QString simulate = "run example:detection-curve --set radar.frames=2 --backend cpu ";
const QString rates = " --rate 2.4MHz --prf 5kHz --carrier 1.3GHz -o found.csv";
const QByteArray notANumber(4, '\xff');

QByteArray npy(const std::string& shape, const QByteArray& values) {
    return QByteArray::fromStdString(npyOf(npyHeader("<c8", shape), values.toStdString()));
}

QByteArray endingInNan(QByteArray bytes) {
    return bytes.replace(bytes.size() - 4, 4, notANumber);
}

} // namespace

class RadarInputTest : public QObject {
    Q_OBJECT

private slots:
    static void refusesBadArrays() {
        Shell shell;
        CW_VERIFY_STATUS(shell.run(simulate + "-o a.npy"), 0);
        const QString line = "detect a.npy" + rates;
        verifyRefusesDamage(shell, line, "a.npy", 1000);
        verifyRefused(shell, line, "a.npy", shell.read("a.npy").first(40), "cut short", "header");
        verifyRefused(shell, line, "a.npy", npy("(99999999999, 99999999999)", "12345678"),
                      "cut short", "absurd");
        verifyRefused(shell, line, "a.npy", npy("(99999999999, 0)", {}), "no samples", "hollow");
        verifyRefused(shell, line, "a.npy", endingInNan(shell.read("a.npy")), "NaN", "NaN");
    }

    static void refusesBadSigmf() {
        Shell shell;
        CW_VERIFY_STATUS(shell.run(simulate + "-o a.sigmf-meta"), 0);
        const QString line = "detect a.sigmf-meta -o found.csv";
        verifyRefusesDamage(shell, line, "a.sigmf-meta", 300);
        const auto refusesValue = [&](const QString& key, const QString& value,
                                      const QString& cause) {
            QString text = shell.read("a.sigmf-meta");
            text.replace(QRegularExpression(key + "\": [^,]*"), key + "\": " + value);
            verifyRefused(shell, line, "a.sigmf-meta", text.toUtf8(), cause, qPrintable(key));
        };
        refusesValue("num_channels", "1e18", "core:num_channels");
        refusesValue("sample_rate", "NaN", "not valid JSON");
        refusesValue("sample_rate", "1e300", "sample_rate");
        refusesValue("samples_per_pulse", "4e15", "samples_per_pulse");
        refusesValue("pulses_per_burst", "65536", "a frame needs");
        refusesValue("core:version", QString(1'000'000, '['), "nested");

        const QString byData = "detect a.sigmf-data -o found.csv";
        verifyRefusesDamage(shell, byData, "a.sigmf-data", 1000);
        verifyRefused(shell, byData, "a.sigmf-data", endingInNan(shell.read("a.sigmf-data")), "NaN",
                      "NaN");
        verifyRefused(shell, "detect a.sigmf", "a.sigmf", "ustar", "unpack it", "an archive");
    }

    static void refusesBadHdf5() {
        Shell shell;
        CW_VERIFY_STATUS(shell.run(simulate + "-o a.h5 -o a.npy"), 0);
        const QString line = "detect a.h5 -o found.csv";
        verifyRefusesDamage(shell, line, "a.h5", 9000);
        QByteArray bytes = shell.read("a.h5");
        bytes.replace(bytes.indexOf(shell.read("a.npy").last(16)), 4, notANumber);
        verifyRefused(shell, line, "a.h5", bytes, "NaN", "NaN");
    }

    static void refusesBadRawSamples() {
        Shell shell;
        shell.write("a.cf32", QByteArray(8192, '\x3c'));
        const QString line = "detect a.cf32 --samples 64" + rates;
        verifyRefusesDamage(shell, line, "a.cf32", 1001);
        verifyRefused(shell, line, "a.cf32", endingInNan(shell.read("a.cf32")), "NaN", "NaN");
        // These would divide into whole pulses.
        for (const auto& [start, cause] : {std::pair{"\x1f\x8b\x08", "compressed"},
                                           {"RIFF", "WAV"},
                                           {"\xd4\xc3\xb2\xa1", "packets"}}) {
            verifyRefused(shell, line, "a.cf32", QByteArray(start).leftJustified(8192, '\x3c'),
                          cause, cause);
        }
    }

    static void refusesBadWaveforms() {
        Shell shell;
        CW_VERIFY_STATUS(shell.run(simulate + "-o a.npy"), 0);
        shell.write("w.npy", npy("(8,)", QByteArray(64, '\x3c')));
        const QString line = "detect a.npy --waveform w.npy" + rates;
        verifyRefusesDamage(shell, line, "w.npy", 100);
        verifyRefused(shell, line, "w.npy", endingInNan(shell.read("w.npy")), {}, "NaN");
        verifyRefused(shell, line, "w.npy", npy("(8,)", QByteArray(64, '\0')), "zero", "silent");
    }

    static void refusesBadPacketFiles() {
        for (const QString name : {"a.pcap", "a.packets"}) {
            for (const QString scenario :
                 {"run example:wavefront --set simulation.duration=4ms --set sensor=1",
                  "run example:detection-curve --set radar.frames=2"}) {
                Shell shell;
                CW_VERIFY_STATUS(shell.run(scenario +
                                           " --backend cpu --set stream.source=simulation -o " +
                                           name),
                                 0);
                const QString line =
                    scenario + " --set stream.source=files -o found.csv --set stream.files=" + name;
                verifyRefusesDamage(shell, line, name, 30);
                if (name == "a.pcap") {
                    const QByteArray whole = shell.read(name);
                    verifyRefused(shell, line, name, QByteArray(whole).replace(32, 4, notANumber),
                                  "damaged after frame 0", "a frame of 4 GiB");
                }
            }
        }
    }

    static void takesAccentsAndSpacesAndKeepsItsInputs() {
        Shell shell;
        const QString name = "\u00e9cho \"1\" & <2>";
        CW_VERIFY_STATUS(shell.run(simulate + "-o run.csv -o", {name + ".sigmf-meta"}), 0);
        const QString line = "detect --backend cpu -o again.csv";
        CW_VERIFY_STATUS(shell.run(line, {name + ".sigmf-meta", "-o", name + " copy.sigmf-meta"}),
                         0);
        CW_VERIFY_STATUS(shell.run(line, {name + " copy.sigmf-data"}), 0);
        QCOMPARE(shell.read("again.csv"), shell.read("run.csv"));
        const Answer refused = shell.run(line, {name + ".sigmf-meta", "-o", name + ".sigmf-data"});
        CW_VERIFY_STATUS(refused, 2);
        CW_VERIFY_CONTAINS(refused.err, "is an input");
    }
};

CW_TEST_SUITE(RadarInputTest)
#include "radar_input_test.moc"
