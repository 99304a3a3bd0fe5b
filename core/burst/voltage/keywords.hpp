#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <string_view>

namespace cw::burst {

/// The values of a text header. What is missing or malformed throws InputError.
class Keywords {
public:
    explicit Keywords(std::filesystem::path file) : file_(std::move(file)) {}

    /// The first value of a key counts. An empty or "unset" one is none.
    void add(std::string_view key, std::string_view value);

    [[nodiscard]] bool has(const std::string& key) const { return values_.contains(key); }
    /// Empty if it is missing.
    [[nodiscard]] std::string text(const std::string& key) const;
    /// Nothing if it is missing or no number.
    [[nodiscard]] std::optional<double> ifNumber(const std::string& key) const;
    [[nodiscard]] double number(const std::string& key, double least, double most) const;
    [[nodiscard]] std::int64_t whole(const std::string& key, double least, double most,
                                     std::optional<std::int64_t> otherwise = {}) const;

    /// "FILE: KEY is VALUE, problem".
    [[noreturn]] void refuse(const std::string& key, std::string_view problem) const;

private:
    std::filesystem::path file_;
    std::map<std::string, std::string> values_;
};

} // namespace cw::burst
