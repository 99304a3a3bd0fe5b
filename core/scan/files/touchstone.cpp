#include "core/scan/files/touchstone.hpp"

#include "core/io/csv_cells.hpp"
#include "core/io/read_file.hpp"
#include "core/scan/files/labels.hpp"
#include "core/scenario/words.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

namespace cw::scan {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t largestMiB = 256;
constexpr std::int64_t mostPorts = 999;
/// Of a line of noise parameters.
constexpr std::size_t noiseNumbers = 5;

/// Nothing unless the extension is .sNp.
std::optional<std::int64_t> portsInName(const fs::path& file) {
    const std::string extension = lowerCase(file.extension().string());
    return extension.starts_with(".s") && extension.ends_with('p')
               ? parseWhole(std::string_view(extension).substr(2, extension.size() - 3))
               : std::nullopt;
}

void splitAtBlanks(std::string_view text, std::vector<std::string_view>& words) {
    const auto isBlank = [](char c) { return c == ' ' || c == '\t'; };
    words.clear();
    for (const char* at = text.data();
         (at = std::find_if_not(at, text.end(), isBlank)) != text.end();) {
        const char* end = std::find_if(at, text.end(), isBlank);
        words.emplace_back(at, end);
        at = end;
    }
}

class Parser {
public:
    Parser(const fs::path& file, const std::string& parameter)
        : sweep_{file.string(), "Touchstone", parameter}, ports_(portsInName(file).value_or(0)) {}

    Recording parse(std::string_view text) {
        if (text.empty()) {
            refuse(sweep_.source, "is empty; save the sweep again");
        }
        if (text.substr(0, 4096).find('\0') != std::string_view::npos) {
            refuse(sweep_.source, "is UTF-16 or not text; save it as ASCII or UTF-8");
        }
        text.remove_prefix(text.starts_with("\xEF\xBB\xBF") ? 3 : 0);
        const char lineEnd = text.find('\n') == std::string_view::npos ? '\r' : '\n';
        for (; !text.empty() && part_ != Part::end; ++line_) {
            const std::string_view line = text.substr(0, text.find(lineEnd));
            text.remove_prefix(std::min(line.size() + 1, text.size()));
            readLine(line);
        }
        return finish();
    }

private:
    enum class Part { header, information, network, end };

    [[noreturn]] void fail(std::string_view problem) const {
        refuse(fmt::format("{}:{}", sweep_.source, line_), problem);
    }

    void readLine(std::string_view line) {
        if (const std::size_t mark = line.find('!'); mark != std::string_view::npos) {
            if (sweep_.frequency.empty()) {
                readComment(line.substr(mark + 1));
            }
            line = line.substr(0, mark);
        }
        // Old analysers end a file with Ctrl-Z.
        line = trimmed(line.substr(0, line.find('\x1a')));
        if (line.starts_with('[')) {
            const std::size_t close = std::min(line.find(']'), line.size() - 1);
            readKeyword(lowerCase(line.substr(1, close - 1)),
                        lowerCase(trimmed(line.substr(close + 1))));
        } else if (line.starts_with('#') && part_ != Part::information) {
            readOptions(lowerCase(line.substr(1)));
        } else if (!line.empty() && (part_ == Part::network || !hasKeywords_)) {
            readNumbers(line);
        }
    }

    void readComment(std::string_view comment) {
        std::string text(comment);
        const auto isDigit = [&](std::size_t at) { return text[at] >= '0' && text[at] <= '9'; };
        for (std::size_t at = 1; at < text.size(); ++at) {
            if (text[at] == ',' && isDigit(at - 1) && isDigit(at + 1)) {
                text[at] = '.';
            }
        }
        std::ranges::replace(text, ';', ',');
        for (const std::string& part : splitAtCommas(text)) {
            const std::size_t sign = part.find_first_of("=:");
            Label label = labelOf(part.substr(0, sign));
            if (sign == std::string::npos || !label.isOfPlace()) {
                continue;
            }
            const std::string_view value = trimmed(std::string_view(part).substr(sign + 1));
            const std::size_t end = value.find_last_of("0123456789") + 1;
            const auto number = csv::parseNumber(value.substr(0, end), '.');
            const Label unit = labelOfUnit(value.substr(end));
            if (number && (unit.isOfPlace() || end == value.size())) {
                label.unit = unit.unit ? unit.unit : label.unit;
                place_.push_back({label, {*number}});
            }
        }
    }

