gpulab_library(gpulab_imaging imaging PUBLIC gpulab_core Qt6::Gui PRIVATE opencv)
gpulab_library(gpulab_analysis analysis PUBLIC gpulab_imaging PRIVATE opencv Threads::Threads)

gpulab_library(gpulab_ui . EXCEPT "/ui/(\\./)?(imaging|analysis)/"
               PUBLIC gpulab_client gpulab_analysis Qt6::Widgets Qt6::Concurrent PRIVATE Qt6::Charts)
set_target_properties(gpulab_ui PROPERTIES AUTOMOC ON)
gpulab_precompile(gpulab_ui QApplication QComboBox QFutureWatcher QGraphicsView QGridLayout QLabel QPainter
                  QPushButton QTableView QThread QTimer QtConcurrentRun QtEvents)
# Widgets spend their time in Qt, and compile much faster like this.
target_compile_options(gpulab_ui PRIVATE $<$<CONFIG:Release>:-O1>)
