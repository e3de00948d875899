#include "boxfield/amr/average_down.hpp"

#include "amr/real_fields.hpp"
#include "boxfield/amr/levels.hpp"
#include "boxfield/exchange/redistribute.hpp"
#include "boxfield/field/loops.hpp"
#include "boxfield/field/typed.hpp"

namespace boxfield {
namespace {

template <class T>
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
        const Index first = Index{i, j, k} * ratio;
        // With constant counts the usual case unrolls, and all its reads are in flight together.
        const T sum = parts == Index::all(2) ? sum_of(fine[box], first, Index::all(2), component)
                                             : sum_of(fine[box], first, parts, component);
        means(i, j, k) = keep != 0 ? keep * means(i, j, k) + scale * sum : scale * sum;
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
        for_each_component(label, write(typed<T>(means)), box_number(means), component_number,
                           AddMeans<T>{typed<T>(fine).views(), ratio, parts, static_cast<T>(keep),
                                       static_cast<T>(scale / static_cast<double>(product(parts)))});
    });
}

}  // namespace boxfield
