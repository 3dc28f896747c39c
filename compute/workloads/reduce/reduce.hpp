#pragma once

#include <memory>

#include "compute/workloads/workload.hpp"

// A vector's sum, minimum or maximum.
namespace gpulab::reduce {

std::unique_ptr<Workload> make_workload();
LiveForm make_live_form(const Problem& problem);

Reference compute_reference(const Problem& problem, const Tensor& x, const Workers& workers);

}  // namespace gpulab::reduce
