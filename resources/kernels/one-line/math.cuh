// The functions that an expression may use. Each takes the data's type, also where it is given a comparison.

namespace math {

using Real = GPULAB_ELEMENT;

__device__ inline Real min(Real a, Real b) {
  return ::fmin(a, b);
}
__device__ inline Real max(Real a, Real b) {
  return ::fmax(a, b);
}
__device__ inline Real pow(Real a, Real b) {
  return ::pow(a, b);
}
__device__ inline Real abs(Real a) {
  return ::fabs(a);
}
__device__ inline Real floor(Real a) {
  return ::floor(a);
}
__device__ inline Real sqrt(Real a) {
  return ::sqrt(a);
}
__device__ inline Real exp(Real a) {
  return ::exp(a);
}
__device__ inline Real log(Real a) {
  return ::log(a);
}
__device__ inline Real sin(Real a) {
  return ::sin(a);
}
__device__ inline Real cos(Real a) {
  return ::cos(a);
}
__device__ inline Real tanh(Real a) {
  return ::tanh(a);
}

}  // namespace math
