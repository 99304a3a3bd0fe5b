#include "core/burst/fields/rsp.hpp"

#include "core/scenario/section_builder.hpp"

namespace cw::burst {

void declare(RspFields& f, const Field& source, SectionBuilder s) {
    s.add(f.parset, "parset", "Parset", FieldType::path, "",
          "NenuFAR's plan of the observation, which gives the lanes and the sub-bands.");
    s.add(f.beam, "beam", "Beam", FieldType::text, "auto",
          "Numbers from 0, or all. Several beams are joined, and their power is averaged where "
          "they share sub-bands. Auto is a parset's first that is on, and without a parset all.");
    s.add(f.subbands, "subbands", "Sub-bands", FieldType::text, "",
          "Of the beamlets from lane 0 on, as in 12..499 or 4*230..421. One number is the first of "
          "consecutive ones. A new beam begins where one comes again. A station's packets need "
          "this or a parset.");
    s.integer(f.zone, "zone", "Nyquist zone", {}, {1, 3},
              "Sub-band n lies at (zone - 1 + n / 512) times half the clock. Auto is 1 for "
              "NenuFAR, and 2 for a simulated LOFAR.");
    s.choice(f.station, "station", "Station", {"auto", "nenufar", "lofar"},
             "It sets the order of a packet's samples. Auto goes by a file's headers, and is "
             "NenuFAR otherwise.");
    s.flag(
        f.mirrored, "mirrored", "Mirrored", false,
        "The frequency falls within each beamlet, as when real and imaginary parts are swapped.");
    s.integer(f.lanes, "lanes", "Lanes", {}, {1, 32},
              "The series of packets, each with beamlets of its own. Auto is 4.");
    s.add(f.laneNumbers, "lane_numbers", "Lane numbers", FieldType::text, "",
          "As the headers have them, such as 0, 2. If empty, they count from 0.");
    s.integer(f.beamlets, "beamlets", "Beamlets", {}, {1, 4095},
              "In each lane. Auto is 192 for NenuFAR, and 61, 122 or 244 for LOFAR, by the bits.");
    s.integer(f.blocks, "blocks", "Blocks", {}, {1, 255},
              "The samples of a beamlet in one packet. Auto is 64 over the bits for NenuFAR, and "
              "16 for LOFAR.");
    s.integer(f.bits, "bits", "Bits", {}, {4, 16},
              "Of each number: 4, 8 or 16. Auto is 16 for NenuFAR, which with its other defaults "
              "makes 9.6 Gbit/s, and 8 for LOFAR.");
    s.quantity(f.clock, "clock", "Clock", Unit::hertz, {}, {160e6, 200e6},
               "160 MHz or 200 MHz. Auto is 200 MHz.");
    s.integer(f.stationId, "station_id", "Station number", {}, {0, 65535},
              "Packets of any other station are skipped. Auto takes all.");
    // Files tell these themselves.
    for (Field* field :
         {&f.lanes, &f.laneNumbers, &f.beamlets, &f.blocks, &f.bits, &f.clock, &f.stationId}) {
        field->when = {&source, {"simulation", "loopback", "udp", "dpdk"}};
    }
}

} // namespace cw::burst
