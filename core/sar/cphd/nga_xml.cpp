#include "core/sar/cphd/nga_xml.hpp"

#include <fmt/format.h>

#include <ctime>
#include <ranges>

namespace cw::sar::nga {
namespace {

constexpr std::size_t highestOrder = 64;

std::string orElse(const std::string& text, const char* fallback) {
    return text.empty() ? fallback : text;
}

} // namespace

double Polynomial2::operator()(double x, double y) const {
    double sum = 0;
    for (const std::vector<double>& row : coefficient | std::views::reverse) {
        double inY = 0;
        for (const double term : row | std::views::reverse) {
            inY = inY * y + term;
        }
        sum = sum * x + inY;
    }
    return sum;
}

Vec3 readXyz(XmlElement element) {
    return {element.number("X"), element.number("Y"), element.number("Z")};
}

Geodetic readLatLon(XmlElement element) {
    return {element.number("Lat") * degree, element.number("Lon") * degree,
            element.find("HAE") ? element.number("HAE") : 0};
}

std::vector<double> readPolynomial(XmlElement element) {
    std::vector<double> coefficients(element.count("@order1", 0, highestOrder) + 1);
    for (const XmlElement term : element.all("Coef")) {
        coefficients[term.count("@exponent1", 0, coefficients.size() - 1)] = term.number();
    }
    return coefficients;
}

Polynomial2 readPolynomial2(XmlElement element) {
    const std::size_t inX = element.count("@order1", 0, highestOrder);
    const std::size_t inY = element.count("@order2", 0, highestOrder);
    Polynomial2 polynomial{std::vector(inX + 1, std::vector<double>(inY + 1))};
    for (const XmlElement term : element.all("Coef")) {
        polynomial.coefficient[term.count("@exponent1", 0, inX)][term.count("@exponent2", 0, inY)] =
            term.number();
    }
    return polynomial;
}

std::optional<Instant> parseDateTime(const std::string& text) {
    std::tm clock{};
    const char* rest = strptime(text.c_str(), "%Y-%m-%dT%H:%M:%S", &clock);
    // Instant spans 292 years either side of 1970.
    if (rest == nullptr || std::abs(clock.tm_year - 70) > 280) {
        return std::nullopt;
    }
    double seconds = 0;
    if (*rest == '.') {
        ++rest;
        for (double place = 0.1; *rest >= '0' && *rest <= '9'; place /= 10, ++rest) {
            seconds += place * (*rest - '0');
        }
    }
    std::tm zone{};
    if (*rest != '\0' && strptime(rest, "%z", &zone) == nullptr) {
        return std::nullopt;
    }
    return later(Instant(std::chrono::seconds(timegm(&clock) - zone.tm_gmtoff)), seconds);
}

void addCount(XmlElement parent, std::string_view name, std::size_t count) {
    parent.add(name, std::to_string(count));
}

void addXyz(XmlElement parent, std::string_view name, Vec3 value) {
    const XmlElement element = parent.add(name);
    element.add("X", value.x);
    element.add("Y", value.y);
    element.add("Z", value.z);
}

XmlElement addLatLon(XmlElement parent, std::string_view name, Geodetic place) {
    const XmlElement element = parent.add(name);
    element.add("Lat", place.latitude / degree);
    element.add("Lon", place.longitude / degree);
    return element;
}

void addEarthPoint(XmlElement parent, std::string_view name, Vec3 position) {
    const XmlElement element = parent.add(name);
    addXyz(element, "ECF", position);
    const Geodetic place = toGeodetic(wgs84, position);
    addLatLon(element, "LLH", place).add("HAE", place.height);
}

void addPolynomial(XmlElement parent, std::string_view name, std::span<const double> coefficients) {
    const XmlElement element = parent.add(name).with("order1", coefficients.size() - 1);
    for (std::size_t i = 0; i < coefficients.size(); ++i) {
        element.add("Coef", coefficients[i]).with("exponent1", i);
    }
}

void addPolynomial(XmlElement parent, std::string_view name, const Polynomial2& polynomial) {
    const auto& rows = polynomial.coefficient;
    const XmlElement element =
        parent.add(name).with("order1", rows.size() - 1).with("order2", rows.front().size() - 1);
    for (std::size_t i = 0; i < rows.size(); ++i) {
        for (std::size_t j = 0; j < rows[i].size(); ++j) {
            element.add("Coef", rows[i][j]).with("exponent1", i).with("exponent2", j);
        }
    }
}

void addPolynomial(XmlElement parent, std::string_view name, std::span<const Vec3> coefficients) {
    const XmlElement element = parent.add(name);
    for (const auto& [axis, part] : {std::pair{"X", &Vec3::x}, {"Y", &Vec3::y}, {"Z", &Vec3::z}}) {
        std::vector<double> along(coefficients.size());
        std::ranges::transform(coefficients, along.begin(), part);
        addPolynomial(element, axis, along);
    }
}

std::string formatDateTime(Instant instant) {
    using namespace std::chrono;
    const auto rounded = round<microseconds>(instant);
    const auto second = floor<seconds>(rounded);
    const std::string whole = formatInstant(second);
    return fmt::format("{}.{:06}Z", whole.substr(0, whole.find('.')), (rounded - second).count());
}

XmlElement addCollectionInfo(XmlElement parent, std::string_view name,
                             const Circumstances& circumstances, bool bistatic) {
    const XmlElement element = parent.add(name);
    const std::string collector = orElse(circumstances.collector, "Chirpwright");
    element.add("CollectorName", collector);
    if (bistatic) {
        element.add("IlluminatorName", collector);
    }
    element.add("CoreName", orElse(circumstances.coreName, "Unnamed"));
    element.add("CollectType", bistatic ? "BISTATIC" : "MONOSTATIC");
    const std::string mode = orElse(circumstances.mode, "SPOTLIGHT");
    const bool listed = mode == "SPOTLIGHT" || mode == "STRIPMAP" || mode == "DYNAMIC STRIPMAP";
    const XmlElement radarMode = element.add("RadarMode");
    radarMode.add("ModeType", listed ? mode : "DYNAMIC STRIPMAP");
    if (!listed) {
        radarMode.add("ModeID", mode);
    }
    element.add("Classification", orElse(circumstances.classification, "UNCLASSIFIED"));
    return element;
}

} // namespace cw::sar::nga
