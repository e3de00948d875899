#include "exchange/ghost_patterns.hpp"

#include <algorithm>
#include <limits>
#include <unordered_map>

#include "boxfield/support/hash.hpp"

namespace boxfield {
namespace {

using Entry = GhostPatterns::Entry;
using Job = GhostPatterns::Job;

// A pattern costs about as much to build and store as the items of this many boxes.
constexpr int fewest_sharers = 8;
// Its own, and those of 26 neighbours.
constexpr std::size_t usual_bases = 27;
constexpr std::uint16_t no_piece = std::numeric_limits<std::uint16_t>::max();

/// A box's memory, from the start of the sector that holds its first ghost.
struct BoxMemory {
    BoxMemory(const Shape& shape, int box)
        : placement(shape.placement(box)), grown(grow(shape.valid_box(box), shape.ghosts())) {
        const int sector = sector_bytes / shape.element_bytes();
        base = placement.offset(grown.lo) / sector * sector;
        size = round_up<std::int64_t>(placement.offset(grown.hi) + 1 - base, sector);
    }

    Placement placement;
    Box grown;
    std::int64_t base = 0;
    std::int64_t size = 0;
};

/// What decides an arrival's entries, but for its base.
struct Outline {
    int address;
    Index size;
    int row_stride;
    int plane_stride;
};

/// Puts a box's arrivals in memory order.
class Survey {
public:
    /// Equal for boxes that can share a pattern; 0 for a box that is too large for one.
    std::uint64_t signature_of(std::span<const Arrival> arrivals, const BoxMemory& memory) {
        if (memory.size >= no_piece) return 0;
        order_.resize(arrivals.size());
        for (std::size_t at = 0; at < arrivals.size(); ++at) {
            order_[at] = (memory.placement.offset(arrivals[at].piece->region.lo) - memory.base) << 16U | at;
        }
        std::sort(order_.begin(), order_.end());
        outlines_.resize(arrivals.size() + 1);
        for (std::size_t at = 0; at < arrivals.size(); ++at) {
            const auto& [piece, source] = arrivals[number(at)];
            const Index size = piece->region.size();
            if (source.placement.offset(size) - source.placement.origin > std::numeric_limits<std::int32_t>::max())
                return 0;
            outlines_[at] = {static_cast<int>(order_[at] >> 16U), size, source.placement.row_stride,
                             source.placement.plane_stride};
        }
        outlines_.back() = {.size = memory.grown.size()};
        return hash_bytes(outlines_.data(), outlines_.size() * sizeof(Outline)) | 1U;
    }

