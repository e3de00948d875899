#include "boxfield/layout/layout.hpp"

#include <fmt/core.h>

#include <optional>

#include "boxfield/support/error.hpp"
#include "boxfield/support/hash.hpp"
#include "layout/nearby.hpp"

namespace boxfield {
namespace {

std::vector<Box> chop_domain(const Context& context, const Domain& domain, Index max_box_size) {
    std::vector<Box> boxes;
    context.communicator().collectively([&] {
        validate(domain);
        std::int64_t count = 1;
        for (int axis = 0; axis < 3; ++axis) {
            if (axis >= domain.dimension()) max_box_size[axis] = 1;
            if (max_box_size[axis] < 1) {
                throw ArgumentError(
                    fmt::format("max_box_size is {} on axis {}, but must be at least 1", max_box_size[axis], axis));
            }
            count *= ceil_divide(domain.box().size()[axis], max_box_size[axis]);
        }
        if (count > max_boxes) {
            throw ArgumentError(fmt::format("max_box_size {} would make {} boxes; the limit is {}",
                                            to_string(max_box_size), count, max_boxes));
        }
        boxes = chop(domain.box(), max_box_size);
    });
    return boxes;
}

void check_inside(const std::vector<Box>& boxes, const Domain& domain) {
    if (std::ssize(boxes) > max_boxes) {
        throw ArgumentError(fmt::format("boxes has {} entries; the limit is {}", boxes.size(), max_boxes));
    }
    for (std::size_t id = 0; id < boxes.size(); ++id) {
        if (boxes[id].empty()) throw ArgumentError(fmt::format("boxes[{}], {}, is empty", id, to_string(boxes[id])));
        if (domain.box().contains(boxes[id])) continue;
        throw ArgumentError(fmt::format("boxes[{}], {}, is not inside the domain {}", id, to_string(boxes[id]),
                                        to_string(domain.box())));
    }
}

std::vector<int> choose_owners(const BoxList& boxes, const BalanceOptions& options, int ranks) {
    if (options.owners.empty()) return balance(boxes, options.weights, ranks, options.method);
    if (std::ssize(options.owners) != boxes.size()) {
        throw ArgumentError(fmt::format("owners has {} entries for {} boxes", options.owners.size(), boxes.size()));
    }
    for (int id = 0; id < boxes.size(); ++id) {
        if (options.owners[id] >= 0 && options.owners[id] < ranks) continue;
        throw ArgumentError(fmt::format("owners[{}] is {}, but there are {} ranks", id, options.owners[id], ranks));
    }
    return options.owners;
}

// Each rank looks at its own boxes only, so the cost does not grow with the job.
void check_disjoint(const Partition& partition) {
    const BoxList& boxes = partition.boxes();
    const auto cells_of = [&](int id) { return boxes[id]; };
    for_each_nearby(partition, partition.local_boxes(), cells_of, [&](int id, int other, Index /*by*/) {
        if (other == id) return;
        throw ArgumentError(fmt::format("boxes[{}], {}, overlaps boxes[{}], {}", id, to_string(boxes[id]), other,
                                        to_string(boxes[other])));
    });
}

std::uint64_t fingerprint_of(const Partition& partition) {
    const Domain& domain = partition.domain();
    const Index indices[] = {domain.cells, domain.period(), domain.first};
    std::uint64_t hash = hash_bytes(indices, sizeof(indices));
    hash = hash_bytes(domain.lower.data(), domain.dimension() * sizeof(double), hash);
    hash = hash_bytes(domain.upper.data(), domain.dimension() * sizeof(double), hash);
    hash = hash_bytes(partition.boxes().all().data(), partition.boxes().size() * sizeof(Box), hash);
    return hash_bytes(partition.owners().data(), partition.owners().size() * sizeof(int), hash);
}

}  // namespace

Layout::Layout(const Context& context, const Domain& domain, const ChopOptions& options)
    : Layout(context, domain, chop_domain(context, domain, options.max_box_size)) {}

std::shared_ptr<Layout::State> Layout::make_state(const Context& context, const Domain& domain, std::vector<Box> boxes,
                                                  const BalanceOptions& options) {
    const Communicator& communicator = context.communicator();
    std::optional<Partition> partition;
    communicator.collectively([&] {
        validate(domain);
        check_inside(boxes, domain);
        BoxList list(std::move(boxes));
        std::vector<int> owners = choose_owners(list, options, context.ranks());
        partition.emplace(domain, std::move(list), std::move(owners), context.rank());
    });
    const std::uint64_t fingerprint = fingerprint_of(*partition);
    std::uint64_t of_first_rank = fingerprint;
    communicator.broadcast(of_first_rank);
    communicator.collectively([&] {
        if (fingerprint != of_first_rank) {
            throw ArgumentError(fmt::format(
                "Layout: the domain, boxes, weights or owners of rank {} differ from rank 0's", context.rank()));
        }
        check_disjoint(*partition);
    });
    return std::make_shared<State>(State{context, std::move(*partition), fingerprint, context.next_serial(), {}});
}

Layout Layout::rebalanced(const BalanceOptions& options) const { return {context(), domain(), boxes().all(), options}; }

Imbalance Layout::imbalance(std::span<const double> weights) const {
    return measure_imbalance(boxes(), weights, partition().owners(), context().ranks());
}

std::vector<double> Layout::gather_per_box(std::span<const double> local_values) const {
    const Communicator& communicator = context().communicator();
    communicator.collectively([&] {
        if (std::ssize(local_values) == local_count()) return;
        throw ArgumentError(fmt::format("local_values has {} entries for the {} boxes of rank {}", local_values.size(),
                                        local_count(), context().rank()));
    });
    const std::vector<int> ids = communicator.concatenate<int>(local_boxes());
    const std::vector<double> by_rank = communicator.concatenate(local_values);
    std::vector<double> values(ids.size());
    for (std::size_t at = 0; at < ids.size(); ++at) values[ids[at]] = by_rank[at];
    return values;
}

}  // namespace boxfield
