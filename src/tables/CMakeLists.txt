target_sources(residua PRIVATE curves.cpp gcd.cpp divisor.cpp natural.cpp public_record.cpp record.cpp rns_bounds.cpp rns_tables.cpp)
