# Sets GPULAB_WITH_CUDA, and enables the language if a toolkit of version 12 or later is found.
set(GPULAB_WITH_CUDA OFF)
if(NOT GPULAB_CUDA)
  return()
endif()

# A failed search is repeated at each configure, so a toolkit installed later is picked up.
find_program(GPULAB_NVCC NAMES ${CMAKE_CUDA_COMPILER} $ENV{CUDACXX} nvcc
             PATHS ENV CUDA_HOME ENV CUDA_PATH /usr/local/cuda /opt/cuda PATH_SUFFIXES bin)
if(GPULAB_NVCC)
  execute_process(COMMAND ${GPULAB_NVCC} --version OUTPUT_VARIABLE nvcc_banner)
endif()
if(NOT nvcc_banner MATCHES "release (1[2-9]|[2-9][0-9])\\.")
  unset(GPULAB_NVCC CACHE)
  message(NOTICE "No CUDA toolkit of version 12 or later was found, so this build runs on the CPU only.\n"
                 "For the GPU: install one from https://developer.nvidia.com/cuda-downloads, "
                 "put nvcc on the PATH (or set CUDACXX), and build again.")
  return()
endif()

if(NOT CMAKE_CUDA_COMPILER)
  set(CMAKE_CUDA_COMPILER ${GPULAB_NVCC})
endif()
if(GPULAB_EVERY_GPU)
  # Code for a generation's first member runs on the rest of it, and the newest one's PTX on later generations.
  execute_process(COMMAND ${GPULAB_NVCC} --list-gpu-code OUTPUT_VARIABLE known)
  string(REGEX MATCHALL "sm_(75|[89]0|1[0-9]0)\n" known "${known}")
  string(REGEX MATCHALL "[0-9]+" known "${known}")
  list(SORT known COMPARE NATURAL)
  list(POP_BACK known newest)
  list(TRANSFORM known APPEND -real)
  set(CMAKE_CUDA_ARCHITECTURES ${known} ${newest})
elseif(NOT DEFINED CMAKE_CUDA_ARCHITECTURES AND NOT DEFINED ENV{CUDAARCHS})
  # Code for 8.0 also runs on 8.6 and 8.9. The driver compiles the PTX of 9.0 for anything newer.
  set(CMAKE_CUDA_ARCHITECTURES 75-real 80-real 90 CACHE STRING "GPU architectures to build for")
endif()
enable_language(CUDA)
find_package(CUDAToolkit REQUIRED)

# CMake before 3.25.2 does not know that nvcc has C++20.
set(CMAKE_CUDA20_STANDARD_COMPILE_OPTION -std=c++20)
set(CMAKE_CUDA20_EXTENSION_COMPILE_OPTION -std=c++20)
set(CMAKE_CUDA_STANDARD 20)
set(CMAKE_CUDA_RUNTIME_LIBRARY Static)
set(GPULAB_WITH_CUDA ON)
