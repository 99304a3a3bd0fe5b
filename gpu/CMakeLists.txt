option(CHIRPWRIGHT_CUDA "Build the CUDA module if nvcc is found" ON)
set(CHIRPWRIGHT_CARDS "" CACHE STRING "Build it only for these architectures, such as 80;90")
find_program(CMAKE_CUDA_COMPILER nvcc HINTS ENV CUDA_PATH /usr/local/cuda PATH_SUFFIXES bin)
if(NOT CHIRPWRIGHT_CUDA OR NOT CMAKE_CUDA_COMPILER)
  return()
endif()

# C++20 came with CUDA 12. An older toolkit must not stop the rest from building.
execute_process(COMMAND ${CMAKE_CUDA_COMPILER} --version OUTPUT_VARIABLE nvcc_banner)
if(NOT nvcc_banner MATCHES "release ([0-9]+)" OR CMAKE_MATCH_1 LESS 12)
  message(WARNING "The CUDA module needs CUDA 12 or later, so only the CPU back end is built.")
  return()
endif()

# Machine code for Turing, Ampere (which Ada runs) and Hopper, and PTX for whatever is newer.
set(CMAKE_CUDA_ARCHITECTURES 75-real 80-real 90 CACHE STRING "GPU architectures")
enable_language(CUDA)
# Otherwise Debian 12's CMake fails as it deprecates nvToolsExt, which new toolkits lack.
set(CMAKE_MINIMUM_REQUIRED_VERSION 3.24)
find_package(CUDAToolkit REQUIRED)
set(CMAKE_CUDA20_STANDARD_COMPILE_OPTION -std=c++20) # CMake 3.25 does not know these two
set(CMAKE_CUDA20_EXTENSION_COMPILE_OPTION -std=c++20)

file(GLOB sources CONFIGURE_DEPENDS *.cu)
add_library(chirpwright-cuda MODULE ${sources})
set_target_properties(chirpwright-cuda PROPERTIES
  PREFIX ""
  LIBRARY_OUTPUT_DIRECTORY ${CMAKE_RUNTIME_OUTPUT_DIRECTORY}
  CUDA_STANDARD 20)
if(CHIRPWRIGHT_CARDS)
  set_property(TARGET chirpwright-cuda PROPERTY CUDA_ARCHITECTURES ${CHIRPWRIGHT_CARDS})
endif()
# Not every installer of NVIDIA's tells the loader where cuFFT is.
set(cuda_release ${CUDAToolkit_VERSION_MAJOR}.${CUDAToolkit_VERSION_MINOR})
set(usual_cuda_path /usr/local/cuda-${cuda_release}/lib64:/usr/local/cuda/lib64)
set_property(TARGET chirpwright-cuda APPEND PROPERTY INSTALL_RPATH
  ${CUDAToolkit_LIBRARY_DIR} ${usual_cuda_path})
set(cuda_release ${cuda_release} PARENT_SCOPE)
set(usual_cuda_path ${usual_cuda_path} PARENT_SCOPE)
target_compile_definitions(chirpwright-cuda PRIVATE CHIRPWRIGHT_VERSION="${PROJECT_VERSION}")
target_compile_options(chirpwright-cuda PRIVATE --expt-relaxed-constexpr -Xcompiler=-Wall,-Wextra)
# Rays and currents need neither denormal numbers nor the last bit of a root.
set_source_files_properties(scatter_radiator.cu scatter_tracer.cu PROPERTIES
  COMPILE_OPTIONS "-ftz=true;-prec-div=false;-prec-sqrt=false")
target_link_libraries(chirpwright-cuda PRIVATE chirpwright-base CUDA::cufft)
# CMake loses the folder of CUDA's runtime if its path holds a space.
target_link_options(chirpwright-cuda PRIVATE LINKER:--no-undefined -L${CUDAToolkit_LIBRARY_DIR})
