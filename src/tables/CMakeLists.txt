target_sources(residua PRIVATE natural.cpp public_record.cpp record.cpp rns_bounds.cpp rns_tables.cpp)
