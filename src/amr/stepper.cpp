#include "boxfield/amr/stepper.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <limits>

#include "amr/runge_kutta.hpp"
#include "amr/stepper_level.hpp"
#include "boxfield/support/error.hpp"
#include "exchange/wall_rules.hpp"

namespace boxfield {
namespace {

enum Snapshot { at_start, at_end, after_first_stage };

StepperOptions checked(StepperOptions options, const Domain& domain) {
    if (options.stages < 1 || options.stages > 3) {
        throw ArgumentError(fmt::format("Stepper: stages is {}, but must be 1, 2 or 3", options.stages));
    }
    if (options.regrid_intervals.empty()) throw ArgumentError("Stepper: regrid_intervals is empty");
    if (options.ghosts > 0) require_all_walls("Stepper", options.walls, domain, options.components);
    options.face_walls.resize(domain.dimension());
    return options;
}

HierarchyOptions with_room_for(int ghosts, HierarchyOptions grids) {
    grids.ghosts = std::max(grids.ghosts, ghosts);
    return grids;
}

int existing(int level, int levels) {
    if (level >= 0 && level < levels) return level;
    throw ArgumentError(fmt::format("Stepper: level {} does not exist; there are {} now", level, levels));
}

void require_fed(const Stage& stage) {
    if (std::ranges::all_of(stage.feeds, &FluxFeed::is_fed)) return;
    throw ArgumentError(
        fmt::format("Stepper: advance_stage left a feed of level {} without fluxes, so totals would drift; "
                    "call add on each of stage.feeds, or turn reflux off",
                    stage.level));
}

}  // namespace

/// Where a level's step lies within that of the coarser level, as shares of it.
struct Stepper::Substep {
    double start = 0;
    double length = 1;
};

Stepper::Stepper(const Context& context, const Domain& domain, HierarchyOptions grids, StepperOptions options,
                 LevelPhysics& physics)
    : options_(checked(std::move(options), domain)),
      hierarchy_(context, domain, with_room_for(options_.ghosts, std::move(grids))),
      physics_(physics),
      steps_since_regrid_(hierarchy_.options().max_level + 1) {}

Stepper::~Stepper() = default;

int Stepper::levels() const { return static_cast<int>(levels_.size()); }

Field<double>& Stepper::cells(int level) const { return levels_[existing(level, levels())]->state.cells; }

FaceField& Stepper::faces(int level) const { return levels_[existing(level, levels())]->state.faces; }

void Stepper::initialise() {
    levels_.clear();
    std::fill(steps_since_regrid_.begin(), steps_since_regrid_.end(), 0);
    const auto from_scratch = [&](int level, Level& made, const Level* /*before*/) {
        if (options_.has_faces) physics_.initialise_faces(made.state.faces, level);
        physics_.initialise_level(made.state.cells, level);
    };
    follow_hierarchy(-1, from_scratch);
    // Each round takes tagged places one level deeper, also where a fixed region has made that level already.
    for (int round = 0; round < hierarchy_.options().max_level; ++round) {
        const int before = levels();
        regrid(0, {});
        follow_hierarchy(0, from_scratch);
        if (levels() == before && hierarchy_.options().fixed.empty()) break;
    }
    for (int level = levels() - 1; level > 0; --level) levels_[level]->average_onto(*levels_[level - 1]);
}

void Stepper::restore(const std::vector<std::vector<Box>>& finer_boxes, std::vector<std::int64_t> steps_since_regrid) {
    hierarchy_.assign(finer_boxes);
    steps_since_regrid.resize(steps_since_regrid_.size());
    steps_since_regrid_ = std::move(steps_since_regrid);
    levels_.clear();
    follow_hierarchy(-1, [](int, Level&, const Level*) {});
}

double Stepper::time_step(double time) {
    if (levels_.empty()) throw ArgumentError("Stepper: call initialise or restore first");
    double shortest = std::numeric_limits<double>::infinity();
    double steps = 1;
    for (int level = 0; level < levels(); ++level) {
        double own = steps * physics_.stable_step(cells(level), level, time);
        const int ratio = level < hierarchy_.options().max_level ? hierarchy_.ratio(level) : 1;
        if (options_.subcycle) steps *= ratio;
        // The regrid that begins the step may add a level, which would take the same step with smaller cells.
        if (!options_.subcycle && level + 1 == levels() && regrid_is_due(0)) own /= ratio;
        if (std::isnan(own) || own < shortest) shortest = own;
    }
    return shortest;
}

std::int64_t Stepper::advance(double time, double dt) {
    if (levels_.empty()) throw ArgumentError("Stepper: call initialise or restore first");
    return advance_level(0, time, dt, {});
}

bool Stepper::regrid_is_due(int level) const {
    const std::vector<int>& intervals = options_.regrid_intervals;
    const int interval = intervals[std::min<std::size_t>(level, intervals.size() - 1)];
    return level < hierarchy_.options().max_level && (level == 0 || options_.subcycle) && interval > 0 &&
           steps_since_regrid_[level] >= interval;
}

std::int64_t Stepper::advance_level(int level, double time, double dt, Substep substep) {
    if (regrid_is_due(level)) {
        regrid(level, substep);
        follow_hierarchy(
            level, [&](int number, Level& made, const Level* before) { made.fill_from(*levels_[number - 1], before); });
        std::fill(steps_since_regrid_.begin() + level, steps_since_regrid_.end(), 0);
    }
    Level& own = *levels_[level];
    Level* finer = level + 1 < levels() ? levels_[level + 1].get() : nullptr;

    Level::Variables* in = &own.state;
    for (int number = 0; number < options_.stages; ++number) {
        const StageRule& rule = stage_rules(options_.stages)[number];
        const bool is_last = number + 1 == options_.stages;
        Level::Variables& out = is_last && number > 0 ? own.state : own.work(number);
        // Also straight after a regrid has filled them: a stencil in `tag` may have left other values there.
        own.fill_ghosts(*in, coarse_weights(options_.stages, number, substep.start, substep.length));
        if (finer != nullptr && number < 2) finer->take(*in, number == 0 ? at_start : after_first_stage);

        const double duration = rule.weight * dt;
        const FaceStage faces{
            in->faces, own.state.faces, out.faces, own.edges(), finer != nullptr ? finer->edges() : nullptr, duration};
        Stage stage{level,
                    time + rule.time * dt,
                    dt,
                    number,
                    is_last,
                    rule.keep,
                    in->cells,
                    own.state.cells,
                    out.cells,
                    {},
                    options_.has_faces ? &faces : nullptr};
        if (own.fluxes() != nullptr) stage.feeds.push_back(own.fluxes()->fine(duration));
        if (finer != nullptr && finer->fluxes() != nullptr) stage.feeds.push_back(finer->fluxes()->coarse(duration));
        physics_.advance_stage(stage);
        require_fed(stage);
        in = &out;
    }
    if (in != &own.state) std::swap(*in, own.state);
    ++steps_since_regrid_[level];

    std::int64_t updates = own.cell_count;
    if (finer == nullptr) return updates;
    finer->take(own.state, at_end);
    const int substeps = options_.subcycle ? hierarchy_.ratio(level) : 1;
    for (int number = 0; number < substeps; ++number) {
        const double length = 1.0 / substeps;
        updates += advance_level(level + 1, time + number * length * dt, length * dt, {number * length, length});
    }
    finer->reflux(own);
    finer->average_onto(own);
    physics_.after_reflux(own.state.cells, level);
    return updates;
}

void Stepper::regrid(int base, Substep substep) {
    hierarchy_.regrid(base, [&](Field<int>& tags, int level) {
        // The levels above the base are at its time.
        Level& own = *levels_[level];
        if (level > base) own.take(levels_[level - 1]->state, at_start);
        own.fill_ghosts(own.state, coarse_weights(options_.stages, 0, level > base ? 0 : substep.start, 1));
        physics_.tag(tags, own.state.cells, level);
    });
}

void Stepper::follow_hierarchy(int base, FunctionRef<void(int, Level&, const Level*)> fill_new) {
    levels_.resize(hierarchy_.levels());
    for (int level = base + 1; level < levels(); ++level) {
        const Layout& layout = hierarchy_.layout(level);
        if (!levels_[level] || cells(level).layout() != layout) {
            const std::unique_ptr<Level> before = std::move(levels_[level]);
            if (before) before->retire();
            levels_[level] = std::make_unique<Level>(layout, options_, level > 0 ? hierarchy_.ratio(level - 1) : 1);
            fill_new(level, *levels_[level], before.get());
        }
        if (level > 0) levels_[level]->link_to(*levels_[level - 1]);
    }
}

}  // namespace boxfield
