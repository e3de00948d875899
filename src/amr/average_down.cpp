#include "boxfield/amr/average_down.hpp"

#include "amr/real_fields.hpp"
#include "boxfield/amr/levels.hpp"
#include "boxfield/exchange/redistribute.hpp"
#include "boxfield/field/loops.hpp"
#include "boxfield/field/typed.hpp"

namespace boxfield {
namespace {

/// `Axes` is 2 or 3 for the plain means of cells at a ratio of 2 in that many dimensions, and 0 for any other case.
template <class T, int Axes>
struct AddMeans {
    Views<const T> fine;
    Index ratio;
    /// The fine points that make up a coarse one.
    Index parts;
    T keep;
    T scale;

    BF_INLINE T sum_of(const View<const T>& values, Index first, Index count, int component) const {
        T sum = 0;
        for (int k = 0; k < count.z; ++k) {
            for (int j = 0; j < count.y; ++j) {
                T row = 0;
                for (int i = 0; i < count.x; ++i) row += values(first + Index{i, j, k}, component);
                sum += row;
            }
        }
        return sum;
    }

    static constexpr int column_height = no_column;

    BF_INLINE void operator()(View<T> means, int box, int component, int i, int j, int k) const {
        if constexpr (Axes == 0) {
            const T sum = sum_of(fine[box], Index{i, j, k} * ratio, parts, component);
            means(i, j, k) = keep != 0 ? keep * means(i, j, k) + scale * sum : scale * sum;
        } else {
            // With constants, all reads are in flight together, and a host's row vectorises.
            const Index two{2, 2, Axes - 1};
            means(i, j, k) = scale * sum_of(fine[box], Index{i, j, k} * two, two, component);
        }
    }
};

}  // namespace

Averager::Averager(const Domain& coarse, const AnyField& fine)
    : means_(coarsened(fine.layout(), ratio_between(coarse, fine.layout().domain())), fine.element_type(),
             {.components = fine.components(), .centring = fine.centring(), .memory = fine.memory()}) {}

void Averager::operator()(FieldRef coarse, const AnyField& fine) {
    detail::check_agreement("average_down", "coarse", *coarse, "fine", fine, {.layout = false});
    if (coarse->layout().domain() != means_.layout().domain()) {
        throw ArgumentError("average_down: coarse is on another domain than the one that the Averager was made for");
    }
    detail::add_means(means_, 0, 1, fine);
    parallel_copy(coarse, means_);
}

void detail::add_means(AnyField& means, double keep, double scale, const AnyField& fine) {
    constexpr const char* label = "average down";
    check_agreement(label, "coarse", means, "fine", fine, {.layout = false});
    const Index ratio = ratio_between(means.layout().domain(), fine.layout().domain());
    if (coarsened(fine.layout(), ratio) != means.layout()) {
        throw ArgumentError("average down: fine is on another layout than the one that this was made for");
    }
    const Index parts = ratio - (ratio - Index::all(1)) * fine.centring().nodal;
    with_real_type(label, fine, [&](auto zero) {
        using T = decltype(zero);
        const auto add = [&](auto axes) {
            for_each_component(
                label, write(typed<T>(means)), box_number(means), component_number,
                AddMeans<T, decltype(axes)::value>{typed<T>(fine).views(), ratio, parts, static_cast<T>(keep),
                                                   static_cast<T>(scale / static_cast<double>(product(parts)))});
        };
        const bool is_plain = keep == 0 && parts == ratio;
        if (is_plain && ratio == Index{2, 2, 2}) return add(std::integral_constant<int, 3>{});
        if (is_plain && ratio == Index{2, 2, 1}) return add(std::integral_constant<int, 2>{});
        add(std::integral_constant<int, 0>{});
    });
}

}  // namespace boxfield
