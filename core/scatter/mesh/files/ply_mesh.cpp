#include "core/base/stop.hpp"
#include "core/scatter/mesh/files/readers.hpp"
#include "core/scatter/mesh/files/text_lines.hpp"
#include "core/scenario/words.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <bit>

namespace cw::scatter {
namespace {

template <class T>
double decode(const char* bytes, bool isSwapped) {
    std::array<char, sizeof(T)> copy{};
    std::copy_n(bytes, sizeof(T), copy.begin());
    if (isSwapped) {
        std::ranges::reverse(copy);
    }
    return std::bit_cast<T>(copy);
}

struct Type {
    std::array<std::string_view, 2> names;
    std::size_t bytes;
    double (*decode)(const char*, bool);
};

constexpr std::array<Type, 8> types{{{{"char", "int8"}, 1, decode<std::int8_t>},
                                     {{"uchar", "uint8"}, 1, decode<std::uint8_t>},
                                     {{"short", "int16"}, 2, decode<std::int16_t>},
                                     {{"ushort", "uint16"}, 2, decode<std::uint16_t>},
                                     {{"int", "int32"}, 4, decode<std::int32_t>},
                                     {{"uint", "uint32"}, 4, decode<std::uint32_t>},
                                     {{"float", "float32"}, 4, decode<float>},
                                     {{"double", "float64"}, 8, decode<double>}}};

struct Property {
    const Type* type = nullptr;
    /// That of a list's length, or null.
    const Type* counter = nullptr;
    /// What it gives, if anything.
    double Vec3::* coordinate = nullptr;
    bool isCorners = false;
};

struct Element {
    std::string name;
    std::uint64_t count = 0;
    std::vector<Property> properties{};
};

struct Header {
    /// Nothing for text.
    std::optional<std::endian> order;
    std::vector<Element> elements;
};

Property readProperty(TextLines& lines, const std::string& element) {
    const auto typeNamed = [&](std::string_view name) {
        const auto* type = std::ranges::find_if(
            types, [&](const Type& t) { return std::ranges::count(t.names, lowerCase(name)) > 0; });
        if (type == types.end()) {
            lines.fail(fmt::format("{} is not a type of PLY; {}", inQuotes(name), exportAgain));
        }
        return type;
    };
    Property property;
    std::string_view word = lines.word();
    if (lowerCase(word) == "list") {
        property.counter = typeNamed(lines.word());
        word = lines.word();
    }
    property.type = typeNamed(word);
    const std::string name = lines.keyword();
    if (property.counter != nullptr) {
        property.isCorners = element == "face" && name.starts_with("vertex_ind");
    } else if (element == "vertex" && name.size() == 1 && name >= "x" && name <= "z") {
        property.coordinate =
            std::array{&Vec3::x, &Vec3::y, &Vec3::z}[static_cast<std::size_t>(name[0] - 'x')];
    }
    return property;
}

std::optional<std::endian> readFormat(TextLines& lines) {
    const std::string format = lines.keyword();
    if (format == "ascii") {
        return std::nullopt;
    }
    if (format != "binary_little_endian" && format != "binary_big_endian") {
        lines.fail(fmt::format("{} is not a format of PLY; {}", inQuotes(format), exportAgain));
    }
    return format == "binary_big_endian" ? std::endian::big : std::endian::little;
}

Header readHeader(TextLines& lines) {
    if (!lines.next() || lines.keyword() != "ply") {
        throw InputError("does not start with \"ply\"; is this the right file?");
    }
    Header header;
    while (lines.next()) {
        const std::string keyword = lines.keyword();
        if (keyword == "end_header") {
            return header;
        }
        if (keyword == "format") {
            header.order = readFormat(lines);
        } else if (keyword == "element") {
            std::string name = lines.keyword();
            const std::int64_t count = lines.whole();
            if (count < 0) {
                lines.fail(fmt::format("has a negative count; {}", exportAgain));
            }
            header.elements.push_back({std::move(name), static_cast<std::uint64_t>(count)});
        } else if (keyword == "property" && !header.elements.empty()) {
            Element& element = header.elements.back();
            element.properties.push_back(readProperty(lines, element.name));
        }
    }
    throw InputError(fmt::format("is cut off in its header; {}", exportAgain));
}

/// The numbers after the header.
class Values {
public:
    Values(TextLines lines, std::optional<std::endian> order)
        : lines_(lines), bytes_(lines.rest()), order_(order) {}

