# CTest runs this before its tests, with RESET, to empty DIRECTORY, and after them to print the
# reports of skipped cases that they left there.

if(RESET)
  file(REMOVE_RECURSE ${DIRECTORY})
  file(MAKE_DIRECTORY ${DIRECTORY})
endif()

file(GLOB tests RELATIVE ${DIRECTORY} ${DIRECTORY}/*)
foreach(test IN LISTS tests)
  file(STRINGS ${DIRECTORY}/${test} lines)
  foreach(line IN LISTS lines)
    message(NOTICE "${test}: ${line}")
  endforeach()
endforeach()
