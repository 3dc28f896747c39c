gpulab_library(gpulab_imaging imaging PUBLIC gpulab_core Qt6::Gui PRIVATE opencv)

gpulab_library(gpulab_ui . EXCEPT "/imaging/"
               PUBLIC gpulab_client gpulab_imaging Qt6::Widgets Qt6::Concurrent PRIVATE Qt6::Charts)
set_target_properties(gpulab_ui PROPERTIES AUTOMOC ON)
