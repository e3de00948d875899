#pragma once

#include <optional>
#include <vector>

#include "boxfield/amr/average_down.hpp"
#include "boxfield/field/recording.hpp"
#include "multigrid/ladder.hpp"
#include "multigrid/stack.hpp"

namespace boxfield::multigrid {

/// The equation on all levels together: its operator, its cycle, and the fields that they work on.
/// A cell that a finer level covers has no equation, so its residual is zero.
class Composite {
public:
    Composite(const std::vector<Layout>& levels, const FixedWalls& fixed);

    [[nodiscard]] int levels() const { return static_cast<int>(ladders_.size()); }
    [[nodiscard]] const Grid& grid(int level) const { return ladders_[level].top(); }
    [[nodiscard]] Stack new_stack(bool with_ghosts) const;

    void set_coefficients(const EllipticCoefficients& coefficients);
    /// No cell's equation has a larger diagonal.
    [[nodiscard]] double diagonal_bound() const { return diagonal_bound_; }
    /// The largest beta over the least.
    [[nodiscard]] double contrast() const { return contrast_; }
    [[nodiscard]] bool is_singular() const { return is_singular_; }

    /// residual = rhs - A solution
    void update_residual() { recorded_residual_->replay(); }
    /// Sets `correction` to roughly what the solution lacks, by one cycle on the residual.
    void find_correction(CycleShape shape) { recorded_cycles_[static_cast<int>(shape)].replay(); }
    /// result = -A u
    void apply_negated(Stack& result, Stack& u) { find_residuals(result, u, 0); }
    /// Gives each covered cell of `solution` or `rhs` the mean of the finer ones.
    void average_covered(Stack& stack);
    /// Sets the ghosts of the solution that lie on coarser levels.
    void set_interface_ghosts();

    Stack solution;
    /// Its ghosts beyond the walls have what those hold.
    Stack rhs;
    Stack residual;
    Stack correction;

private:
    void copy_coefficients(const EllipticCoefficients& coefficients);
    void record();
    void set_interface_ghosts(Stack& u, int level);
    void find_residuals(Stack& result, Stack& u, double rhs_weight);
    void cycle(CycleShape shape);

    std::vector<Ladder> ladders_;
    /// Onto each level but the finest.
    std::vector<Averager> averagers_;
    std::optional<Recording> recorded_residual_;
    std::vector<Recording> recorded_cycles_;
    double diagonal_bound_ = 0;
    double contrast_ = 1;
    bool is_singular_ = false;
};

}  // namespace boxfield::multigrid
