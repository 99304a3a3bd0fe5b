#include "core/io/hdf5_writer.hpp"

namespace cw::hdf5 {

Dataset Writer::create(const std::string& name, Element element, const char* units,
                       const std::vector<Dimension>& dimensions) {
    static_assert(sizeof(Complex) == sizeof(double));
    std::uint64_t bytes = element == Element::float32 ? sizeof(float) : sizeof(double);
    Shape shape;
    for (const Dimension& dimension : dimensions) {
        shape.push_back(dimension.size);
        bytes *= dimension.size;
    }
    output.reserve(bytes);

    Dataset dataset = file.createDataset(name, element, shape);
    dataset.setAttribute("units", units);
    for (unsigned axis = 0; axis < dimensions.size(); ++axis) {
        dataset.setLabel(axis, dimensions[axis].label);
        if (dimensions[axis].scale != nullptr) {
            dataset.attachScale(axis, *dimensions[axis].scale);
        }
    }
    return dataset;
}

Dataset Writer::storeAxis(const std::string& group, const char* label, const Axis& axis,
                          const char* units) {
    std::vector<double> values(axis.count);
    for (std::size_t index = 0; index < axis.count; ++index) {
        values[index] = axis.at(index);
    }
    return store(group + '/' + label, values, units, {{label, axis.count}});
}

} // namespace cw::hdf5
