#include "app/commands.hpp"
#include "app/interrupt.hpp"
#include "app/sharing.hpp"

#include <tbb/global_control.h>

#include <csignal>
#include <cstdio>

namespace {

using namespace cw::app;

/// Such a file may have a whole header, and would then pass for a shorter one.
void refuseUnfinished(const std::string& input) {
    if (const std::string name = std::filesystem::path(input).filename();
        name.starts_with("chirpwright-") && name.ends_with(".part")) {
        throw cw::InputError(input +
                             ": is an unfinished output; if no run is writing it, delete it");
    }
}

int dispatch(const Options& options, const Membership& member) {
    std::ranges::for_each(options.inputs, refuseUnfinished);
    // Laying out a scene is threaded too, outside any back end.
    std::optional<tbb::global_control> threadLimit;
    if (options.threads > 0) {
        threadLimit.emplace(tbb::global_control::max_allowed_parallelism, options.threads);
    }
    switch (options.command) {
    case Command::window:
        return windowCommand(options);
    case Command::run:
    case Command::focus:
    case Command::detect:
    case Command::search:
    case Command::rcs:
    case Command::decode:
        runCommand(options, member);
        break;
    case Command::replay:
        replayCommand(options);
        break;
    case Command::sweep:
        sweepCommand(options, member);
        break;
    case Command::info:
        infoCommand(options);
        break;
    case Command::examples:
        examplesCommand(options);
        break;
    case Command::bench:
        benchCommand(options);
        break;
    }
    return 0;
}

} // namespace

int main(int argc, char** argv) {
    // Past a file-size limit a write then fails, and its unfinished file is removed.
    std::signal(SIGXFSZ, SIG_IGN);
    Membership member;
    int status = 0;
    try {
        if (std::optional<Options> options = parseCommandLine(argc, argv)) {
            member = join(*options);
            status = dispatch(*options, member);
        }
        if (std::fflush(stdout) != 0 || std::ferror(stdout) != 0) {
            return fail(member, "cannot write to standard output", 1);
        }
    } catch (const cw::Dismissed&) {
        status = 0;
    } catch (const cw::InputError& error) {
        return fail(member, error.what(), 2);
    } catch (const cw::Cancelled& error) {
        return fail(member, error.what(), Interrupt::exitStatus);
    } catch (const std::bad_alloc&) {
        return fail(member, "out of memory; give a smaller --memory, or make the job smaller", 1);
    } catch (const std::exception& error) {
        return fail(member, error.what(), 1);
    }
    if (member) {
        member->end();
    }
    return status;
}
