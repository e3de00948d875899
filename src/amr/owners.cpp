#include "amr/owners.hpp"

#include <algorithm>
#include <map>

#include "boxfield/layout/balance.hpp"

namespace boxfield {

std::vector<int> balance_in_place(const BoxList& boxes, const Partition& before, int ranks) {
    std::vector<int> stretches = balance(boxes, {}, ranks);

    using StretchAndRank = std::pair<int, int>;
    std::map<StretchAndRank, std::int64_t> shared;
    for (int id = 0; id < boxes.size(); ++id) {
        before.boxes().for_each_overlap(boxes[id], [&](int old) {
            shared[{stretches[id], before.owners()[old]}] += intersect(boxes[id], before.boxes()[old]).count();
        });
    }
    std::vector<std::pair<StretchAndRank, std::int64_t>> claims(shared.begin(), shared.end());
    std::stable_sort(claims.begin(), claims.end(), [](const auto& a, const auto& b) { return a.second > b.second; });

    std::vector<int> rank_of(ranks, -1);
    std::vector<bool> is_taken(ranks);
    for (const auto& [pair, cells] : claims) {
        const auto [stretch, rank] = pair;
        if (rank_of[stretch] >= 0 || is_taken[rank]) continue;
        rank_of[stretch] = rank;
        is_taken[rank] = true;
    }
    int free_rank = 0;
    for (int& rank : rank_of) {
        if (rank >= 0) continue;
        while (is_taken[free_rank]) ++free_rank;
        rank = free_rank++;
    }
    for (int& stretch : stretches) stretch = rank_of[stretch];
    return stretches;
}

}  // namespace boxfield
