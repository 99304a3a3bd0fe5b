find_package(assimp REQUIRED)
find_package(Eigen3 REQUIRED)
find_package(fmt REQUIRED)
find_package(HDF5 REQUIRED COMPONENTS C HL)
find_package(nlohmann_json REQUIRED)
find_package(TBB REQUIRED)
find_library(PCAP_LIBRARY pcap REQUIRED)
find_package(PkgConfig REQUIRED)
pkg_check_modules(libraries REQUIRED IMPORTED_TARGET cfitsio fftw3f libhwy libxml-2.0 matio
  tomlplusplus)

# The CUDA module links only this part, which depends on nothing.
file(GLOB base_sources CONFIGURE_DEPENDS base/*.cpp)
add_library(chirpwright-base STATIC ${base_sources})

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
list(REMOVE_ITEM sources ${base_sources})
add_library(chirpwright-core STATIC ${sources})
target_compile_definitions(chirpwright-core PUBLIC CHIRPWRIGHT_VERSION="${PROJECT_VERSION}")
# Unoptimised, the engine is too slow under a sanitizer; the rest compiles faster that way.
target_compile_options(chirpwright-core PRIVATE $<$<CONFIG:Sanitized>:-O1>)
# GCC turns the loops that convert and check samples into vectors only from -O3, and not with
# headers that were precompiled below that.
set_source_files_properties(burst/files/spectra.cpp io/sample_format.cpp cpu/radar_unpacker.cpp
  PROPERTIES
  COMPILE_OPTIONS $<$<CONFIG:Release>:-O3> SKIP_PRECOMPILE_HEADERS ON)
target_precompile_headers(chirpwright-core PRIVATE ${standard_headers} <fmt/format.h>)
target_link_libraries(chirpwright-core
  PUBLIC chirpwright-base fmt::fmt TBB::tbb HDF5::HDF5 PkgConfig::libraries
  PRIVATE assimp::assimp hdf5::hdf5_hl Eigen3::Eigen nlohmann_json::nlohmann_json
    ${PCAP_LIBRARY} ${CMAKE_DL_LIBS})
include(${PROJECT_SOURCE_DIR}/cmake/EmbedExamples.cmake)

# Where the installed modules lie, seen from the program.
file(RELATIVE_PATH module_folder ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_LIBDIR}/chirpwright)
set_property(SOURCE io/module.cpp PROPERTY COMPILE_DEFINITIONS CHIRPWRIGHT_MODULE_FOLDER="${module_folder}")
