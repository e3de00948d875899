#pragma once

#include <memory>
#include <span>
#include <vector>

#include "exchange/route.hpp"

namespace boxfield {

/// One pair of fields and the route between them.
struct Leg {
    std::shared_ptr<const Route> route;
    AnyField to;
    AnyField from;

    Leg(std::shared_ptr<const Route> between, const AnyField& destination, const AnyField& source);
};

class Courier;

/// One execution of some routes together, with one message for each peer. All destinations are on one layout.
/// Its steps are called in order; other work may be queued between them.
class Passage {
public:
    /// Queues the packing. Collective.
    Passage(std::vector<Leg> legs, Place place);
    Passage(const Passage&) = delete;
    Passage& operator=(const Passage&) = delete;
    ~Passage();

    /// Posts the messages, and queues the local copies and then `work` to run while they travel.
    void overlap_with(FunctionRef<void()> work);
    /// Waits for the messages, and queues the unpacking.
    void finish();

    /// The address of the MessageBlocks that a leg receives, if any. They keep their values until the next passage.
    [[nodiscard]] Late incoming(std::size_t leg) const;

private:
    enum class Phase { pack, local, unpack };

    void run(Phase phase);
    void submit(Phase phase, bool fields_from_table) const;

    std::vector<Leg> legs_;
    Device& device_;
    Place place_;
    Sequence* recording_;
    /// Null where the legs need neither messages nor a graph.
    std::shared_ptr<Courier> courier_;
    bool finished_ = false;
};

/// All steps of a passage with one leg.
void run_route(std::shared_ptr<const Route> route, AnyField& to, const AnyField& from, Place place);
void run_route(AnyField& to, const AnyField& from, const CopyRule& rule, Place place);

}  // namespace boxfield
