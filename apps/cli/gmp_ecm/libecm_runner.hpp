// Runs curves through libecm, one to a thread.
#pragma once

#include "gmp_ecm/hunt.hpp"
#include "support/thread_pool.hpp"

namespace residua::cli::gmp_ecm {

// Takes each curve that has found nothing from where it is to the end.
void run_in_libecm(Hunt& hunt, Curves& curves, ThreadPool& pool);

}  // namespace residua::cli::gmp_ecm
