#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace cw {

/// An element of an XmlDocument, which must outlive it.
///
/// A path is names joined by slashes, such as "Global/FxBand/FxMin", and is blind to namespaces.
/// It may end in an attribute, as in "Coef/@exponent1". The empty path is the element itself.
/// What is missing or malformed throws InputError, which names the file and the element.
class XmlElement {
public:
    [[nodiscard]] std::string name() const;
    /// Empty if there is none.
    [[nodiscard]] std::string namespaceName() const;

    [[nodiscard]] std::optional<XmlElement> find(std::string_view path) const;
    [[nodiscard]] XmlElement at(std::string_view path) const;
    /// Every match of the path's last name, under the first match of the rest.
    [[nodiscard]] std::vector<XmlElement> all(std::string_view path) const;

    /// Without the space around it.
    [[nodiscard]] std::string text(std::string_view path = {}) const;
    [[nodiscard]] std::string textOr(std::string_view path, std::string_view fallback) const;
    /// Finite.
    [[nodiscard]] double number(std::string_view path = {}) const;
    [[nodiscard]] std::int64_t whole(std::string_view path = {}) const;
    /// A whole number from `least` to `most`.
    [[nodiscard]] std::size_t count(std::string_view path, std::size_t least,
                                    std::size_t most) const;
    /// Throws "FILE: PATH/OF/ELEMENT problem".
    [[noreturn]] void refuse(std::string_view problem) const;

    // Building changes the document and not the handle. Each `add` appends a child and returns it.
    // NOLINTBEGIN(modernize-use-nodiscard): a leaf is seldom wanted back
    XmlElement add(std::string_view name) const;
    /// The text is escaped, and what XML cannot hold is replaced.
    XmlElement add(std::string_view name, std::string_view text) const;
    /// With the digits that read back exactly. Whole numbers have no point or exponent.
    XmlElement add(std::string_view name, double number) const;
    /// Sets an attribute, and returns this element.
    XmlElement with(std::string_view attribute, std::string_view text) const;
    XmlElement with(std::string_view attribute, std::size_t number) const;
    // NOLINTEND(modernize-use-nodiscard)

private:
    friend class XmlDocument;
    explicit XmlElement(void* node) : node_(node) {}

    void* node_;
};

class XmlDocument {
public:
    /// Reads nothing but `text`, and refuses a DOCTYPE, so that there are no entities.
    /// `source` names it in messages. Throws InputError.
    static XmlDocument parse(std::string_view text, const std::string& source);
    /// An empty root, whose namespace all elements share.
    XmlDocument(std::string_view rootName, std::string_view namespaceName);

    [[nodiscard]] XmlElement root() const;
    /// Indented UTF-8, with no declaration.
    [[nodiscard]] std::string toString() const;

private:
    explicit XmlDocument(void* document);

    std::unique_ptr<void, void (*)(void*)> document_;
};

} // namespace cw
