#pragma once

/// Marks a function that both the CPU and the GPU run.
#ifdef __CUDACC__
#define GPULAB_ANY_DEVICE __host__ __device__
#else
#define GPULAB_ANY_DEVICE
#endif
