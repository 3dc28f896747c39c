# An engine with one more workload, whose faults are planted on request.
gpulab_library(gpulab_planted planted EXCEPT "/main\\.cpp$" PUBLIC gpulab_engine)
add_executable(gpulab-test-engine planted/main.cpp)
target_link_libraries(gpulab-test-engine PRIVATE gpulab_planted)

# Takes the place of the driver's NVML. It lies beside the programs, where the tests look for it.
add_library(gpulab-test-nvml MODULE stand_in/nvml.cpp)
target_link_libraries(gpulab-test-nvml PRIVATE gpulab_options)
set_target_properties(gpulab-test-nvml PROPERTIES PREFIX "" LIBRARY_OUTPUT_DIRECTORY ${CMAKE_RUNTIME_OUTPUT_DIRECTORY})

gpulab_glob(sources app compute support ui)
add_executable(gpulab-tests ${sources})
target_link_libraries(gpulab-tests PRIVATE gpulab_planted gpulab_ui hwy::hwy Qt6::Test)
set_source_files_properties(support/suite.cpp PROPERTIES
  COMPILE_DEFINITIONS GPULAB_TEST_DATA="${CMAKE_CURRENT_SOURCE_DIR}/data" SKIP_PRECOMPILE_HEADERS ON)
gpulab_precompile(gpulab-tests QApplication QComboBox QLabel QProcess QPushButton QSignalSpy QTableView QTest)
# Tests spend their time in the libraries, and compile three times faster like this.
target_compile_options(gpulab-tests PRIVATE -O0)
# GCC takes each file of a batch for a header, where capturing a type of the unnamed namespace would be a fault.
target_compile_options(gpulab-tests PRIVATE $<$<CXX_COMPILER_ID:GNU>:-Wno-subobject-linkage>)
set_target_properties(gpulab-tests PROPERTIES AUTOMOC ON)
add_dependencies(gpulab-tests gpulab gpulab-test-engine gpulab-test-nvml)

# Each suite is a test of its own, so that one that skips is reported as skipped.
file(CONFIGURE OUTPUT suites.cmake @ONLY CONTENT [[
set(program "@CMAKE_RUNTIME_OUTPUT_DIRECTORY@/gpulab-tests")
execute_process(COMMAND "${program}" --list OUTPUT_VARIABLE suites COMMAND_ERROR_IS_FATAL ANY)
string(REGEX MATCHALL "[^\n]+" suites "${suites}")
foreach(suite ${suites})
  add_test(${suite} "${program}" ${suite})
  set_tests_properties(${suite} PROPERTIES TIMEOUT 600 SKIP_REGULAR_EXPRESSION " 0 failed, [1-9][0-9]* skipped")
endforeach()
]])
set_property(DIRECTORY APPEND PROPERTY TEST_INCLUDE_FILES ${CMAKE_CURRENT_BINARY_DIR}/suites.cmake)

install(TARGETS gpulab-tests gpulab-test-engine COMPONENT tests EXCLUDE_FROM_ALL)
install(TARGETS gpulab-test-nvml DESTINATION ${CMAKE_INSTALL_BINDIR} COMPONENT tests EXCLUDE_FROM_ALL)
install(DIRECTORY data/ DESTINATION share/gpulab/test-data COMPONENT tests EXCLUDE_FROM_ALL)
