#pragma once

#include <cmath>
#include <cstdint>
#include <limits>

#include "boxfield/device/intrinsics.hpp"

namespace boxfield {

/// A sum of doubles whose bits do not depend on the order of its terms.
///
/// The exponent range is cut into fixed bins of 40 bits. A term splits into one integer digit per bin, and the digits
/// of a bin are added exactly. Only the three bins from the largest term's down are kept, so each term is rounded
/// by at most 2^-80 of the largest, in a way that no other term affects. Zero-initialise it.
/// With `Power` 2 it sums the squares, which then neither overflow nor vanish, and its value is the root.
template <int Power = 1>
class BinnedSum {
public:
    /// At most 2^23 terms at a time. The more there are, the less each costs; on the host this vectorises.
    BF_INLINE void add(const double* terms, int count) {
        // Nearly all terms fit. On the host, testing that beside the digits costs less than finding the largest first.
        Digits digits = BF_DEVICE_PASS ? Digits{} : digits_of(terms, count);
        if (!digits.all_fit) {
            if (!make_room_for(terms, count)) return;
            digits = digits_of(terms, count);
        }
        high_ += digits.high;
        middle_ += digits.middle;
        low_ += digits.low;
    }
    BF_INLINE void add(double term) { add(&term, 1); }

    BF_INLINE void merge(BinnedSum other) {
        raise_top(other.top_);
        other.raise_top(top_);
        high_ += other.high_;
        middle_ += other.middle_;
        low_ += other.low_;
        non_finite_ += other.non_finite_;
    }

    /// The nearest double.
    [[nodiscard]] BF_HOST_DEVICE double value() const {
        if (__builtin_isnan(non_finite_)) return std::numeric_limits<double>::quiet_NaN();
        if (non_finite_ != 0) return non_finite_;
        const Wide base = Wide{1} << bin_bits;
        Wide total = high_ * base + middle_ + (low_ >> bin_bits);
        const Wide lowest = low_ & (base - 1);
        int exponent = unit_exponent(top_) - bin_bits;
        // Bits that do not fit are folded into the last one, which is enough to round correctly.
        if (total > -base * base && total < base * base) {
            total = total * base + lowest;
            exponent -= bin_bits;
        } else if (lowest != 0) {
            total |= 1;
        }
        for (; total != static_cast<std::int64_t>(total); ++exponent) total = (total >> 1) | (total & 1);
        double digits = static_cast<double>(static_cast<std::int64_t>(total));
        if constexpr (Power == 2) {
            digits = sqrt(exponent % 2 == 0 ? digits : 2 * digits);
            exponent >>= 1;
        }
        return digits * power_of_two(exponent / 2) * power_of_two(exponent - exponent / 2);
    }

private:
    using Wide = __int128_t;

    /// The sums of some terms' digits, which mean nothing unless all of them fit below the top of the top bin.
    struct Digits {
        bool all_fit = false;
        std::int64_t high = 0;
        std::int64_t middle = 0;
        std::int64_t low = 0;
    };

    static constexpr int bin_bits = 40;
    static constexpr int non_finite_exponent = 2047;

    BF_INLINE static int biased_exponent(double term) {
        return static_cast<int>(bits_as<std::uint64_t>(term) >> 52U) & non_finite_exponent;
    }
    // Bin 0 is as low as it can be while the factor that scales a term to its units is a double.
    BF_INLINE static int unit_exponent(int bin) { return bin * bin_bits - (Power == 1 ? 1000 : 2040); }
    BF_INLINE static double raised(double term) { return Power == 1 ? term : term * term; }
    BF_INLINE static double power_of_two(int exponent) {
        return bits_as<double>(static_cast<std::uint64_t>(exponent + 1023) << 52U);
    }

    // Adding 1.5 × 2^52 units rounds to whole units, and leaves their number in the low bits.
    BF_INLINE static double rounder(double unit) { return 0x1.8p52 * unit; }
    /// The digit plus the bits of the rounder.
    BF_INLINE static std::uint64_t take_digit(double& rest, double unit) {
        const double rounded = rest + rounder(unit);
        rest -= rounded - rounder(unit);
        return bits_as<std::uint64_t>(rounded);
    }
    BF_INLINE static std::int64_t less_rounders(std::uint64_t digits, int count, double unit) {
        return static_cast<std::int64_t>(digits - count * bits_as<std::uint64_t>(rounder(unit)));
    }

    [[nodiscard]] BF_INLINE Digits digits_of(const double* terms, int count) const {
        constexpr std::int64_t all_but_sign = 0x7fff'ffff'ffff'ffff;
        const int too_high = unit_exponent(top_ + 1) / Power + 1022;
        const std::int64_t limit = std::int64_t{too_high < non_finite_exponent ? too_high : non_finite_exponent} << 52U;
        const double to_top_units = power_of_two(-unit_exponent(top_) / Power);
        std::int64_t negative_if_all_fit = -1;
        std::uint64_t high = 0;
        std::uint64_t middle = 0;
        std::uint64_t low = 0;
        BF_UNROLL
        for (int at = 0; at < count; ++at) {
            negative_if_all_fit &= (bits_as<std::int64_t>(terms[at]) & all_but_sign) - limit;
            double rest = raised(terms[at] * to_top_units);
            high += take_digit(rest, 1);
            middle += take_digit(rest, 0x1p-40);
            low += take_digit(rest, 0x1p-80);
        }
        return {negative_if_all_fit < 0, less_rounders(high, count, 1), less_rounders(middle, count, 0x1p-40),
                less_rounders(low, count, 0x1p-80)};
    }

    /// False if some terms are not finite. Those are then added, and the others no longer matter.
    BF_INLINE bool make_room_for(const double* terms, int count) {
        int exponent = 0;
        BF_UNROLL
        for (int at = 0; at < count; ++at) {
            const int of_term = biased_exponent(terms[at]);
            exponent = of_term > exponent ? of_term : exponent;
        }
        if (exponent == non_finite_exponent) {
            BF_UNROLL
            for (int at = 0; at < count; ++at)
                non_finite_ += biased_exponent(terms[at]) == exponent ? raised(terms[at]) : 0;
            return false;
        }
        // The power is below 2^bound. It must be below half a unit of the bin above, where its digit is then zero.
        const int bound = Power * (exponent - 1022);
        if (bound >= unit_exponent(top_ + 1)) raise_top((bound - unit_exponent(0)) / bin_bits);
        return true;
    }

    BF_INLINE void raise_top(int bin) {
        if (bin <= top_) return;
        const int by = bin - top_;
        // Masks, because a choice between members would put them in a GPU's slow local memory.
        const Wide if_by_one = -Wide{by == 1};
        low_ = (middle_ & if_by_one) | (high_ & -Wide{by == 2});
        middle_ = high_ & if_by_one;
        high_ = 0;
        top_ = bin;
    }

    Wide high_;
    Wide middle_;
    Wide low_;
    double non_finite_;
    int top_;
};

}  // namespace boxfield
