#include "compute/engine/serve.hpp"
#include "tests/planted/planted.hpp"

int main() {
  gpulab::serve(gpulab::planted::catalog());
}
