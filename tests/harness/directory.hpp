#pragma once

#include <map>
#include <string>
#include <vector>

#include "boxfield/support/function_ref.hpp"

namespace boxfield {

using Words = std::vector<std::string>;

/// A directory for a test's files. Names are relative to it.
class Directory {
public:
    /// A new one, which is removed at the end.
    Directory();
    Directory(const Directory&) = delete;
    Directory& operator=(const Directory&) = delete;
    ~Directory();

    [[nodiscard]] const std::string& path() const { return path_; }
    [[nodiscard]] std::string operator/(const std::string& name) const { return path_ + "/" + name; }

    [[nodiscard]] std::string read(const std::string& name) const;
    void write(const std::string& name, const std::string& text) const;

    /// The sorted names that start with `prefix`.
    [[nodiscard]] Words names(const std::string& prefix = "") const;
    /// The bytes of every file, by name.
    [[nodiscard]] std::map<std::string, std::string> contents() const;

    /// The rows of "history.csv" without the header and the run's id.
    [[nodiscard]] std::vector<std::vector<double>> history() const;

protected:
    Directory(std::string path, bool owned) : path_(std::move(path)), owned_(owned) {}

private:
    std::string path_;
    bool owned_;
};

/// One that all ranks share. Making and destroying it are collective.
class SharedDirectory : public Directory {
public:
    SharedDirectory();
    ~SharedDirectory();
};

/// Empty if there is no such file.
[[nodiscard]] std::string contents_of(const std::string& path);

/// Runs `work` on rank 0, while the others wait.
void on_first_rank(FunctionRef<void()> work);

}  // namespace boxfield
