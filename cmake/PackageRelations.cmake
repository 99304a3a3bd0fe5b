# CPack runs this. Its own call of dpkg-shlibdeps would make every module's libraries compulsory.
cmake_policy(VERSION 3.25)

# Sets `result` to the packages of the libraries that the other arguments link.
function(libraries_of result)
  set(folder ${CPACK_CHIRPWRIGHT_BINARIES}/../shlibdeps)
  file(WRITE ${folder}/debian/control "")
  list(TRANSFORM ARGN PREPEND ${CPACK_CHIRPWRIGHT_BINARIES}/)
  execute_process(COMMAND dpkg-shlibdeps -O --warnings=0 --ignore-missing-info ${ARGN}
    WORKING_DIRECTORY ${folder} OUTPUT_VARIABLE line OUTPUT_STRIP_TRAILING_WHITESPACE
    ERROR_VARIABLE complaint RESULT_VARIABLE failed)
  if(failed)
    message(FATAL_ERROR "dpkg-shlibdeps: ${failed}\n${complaint}")
  endif()
  string(REPLACE "shlibs:Depends=" "" line "${line}")
  string(REPLACE ", " ";" packages "${line}")
  set(${result} ${packages} PARENT_SCOPE)
endfunction()

function(relate field)
  list(JOIN ARGN ", " CPACK_DEBIAN_${field})
  return(PROPAGATE CPACK_DEBIAN_${field})
endfunction()

# With the commit's time in it, apt upgrades between releases, and the two packages stay a pair.
string(TIMESTAMP CPACK_DEBIAN_PACKAGE_VERSION ${CPACK_PACKAGE_VERSION}+%Y%m%d.%H%M%S UTC)

if(NOT chirpwright-maps IN_LIST CPACK_CHIRPWRIGHT_MODULES)
  message(FATAL_ERROR "The package needs the module for maps; set CHIRPWRIGHT_MAPS=ON.")
endif()
libraries_of(linked chirpwright chirpwright-maps.so)
# Qt loads its platforms and fonts by name. Figures need both, even without a display.
relate(MAIN_PACKAGE_DEPENDS ${linked} qt6-qpa-plugins fonts-dejavu-core)
# Both of the last two bring the libraries of their modules, which few users need.
relate(MAIN_PACKAGE_SUGGESTS chirpwright-cuda qt6-wayland openmpi-bin dpdk)

if(CPACK_CHIRPWRIGHT_CUDA)
  # The driver and cuFFT may have come without a package, so neither can be compulsory. cuFFT's has
  # one name at NVIDIA, and another, after the library's version, in Debian.
  libraries_of(linked chirpwright-cuda.so)
  list(FILTER linked EXCLUDE REGEX cufft)
  execute_process(COMMAND objdump -p ${CPACK_CHIRPWRIGHT_BINARIES}/chirpwright-cuda.so
    OUTPUT_VARIABLE headers COMMAND_ERROR_IS_FATAL ANY)
  string(REGEX MATCH "libcufft\\.so\\.([0-9]+)" library "${headers}")
  string(REPLACE . - release ${CPACK_CHIRPWRIGHT_CUDA})
  relate(CUDA_PACKAGE_RECOMMENDS "libcufft-${release} | libcufft${CMAKE_MATCH_1}")
  relate(CUDA_PACKAGE_DEPENDS "chirpwright (= ${CPACK_DEBIAN_PACKAGE_VERSION})" ${linked})
  relate(CUDA_PACKAGE_SUGGESTS libcuda1)
endif()
