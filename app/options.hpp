#pragma once

#include "core/run/backends.hpp"

#include <optional>
#include <string>
#include <vector>

namespace cw::app {

enum class Command {
    window,
    run,
    sweep,
    focus,
    detect,
    search,
    rcs,
    decode,
    replay,
    info,
    examples,
    bench
};

/// An option that stands for a field, as `--spacing` does for image.spacing.
struct Shorthand {
    std::string option;
    std::string key;
    std::string text;
    /// A field of a list is set in a new item, and not in all that there are.
    bool addsItem = false;
};

struct ReplayOptions {
    std::string to;
    std::string interface = "lo";
    /// Bits of payload a second; 0 follows the packets' own times.
    double rate = 0;
    double speed = 1;
    /// In seconds; 0 goes on to the end.
    double duration = 0;
    /// Shares of the packets.
    double loss = 0;
    double reorder = 0;
};

struct Options {
    Command command = Command::window;
    /// Files, or the names of examples or benchmarks.
    std::vector<std::string> inputs;
    std::vector<std::string> outputs;
    std::vector<Shorthand> shorthands;
    std::vector<std::string> assignments;
    std::vector<std::string> products;
    BackendChoice backend = BackendChoice::automatic;
    int threads = 0;
    std::size_t memory = 0;
    bool json = false;
    bool quiet = false;
    /// Which of a run's results its figures show: a number from 1, or words of a title.
    std::string figure;
    bool polar = false;
    std::string screenshot;
    std::string thumbnail;
    /// Which of the run's plots and images the thumbnail shows, from 1.
    int image = 1;
    bool listFields = false;
    int repeat = 5;
    std::string benchMesh;
    /// Of a sweep, each as KEY=VALUES.
    std::vector<std::string> varied;
    std::vector<std::string> drawn;
    int count = 0;
    std::vector<std::string> metrics;
    ReplayOptions replay;
};

/// Returns nothing once it has answered --help or --version. Throws InputError.
std::optional<Options> parseCommandLine(int argc, const char* const* argv);

} // namespace cw::app
