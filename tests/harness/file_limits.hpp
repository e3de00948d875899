#pragma once

#include <linux/capability.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <csignal>
#include <string>

namespace boxfield::test {

/// Makes a directory read-only for a while, even to root: this thread gives up its right to ignore permissions.
class ReadOnly {
public:
    explicit ReadOnly(std::string directory) : directory_(std::move(directory)) {
        chmod(directory_.c_str(), 0500);
        syscall(SYS_capget, &header_, rights_.data());
        auto fewer = rights_;
        fewer[0].effective &= ~CAP_TO_MASK(CAP_DAC_OVERRIDE);
        syscall(SYS_capset, &header_, fewer.data());
    }
    ReadOnly(const ReadOnly&) = delete;
    ~ReadOnly() {
        syscall(SYS_capset, &header_, rights_.data());
        chmod(directory_.c_str(), 0700);
    }

private:
    std::string directory_;
    __user_cap_header_struct header_{.version = _LINUX_CAPABILITY_VERSION_3};
    std::array<__user_cap_data_struct, _LINUX_CAPABILITY_U32S_3> rights_{};
};

/// Makes writes beyond `bytes` fail on this process, as they do on a full disk.
class SizeLimit {
public:
    explicit SizeLimit(rlim_t bytes) : handler_(std::signal(SIGXFSZ, SIG_IGN)) {
        getrlimit(RLIMIT_FSIZE, &before_);
        const rlimit limit{std::min(bytes, before_.rlim_cur), before_.rlim_max};
        setrlimit(RLIMIT_FSIZE, &limit);
    }
    SizeLimit(const SizeLimit&) = delete;
    ~SizeLimit() {
        setrlimit(RLIMIT_FSIZE, &before_);
        std::signal(SIGXFSZ, handler_);
    }

private:
    rlimit before_{};
    void (*handler_)(int);
};

}  // namespace boxfield::test
