#include "core/run/output_check.hpp"

#include "core/burst/files/dump.hpp"
#include "core/io/atomic_file.hpp"
#include "core/io/hdf5_links.hpp"
#include "core/io/sigmf.hpp"

#include <fnmatch.h>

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

std::vector<fs::path> filesReadFor(const std::string& name) {
    std::vector<fs::path> files = filesBehind(name);
    std::ranges::copy(hdf5::linkedFiles(name), std::back_inserter(files));
    if (const auto sidecar = burst::sidecarOfDump(name)) {
        files.push_back(*sidecar);
    }
    std::error_code noFolder;
    for (const fs::directory_entry& file : fs::directory_iterator(name, noFolder)) {
        const auto matches = [&](const char* pattern) {
            return fnmatch(pattern, file.path().c_str(), FNM_CASEFOLD) == 0;
        };
        if (matches("*.csv") || matches("*.ts") || matches("*.s[0-9]*p")) {
            files.push_back(file);
        }
    }
    std::ranges::sort(files);
    return files;
}

void checkOutputs(const std::vector<std::string>& files, const std::vector<std::string>& inputs,
                  const Scenario& scenario) {
    std::vector<fs::path> read;
    for (const std::vector<std::string>& names : {inputs, filesNamedBy(scenario)}) {
        for (const std::string& name : names) {
            read.emplace_back(name == "-" ? "/dev/stdin" : name);
            std::ranges::copy(filesReadFor(name), std::back_inserter(read));
        }
    }
    std::vector<fs::path> written;
    for (const std::string& name : files) {
        std::ranges::copy(filesWrittenAs(name), std::back_inserter(written));
    }
    for (auto file = written.begin(); file != written.end(); ++file) {
        const auto isThisFile = [&](const fs::path& other) { return sameFile(*file, other); };
        if (std::ranges::any_of(read, isThisFile)) {
            throw InputError(file->string() +
                             ": is an input, and would be overwritten; choose another name");
        }
        if (std::any_of(written.begin(), file, isThisFile)) {
            throw InputError(file->string() + ": is named twice as an output; name it once");
        }
        const AtomicFile trial(*file);
    }
}

} // namespace cw
