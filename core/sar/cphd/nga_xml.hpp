#pragma once

// The XML types that NGA's CPHD and SICD share. Readers throw InputError.

#include "core/geometry/geodetic.hpp"
#include "core/io/xml.hpp"
#include "core/sar/collection.hpp"

namespace cw::sar::nga {

/// The sum of coefficient[i][j] x^i y^j. Rows are equally long.
struct Polynomial2 {
    std::vector<std::vector<double>> coefficient{{0.0}};

    [[nodiscard]] double operator()(double x, double y) const;
};

Vec3 readXyz(XmlElement element);
/// From Lat and Lon in degrees, and HAE if it is there.
Geodetic readLatLon(XmlElement element);
/// Coefficients from the constant up.
std::vector<double> readPolynomial(XmlElement element);
Polynomial2 readPolynomial2(XmlElement element);
/// An xs:dateTime, taken as UTC unless it names a zone. Nothing if it is malformed.
std::optional<Instant> parseDateTime(const std::string& text);

void addCount(XmlElement parent, std::string_view name, std::size_t count);
void addXyz(XmlElement parent, std::string_view name, Vec3 value);
/// Returns the new element, for its index.
XmlElement addLatLon(XmlElement parent, std::string_view name, Geodetic place);
/// A child with ECF and LLH, as the SCP and the IARP have.
void addEarthPoint(XmlElement parent, std::string_view name, Vec3 position);
void addPolynomial(XmlElement parent, std::string_view name, std::span<const double> coefficients);
void addPolynomial(XmlElement parent, std::string_view name, const Polynomial2& polynomial);
/// X, Y and Z polynomials.
void addPolynomial(XmlElement parent, std::string_view name, std::span<const Vec3> coefficients);
/// To the microsecond.
std::string formatDateTime(Instant instant);

/// CPHD's CollectionID or SICD's CollectionInfo, as far as Classification, with usual values for
/// what is not known. A mode outside the standards' list is kept as the ModeID.
XmlElement addCollectionInfo(XmlElement parent, std::string_view name,
                             const Circumstances& circumstances, bool bistatic);

} // namespace cw::sar::nga
