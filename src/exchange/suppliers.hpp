#pragma once

#include <algorithm>
#include <optional>
#include <span>
#include <vector>

#include "exchange/route.hpp"

namespace boxfield {

/// The pieces that give one box its ghosts, and the part of each that must be copied there after all.
class Suppliers {
public:
    Suppliers(const CopyPlan& plan, const AnyField& field) : plan_(plan), field_(field), copied_(plan.local.size()) {
        lay_out_messages(plan.receives, [&](const CopyPiece& piece, const CopyTable::Source& source) {
            received_.push_back({&piece, source, received_.size()});
        });
        std::sort(received_.begin(), received_.end(), goes_to_earlier_box);
        unpacked_.resize(received_.size());
    }

    void turn_to(int id) {
        local_ = pieces_for(plan_.local, id);
        const CopyPiece key{.to_box = id};
        const auto [first, end] =
            std::equal_range(received_.begin(), received_.end(), Received{&key}, goes_to_earlier_box);
        remote_ = {first, end};
    }

    /// Where `region` is, if one box of this rank has all of it.
    [[nodiscard]] std::optional<CopyTable::Source> in_one_box(const Box& region) const {
        for (const CopyPiece& piece : local_) {
            if (piece.region.contains(region)) return {{source_of(piece, field_)}};
        }
        return {};
    }

    [[nodiscard]] std::optional<CopyTable::Source> in_one_message(const Box& region) const {
        for (const Received& received : remote_) {
            if (received.piece->region.contains(region)) return received.source;
        }
        return {};
    }

    [[nodiscard]] bool needs_a_message(const Box& region) const {
        return std::any_of(remote_.begin(), remote_.end(),
                           [&](const Received& one) { return overlap(one.piece->region, region); });
    }

    void must_copy(const Box& region) {
        const auto extend = [&](Box& part, const CopyPiece& piece) {
            part = hull(part, intersect(piece.region, region));
        };
        for (const CopyPiece& piece : local_) extend(copied_[&piece - plan_.local.data()], piece);
        for (const Received& received : remote_) extend(unpacked_[received.number], *received.piece);
    }

    [[nodiscard]] const std::vector<Box>& copied() const { return copied_; }
    [[nodiscard]] const std::vector<Box>& unpacked() const { return unpacked_; }

private:
    struct Received {
        const CopyPiece* piece;
        CopyTable::Source source;
        /// In the order of the messages.
        std::size_t number = 0;
    };

    static bool goes_to_earlier_box(const Received& a, const Received& b) { return a.piece->to_box < b.piece->to_box; }

    const CopyPlan& plan_;
    const AnyField& field_;
    std::vector<Received> received_;
    std::vector<Box> copied_;
    std::vector<Box> unpacked_;
    std::span<const CopyPiece> local_;
    std::span<const Received> remote_;
};

}  // namespace boxfield
