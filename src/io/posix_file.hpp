#pragma once

#include <cstdint>
#include <string>

#include "boxfield/support/error.hpp"

namespace boxfield::io {

/// An open file descriptor. Failures are IoErrors that hold the system's reason alone; callers add the path.
class PosixFile {
public:
    PosixFile(const std::string& path, int flags);
    PosixFile(const PosixFile&) = delete;
    PosixFile& operator=(const PosixFile&) = delete;
    ~PosixFile();

    [[nodiscard]] static PosixFile directory_of(const std::string& path);

    /// A short path to this file, for as long as it is open.
    [[nodiscard]] std::string alias() const { return "/proc/self/fd/" + std::to_string(descriptor_); }
    [[nodiscard]] std::int64_t size() const;
    /// Asks the system to read further ahead.
    void expect_long_reads() const;
    void read(std::int64_t offset, void* data, std::size_t size) const;
    void write(std::int64_t offset, const void* data, std::size_t size) const;
    void append(const void* data, std::size_t size) const;
    /// Claims disk space for all of size(), where the file system can, so that a full disk shows before any writing.
    void reserve() const;
    void flush() const;

private:
    int descriptor_;
};

/// Renames in one step unless `to` exists. If it returns false, errno says why; some file systems can never do it.
[[nodiscard]] bool rename_if_free(const std::string& from, const std::string& to);

/// Throws an IoError with the reason that errno holds.
[[noreturn]] void throw_system_error();

/// Runs `work`, and turns an IoError that it throws into an InputError that names `path`.
template <class Work>
auto reading(const std::string& path, const Work& work) {
    try {
        return work();
    } catch (const IoError& error) {
        throw InputError(path + ": cannot be read: " + error.what());
    }
}

/// Runs `work`, and names `path` in any IoError that it throws.
template <class Work>
void writing(const std::string& path, const Work& work) {
    try {
        work();
    } catch (const IoError& error) {
        throw IoError(path + ": cannot be written: " + error.what());
    }
}

}  // namespace boxfield::io
