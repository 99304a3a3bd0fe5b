#include "core/run/output_check.hpp"

#include "core/io/atomic_file.hpp"

#include <algorithm>

namespace cw {
namespace {

namespace fs = std::filesystem;

/// Sees through links and other spellings, for files yet to be written too.
bool sameFile(const fs::path& a, const fs::path& b) {
    std::error_code error;
    if (a.empty() || b.empty() || fs::equivalent(a, b, error)) {
        return !a.empty() && !b.empty();
    }
    return fs::weakly_canonical(fs::absolute(a), error) ==
               fs::weakly_canonical(fs::absolute(b), error) &&
           !error;
}

} // namespace

std::vector<std::string> filesNamedBy(const Scenario& scenario) {
    std::vector<std::string> files;
    for (const Section& section : scenario.schema().sections) {
        for (const Field* field : section.fields) {
            if (field->type != FieldType::path && field->type != FieldType::paths) {
                continue;
            }
            for (std::size_t item = 0; item < scenario.items(section.key); ++item) {
                const Value& value = scenario.value(*field, item);
                if (const auto* paths = std::get_if<std::vector<std::string>>(&value)) {
                    files.insert(files.end(), paths->begin(), paths->end());
                } else if (const auto* path = std::get_if<std::string>(&value)) {
                    files.push_back(*path);
                }
            }
        }
    }
    return files;
}

void checkOutputs(const std::vector<std::string>& files, const std::vector<std::string>& inputs,
                  const Scenario& scenario) {
    const std::vector<std::string> named = filesNamedBy(scenario);
    for (auto file = files.begin(); file != files.end(); ++file) {
        const auto isThisFile = [&](const std::string& other) { return sameFile(*file, other); };
        if (std::ranges::any_of(inputs, isThisFile) || std::ranges::any_of(named, isThisFile)) {
            throw InputError(*file +
                             ": is an input, and would be overwritten; choose another name");
        }
        if (std::any_of(files.begin(), file, isThisFile)) {
            throw InputError(*file + ": is named twice as an output; name it once");
        }
        const AtomicFile trial(*file);
    }
}

} // namespace cw
