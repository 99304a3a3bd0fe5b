#include "core/burst/fields/live.hpp"

#include "core/scenario/section_builder.hpp"

namespace cw::burst {

void declare(LiveFields& f, SectionBuilder s) {
    s.quantity(f.backlog, "backlog", "Backlog", Unit::second, 20, {1, 1e5},
               "How far the search may fall behind a live stream. Beyond that it skips to the "
               "present.");
    s.add(f.dumps, "dumps", "Folder for dumps", FieldType::path, "",
          "Where each candidate's raw voltages are written. Without it, none are.");
    s.quantity(f.dumpSnr, "dump_snr", "Dump from S/N", Unit::none, {}, {4, 1e6},
               "What a candidate has to reach for a dump. Auto is the search's threshold.");
    s.quantity(f.dumpMemory, "dump_memory", "Memory for dumps", Unit::byte, {}, {1024, 0x1p50},
               "Holds the latest packets until their candidates are known. Auto is what that "
               "takes, up to a quarter of the machine's memory.");
    s.quantity(f.dumpDisk, "dump_disk", "Disk for dumps", Unit::byte, {}, {1024, 0x1p60},
               "The most that a run's dumps may take. Auto is half of what is free at its start.");
    for (Field* field : {&f.dumpSnr, &f.dumpMemory, &f.dumpDisk}) {
        field->when = {&f.dumps};
    }
}

} // namespace cw::burst
