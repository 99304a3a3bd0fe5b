#pragma once

#include "core/base/axis.hpp"
#include "core/io/hdf5.hpp"

namespace cw::hdf5 {

struct Dimension {
    const char* label;
    std::size_t size;
    const Dataset* scale = nullptr;
};

/// A new file whose datasets have units, labelled axes, and room set aside on the disk.
struct Writer {
    explicit Writer(const std::filesystem::path& path) : output(path), file(File::create(output)) {}

    Dataset create(const std::string& name, Element element, const char* units,
                   const std::vector<Dimension>& dimensions);

    /// T is Complex, double or Vec3.
    template <class T>
    Dataset store(const std::string& name, const std::vector<T>& values, const char* units,
                  const std::vector<Dimension>& dimensions) {
        const Element element = std::is_same_v<T, Complex> ? Element::complex64 : Element::float64;
        Dataset dataset = create(name, element, units, dimensions);
        if (!values.empty()) {
            dataset.write(dataset.whole(), std::as_bytes(std::span(values)));
        }
        return dataset;
    }

    Dataset storeAxis(const std::string& group, const char* label, const Axis& axis,
                      const char* units);

    AtomicFile output;
    File file;
};

} // namespace cw::hdf5
