#include "tests/app/damage.hpp"
#include "tests/support/sample_files.hpp"
#include "tests/support/suite.hpp"
#include "tests/support/telescope_formats.hpp"

#include <QXmlStreamReader>

#include <random>

using namespace cw::test;

namespace {

constexpr const char* tuned = " --set voltage.rate=1MHz --set voltage.frequency=1GHz";

QByteArray asArray(const std::string& bytes) {
    return QByteArray::fromStdString(bytes);
}

std::string noiseBytes(std::size_t count) {
    std::mt19937 random(1);
    std::string bytes(count, '\0');
    std::ranges::generate(bytes, [&] { return static_cast<char>(random() % 64); });
    return bytes;
}

std::string notNumbers(std::size_t count) {
    return bytesOf(std::vector<float>(count, NAN));
}

SigprocFile filterbank() {
    SigprocFile file;
    file.data = noiseBytes(4000);
    return file;
}

} // namespace

class BurstInputTest : public QObject {
    Q_OBJECT

    Shell shell_;
    QString name_;
    QString line_;

    /// The file that later calls damage. It has to be searched as it is.
    void begin(const QString& name, const std::string& bytes, const QString& options = {}) {
        name_ = name;
        line_ = "search \"" + name + "\" -o found.csv" + options;
        shell_.write(name, asArray(bytes));
        CW_VERIFY_STATUS(shell_.run(line_ + " --backend cpu"), 0);
    }

    void refuses(const std::string& bytes, const char* cause) {
        verifyRefused(shell_, line_, name_, asArray(bytes), cause, cause);
    }

private slots:
    void filterbanks() {
        begin("relevé du soir.fil", filterbank().bytes());
        verifyRefusesDamage(shell_, line_, name_, 70);
        for (const char* key : {"nchans", "nbits", "nifs"}) {
            SigprocFile file = filterbank();
            file.integers[key] = INT32_MAX;
            refuses(file.bytes(), key);
        }
        for (const char* key : {"fch1", "foff", "tsamp", "tstart"}) {
            SigprocFile file = filterbank();
            file.doubles[key] = NAN;
            refuses(file.bytes(), key);
        }
        SigprocFile file = filterbank();
        file.integers["nchans"] = 1 << 20;
        file.doubles["foff"] = -1e-4;
        refuses(file.bytes(), "no whole sample");
    }

    void samplesThatHoldNothing() {
        SigprocFile file = filterbank();
        begin("blank.fil", file.bytes());
        file.integers["nbits"] = 32;
        for (const std::string& data :
             {notNumbers(4000), std::string(16000, '\0'), std::string(16000, '@')}) {
            file.data = data;
            refuses(file.bytes(), "no sample to search");
        }
        file = filterbank();
        file.data += std::string(12000, '\0');
        shell_.write(name_, asArray(file.bytes()));
        CW_VERIFY_CONTAINS(shell_.run(line_).err, "75 % of the spectra");
    }

    void psrfits() {
        PsrfitsFile whole;
        whole.subint["NSBLK"] = "1000";
        whole.rows[0].data = noiseBytes(2000);
        begin("scan.sf", whole.bytes());
        verifyRefusesDamage(shell_, line_, name_, 4000);
        for (const char* key : {"NCHAN", "NPOL", "NSBLK", "NBITS", "TBIN"}) {
            PsrfitsFile file = whole;
            file.subint[key] = "999999999999";
            refuses(file.bytes(), key);
        }
        PsrfitsFile file = whole;
        file.frequencies[1] = NAN;
        refuses(file.bytes(), "DAT_FREQ");
        file = whole;
        file.rows[0].scales = {NAN, NAN};
        refuses(file.bytes(), "no sample to search");
    }

