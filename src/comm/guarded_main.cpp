#include "boxfield/comm/guarded_main.hpp"

#include <fmt/core.h>

#include <cstdio>

#include "boxfield/support/error.hpp"
#include "comm/mpi_session.hpp"

namespace boxfield {
namespace {

constexpr double patience_for_known_failure_seconds = 60;

}  // namespace

int guarded_main(int& argc, char**& argv, FunctionRef<int()> program) {
    start_mpi(&argc, &argv);
    MPI_Comm failures = MPI_COMM_NULL;
    MPI_Comm_dup(MPI_COMM_WORLD, &failures);
    int status = 1;
    try {
        status = program();
    } catch (const std::exception& failure) {
        status = dynamic_cast<const InputError*>(&failure) != nullptr ? 2 : 1;
        const auto* error = dynamic_cast<const Error*>(&failure);
        const bool known_to_all = error != nullptr && error->on_all_ranks();
        int rank = 0;
        MPI_Comm_rank(failures, &rank);
        std::fflush(stdout);
        if (!all_ranks_arrive(failures, known_to_all ? patience_for_known_failure_seconds : patience_seconds)) {
            fmt::print(stderr, "error on rank {}: {}\n", rank, failure.what());
            MPI_Abort(MPI_COMM_WORLD, status);
        }
        if (rank == 0) fmt::print(stderr, "error: {}\n", failure.what());
    }
    MPI_Comm_free(&failures);
    return status;
}

}  // namespace boxfield
