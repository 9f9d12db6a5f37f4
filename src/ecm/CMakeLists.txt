target_sources(residua PRIVATE
  depth.cpp device.cpp merge.cpp pairs.cpp parameters.cpp planner.cpp run.cpp schedule.cpp separate.cpp
  setup.cpp site.cpp stage1.cpp stage2.cpp sweep.cpp)
