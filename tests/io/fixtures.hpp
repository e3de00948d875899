#pragma once

#include <string>

#include "harness/directory.hpp"
#include "harness/harness.hpp"
#include "harness/refusal.hpp"
#include "samples.hpp"

namespace boxfield::test {

struct Scratch : SharedDirectory {
    /// The names in it, sorted, once all ranks have got here.
    [[nodiscard]] Words names() const {
        test_context().communicator().barrier();
        Words found = Directory::names();
        test_context().communicator().barrier();
        return found;
    }
};

/// As `refuses`, for an error that must be marked as on all ranks.
template <class Thrown>
testing::AssertionResult fails_with(const std::string& cause, FunctionRef<void()> work) {
    return refuses<Thrown>(cause, [&] {
        try {
            work();
        } catch (const Thrown& error) {
            EXPECT_TRUE(error.on_all_ranks()) << error.what();
            throw;
        }
    });
}

}  // namespace boxfield::test
