#include "tests/fuzz/targets.hpp"

#include "core/base/error.hpp"
#include "core/image/image_file.hpp"
#include "core/io/xml.hpp"
#include "core/sar/cphd/cphd.hpp"
#include "core/sar/kind.hpp"
#include "core/sar/sicd/nitf.hpp"
#include "core/scan/files/array.hpp"
#include "core/scan/files/position_table.hpp"
#include "core/scan/files/series.hpp"
#include "core/scan/files/touchstone.hpp"

#include <fmt/format.h>

#include <bit>
#include <sstream>

namespace cw::test {
namespace {

std::string tag(std::string_view name, const auto& content, std::string_view attributes = {}) {
    return fmt::format("<{0}{2}>{1}</{0}>", name, content, attributes);
}

std::string xyz(std::string_view name, const auto& x, const auto& y, const auto& z) {
    return tag(name, tag("X", x) + tag("Y", y) + tag("Z", z));
}

/// constant + slope y
std::string planeInY(std::string_view name, double constant, double slope) {
    return tag(name,
               tag("Coef", constant, R"( exponent1="0" exponent2="0")") +
                   tag("Coef", slope, R"( exponent1="0" exponent2="1")"),
               R"( order1="0" order2="1")");
}

constexpr std::size_t vectors = 3;
constexpr std::size_t pvpWords = 19;

/// A stripmap of two channels, over the equator.
std::string cphdXml() {
    std::string channels;
    std::string parameters;
    for (const std::size_t n : {0, 1}) {
        channels += tag("Channel", tag("Identifier", n) + tag("NumVectors", vectors) +
                                       tag("NumSamples", 4) + tag("SignalArrayByteOffset", 48 * n) +
                                       tag("PVPArrayByteOffset", 8 * pvpWords * vectors * n));
        parameters += tag("Parameters", tag("Identifier", n) +
                                            tag("DwellTimes", tag("CODId", 0) + tag("DwellId", 0)));
    }
    std::string layout;
    for (int offset = 0; const std::string_view name :
                         {"TxPos", "RcvPos", "SRPPos", "SC0", "SCSS", "TxTime", "RcvTime", "AmpSF",
                          "FX1", "FX2", "TOA1", "TOA2", "TDTropoSRP"}) {
        layout += tag(name, tag("Offset", offset));
        offset += name.ends_with("Pos") ? 3 : 1;
    }
    const std::string scene =
        tag("IARP", xyz("ECF", 6378137, 0, 0)) +
        tag("ReferenceSurface", tag("Planar", xyz("uIAX", 0, 1, 0) + xyz("uIAY", 0, 0, 1))) +
        tag("ImageArea", xyz("X1Y1", -900, -900, 0) + xyz("X2Y2", 900, 900, 0));
    const std::string dwell =
        tag("CODTime", tag("Identifier", 0) + planeInY("CODTimePoly", 0.001, 1.4e-4)) +
        tag("DwellTime", tag("Identifier", 0) + planeInY("DwellTimePoly", 0.5, 0));
    return tag("CPHD", tag("CollectionID", tag("CollectorName", "Capella")) +
                           tag("Global", tag("DomainType", "FX") + tag("SGN", "+1") +
                                             tag("Timeline", tag("CollectionStart",
                                                                 "2024-03-01T12:00:00.5Z"))) +
                           tag("SceneCoordinates", scene) +
                           tag("Data", tag("SignalArrayFormat", "CI4") +
                                           tag("NumBytesPVP", 8 * pvpWords) + channels) +
                           tag("Channel", parameters) + tag("PVP", layout) + tag("Dwell", dwell));
}

/// The vectors come first, where mutations are likeliest. Each has frequencies of its own.
std::string cphdWith(std::string_view xml) {
    std::string pvps;
    for (std::size_t i = 0; i < 2 * vectors; ++i) {
        const auto q = static_cast<double>(i % vectors);
        const std::array<double, pvpWords> words{
            7e6, -4e5,     7 * q,           7e6, -4e5, 7 * q, 6378137, 0,    0,   9e9 + 1e5 * q,
            1e6, q / 1000, q / 1000 + 5e-3, 1,   9e9,  1e10,  -4e-7,   4e-7, 2e-8};
        for (const double word : words) {
            const auto bytes = std::bit_cast<std::array<char, 8>>(word);
            pvps.append(bytes.rbegin(), bytes.rend());
        }
    }
    const std::string signal(96, '\x11');
    constexpr std::size_t first = 208;
    const auto block = [](const char* name, std::size_t size, std::size_t offset) {
        return fmt::format("{0}_BLOCK_SIZE := {1}\n{0}_BLOCK_BYTE_OFFSET := {2}\n", name, size,
                           offset);
    };
    std::string header = "CPHD/1.1.0\n" + block("PVP", pvps.size(), first) +
                         block("SIGNAL", signal.size(), first + pvps.size()) +
                         block("XML", xml.size(), first + pvps.size() + signal.size()) + "\f\n";
    header.resize(first);
    return header + pvps + signal + std::string(xml);
}

bool feedCphd(Bytes bytes) {
    return asFile(bytes, ".cphd", [](const std::string& file) {
        static const Scenario scenario(*sar::kind().schema);
        sar::describeCphd(file);
        const auto reader = sar::openCphd({file}, scenario);
        const sar::Collection& cube = reader->collection();
        require(std::ranges::all_of(cube.referenceDelay, [](double d) { return std::isfinite(d); }),
                "delays are finite");
        std::vector<Complex> samples(cube.samplesPerPulse());
        for (std::size_t q = cube.pulses; q-- > 0;) {
            reader->read({q, 1}, samples);
        }
        return true;
    });
}

/// `algorithm` is the element that the type of grid needs.
std::string sicdXml(const char* type, const std::string& algorithm = {}) {
    const auto direction = [](const char* name, int y, int z) {
        return tag(name, xyz("UVectECF", 0, y, z) + tag("SS", 1.5) + tag("ImpRespWid", 2) +
                             tag("Sgn", -1) + tag("KCtr", 40));
    };
    const auto line = [](const char* name, double constant, double slope) {
        return tag(name,
                   tag("Coef", constant, R"( exponent1="0")") +
                       tag("Coef", slope, R"( exponent1="1")"),
                   R"( order1="1")");
    };
    return tag("SICD",
               tag("ImageData", tag("PixelType", "RE32F_IM32F") + tag("NumRows", 4) +
                                    tag("NumCols", 2) + tag("FirstRow", 0) + tag("FirstCol", 0) +
                                    tag("SCPPixel", tag("Row", 2) + tag("Col", 1))) +
                   tag("GeoData", tag("SCP", xyz("ECF", 6378137, 0, 0))) +
                   tag("Grid", tag("Type", type) + planeInY("TimeCOAPoly", 0, 0) +
                                   direction("Row", 1, 0) + direction("Col", 0, 1)) +
                   tag("Position",
                       tag("ARPPoly", line("X", 7e6, 0) + line("Y", -4e5, 0) + line("Z", 0, 7e3))) +
                   tag("ImageFormation",
                       tag("TxFrequencyProc", tag("MinProc", 9e9) + tag("MaxProc", 1e10))) +
                   tag("RMA", tag("INCA", line("TimeCAPoly", 0, 1.4e-4) + tag("R_CA_SCP", 739400) +
                                              planeInY("DRateSFPoly", 1, 0))) +
                   tag("PFA", line("PolarAngPoly", 0, -0.01) + line("SpatialFreqSFPoly", 1, 0)) +
                   algorithm);
}

/// In two segments.
std::string nitfWith(const std::string& xml) {
    const sar::sicd::NitfFrame frame = sar::sicd::frameNitf({4, 2}, xml, 32);
    std::string bytes = frame.header;
    for (const auto& segment : frame.segments) {
        bytes += segment.header + std::string(32, '\x3f');
    }
    return bytes + frame.trailer;
}

bool feedNitf(Bytes bytes) {
    return asFile(bytes, ".nitf", [](const std::string& file) {
        const auto image = image::openSicdImage(file);
        const RasterInfo& info = image->contents().info();
        std::vector<Complex> pixels(info.x.values.count * info.y.values.count);
        image->read(0, {0, 0, info.x.values.count, info.y.values.count}, pixels);
        return true;
    });
}

bool feedXmlText(Bytes bytes) {
    const XmlDocument written("Root", "urn:test");
    written.root().add("Text", textOf(bytes)).with("name", textOf(bytes));
    try {
        const XmlDocument read = XmlDocument::parse(written.toString(), "text");
        require(read.root().text("Text") == written.root().text("Text"), "text reads back");
    } catch (const InputError&) {
        require(false, "any text makes well-formed XML");
    }
    return written.root().text("Text") == textOf(bytes);
}

bool isWhole(const scan::Recording& sweeps) {
    require(sweeps.length > 0 && sweeps.samples.size() % sweeps.length == 0, "sweeps are whole");
    require(sweeps.frequency.empty() || sweeps.frequency.size() == sweeps.length,
            "each sample has a frequency");
    require(sweeps.places.position.empty() ||
                sweeps.places.position.size() * sweeps.length == sweeps.samples.size(),
            "each sweep has a position");
    return true;
}

bool feedTouchstone(Bytes bytes) {
    return asFile(bytes, ".s2p",
                  [](const std::string& file) { return isWhole(scan::readTouchstone(file, {})); });
}

bool feedScanTable(Bytes bytes) {
    return asFile(bytes, ".csv", [](const std::string& file) {
        return isWhole(scan::arrange(scan::readCsvArray(file, {}), {}));
    });
}

bool feedPositions(Bytes bytes) {
    return asFile(bytes, ".csv", [](const std::string& file) {
        const scan::PositionTable table = scan::readPositionTable(file);
        require(table.files.empty() || table.files.size() == table.places.position.size(),
                "each file has a position");
        return true;
    });
}

/// A name on each line.
bool feedNames(Bytes bytes) {
    Strings names;
    std::istringstream lines{std::string(textOf(bytes))};
    for (std::string line; std::getline(lines, line);) {
        names.push_back(line);
    }
    if (names.empty()) {
        return false;
    }
    const scan::Series series(names);
    const std::size_t cells = series.cells().size();
    require(series.order().size() == names.size() && (cells == 0 || cells == names.size()),
            "each name has its place");
    scan::placesOf(series.scales(true), names.size());
    return !series.stranger();
}

std::vector<FuzzTarget> imagingTargets() {
    const auto feedCphdXml = [](Bytes xml) { return feedCphd(bytesOf(cphdWith(textOf(xml)))); };
    const auto feedSicdXml = [](Bytes xml) {
        return feedNitf(bytesOf(nitfWith(std::string(textOf(xml)))));
    };
    return {
        {"cphd", feedCphd, {cphdWith(cphdXml())}},
        {"cphd-xml", feedCphdXml, {cphdXml()}},
        {"nitf", feedNitf, {nitfWith(sicdXml("PLANE"))}},
        {"sicd-xml",
         feedSicdXml,
         {sicdXml("RGZERO"), sicdXml("RGAZIM"),
          sicdXml("RGAZIM", tag("RgAzComp", tag("AzSF", 1.4e-6)))}},
        {"xml-text", feedXmlText, {"<a href=\"x\">Zoë &amp; ]]> \uFFFD \uD7FF \U0001F6F0</a>"}},
        {"touchstone",
         feedTouchstone,
         {"! x = 1,5 mm; y: 2 cm\n# MHz S DB R 50\n8000 1 2 -3 4 5 6 7 8\n9000 1 2 -3 4\n5 6 7 8\n"
          "8000 1 0.5 20 0.3\n",
          "[Version] 2.0\n# RI\n[Number of Ports] 3\n[Number of Frequencies] 1\n"
          "[Matrix Format] Upper\n[Network Data]\n8 11 0 12 0 13 0 22 0 23 0 33 0\n[End]\n"}},
        {"scan-table",
         feedScanTable,
         {"x_mm,freq_ghz,re,im\n0,8,1,2\n0,9,3,4\n5,9,5,6\n5,8,7,8\n",
          "Frequency (GHz);x=0mm;x=2,5mm\n8;1+2j;3-4i\n8,5;(5+6j);7\n",
          "x,8e9,9e9,10e9,11e9\n0.1,1j,2,3,4\n0.2,5,6j,7,8\n",
          "!A, 1\nBEGIN CH1_DATA\nFreq(Hz),S11(DB),S11(DEG),S21(DB),S21(DEG)\n8e9,-3,90,-4,10\n"
          "9e9,-5,80,-6,20\nEND\n"}},
        {"positions", feedPositions, {"file,x (mm),y\na/p1.s2p,1,2\np2,3,4\n", "1 2 3\n4 5 6\n"}},
        {"names", feedNames, {"x_-5mm\nx_0p25mm\nx_+1e-02mm", "r1c5\nr1c6\nr2c5\nr2c7"}}};
}

const bool added = addFuzzTargets(imagingTargets);

} // namespace
} // namespace cw::test
