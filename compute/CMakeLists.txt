gpulab_library(gpulab_core core PRIVATE nlohmann_json::nlohmann_json)

gpulab_library(gpulab_cpu cpu PUBLIC gpulab_core PRIVATE OpenMP::OpenMP_CXX hwy::hwy)
target_compile_definitions(gpulab_cpu PRIVATE
  GPULAB_COMPILER="${CMAKE_CXX_COMPILER_ID} ${CMAKE_CXX_COMPILER_VERSION}" GPULAB_HIGHWAY_VERSION="${hwy_VERSION}")

if(GPULAB_WITH_CUDA)
  gpulab_library(gpulab_cuda cuda EXCEPT "_absent\\.cpp$"
                 PUBLIC gpulab_core CUDA::cudart_static PRIVATE OpenMP::OpenMP_CXX)
  target_compile_definitions(gpulab_cuda PRIVATE GPULAB_NVCC_VERSION="${CMAKE_CUDA_COMPILER_VERSION}")
else()
  add_library(gpulab_cuda STATIC cuda/devices_absent.cpp)
  target_link_libraries(gpulab_cuda PUBLIC gpulab_core)
endif()

if(GPULAB_WITH_OPENCV)
  gpulab_library(gpulab_workloads workloads PUBLIC gpulab_cpu gpulab_cuda PRIVATE hwy::hwy opencv)
else()
  gpulab_library(gpulab_workloads workloads EXCEPT "_opencv\\.cpp$" PUBLIC gpulab_cpu gpulab_cuda PRIVATE hwy::hwy)
endif()
target_compile_definitions(gpulab_workloads PUBLIC
  GPULAB_WITH_CUDA=$<BOOL:${GPULAB_WITH_CUDA}> GPULAB_WITH_OPENCV=$<BOOL:${GPULAB_WITH_OPENCV}>)

gpulab_library(gpulab_engine engine EXCEPT "/main\\.cpp$" PUBLIC gpulab_workloads Threads::Threads)
target_compile_definitions(gpulab_engine
  PUBLIC GPULAB_VERSION="${PROJECT_VERSION}" PRIVATE GPULAB_OPENCV_VERSION="${GPULAB_OPENCV_VERSION}")

add_executable(gpulab-engine engine/main.cpp)
target_link_libraries(gpulab-engine PRIVATE gpulab_engine)
install(TARGETS gpulab-engine)

if(NOT GPULAB_ENGINE_ONLY)
  gpulab_library(gpulab_client client PUBLIC gpulab_core Qt6::Core)
  set_target_properties(gpulab_client PROPERTIES AUTOMOC ON)
endif()