    /// Which of the arrivals comes `at` that place in memory order.
    [[nodiscard]] std::size_t number(std::size_t at) const { return order_[at] & no_piece; }

private:
    /// Addresses, with the arrivals' numbers in the low bits. Integers sort fastest.
    std::vector<std::uint32_t> order_;
    std::vector<Outline> outlines_;
};

/// Appends the entries in memory order, such that a warp's store writes whole sectors wherever it can.
void append_pattern(std::span<const Arrival> arrivals, const Survey& survey, const BoxMemory& memory, int sector,
                    int warp, std::vector<Entry>& entries) {
    std::vector<Entry> by_address(memory.size, {0, no_piece, 0});
    const int padding = std::max(memory.placement.row_stride - memory.grown.size().x, 0);
    for (std::size_t number = 0; number < arrivals.size(); ++number) {
        const Box& region = arrivals[survey.number(number)].piece->region;
        const Placement& source = arrivals[survey.number(number)].source.placement;
        for_each_index(region, [&](Index at) {
            const std::int64_t to = memory.placement.offset(at) - memory.base;
            // The padding after a row gets the value of its last ghost, which costs no further read.
            const std::int64_t end = std::min(to + 1 + (at.x == memory.grown.hi.x ? padding : 0), memory.size);
            for (std::int64_t slot = to; slot < end; ++slot) {
                by_address[slot] = {static_cast<std::uint16_t>(slot), static_cast<std::uint16_t>(number),
                                    static_cast<std::int32_t>(source.offset(at) - source.offset(region.lo))};
            }
        });
    }
    const std::size_t start = entries.size();
    for (auto first = by_address.begin(); first != by_address.end(); first += sector) {
        const auto end =
            std::remove_if(first, first + sector, [](const Entry& entry) { return entry.piece == no_piece; });
        // Repeating an entry is harmless, and keeps this sector within one warp.
        while (end != first && static_cast<int>((entries.size() - start) % warp) + (end - first) > warp) {
            entries.push_back(entries.back());
        }
        entries.insert(entries.end(), first, end);
    }
}

/// A few boxes take turns, so that the teams of a block read the same entries, and rows that lie side by side.
std::vector<Job> cut_into_jobs(std::span<const Job> whole_boxes) {
    constexpr int per_job = GhostPatterns::team_size * GhostPatterns::entries_per_thread;
    constexpr std::size_t taking_turns = 8;
    std::size_t count = 0;
    for (const Job& box : whole_boxes) count += ceil_divide(box.count, per_job);
    std::vector<Job> jobs;
    jobs.reserve(count);
    while (!whole_boxes.empty()) {
        const auto group = whole_boxes.first(std::min(taking_turns, whole_boxes.size()));
        whole_boxes = whole_boxes.subspan(group.size());
        int longest = 0;
        for (const Job& box : group) longest = std::max(longest, box.count);
        for (int done = 0; done < longest; done += per_job) {
            for (const auto& [first_base, first_entry, entries] : group) {
                if (done < entries) jobs.push_back({first_base, first_entry + done, std::min(per_job, entries - done)});
            }
        }
    }
    return jobs;
}

}  // namespace

void GhostPatterns::take_repeated(std::vector<int>& boxes, FindArrivals find_arrivals, const Shape& shape,
                                  Device& device) {
    struct Pattern {
        int sharers = 0;
        int first_entry = 0;
        int end_entry = 0;
    };
    struct Candidate {
        const Pattern* pattern;
        std::int64_t first_base;
    };
    std::unordered_map<std::uint64_t, Pattern> patterns;
    std::vector<Candidate> candidates;
    std::vector<Entry> entries;
    std::vector<std::int64_t> bases;
    bases.reserve(boxes.size() * usual_bases);
    std::vector<Arrival> arrivals;
    Survey survey;
    for (const int box : boxes) {
        const BoxMemory memory(shape, box);
        find_arrivals(box, arrivals);
        const std::uint64_t signature = survey.signature_of(arrivals, memory);
        Pattern& pattern = patterns[signature];
        candidates.push_back({&pattern, std::ssize(bases)});
        if (signature == 0) continue;
        bases.push_back(memory.base);
        for (std::size_t at = 0; at < arrivals.size(); ++at) {
            const auto& [piece, source] = arrivals[survey.number(at)];
            bases.push_back(source.placement.offset(piece->region.lo));
        }
        if (++pattern.sharers != fewest_sharers) continue;
        pattern.first_entry = static_cast<int>(entries.size());
        append_pattern(arrivals, survey, memory, sector_bytes / shape.element_bytes(), device.warp_size(), entries);
        pattern.end_entry = static_cast<int>(entries.size());
    }

    std::vector<Job> whole_boxes;
    std::vector<int> others;
    for (std::size_t at = 0; at < boxes.size(); ++at) {
        const auto& [pattern, first_base] = candidates[at];
        if (pattern->sharers < fewest_sharers) {
            others.push_back(boxes[at]);
        } else {
            whole_boxes.push_back({first_base, pattern->first_entry, pattern->end_entry - pattern->first_entry});
        }
    }
    boxes = std::move(others);
    const std::vector<Job> jobs = cut_into_jobs(whole_boxes);
    if (jobs.empty()) return;
    job_count_ = static_cast<int>(jobs.size());
    jobs_ = device.make_table(jobs, Place::device);
    entries_ = device.make_table(entries, Place::device);
    bases_ = device.make_table(bases, Place::device);
}

}  // namespace boxfield