    void readKeyword(const std::string& keyword, const std::string& value) {
        hasKeywords_ = true;
        if (part_ == Part::information) {
            part_ = keyword == "end information" ? Part::header : part_;
        } else if (keyword == "begin information") {
            part_ = Part::information;
        } else if (keyword == "number of ports") {
            ports_ = parseWhole(value).value_or(0);
        } else if (keyword == "number of frequencies") {
            declared_ = parseWhole(value);
        } else if (keyword == "two-port data order") {
            byColumns_ = value == "21_12";
        } else if (keyword == "matrix format") {
            matrix_ = value;
        } else if (keyword == "mixed-mode order") {
            fail("holds mixed-mode parameters; export single-ended ones");
        } else if (keyword == "network data") {
            part_ = Part::network;
        } else if (keyword == "noise data" || keyword == "end") {
            part_ = Part::end;
        }
    }

    /// Only the first option line counts.
    void readOptions(const std::string& options) {
        if (std::exchange(hasOptions_, true)) {
            return;
        }
        splitAtBlanks(options, words_);
        for (const std::string_view word : words_) {
            if (const Label label = labelOfUnit(word); label.role == Role::frequency) {
                hertz_ = label.unit.value_or(1);
            } else if (word == "ri" || word == "ma" || word == "db") {
                form_ = word.front();
            } else if (word == "y" || word == "z" || word == "g" || word == "h") {
                fail("holds other parameters than S; export S-parameters");
            } else if (word != "s" && word != "r" && word.find_first_of("0123456789") > 1) {
                fail(fmt::format("{} is no option; write a line such as \"# GHz S RI R 50\", and "
                                 "start a comment with !",
                                 inQuotes(word)));
            }
        }
    }

    /// The ports that the wave leaves and enters, from 0.
    std::pair<std::int64_t, std::int64_t> choosePorts() {
        std::string& name = sweep_.parameter;
        if (name.empty()) {
            name = ports_ > 1 ? "S21" : "S11";
        }
        const std::string_view both =
            std::string_view(name).substr(name.find_first_of("sS") == 0 ? 1 : 0);
        const std::size_t gap = both.find_first_of(",_");
        const bool parted = gap != std::string_view::npos;
        const auto to = parseWhole(both.substr(0, parted ? gap : 1)).value_or(0);
        const auto from =
            parseWhole(both.substr(std::min(parted ? gap + 1 : 1, both.size()))).value_or(0);
        if (std::min(to, from) < 1 || std::max(to, from) > ports_) {
            refuse(sweep_.source,
                   fmt::format("has {} port(s), and so no {}; give --parameter, such as S11",
                               ports_, inQuotes(name)));
        }
        name = fmt::format("S{}{}{}", to, std::max(to, from) > 9 ? "," : "", from);
        return {to - 1, from - 1};
    }

    void beginData() {
        if (ports_ < 1 || ports_ > mostPorts) {
            fail("the number of ports is not known; give [Number of Ports] before the data, or "
                 "end the name with .s1p or .s2p");
        }
        if (!hasOptions_) {
            fail("data come before any option line; put one such as \"# GHz S RI R 50\" first, "
                 "and start a comment with !");
        }
        const auto [row, column] = choosePorts();
        const auto [low, high] = std::minmax(row, column);
        std::int64_t index = ports_ == 2 && byColumns_ ? column * 2 + row : row * ports_ + column;
        std::int64_t pairs = ports_ * ports_;
        if (matrix_ == "lower" || matrix_ == "upper") {
            pairs = ports_ * (ports_ + 1) / 2;
            index = matrix_ == "lower" ? high * (high + 1) / 2 + low
                                       : low * ports_ - low * (low + 1) / 2 + high;
        }
        wanted_ = static_cast<std::size_t>(1 + 2 * index);
        record_ = static_cast<std::size_t>(1 + 2 * pairs);
    }

