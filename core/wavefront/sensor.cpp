#include "core/wavefront/sensor.hpp"

#include "core/wavefront/fields.hpp"
#include "core/wavefront/rtms.hpp"

#include <fmt/format.h>

namespace cw::wavefront {
namespace {

Sensor customSensor(const Scenario& scenario, std::size_t item) {
    const Fields& f = fields();
    const auto count = [&](const Field& field) {
        return static_cast<int>(scenario.integer(field, item));
    };
    const Sensor sensor{.width = count(f.width),
                        .height = count(f.height),
                        .pixelBytes = scenario.word(f.bits, item) == "16" ? 2 : 4,
                        .packets = count(f.packets),
                        .extraBytes = count(f.extraBytes)};
    if (sensor.pixels() % sensor.packets != 0) {
        scenario.reject(f.packets,
                        fmt::format("{} packets cannot share {} pixels equally; give a divisor",
                                    sensor.packets, sensor.pixels()),
                        item);
    }
    if (packetBytesOf(sensor) > stream::largestPacket) {
        scenario.reject(f.packets,
                        fmt::format("gives packets of {} bytes, and UDP carries {}; give more",
                                    packetBytesOf(sensor), stream::largestPacket),
                        item);
    }
    if (sensor.extraBytes % sensor.pixelBytes != 0) {
        scenario.reject(f.extraBytes,
                        fmt::format("must be a multiple of a pixel's {} bytes", sensor.pixelBytes),
                        item);
    }
    return sensor;
}

} // namespace

std::vector<Sensor> sensorsOf(const Scenario& scenario) {
    const Fields& f = fields();
    std::vector<Sensor> sensors;
    for (std::size_t item = 0; item < scenario.items(sensorSection); ++item) {
        const auto model = chosen<std::size_t>(scenario, f.model, item);
        Sensor sensor =
            model < sensorModels.size() ? sensorModels.at(model) : customSensor(scenario, item);
        sensor.id = static_cast<std::uint16_t>(
            scenario.isAuto(f.id, item) ? std::ssize(sensors) + 1 : scenario.integer(f.id, item));
        if (std::ranges::count(sensors, sensor.id, &Sensor::id) > 0) {
            scenario.reject(
                f.id, fmt::format("{} is an earlier sensor's too; give each its own", sensor.id),
                item);
        }
        sensors.push_back(sensor);
    }
    return sensors;
}

} // namespace cw::wavefront
