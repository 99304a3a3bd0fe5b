#include "core/io/xml.hpp"

#include "core/base/error.hpp"
#include "core/io/whole_number.hpp"
#include "core/scenario/words.hpp"

#include <fmt/format.h>
#include <libxml/parser.h>
#include <libxml/tree.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <libxml/chvalid.h>
#include <libxml/parserInternals.h>
#include <limits>
#include <span>
#include <utility>

namespace cw {
namespace {

xmlNode* nodeOf(void* handle) {
    return static_cast<xmlNode*>(handle);
}

std::string_view viewOf(const xmlChar* text) {
    return text == nullptr ? "" : reinterpret_cast<const char*>(text);
}

const xmlChar* charsOf(const std::string& text) {
    return reinterpret_cast<const xmlChar*>(text.c_str());
}

/// XML has no place for control characters, nor for bytes that are not UTF-8.
std::string storable(std::string_view text) {
    std::string kept;
    while (!text.empty()) {
        auto size = static_cast<int>(std::min<std::size_t>(text.size(), 4));
        const int code = xmlGetUTF8Char(reinterpret_cast<const xmlChar*>(text.data()), &size);
        if (code >= 0 && xmlIsCharQ(code) && code != '\r') {
            // Encoded anew, as the decoder lets overlong forms pass.
            std::array<xmlChar, 5> bytes{};
            xmlCopyCharMultiByte(bytes.data(), code);
            kept += viewOf(bytes.data());
        } else {
            kept += code >= 0 && code < ' ' ? ' ' : '?';
        }
        text.remove_prefix(std::max(size, 1));
    }
    return kept;
}

/// The first from `node` on. libxml2 lays out attributes as nodes.
xmlNode* nextNamed(xmlNode* node, std::string_view name) {
    while (node != nullptr && (viewOf(node->name) != name || (node->type != XML_ELEMENT_NODE &&
                                                              node->type != XML_ATTRIBUTE_NODE))) {
        node = node->next;
    }
    return node;
}

/// XML allows a plus sign, and from_chars does not.
std::string_view withoutPlus(std::string_view text) {
    return text.starts_with('+') ? text.substr(1) : text;
}

void initialise() {
    [[maybe_unused]] static const bool once = (xmlInitParser(), true);
}

xmlDoc* newDocument() {
    initialise();
    return xmlNewDoc(charsOf("1.0"));
}

} // namespace

std::string XmlElement::name() const {
    return std::string(viewOf(nodeOf(node_)->name));
}

std::string XmlElement::namespaceName() const {
    const xmlNs* space = nodeOf(node_)->ns;
    return std::string(space == nullptr ? "" : viewOf(space->href));
}

std::optional<XmlElement> XmlElement::find(std::string_view path) const {
    xmlNode* node = nodeOf(node_);
    while (node != nullptr && !path.empty()) {
        const std::string_view step = path.substr(0, path.find('/'));
        node = step.starts_with('@') ? nextNamed(nodeOf(node->properties), step.substr(1))
                                     : nextNamed(node->children, step);
        path.remove_prefix(std::min(step.size() + 1, path.size()));
    }
    return node == nullptr ? std::nullopt : std::optional(XmlElement(node));
}

XmlElement XmlElement::at(std::string_view path) const {
    if (const auto found = find(path)) {
        return *found;
    }
    refuse(fmt::format("has no {}; write the file again with it", path));
}

std::vector<XmlElement> XmlElement::all(std::string_view path) const {
    std::vector<XmlElement> matches;
    const auto first = find(path);
    for (xmlNode* node = first ? nodeOf(first->node_) : nullptr; node != nullptr;
         node = nextNamed(node->next, viewOf(node->name))) {
        matches.push_back(XmlElement(node));
    }
    return matches;
}

std::string XmlElement::text(std::string_view path) const {
    const std::unique_ptr<xmlChar, xmlFreeFunc> content(xmlNodeGetContent(nodeOf(at(path).node_)),
                                                        xmlFree);
    return std::string(trimmed(viewOf(content.get())));
}

std::string XmlElement::textOr(std::string_view path, std::string_view fallback) const {
    return find(path) ? text(path) : std::string(fallback);
}

double XmlElement::number(std::string_view path) const {
    const std::string written = text(path);
    const std::string_view digits = withoutPlus(written);
    double value = 0;
    const auto [rest, error] = std::from_chars(digits.begin(), digits.end(), value);
    if (error != std::errc{} || rest != digits.end() || !std::isfinite(value)) {
        at(path).refuse(fmt::format("is {}, but must be a finite number", inQuotes(written)));
    }
    return value;
}

std::int64_t XmlElement::whole(std::string_view path) const {
    const std::string written = text(path);
    if (const auto value = parseWhole(withoutPlus(written))) {
        return *value;
    }
    at(path).refuse(fmt::format("is {}, but must be a whole number", inQuotes(written)));
}

std::size_t XmlElement::count(std::string_view path, std::size_t least, std::size_t most) const {
    const std::int64_t value = whole(path);
    if (std::cmp_less(value, least) || std::cmp_greater(value, most)) {
        at(path).refuse(fmt::format("is {}, but must be from {} to {}", value, least, most));
    }
    return static_cast<std::size_t>(value);
}

void XmlElement::refuse(std::string_view problem) const {
    std::string path = name();
    for (const xmlNode* node = nodeOf(node_)->parent;
         node != nullptr && node->type == XML_ELEMENT_NODE; node = node->parent) {
        path = fmt::format("{}/{}", viewOf(node->name), path);
    }
    throw InputError(fmt::format("{}: {} {}", viewOf(nodeOf(node_)->doc->URL), path, problem));
}

XmlElement XmlElement::add(std::string_view name) const {
    return XmlElement(xmlNewChild(nodeOf(node_), nullptr, charsOf(std::string(name)), nullptr));
}

XmlElement XmlElement::add(std::string_view name, std::string_view text) const {
    return XmlElement(xmlNewTextChild(nodeOf(node_), nullptr, charsOf(std::string(name)),
                                      charsOf(storable(text))));
}

XmlElement XmlElement::add(std::string_view name, double number) const {
    const auto exact = asWhole(number);
    return add(name, exact ? fmt::to_string(*exact) : fmt::to_string(number));
}

XmlElement XmlElement::with(std::string_view attribute, std::string_view text) const {
    xmlSetProp(nodeOf(node_), charsOf(std::string(attribute)), charsOf(storable(text)));
    return *this;
}

XmlElement XmlElement::with(std::string_view attribute, std::size_t number) const {
    return with(attribute, fmt::to_string(number));
}

XmlDocument::XmlDocument(void* document)
    : document_(document, [](void* owned) { xmlFreeDoc(static_cast<xmlDoc*>(owned)); }) {}

XmlDocument::XmlDocument(std::string_view rootName, std::string_view namespaceName)
    : XmlDocument(newDocument()) {
    auto* document = static_cast<xmlDoc*>(document_.get());
    xmlNode* top = xmlNewDocNode(document, nullptr, charsOf(std::string(rootName)), nullptr);
    xmlSetNs(top, xmlNewNs(top, charsOf(std::string(namespaceName)), nullptr));
    xmlDocSetRootElement(document, top);
}

XmlDocument XmlDocument::parse(std::string_view text, const std::string& source) {
    initialise();
    const std::unique_ptr<xmlParserCtxt, void (*)(xmlParserCtxt*)> parser(xmlNewParserCtxt(),
                                                                          xmlFreeParserCtxt);
    parser->sax->internalSubset = [](void* context, const xmlChar*, const xmlChar*,
                                     const xmlChar*) {
        xmlStopParser(static_cast<xmlParserCtxt*>(context));
    };
    const auto size = std::min<std::size_t>(text.size(), std::numeric_limits<int>::max());
    const std::span bytes(text.begin(), size);
    xmlDoc* parsed =
        xmlCtxtReadMemory(parser.get(), bytes.data(), static_cast<int>(size), nullptr, nullptr,
                          XML_PARSE_NONET | XML_PARSE_NOERROR | XML_PARSE_NOWARNING);
    XmlDocument document(parsed);
    if (parser->errNo == XML_ERR_USER_STOP) {
        throw InputError(source + ": its XML has a DOCTYPE, which is never read; remove it");
    }
    if (parsed == nullptr || xmlDocGetRootElement(parsed) == nullptr) {
        const xmlError* error = xmlCtxtGetLastError(parser.get());
        const bool known = error != nullptr && error->message != nullptr;
        throw InputError(fmt::format(
            "{}: its XML is damaged at line {} ({}); write or copy the file again", source,
            known ? error->line : 1, known ? trimmed(error->message) : "it is empty"));
    }
    parsed->URL = xmlStrdup(charsOf(source));
    return document;
}

XmlElement XmlDocument::root() const {
    return XmlElement(xmlDocGetRootElement(static_cast<xmlDoc*>(document_.get())));
}

std::string XmlDocument::toString() const {
    const std::unique_ptr<xmlBuffer, void (*)(xmlBuffer*)> buffer(xmlBufferCreate(), xmlBufferFree);
    xmlNodeDump(buffer.get(), static_cast<xmlDoc*>(document_.get()), nodeOf(root().node_), 0, 1);
    return std::string(viewOf(xmlBufferContent(buffer.get())));
}

} // namespace cw
