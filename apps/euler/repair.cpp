#include "repair.hpp"

#include <boxfield/amr/levels.hpp>
#include <boxfield/exchange/redistribute.hpp>
#include <boxfield/field/algebra.hpp>
#include <boxfield/field/loops.hpp>

namespace bf = boxfield;

namespace euler {
namespace {

/// A field of mixtures holds a block's mean, and then the share of the way that its cells move towards that.
constexpr int mixed_share = components;

BF_INLINE State mixed(State state, const State& mean, double share) {
    for (int n = 0; n < components; ++n) state[n] += share * (mean[n] - state[n]);
    return state;
}

/// Every cell of a block works this out in the same order, so all agree, whatever box they are in.
struct FindMixture {
    static constexpr int column_height = bf::no_column;

    Gas gas;
    Blocks blocks;
    bf::Box domain;

    /// `u` is zero where the level has no cells.
    template <class Visit>
    BF_INLINE static void for_each_state(const bf::View<const double>& u, const bf::Box& block, const Visit& visit) {
        const bf::Index size = block.size();
        BF_NO_UNROLL
        for (int at = 0; at < size.x * size.y * size.z; ++at) {
            const State state = state_of(u, block.lo + bf::offset_in_block(at, size));
            if (state[0] != 0 || state[energy] != 0) visit(state);
        }
    }

    BF_INLINE void operator()(bf::View<double> mixture, bf::View<const double> u, int i, int j, int k) const {
        const bf::Index size = bf::Index::all(blocks.size);
        const bf::Index shift = bf::Index::all(blocks.shift);
        const bf::Index from_shift = bf::Index{i, j, k} - shift;
        const bf::Box block =
            intersect(bf::shift(refine(coarsen(bf::Box{from_shift, from_shift}, size), size), shift), domain);

        State mean{};
        int count = 0;
        bool all_physical = true;
        for_each_state(u, block, [&](const State& state) {
            for (int n = 0; n < components; ++n) mean[n] += state[n];
            ++count;
            all_physical = all_physical && gas(state);
        });
        for (double& value : mean) value /= count;
        if (all_physical || !gas(mean)) return;

        // Twice a share that is enough keeps the cells clear of zero pressure.
        double share = 1.0 / 256;
        for (; !all_physical && share < 1; share *= 2) {
            all_physical = true;
            for_each_state(u, block,
                           [&](const State& state) { all_physical = all_physical && gas(mixed(state, mean, share)); });
        }
        for (int n = 0; n < components; ++n) mixture(i, j, k, n) = mean[n];
        mixture(i, j, k, mixed_share) = share;
    }
};

struct InheritMixture {
    static constexpr int column_height = bf::no_column;

    bf::Views<const double> parents;
    bf::Index ratio;

    BF_INLINE void operator()(bf::View<double> mixture, int box, int i, int j, int k) const {
        const bf::Index parent = coarsen(bf::Box{{i, j, k}, {i, j, k}}, ratio).lo;
        for (int n = 0; n <= mixed_share; ++n) mixture(i, j, k, n) = parents[box](parent, n);
    }
};

struct ApplyMixture {
    static constexpr int column_height = bf::no_column;

    BF_INLINE void operator()(bf::View<double> u, bf::View<const double> mixture, int i, int j, int k) const {
        const bf::Index cell{i, j, k};
        const State state = mixed(state_of(u, cell), state_of(mixture, cell), mixture(cell, mixed_share));
        for (int n = 0; n < components; ++n) u(cell, n) = state[n];
    }
};

bf::Field<double> no_mixture(const bf::Layout& layout) {
    return bf::Field<double>(layout, {.components = mixed_share + 1});
}

bf::Field<double> find_mixture(const bf::Field<double>& u, const Gas& gas, Blocks blocks) {
    bf::Field<double> around(u.layout(), {.components = components, .ghosts = blocks.size - 1});
    bf::fill(around, 0);  // A checked build starts ghosts as NaN.
    bf::parallel_copy(around, u, {.to_ghosts = blocks.size - 1});
    bf::Field<double> mixture = no_mixture(u.layout());
    bf::for_each_cell("find mixtures", bf::write(mixture), bf::read(around),
                      FindMixture{gas, blocks, u.layout().domain().box()});
    return mixture;
}

bf::Field<double> inherit_mixture(const bf::Field<double>& coarse, const bf::Layout& fine) {
    const bf::Index ratio = bf::ratio_between(coarse.layout().domain(), fine.domain());
    bf::Field<double> parents = no_mixture(bf::coarsened(fine, ratio));
    bf::parallel_copy(parents, coarse);
    bf::Field<double> mixture = no_mixture(fine);
    bf::for_each_cell("inherit mixtures", bf::write(mixture), bf::box_number(mixture),
                      InheritMixture{std::as_const(parents).views(), ratio});
    return mixture;
}

}  // namespace

void mix_around_bad_cells(const bf::Stepper& stepper, int level, const Gas& gas, Blocks blocks) {
    bf::Field<double> mixture = find_mixture(stepper.cells(level), gas, blocks);
    for (int finer = level; finer < stepper.levels(); ++finer) {
        if (finer > level) mixture = inherit_mixture(mixture, stepper.cells(finer).layout());
        bf::for_each_cell("mix", bf::write(stepper.cells(finer)), bf::read(mixture), ApplyMixture{});
    }
}

}  // namespace euler
