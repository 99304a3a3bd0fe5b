#pragma once

#include <filesystem>
#include <string>

namespace cw {

/// The file chirpwright-NAME.so, beside the program or in its library folder. It is never unloaded,
/// since objects and exceptions that it made can outlive their user. Failures are
/// std::runtime_error, and call it `title`.
class Module {
public:
    /// Only finds it. `needs` is what building it takes.
    Module(const std::string& name, std::string title, const std::string& needs);

    [[nodiscard]] void* load(const char* symbol) const;

private:
    std::string title_;
    std::filesystem::path path_;
};

} // namespace cw
