target_sources(residua PRIVATE natural.cpp record.cpp rns_bounds.cpp rns_tables.cpp)
