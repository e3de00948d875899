#include "io/posix_file.hpp"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <cstdio>
#include <cstring>

namespace boxfield::io {
namespace {

/// Repeats `move(done)`, a read or write that may be short or interrupted, until `size` bytes have moved.
template <class Move>
void move_all(std::size_t size, const Move& move) {
    for (std::size_t done = 0; done < size;) {
        const ssize_t count = move(done);
        if (count == 0) throw IoError("the file ends too soon");
        if (count < 0 && errno != EINTR) throw_system_error();
        if (count > 0) done += static_cast<std::size_t>(count);
    }
}

}  // namespace

bool rename_if_free(const std::string& from, const std::string& to) {
    return ::renameat2(AT_FDCWD, from.c_str(), AT_FDCWD, to.c_str(), RENAME_NOREPLACE) == 0;
}

void throw_system_error() { throw IoError(std::strerror(errno)); }

// O_NONBLOCK keeps a named pipe from hanging the open; it means nothing to regular files.
PosixFile::PosixFile(const std::string& path, int flags)
    : descriptor_(::open(path.c_str(), flags | O_CLOEXEC | O_NONBLOCK, 0666)) {
    if (descriptor_ < 0) throw_system_error();
}

PosixFile::~PosixFile() { ::close(descriptor_); }

PosixFile PosixFile::directory_of(const std::string& path) {
    return {path.substr(0, path.rfind('/') + 1) + ".", O_RDONLY | O_DIRECTORY};
}

std::int64_t PosixFile::size() const {
    struct stat status {};
    if (::fstat(descriptor_, &status) != 0) throw_system_error();
    if (!S_ISREG(status.st_mode)) throw IoError("it is not a regular file");
    return status.st_size;
}

void PosixFile::expect_long_reads() const { ::posix_fadvise(descriptor_, 0, 0, POSIX_FADV_SEQUENTIAL); }

void PosixFile::read(std::int64_t offset, void* data, std::size_t size) const {
    move_all(size, [&](std::size_t done) {
        return ::pread(descriptor_, static_cast<char*>(data) + done, size - done, offset + static_cast<off_t>(done));
    });
}

void PosixFile::write(std::int64_t offset, const void* data, std::size_t size) const {
    move_all(size, [&](std::size_t done) {
        return ::pwrite(descriptor_, static_cast<const char*>(data) + done, size - done,
                        offset + static_cast<off_t>(done));
    });
}

void PosixFile::append(const void* data, std::size_t size) const {
    move_all(size, [&](std::size_t done) {
        return ::write(descriptor_, static_cast<const char*>(data) + done, size - done);
    });
}

void PosixFile::reserve() const {
    // Not posix_fallocate, which falls back on writing to every block.
    if (::fallocate(descriptor_, 0, 0, size()) == 0) return;
    if (errno == ENOSPC || errno == EDQUOT || errno == EFBIG || errno == EIO) throw_system_error();
}

void PosixFile::flush() const {
    // EINVAL: this file system has nothing to flush for such a file, as some say of directories.
    if (::fsync(descriptor_) != 0 && errno != EINVAL) throw_system_error();
}

}  // namespace boxfield::io
