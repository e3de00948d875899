#include "harness/directory.hpp"

#include <algorithm>
#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <sstream>
#include <stdexcept>

#include "harness/harness.hpp"

namespace boxfield {
namespace {

namespace fs = std::filesystem;

std::string new_directory() {
    std::string path = fs::temp_directory_path() / "boxfield-test-XXXXXX";
    if (mkdtemp(path.data()) == nullptr) throw std::runtime_error("cannot make " + path);
    return path;
}

std::string new_shared_directory() {
    std::string path;
    on_first_rank([&] { path = new_directory(); });
    test_context().communicator().broadcast(path);
    return path;
}

}  // namespace

std::string contents_of(const std::string& path) {
    std::ostringstream contents;
    contents << std::ifstream(path, std::ios::binary).rdbuf();
    return contents.str();
}

void on_first_rank(FunctionRef<void()> work) {
    const Communicator& ranks = test_context().communicator();
    ranks.barrier();
    ranks.collectively([&] {
        if (ranks.rank() == 0) work();
    });
}

SharedDirectory::SharedDirectory() : Directory(new_shared_directory(), test_context().rank() == 0) {}

SharedDirectory::~SharedDirectory() { test_context().communicator().barrier(); }

Directory::Directory() : Directory(new_directory(), true) {}

Directory::~Directory() {
    std::error_code ignored;
    if (owned_) fs::remove_all(path_, ignored);
}

std::string Directory::read(const std::string& name) const { return contents_of(*this / name); }

void Directory::write(const std::string& name, const std::string& text) const { std::ofstream(*this / name) << text; }

Words Directory::names(const std::string& prefix) const {
    Words found;
    for (const fs::directory_entry& entry : fs::directory_iterator(path_)) {
        const std::string name = entry.path().filename();
        if (name.starts_with(prefix)) found.push_back(name);
    }
    std::sort(found.begin(), found.end());
    return found;
}

std::map<std::string, std::string> Directory::contents() const {
    std::map<std::string, std::string> files;
    for (const std::string& name : names()) files[name] = read(name);
    return files;
}

std::vector<std::vector<double>> Directory::history() const {
    std::istringstream text(read("history.csv"));
    std::vector<std::vector<double>> rows;
    std::string line;
    std::getline(text, line);
    while (std::getline(text, line)) {
        std::istringstream fields(line.substr(0, line.rfind(',')));
        rows.emplace_back();
        for (std::string field; std::getline(fields, field, ',');) rows.back().push_back(std::stod(field));
    }
    return rows;
}

}  // namespace boxfield
