#include "core/io/signature.hpp"
#include "core/sar/sicd/nitf.hpp"
#include "core/scenario/words.hpp"

#include <fmt/format.h>

#include <map>

namespace cw::sar::sicd {
namespace {

constexpr std::size_t largestXml = std::size_t{64} << 20;
constexpr std::size_t securityBytes = 167;

/// Walks through the fixed fields of a header.
class Fields {
public:
    Fields(const SampleFile& file, std::uint64_t offset) : file_(&file), offset_(offset) {}

    void skip(std::uint64_t bytes) { offset_ += bytes; }

    std::string text(std::size_t width) {
        if (offset_ + width > file_->bytes()) {
            file_->refuse("ends within a header; it may be cut off, so copy it again");
        }
        std::string bytes(width, ' ');
        file_->readBytes(offset_, bytes);
        offset_ += width;
        return bytes;
    }

    std::uint64_t number(std::size_t width, const char* name) {
        const std::optional<std::int64_t> value = parseWhole(trimmed(text(width)));
        if (!value || *value < 0) {
            file_->refuse(fmt::format("is damaged: the NITF field {} at byte {} is not a count; "
                                      "copy it again",
                                      name, offset_ - width));
        }
        return static_cast<std::uint64_t>(*value);
    }

private:
    const SampleFile* file_;
    std::uint64_t offset_;
};

/// A subheader and its data.
struct Part {
    std::uint64_t header = 0;
    std::uint64_t data = 0;
    std::uint64_t bytes = 0;
};

/// Reads one of the file header's lists of lengths. Its parts begin at `end`, which it moves on.
std::vector<Part> readParts(Fields& fields, std::size_t headerDigits, std::size_t dataDigits,
                            std::uint64_t& end) {
    std::vector<Part> parts(fields.number(3, "that counts segments"));
    for (Part& part : parts) {
        part.header = end;
        part.data = end + fields.number(headerDigits, "for a subheader's length");
        part.bytes = fields.number(dataDigits, "for a segment's length");
        end = part.data + part.bytes;
    }
    return parts;
}

std::string findXml(const SampleFile& file, const std::vector<Part>& extensions) {
    for (const Part& part : extensions) {
        const std::string name(trimmed(Fields(file, part.header + 2).text(25)));
        if (name != "XML_DATA_CONTENT" && name != "SICD_XML") {
            continue;
        }
        if (part.bytes > largestXml) {
            file.refuse("has more than 64 MiB of XML, which no SICD needs; copy it again");
        }
        // The first comes first by the standard. SIDD has its parents' SICD further on.
        return Fields(file, part.data).text(part.bytes);
    }
    file.refuse("is NITF without SICD's XML; only complex images in SICD can be opened");
}

/// From just after NCOLS to NBANDS.
void skipToBands(const SampleFile& file, Fields& fields) {
    fields.skip(3 + 8 + 8 + 2 + 1);
    fields.skip(fields.text(1) == " " ? 0 : 60);
    fields.skip(80 * fields.number(1, "NICOM"));
    if (const std::string compression = fields.text(2); compression != "NC") {
        file.refuse(fmt::format("has compressed or masked pixels (IC is {}); store them plainly",
                                inQuotes(compression)));
    }
}

NitfContents::Segment readSegment(const SampleFile& file, const Part& part) {
    Fields fields(file, part.header + 2 + 10 + 14 + 17 + 80 + securityBytes + 1 + 42);
    NitfContents::Segment segment{part.data, fields.number(8, "NROWS"), fields.number(8, "NCOLS")};
    skipToBands(file, fields);
    const std::uint64_t bands = fields.number(1, "NBANDS");
    for (std::uint64_t band = 0; band < bands; ++band) {
        fields.skip(2 + 6 + 1 + 3);
        const std::uint64_t tables = fields.number(1, "NLUTS");
        fields.skip(tables == 0 ? 0 : tables * fields.number(5, "NELUT"));
    }
    fields.skip(1);
    const bool isInterleaved = fields.text(1) == "P" || bands == 1;
    if (!isInterleaved || fields.text(8) != "00010001") {
        file.refuse("has its pixels in blocks or separate bands, which SICD does not allow; "
                    "write it again");
    }
    fields.skip(8);
    segment.pixelBytes = bands * fields.number(2, "NBPP") / 8;
    if (segment.rows * segment.columns * segment.pixelBytes != part.bytes) {
        file.refuse(fmt::format("is damaged: a segment of {} x {} pixels has {} bytes; copy it "
                                "again",
                                segment.rows, segment.columns, part.bytes));
    }
    return segment;
}

/// The standard numbers its segments, and lets others stand beside them.
std::vector<Part> ownImages(const SampleFile& file, const std::vector<Part>& images) {
    std::multimap<std::string, Part> named;
    for (const Part& part : images) {
        if (const std::string name = Fields(file, part.header + 2).text(10);
            name.starts_with("SICD")) {
            named.emplace(name, part);
        }
    }
    std::vector<Part> own;
    for (const auto& [name, part] : named) {
        own.push_back(part);
    }
    return own.empty() ? images : own;
}

} // namespace

bool isNitfFile(const std::filesystem::path& path) {
    return fileStartsWith(path, "NITF0") || fileStartsWith(path, "NSIF0");
}

NitfContents readNitf(const SampleFile& file) {
    if (file.bytes() == 0) {
        file.refuse("is empty; write or copy it again");
    }
    if (!isNitfFile(file.path())) {
        file.refuse("is not NITF, as SICD is; check that it is the right file");
    }
    Fields fields(file, 0);
    if (const std::string version = fields.text(9);
        version != "NITF02.10" && version != "NSIF01.00") {
        file.refuse(fmt::format("starts with {}, where SICD has NITF02.10; check what it holds",
                                inQuotes(version)));
    }
    fields.skip(2 + 4 + 10 + 14 + 80 + securityBytes + 5 + 5 + 1 + 3 + 24 + 18 + 12);
    std::uint64_t end = fields.number(6, "HL");
    const std::vector<Part> images = readParts(fields, 6, 10, end);
    readParts(fields, 4, 6, end); // graphics
    fields.skip(3);
    readParts(fields, 4, 5, end); // texts
    const std::vector<Part> extensions = readParts(fields, 4, 9, end);
    if (end > file.bytes()) {
        file.refuse(fmt::format("has {} bytes of the {} that its header lists; it may be cut off, "
                                "so copy it again",
                                file.bytes(), end));
    }
    NitfContents contents{{}, findXml(file, extensions)};
    for (const Part& part : ownImages(file, images)) {
        contents.segments.push_back(readSegment(file, part));
    }
    return contents;
}

} // namespace cw::sar::sicd
