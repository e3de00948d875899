#pragma once

#include <optional>
#include <vector>

#include "multigrid/bottom.hpp"
#include "multigrid/interface.hpp"

namespace boxfield::multigrid {

/// The half of a cycle.
enum class Way { down, up };

/// How large a bottom may be, and how well it is solved.
struct BottomChoice {
    std::int64_t most_cells;
    double tolerance;
};

/// The ever coarser grids of one level, and the cycles that run on them. Those of level 0 end with the bottom solver's.
/// Those of a refined level end where the level below can take over, which is often at once.
class Ladder {
public:
    /// `ratio` is that to the level below, if there is one.
    Ladder(const Layout& layout, const FixedWalls& fixed, std::optional<Index> ratio);

    [[nodiscard]] Grid& top() { return grids_.front(); }
    [[nodiscard]] const Grid& top() const { return grids_.front(); }
    /// Of a refined level.
    [[nodiscard]] Interface& interface() { return *interface_; }

    /// With `is_variable`, each grid gets coefficient fields, and keeps those that it has.
    void set_constants(double alpha, double beta, bool is_variable);
    /// Averages the top grid's coefficient fields onto the others.
    void coarsen_coefficients();

    /// Improves the top grid's correction. `sides` says which values are not zero at the start.
    void cycle(Sides sides, CycleShape shape);
    /// Puts the residual of the top grid's correction into its spare field.
    void find_top_residual(Sides sides);

private:
    /// From a grid to the next.
    struct Descent {
        Transfer transfer;
        /// On the transfer's layout, if the next grid has merged the boxes.
        std::optional<Values> relay;
    };

    /// Where a cycle of level 0 turns back.
    struct Bottom {
        std::size_t depth;
        BottomSolver solver;
    };

    [[nodiscard]] Bottom descend_to(const BottomChoice& choice);
    void descend_towards(Index ratio);
    void add_grid(Index ratio);
    void v_cycle(std::size_t depth, Sides sides, CycleShape shape);
    void smooth(std::size_t depth, Sides sides, CycleShape shape, Way way);
    void find_residual_at(std::size_t depth, Sides sides);
    void set_ghosts(std::size_t depth, Sides sides);
    void restrict_from(std::size_t depth, const Values& fine, Values& coarse);
    void interpolate_to(std::size_t depth, CycleShape shape);

    std::vector<Grid> grids_;
    std::vector<Descent> descents_;
    std::optional<Interface> interface_;
    std::optional<Bottom> bottom_;
    std::optional<Bottom> symmetric_bottom_;
};

}  // namespace boxfield::multigrid
