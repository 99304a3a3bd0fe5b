#include "core/io/file_type.hpp"

#include "core/io/hdf5.hpp"
#include "core/io/sigmf.hpp"
#include "core/io/signature.hpp"
#include "core/scenario/words.hpp"

namespace cw {

namespace fs = std::filesystem;

FileType typeOf(const fs::path& file) {
    const std::string extension = lowerCase(file.extension().string());
    if (isSigmfFile(file) || extension == ".sigmf") {
        return FileType::sigmf;
    }
    if (extension == ".npy" || extension == ".npz" || fileStartsWith(file, "\x93NUMPY")) {
        return FileType::npy;
    }
    const bool isHdf5 = extension == ".h5" || extension == ".hdf5" || extension == ".mat" ||
                        hdf5::hasSignature(file);
    return isHdf5 ? FileType::hdf5 : FileType::raw;
}

std::string formatOfExtension(const fs::path& file) {
    // The names that GNU Radio and UHD use.
    const std::map<std::string, std::string> others{{".cfile", "cf32"},
                                                    {".fc32", "cf32"},
                                                    {".fc64", "cf64"},
                                                    {".sc16", "cs16"},
                                                    {".sc8", "cs8"}};
    const std::string extension = lowerCase(file.extension().string());
    for (const char* name : rawFormatNames) {
        if (extension == std::string(".") + name) {
            return name;
        }
    }
    return others.contains(extension) ? others.at(extension) : "";
}

SampleFormat rawFormatNamed(const std::string& name, std::endian order) {
    using Number = SampleFormat::Number;
    const Number integer = name[1] == 's' ? Number::signedInteger : Number::unsignedInteger;
    return {name[1] == 'f' ? Number::floating : integer, std::stoul(name.substr(2)) / 8,
            name[0] == 'c', order, true};
}

} // namespace cw