    [[nodiscard]] double numberOf(std::string_view word) const {
        // Analysers set to some languages write decimal commas.
        const auto value = csv::parseNumber(word, word.find(',') < word.size() ? ',' : '.');
        const bool isZeroInDecibels = form_ == 'd' && next_ == wanted_ && value == -INFINITY;
        if (!value || !(std::isfinite(*value) || isZeroInDecibels)) {
            fail(inQuotes(word) + " is not a finite number; put spaces between numbers, and "
                                  "start a comment with !");
        }
        return *value;
    }

    [[nodiscard]] Complex valueOf(double first, double second) const {
        if (form_ == 'r') {
            return Complex(std::complex(first, second));
        }
        const double size = form_ == 'd' ? std::pow(10, first / 20) : first;
        return Complex(size * std::polar(1.0, second * degree));
    }

    void readNumbers(std::string_view line) {
        if (record_ == 0) {
            beginData();
        }
        splitAtBlanks(line, words_);
        if (next_ == 0) {
            const double frequency = numberOf(words_.front()) * hertz_;
            if (ports_ == 2 && words_.size() == noiseNumbers && !hasKeywords_ &&
                !sweep_.frequency.empty() && frequency <= sweep_.frequency.back()) {
                part_ = Part::end;
                return;
            }
            sweep_.frequency.push_back(frequency);
        }
        // Each frequency starts a line, so a lost number shows by the next one.
        if (next_ + words_.size() > record_) {
            fail(fmt::format("does not end where a frequency's {} numbers do, as {} port(s) have; "
                             "look for a missing or extra number here and in the line before",
                             record_, ports_));
        }
        for (const std::string_view word : words_) {
            if (next_ == wanted_) {
                first_ = numberOf(word);
            } else if (next_ == wanted_ + 1) {
                sweep_.samples.push_back(valueOf(first_, numberOf(word)));
            }
            next_ = (next_ + 1) % record_;
        }
    }

    Recording finish() {
        sweep_.length = sweep_.frequency.size();
        if (sweep_.length == 0) {
            refuse(sweep_.source, "holds no network data; save the sweep again");
        }
        if (next_ != 0) {
            refuse(sweep_.source, "ends within the numbers of a frequency; copy or save it again");
        }
        if (declared_ && *declared_ != std::ssize(sweep_.frequency)) {
            refuse(sweep_.source, fmt::format("declares {} frequencies and holds {}; copy or save "
                                              "it again",
                                              *declared_, sweep_.length));
        }
        sweep_.places = placesOf(place_, 1);
        return std::move(sweep_);
    }

    Recording sweep_;
    std::vector<Scale> place_;
    std::vector<std::string_view> words_;
    std::size_t line_ = 1;
    Part part_ = Part::header;
    bool hasKeywords_ = false;
    bool hasOptions_ = false;

    std::int64_t ports_;
    std::optional<std::int64_t> declared_;
    double hertz_ = 1e9;
    /// The first letter of RI, MA or DB.
    char form_ = 'm';
    bool byColumns_ = true;
    std::string matrix_;

    /// The numbers of one frequency, and the places among them of the parameter and of the next.
    std::size_t record_ = 0;
    std::size_t wanted_ = 0;
    std::size_t next_ = 0;
    double first_ = 0;
};

} // namespace

bool isTouchstoneFile(const fs::path& file) {
    return portsInName(file) || lowerCase(file.extension().string()) == ".ts";
}

Recording readTouchstone(const fs::path& file, const std::string& parameter) {
    return Parser(file, parameter).parse(readFile(file, largestMiB, "a Touchstone file"));
}

} // namespace cw::scan
