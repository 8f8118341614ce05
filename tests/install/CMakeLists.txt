cmake_minimum_required(VERSION 3.19)
project(user C)

# Of these ranges, only the last holds the installed version.
foreach(range "0.0.1...0.0.9" "0.0.1...<${VERSION}" "9...10" "0.0.1...${VERSION}")
  if(sbdm_FOUND)
    message(FATAL_ERROR "The range before ${range} was taken to hold ${VERSION}.")
  endif()
  find_package(sbdm ${range} QUIET)
endforeach()
if(NOT sbdm_FOUND)
  message(FATAL_ERROR "No range was taken to hold ${VERSION}.")
endif()

find_package(sbdm 0.1 REQUIRED ${COMPONENTS})
add_executable(main main.c)
target_link_libraries(main ${TARGET})
