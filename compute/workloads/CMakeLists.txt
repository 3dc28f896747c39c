include(${PROJECT_SOURCE_DIR}/cmake/Kernels.cmake)

# A variant's file ends in the name of the library that it needs, and is left out if that is missing.
set(missing nothing)
foreach(feature CUDA CUDNN OPENCV ONEDNN)
  if(NOT GPULAB_WITH_${feature})
    string(TOLOWER "${missing}|${feature}" missing)
  endif()
endforeach()

# Each folder is a library, so a change to one workload rebuilds no other.
add_library(gpulab_workloads INTERFACE)
file(GLOB files CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} */*.cpp)
list(TRANSFORM files REPLACE "/.*" "" OUTPUT_VARIABLE folders)
list(REMOVE_DUPLICATES folders)
foreach(folder ${folders})
  set(target gpulab_workload_${folder})
  gpulab_library(${target} ${folder} EXCEPT "_(${missing})\\.(cpp|cu)$|/(kernels|hopper)/" PUBLIC gpulab_harness
                 PRIVATE hwy::hwy muparser OpenMP::OpenMP_CXX
                         $<TARGET_NAME_IF_EXISTS:opencv> $<TARGET_NAME_IF_EXISTS:onednn>)
  gpulab_built_in_kernels(${target} ${folder})
  # Variants reuse names such as block_threads, so they cannot share a batch with each other.
  file(GLOB variants ${folder}/cpu_*.cpp)
  set_source_files_properties(${variants} PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
  if(GPULAB_WITH_CUDNN)
    target_include_directories(${target} SYSTEM PRIVATE ${CUDNN_INCLUDE_DIR})
  endif()
  target_link_libraries(gpulab_workloads INTERFACE ${target})
endforeach()

# Only Hopper has wgmma, and only in code for that chip alone, whichever others the build is for.
if(GPULAB_WITH_CUDA)
  gpulab_library(gpulab_hopper common PUBLIC gpulab_harness)
  target_sources(gpulab_hopper PRIVATE conv2d/hopper/windows.cu conv2d/hopper/with_wgmma.cu)
  set_target_properties(gpulab_hopper PROPERTIES CUDA_ARCHITECTURES 90a-real UNITY_BUILD OFF)
  target_link_libraries(gpulab_workload_matmul PRIVATE gpulab_hopper)
  target_link_libraries(gpulab_workload_conv2d PRIVATE gpulab_hopper)
  target_link_libraries(gpulab_workload_mlp PRIVATE gpulab_workload_matmul gpulab_hopper)
endif()

# A lesson sets it against a kernel without fused multiply-adds, and ARM compilers fuse unless told not to.
set_source_files_properties(hue/cpu_simple.cpp PROPERTIES COMPILE_OPTIONS -ffp-contract=off)

# The window shows these, and NVRTC compiles the kernels among them.
file(GLOB_RECURSE embedded CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR} *.[ch]pp *.cu *.cuh *.svg builds.txt
     ${PROJECT_SOURCE_DIR}/compute/backends/cuda/staged_copy.?pp)
list(TRANSFORM embedded PREPEND ${PROJECT_SOURCE_DIR}/ OUTPUT_VARIABLE embedded_paths)
add_custom_command(OUTPUT sources.cpp DEPENDS ${embedded_paths} ${PROJECT_SOURCE_DIR}/cmake/Embed.cmake VERBATIM
  COMMAND ${CMAKE_COMMAND} -DROOT=${PROJECT_SOURCE_DIR} "-DFILES=${embedded}" -DOUTPUT=sources.cpp
          -P ${PROJECT_SOURCE_DIR}/cmake/Embed.cmake)
add_library(gpulab_sources STATIC ${CMAKE_CURRENT_BINARY_DIR}/sources.cpp)
target_link_libraries(gpulab_sources PRIVATE gpulab_options)
target_link_libraries(gpulab_harness PUBLIC gpulab_sources)