    void dada() {
        const std::string data = noiseBytes(120'000);
        begin("scan.dada", dadaHeader() + data);
        verifyRefusesDamage(shell_, line_, name_, 100);
        for (const char* key : {"HDR_SIZE", "NCHAN", "NPOL", "NBIT", "TSAMP", "BW", "FREQ"}) {
            refuses(dadaHeader(fmt::format("{} 999999999999", key)) + data, key);
            refuses(dadaHeader(fmt::format("{} nan", key)) + data, key);
        }
        refuses(dadaHeader("HDR_SIZE 16000000") + data, "HDR_SIZE");
        refuses(dadaHeader("FREQ 0") + data, "below 0 Hz");
        refuses(dadaHeader("UTC_START 2020-01-01-00:00:1e300") + data, "MJD");
        refuses(dadaHeader("NBIT 32") + notNumbers(120'000), "no sample to search");
    }

    void guppi() {
        const std::string data = noiseBytes(120'000);
        begin("scan.raw", guppiHeader({{"BLOCSIZE", "120000"}}) + data);
        verifyRefusesDamage(shell_, line_, name_, 5000);
        for (const char* key : {"BLOCSIZE", "OBSNCHAN", "NPOL", "TBIN", "OVERLAP"}) {
            refuses(guppiHeader({{key, "1e15"}, {"BLOCSIZE", "120000"}}) + data, key);
            refuses(guppiHeader({{key, "nan"}, {"BLOCSIZE", "120000"}}) + data, key);
        }
        refuses(guppiHeader({{"BLOCSIZE", "120000000000"}}) + data, "no whole block");
    }

    void arraysAndRawSamples() {
        const std::vector<std::complex<float>> chirp = chirpSamples(1e6, 0.02, 1e6);
        const auto array = [&](const char* type, const char* shape) {
            return npyOf(npyHeader(type, shape), bytesOf(chirp));
        };
        begin("sky.npy", array("<c8", "(20000,)"), tuned);
        verifyRefusesDamage(shell_, line_, name_, 40);
        refuses(array("<c8", "(99999999999,)"), "");
        refuses(array("<f4", "(40000,)"), "complex");
        begin("sky.cf32", bytesOf(chirp), tuned);
        refuses("", "empty");
        refuses(bytesOf(chirp).substr(0, 100), "too short");
        refuses(notNumbers(40000), "no sample to search");
    }

    void sigmf() {
        const auto meta = [](const std::string& more) {
            return R"({"global": {"core:version": "1.2.0", "core:datatype": "ci8", )" + more +
                   R"(}, "captures": [{"core:sample_start": 0, "core:frequency": 1e9}]})";
        };
        shell_.write("sky.sigmf-data", asArray(noiseBytes(40'000)));
        begin("sky.sigmf-meta", meta(R"("core:sample_rate": 1e6)"));
        verifyRefusesDamage(shell_, line_, name_, 40);
        refuses(meta(R"("core:sample_rate": 1e6, "core:num_channels": 1000)"), "channel");
        refuses(meta(R"("core:sample_rate": 1e300)"), "sample rate");
        verifyRefused(shell_, line_, "sky.sigmf-data", {}, "", "no samples");
    }

    void packetsAndParsets() {
        CW_VERIFY_STATUS(
            shell_.run("run example:nenufar-pulsar --set stream.duration=0.1 --set rsp.lanes=1 "
                       "--set rsp.subbands=400 --products samples -o a.packets -o a.pcap"),
            0);
        for (const char* name : {"a.pcap", "a.packets"}) {
            begin(name, shell_.read(name).toStdString(), " --set rsp.subbands=400");
            verifyRefusesDamage(shell_, line_, name_, 60);
        }
        const auto parset = [](const std::string& beams) {
            return "Output.hd_bitMode=16\nOutput.hd_lane0=8\nOutput.hd_nblocklane0=64\n"
                   "Beam[0].subbandList=[400..407]\nBeam[0].lane0=[400..407]\nBeam[0].lane0_ind=0\n"
                   "Observation.nrBeams=" +
                   beams;
        };
        name_ = "nuit d'été.parset";
        line_ = "search a.packets -o found.csv --set \"rsp.parset=" + name_ + '"';
        shell_.write(name_, asArray(parset("1")));
        CW_VERIFY_STATUS(shell_.run(line_), 0);
        verifyRefusesDamage(shell_, line_, name_, 70);
        refuses(parset("99999999999"), "nrBeams");
        refuses(parset("nan"), "nrBeams");
    }

    void datasetsKeepTextAndNoticeDamage() {
        SigprocFile file = filterbank();
        file.extra = counted("source_name") + counted("=1+1 <b>&amp;");
        begin("nuit & <jour>.fil", file.bytes(), " -o found.h5 -o found.svg -o copy.fil");
        CW_VERIFY_CONTAINS(shell_.run("info copy.fil").out, "=1+1 <b>&amp;");
        QXmlStreamReader figure(shell_.read("found.svg"));
        while (!figure.atEnd()) {
            figure.readNext();
        }
        QVERIFY(!figure.hasError());
        const QString again = "run found.h5 -o again.h5";
        CW_VERIFY_STATUS(shell_.run(again), 0);
        for (const qsizetype cut : {0, 2000}) {
            verifyRefused(shell_, again, "found.h5", shell_.read("found.h5").first(cut), {}, "cut");
        }
        verifyRefusesDamage(shell_, again, name_, 70);
    }

    void noOutputReplacesAnInput() {
        shell_.write("keep.fil", asArray(filterbank().bytes()));
        const Answer answer = shell_.run("search keep.fil -o ./keep.fil");
        QCOMPARE(answer.status, 2);
        CW_VERIFY_CONTAINS(answer.err, "is an input");
        QCOMPARE(shell_.read("keep.fil"), asArray(filterbank().bytes()));
    }
};

CW_TEST_SUITE(BurstInputTest)
#include "burst_input_test.moc"
