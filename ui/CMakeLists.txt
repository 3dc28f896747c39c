gpulab_library(gpulab_imaging imaging PUBLIC gpulab_core Qt6::Gui PRIVATE opencv)
gpulab_library(gpulab_analysis analysis PUBLIC gpulab_imaging PRIVATE opencv Threads::Threads)

gpulab_library(gpulab_ui . EXCEPT "/ui/(\\./)?(imaging|analysis)/"
               PUBLIC gpulab_client gpulab_analysis Qt6::Widgets Qt6::Concurrent PRIVATE Qt6::Charts)
set_target_properties(gpulab_ui PROPERTIES AUTOMOC ON)
