#include "core/cluster/member.hpp"

#include "core/io/file_cache.hpp"
#include "core/run/output_check.hpp"

#include <fmt/format.h>

namespace cw::cluster {

std::string identityOf(const Job& job) {
    std::string text =
        fmt::format("{}\n{}\n{}", CHIRPWRIGHT_VERSION, job.command, toToml(*job.scenario));
    for (const std::string& file : filesNamedBy(*job.scenario)) {
        text += fmt::format("{} ", FileStamp(file).size);
    }
    return text;
}

std::string identityOf(const Parts& parts) {
    return fmt::format("{} parts of {}", parts.count, parts.plan);
}

RunContext contextOfPart(const RunContext& whole) {
    RunContext context;
    context.backend = whole.backend;
    context.readPicture = whole.readPicture;
    context.memory = whole.memory;
    context.products = whole.products;
    context.stop = whole.stop;
    return context;
}

} // namespace cw::cluster
