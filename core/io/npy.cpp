#include "core/io/npy.hpp"

#include "core/scenario/words.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

namespace cw {
namespace {

using namespace std::literals;

constexpr std::string_view magic = "\x93NUMPY";
/// NumPy's own reader stops at 10,000.
constexpr std::size_t longestHeader = 1 << 16;
constexpr std::size_t mostAxes = 64;
constexpr std::string_view damaged = "its header is damaged; write it again with numpy.save";

/// The rest of the header, which is a Python dictionary, from the value of `key` on.
std::string_view valueOf(const SampleFile& file, std::string_view header, std::string_view key) {
    const std::size_t colon = header.find(':', header.find(key));
    if (colon == std::string_view::npos) {
        file.refuse(damaged);
    }
    return trimmed(header.substr(colon + 1));
}

SampleFormat readFormat(const SampleFile& file, std::string_view value) {
    if (value.starts_with('[')) {
        file.refuse("holds records with named fields; save one array of numbers, such as "
                    "i + 1j * q");
    }
    const std::size_t end = value.find_first_of("'\"", 1);
    if (end == std::string_view::npos || end < 3) {
        file.refuse(damaged);
    }
    const std::string_view type = value.substr(1, end - 1);
    if (type[1] == 'O') {
        file.refuse("holds pickled Python objects; save an array of numbers");
    }
    const std::vector<std::string_view> known{"i1", "i2", "i4", "i8", "u1", "u2", "u4",
                                              "u8", "f2", "f4", "f8", "c8", "c16"};
    if (std::ranges::count(known, type.substr(1)) == 0) {
        file.refuse(fmt::format("holds values of type {}; convert them with astype to complex64 or "
                                "float32",
                                inQuotes(type)));
    }
    SampleFormat format;
    format.isComplex = type[1] == 'c';
    if (type[1] == 'i' || type[1] == 'u') {
        format.number = type[1] == 'i' ? SampleFormat::Number::signedInteger
                                       : SampleFormat::Number::unsignedInteger;
    }
    format.width = std::stoul(std::string(type.substr(2))) / (format.isComplex ? 2 : 1);
    format.order = type[0] == '>' ? std::endian::big : std::endian::little;
    return format;
}

std::vector<std::size_t> readShape(const SampleFile& file, std::string_view value) {
    const std::size_t end = value.find(')');
    if (!value.starts_with('(') || end == std::string_view::npos) {
        file.refuse(damaged);
    }
    std::vector<std::size_t> shape;
    for (const std::string& word : splitAtCommas(value.substr(1, end - 1))) {
        // Python 2 wrote an L after a long integer.
        const std::int64_t length =
            parseWhole(word.ends_with('L') ? word.substr(0, word.size() - 1) : word).value_or(-1);
        if (length < 0 || shape.size() == mostAxes) {
            file.refuse(damaged);
        }
        shape.push_back(static_cast<std::size_t>(length));
    }
    return shape;
}

template <class T>
constexpr std::string_view typeName = "<c8";
template <>
constexpr std::string_view typeName<float> = "<f4";
template <>
constexpr std::string_view typeName<double> = "<f8";

} // namespace

SampleFile openNpy(const std::filesystem::path& file) {
    SampleFile samples(file);
    std::string start(std::min<std::uint64_t>(samples.bytes(), 12), '\0');
    samples.readBytes(0, start);
    if (!magic.starts_with(std::string_view(start).substr(0, magic.size()))) {
        samples.refuse(start.starts_with("PK")
                           ? "is an archive of arrays; write one array with numpy.save"
                           : "is not a NumPy array; write it with numpy.save");
    }
    if (start.size() < 12) {
        samples.refuse("ends within its header; it was cut short, so write or copy it again");
    }
    const auto byte = [&](std::size_t i) -> std::size_t {
        return static_cast<unsigned char>(start[i]);
    };
    if (byte(6) < 1 || byte(6) > 3) {
        samples.refuse(
            fmt::format("has format version {}; write it as version 1, 2 or 3", byte(6)));
    }
    const std::size_t headerStart = byte(6) == 1 ? 10 : 12;
    std::size_t length = 0;
    for (std::size_t i = headerStart; i-- > 8;) {
        length = length * 256 + byte(i);
    }
    if (length > longestHeader) {
        samples.refuse(damaged);
    }
    std::string header(length, '\0');
    samples.readBytes(headerStart, header);

    const SampleFormat format = readFormat(samples, valueOf(samples, header, "descr"));
    const std::string_view fortran = valueOf(samples, header, "fortran_order");
    if (!fortran.starts_with("True") && !fortran.starts_with("False")) {
        samples.refuse(damaged);
    }
    samples.setLayout({format,
                       readShape(samples, valueOf(samples, header, "shape")),
                       {{0, headerStart + length}},
                       fortran.starts_with("True")});
    return samples;
}

template <class T>
std::string NpyWriter<T>::header(const std::vector<std::size_t>& shape) {
    static_assert(std::endian::native == std::endian::little);
    std::string text =
        fmt::format("{{'descr': '{}', 'fortran_order': False, 'shape': ({}{}), }}", typeName<T>,
                    fmt::join(shape, ", "), shape.size() == 1 ? "," : "");
    // The values start at a multiple of 64 bytes.
    text.resize(roundUp<std::size_t>(text.size() + 11, 64) - 11, ' ');
    text += '\n';
    return fmt::format("{}{}{}{}{}", magic, "\1\0"sv, static_cast<char>(text.size() % 256),
                       static_cast<char>(text.size() / 256), text);
}

template <class T>
NpyWriter<T>::NpyWriter(const std::filesystem::path& file, const std::vector<std::size_t>& shape)
    : file_(file) {
    for (const std::size_t length : shape) {
        missing_ *= length;
    }
    const std::string start = header(shape);
    file_.reserve(start.size() + missing_ * sizeof(T));
    file_.write(start);
}

template <class T>
void NpyWriter<T>::write(std::span<const T> values) {
    file_.write({reinterpret_cast<const char*>(values.data()), values.size_bytes()});
    missing_ -= values.size();
}

template <class T>
void NpyWriter<T>::commit() {
    if (missing_ != 0) {
        throw std::logic_error("the values do not fill the shape of " + file_.target().string());
    }
    file_.commit();
}

template class NpyWriter<Complex>;
template class NpyWriter<float>;
template class NpyWriter<double>;

} // namespace cw
