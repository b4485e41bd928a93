# A later release serves a request if its major version is the same and, before 1.0, its minor too.
include("${CMAKE_CURRENT_LIST_DIR}/dxkitTarget.cmake")
dxkit_read_version(PACKAGE_VERSION "${CMAKE_CURRENT_LIST_DIR}/../../../include")

string(REGEX MATCH "^(0\\.)?[0-9]+" series "${PACKAGE_VERSION}")
string(REGEX MATCH "^(0\\.)?[0-9]+" wanted_series "${PACKAGE_FIND_VERSION}.")
if(series STREQUAL wanted_series AND PACKAGE_VERSION VERSION_GREATER_EQUAL PACKAGE_FIND_VERSION)
  set(PACKAGE_VERSION_COMPATIBLE TRUE)
endif()
if(PACKAGE_VERSION VERSION_EQUAL PACKAGE_FIND_VERSION)
  set(PACKAGE_VERSION_EXACT TRUE)
endif()
