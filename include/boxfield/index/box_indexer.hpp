#pragma once

#include <cstdint>

#include "boxfield/index/box.hpp"

namespace boxfield {

/// The offset of cell number `flat` in a block of `size` cells, counted x fastest. It divides, so it suits a short loop
/// that must stay rolled up; the indexers below suit long ones.
[[nodiscard]] BF_INLINE constexpr Index offset_in_block(int flat, Index size) {
    return {flat % size.x, flat / size.x % size.y, flat / (size.x * size.y)};
}

/// Divides by a fixed number with one multiplication and a shift. Exact for dividends below 2^63.
class FastDivisor {
public:
    explicit FastDivisor(std::uint64_t divisor = 1);

    [[nodiscard]] BF_INLINE std::uint64_t divide(std::uint64_t dividend) const {
        return static_cast<std::uint64_t>((static_cast<__uint128_t>(2 * dividend) * multiplier_) >> 64U) >> shift_;
    }

private:
    std::uint64_t multiplier_;
    unsigned shift_;
};

/// Turns a 64-bit position in a box, counted x fastest, into an index, with no hardware division.
class BoxIndexer {
public:
    explicit BoxIndexer(const Box& box);

    [[nodiscard]] BF_INLINE std::int64_t count() const { return count_; }

    [[nodiscard]] BF_INLINE Index operator()(std::int64_t flat) const {
        const auto cell = static_cast<std::uint64_t>(flat);
        const std::uint64_t row = by_width_.divide(cell);
        const std::uint64_t plane = by_height_.divide(row);
        return lo_ + Index{static_cast<int>(cell - row * width_), static_cast<int>(row - plane * height_),
                           static_cast<int>(plane)};
    }

private:
    Index lo_;
    std::uint32_t width_;
    std::uint32_t height_;
    std::int64_t count_;
    FastDivisor by_width_;
    FastDivisor by_height_;
};

/// The same for the few cells of one device work item, in 32-bit arithmetic and 12 bytes.
class SmallIndexer {
public:
    /// Positions below this are exact. Width and height are at most this too.
    static constexpr int limit = 1 << 15;

    SmallIndexer() = default;
    constexpr SmallIndexer(int width, int height)
        : by_width_(ceil_divide(1U << 31U, static_cast<std::uint32_t>(width))),
          by_height_(ceil_divide(1U << 31U, static_cast<std::uint32_t>(height))),
          width_(static_cast<std::uint16_t>(width)),
          height_(static_cast<std::uint16_t>(height)) {}

    [[nodiscard]] BF_INLINE int width() const { return width_; }
    [[nodiscard]] BF_INLINE int height() const { return height_; }

    [[nodiscard]] BF_INLINE Index operator()(int flat) const {
        const int row = divide(flat, by_width_);
        const int plane = divide(row, by_height_);
        return {flat - row * width_, row - plane * height_, plane};
    }

private:
    BF_INLINE static int divide(int dividend, std::uint32_t multiplier) {
        return static_cast<int>((std::uint64_t{2 * static_cast<std::uint32_t>(dividend)} * multiplier) >> 32U);
    }

    std::uint32_t by_width_ = 0;
    std::uint32_t by_height_ = 0;
    std::uint16_t width_ = 0;
    std::uint16_t height_ = 0;
};

}  // namespace boxfield
