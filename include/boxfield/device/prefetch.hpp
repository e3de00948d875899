#pragma once

#include "boxfield/support/portability.hpp"

namespace boxfield {

/// Starts bringing the sector at `address` into the cache of an NVIDIA GPU. Elsewhere it does nothing.
BF_INLINE void prefetch_on_device([[maybe_unused]] const void* address) {
#if defined(__CUDA_ARCH__)
    asm volatile("prefetch.global.L2 [%0];" ::"l"(address));
#endif
}

}  // namespace boxfield
