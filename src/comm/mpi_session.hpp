#pragma once

#include <mpi.h>

namespace boxfield {

/// Starts MPI unless it is running, and then ends it when the process exits.
void start_mpi(int* argc, char*** argv);

/// False once MPI has ended; its handles then need no freeing.
[[nodiscard]] bool mpi_is_running();

/// How long a failing rank waits to learn whether the others fail too, before it ends them.
inline constexpr double patience_seconds = 3;

/// A barrier that gives up after `seconds`. `failures` carries nothing else, so it cannot be matched with a collective
/// that other ranks are stuck in.
[[nodiscard]] bool all_ranks_arrive(MPI_Comm failures, double seconds);

}  // namespace boxfield
