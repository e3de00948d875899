#include "comm/mpi_session.hpp"

#include <mpi.h>
#include <unistd.h>

#include <cstdio>
#include <cstdlib>
#include <limits>

#include "boxfield/support/stopwatch.hpp"
#include "comm/hdf5_session.hpp"

#ifdef BOXFIELD_SANITIZE
#include <sanitizer/lsan_interface.h>
#endif

namespace boxfield {
namespace {

void end_mpi(int status, void* argument) {
    auto* exits = static_cast<MPI_Comm*>(argument);
    if (mpi_is_running()) {
        std::fflush(nullptr);
        // MPI_Finalize would wait for ever for ranks that are waiting for this one.
        const double patience = status == 0 ? std::numeric_limits<double>::infinity() : patience_seconds;
        if (!all_ranks_arrive(*exits, patience)) MPI_Abort(MPI_COMM_WORLD, status);
        MPI_Comm_free(exits);
        end_hdf5();
#ifdef BOXFIELD_SANITIZE
        // In place of the check at exit, by when Open MPI has unloaded the plug-ins that its memory belongs to.
        __lsan_do_leak_check();
#endif
        MPI_Finalize();
    }
    delete exits;
}

}  // namespace

bool all_ranks_arrive(MPI_Comm failures, double seconds) {
    MPI_Request request = MPI_REQUEST_NULL;
    MPI_Ibarrier(failures, &request);
    for (const Stopwatch waiting; waiting.seconds() < seconds; usleep(1000)) {
        int done = 0;
        MPI_Test(&request, &done, MPI_STATUS_IGNORE);
        if (done != 0) return true;
    }
    return false;
}

bool mpi_is_running() {
    int started = 0;
    int ended = 0;
    MPI_Initialized(&started);
    MPI_Finalized(&ended);
    return started != 0 && ended == 0;
}

void start_mpi(int* argc, char*** argv) {
    if (mpi_is_running()) return;
    start_hdf5();
#ifdef BOXFIELD_SANITIZE
    const __lsan::ScopedDisabler start_up_leaks_are_not_ours;
#endif
    int provided = 0;
    MPI_Init_thread(argc, argv, MPI_THREAD_FUNNELED, &provided);
    auto* exits = new MPI_Comm;
    MPI_Comm_dup(MPI_COMM_WORLD, exits);
    on_exit(end_mpi, exits);
}

}  // namespace boxfield
