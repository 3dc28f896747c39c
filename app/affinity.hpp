#pragma once

namespace gpulab {

/// Gives back the CPUs that the program was started on. Qt loads OpenMP, which under OMP_PLACES or
/// OMP_PROC_BIND binds this thread to one of them before main(), and the engine would inherit that one alone.
void restore_affinity();

}  // namespace gpulab
