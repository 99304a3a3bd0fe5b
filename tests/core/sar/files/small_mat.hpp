#pragma once

#include "core/io/hdf5.hpp"

#include <matio.h>

#include <array>

namespace cw::test {

/// A Gotcha file of three frequencies and two pulses, in double.
struct SmallMat {
    std::vector<double> real{1, 2, 3, 4, 5, 6};
    std::vector<double> imaginary{-1, -2, -3, -4, -5, -6};
    std::vector<double> frequency{1e9, 2e9, 3e9};
    std::vector<double> coordinate{100, 200};
    const char* variable = "data";
    std::array<const char*, 5> fields{"fp", "freq", "x", "y", "z"};

    void save(const std::filesystem::path& path, mat_ft version = MAT_FT_MAT5,
              matio_compression compression = MAT_COMPRESSION_NONE) {
        const auto held = hdf5::lock();
        const auto matrix = [](std::array<std::size_t, 2> shape, void* values, int flags) {
            return Mat_VarCreate(nullptr, MAT_C_DOUBLE, MAT_T_DOUBLE, 2, shape.data(), values,
                                 flags);
        };
        std::array<std::size_t, 2> single{1, 1};
        matvar_t* data = Mat_VarCreateStruct(variable, 2, single.data(), fields.data(), 5);
        mat_complex_split_t parts{real.data(), imaginary.data()};
        Mat_VarSetStructFieldByIndex(data, 0, 0, matrix({3, 2}, &parts, MAT_F_COMPLEX));
        Mat_VarSetStructFieldByIndex(data, 1, 0,
                                     matrix({frequency.size(), 1}, frequency.data(), 0));
        for (const std::size_t field : {2, 3, 4}) {
            Mat_VarSetStructFieldByIndex(data, field, 0,
                                         matrix({1, coordinate.size()}, coordinate.data(), 0));
        }
        mat_t* file = Mat_CreateVer(path.c_str(), nullptr, version);
        Mat_VarWrite(file, data, compression);
        Mat_Close(file);
        Mat_VarFree(data);
    }
};

} // namespace cw::test
