gpulab_library(gpulab_imaging imaging PUBLIC gpulab_core Qt6::Gui PRIVATE opencv)
gpulab_library(gpulab_analysis analysis PUBLIC gpulab_imaging PRIVATE opencv Threads::Threads)

gpulab_library(gpulab_ui . EXCEPT "/ui/(\\./)?(imaging|analysis)/"
               PUBLIC gpulab_client gpulab_analysis Qt6::Widgets Qt6::Concurrent 
               PRIVATE Qt6::Charts Qt6::Svg nlohmann_json::nlohmann_json)
set_target_properties(gpulab_ui PROPERTIES AUTOMOC ON)
file(GLOB recorded CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/resources/recorded/*/*.json
     ${PROJECT_SOURCE_DIR}/resources/lessons/*.json ${PROJECT_SOURCE_DIR}/resources/lessons/recorded/*.json)
qt_add_resources(gpulab_ui resources PREFIX / BASE ${PROJECT_SOURCE_DIR}/resources
                 FILES ${PROJECT_SOURCE_DIR}/resources/icon.png ${recorded} OPTIONS --compress-algo zlib)
gpulab_precompile(gpulab_ui QApplication QChartView QComboBox QFutureWatcher QGraphicsView QGridLayout QLabel QPainter
                  QPushButton QTableView QThread QTimer QtConcurrentRun QtEvents)
# Widgets spend their time in Qt, and compile much faster like this.
target_compile_options(gpulab_ui PRIVATE $<$<CONFIG:Release>:-O1>)
