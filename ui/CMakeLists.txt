find_package(Qt6 6.4 REQUIRED COMPONENTS Charts OpenGLWidgets Svg Widgets)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp *.hpp)
add_library(chirpwright-ui STATIC ${sources})
set_target_properties(chirpwright-ui PROPERTIES AUTOMOC ON)
target_precompile_headers(chirpwright-ui PRIVATE
  <QAction> <QApplication> <QBoxLayout> <QLabel> <QPainter> <QWidget> ${standard_headers} <thread>)
target_link_libraries(chirpwright-ui PUBLIC chirpwright-core Qt6::Charts Qt6::OpenGLWidgets Qt6::Svg
  Qt6::Widgets)

set(folder ${PROJECT_SOURCE_DIR}/resources)
file(GLOB resources CONFIGURE_DEPENDS ${folder}/*/*.png ${folder}/*/*.svg ${folder}/shaders/*
  ${folder}/globe/*.txt)
qt_add_resources(chirpwright-ui window BASE ${folder} PREFIX / FILES ${resources})