    /// What is not wanted need not be a number.
    double next(const Type& type, bool isWanted = true) {
        if (!order_) {
            if (lines_.line().empty() && !lines_.next()) {
                cutOff();
            }
            if (isWanted) {
                return lines_.number();
            }
            lines_.word();
            return 0;
        }
        if (bytes_.size() < type.bytes) {
            cutOff();
        }
        const double value = type.decode(&bytes_.front(), order_ != std::endian::native);
        bytes_.remove_prefix(type.bytes);
        return value;
    }

    std::uint32_t nextWhole(const Type& type) {
        const double value = next(type);
        if (std::isnan(value) || value < 0 || value > 0xFFFFFFFF || value != std::floor(value)) {
            throw InputError(
                fmt::format("has {:g} for a count or a corner; {}", value, exportAgain));
        }
        return static_cast<std::uint32_t>(value);
    }

    void endRow() const {
        if (!order_ && !lines_.line().empty()) {
            lines_.fail(fmt::format("has values that its header does not list; {}", exportAgain));
        }
    }

    /// A count that is too low would otherwise leave out faces.
    void end() const {
        constexpr std::string_view padding(" \t\r\n\x1A\0", 6);
        if ((order_ ? bytes_ : lines_.rest()).find_first_not_of(padding) !=
            std::string_view::npos) {
            throw InputError(fmt::format("holds more than its header counts; {}", exportAgain));
        }
    }

private:
    [[noreturn]] static void cutOff() {
        throw InputError(
            fmt::format("is cut off, and holds less than its header counts; {}", exportAgain));
    }

    TextLines lines_;
    std::string_view bytes_;
    std::optional<std::endian> order_;
};

/// Faces may come before their vertices, so they wait here: each one's count, and then its corners.
using Faces = std::vector<std::uint32_t>;

void readRow(const Element& element, Values& values, MeshBuilder& mesh, Faces& faces) {
    Vec3 vertex;
    for (const Property& property : element.properties) {
        const std::uint32_t count =
            property.counter == nullptr ? 1 : values.nextWhole(*property.counter);
        if (property.isCorners) {
            faces.push_back(count);
        }
        for (std::uint32_t index = 0; index < count; ++index) {
            if (property.isCorners) {
                faces.push_back(values.nextWhole(*property.type));
            } else if (property.coordinate != nullptr) {
                vertex.*property.coordinate = values.next(*property.type);
            } else {
                values.next(*property.type, false);
            }
        }
    }
    values.endRow();
    if (element.name == "vertex") {
        mesh.addVertex(vertex);
    }
}

} // namespace

void readPly(std::string_view content, MeshBuilder& mesh) {
    TextLines lines(content);
    const Header header = readHeader(lines);
    const auto countOf = [&](std::string_view name) {
        const auto found = std::ranges::find(header.elements, name, &Element::name);
        return found == header.elements.end() ? 0 : found->count;
    };
    mesh.expect(countOf("vertex"), countOf("face"));
    if (countOf("tristrips") > 0) {
        throw InputError("holds strips of triangles; export the model with plain faces");
    }
    Values values(lines, header.order);
    Faces faces;
    for (const Element& element : header.elements) {
        const auto isCoordinate = [](const Property& p) { return p.coordinate != nullptr; };
        if (element.name == "vertex" &&
            std::ranges::count_if(element.properties, isCoordinate) != 3) {
            throw InputError(fmt::format("does not give its vertices x, y and z; {}", exportAgain));
        }
        for (std::uint64_t row = 0; row < element.count && !element.properties.empty(); ++row) {
            throwIfStopped(mesh.stop());
            readRow(element, values, mesh, faces);
        }
    }
    values.end();
    for (std::size_t at = 0; at < faces.size(); at += faces[at] + 1) {
        mesh.addFace(std::span(faces).subspan(at + 1, faces[at]));
    }
}

} // namespace cw::scatter
