#pragma once

#include "core/transponder/signal.hpp"
#include "core/transponder/traffic.hpp"

namespace cw::transponder {

std::vector<Format> outputFormats();
std::vector<std::string> outputProducts();
bool isSampleFile(const std::filesystem::path& file);

/// The context's datasets, which threads of their own write as the run goes. They appear on
/// commit().
class Outputs {
public:
    /// Throws InputError if the files cannot hold the products.
    Outputs(const Scenario& scenario, const SignalInfo& signal, const RunContext& context);
    ~Outputs();

    void addSamples(std::span<const std::byte> samples);
    void addReplies(std::span<const HeardReply> replies);
    void addAircraft(std::span<const Aircraft> aircraft);
    void commit(std::span<const Aircraft> truth, std::span<const Figure> figures);

private:
    class Files;
    std::unique_ptr<Files> files_;
};

} // namespace cw::transponder
