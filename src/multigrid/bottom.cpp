#include "multigrid/bottom.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include "boxfield/device/team.hpp"
#include "multigrid/equation.hpp"

namespace boxfield::multigrid {
namespace {

constexpr int bottom_threads = 512;
/// The most that a Sheet has.
constexpr std::int64_t most_bottom_cells = 4096;
/// The iterations grow with this.
constexpr int longest_bottom_side = 32;

/// A sum is taken in the points of a sheet, then in its columns, and then over those, whatever the size of the team.
struct PartialSums {
    static constexpr int most_terms = 4;
    static constexpr int width = 16;
    static constexpr int height = 32;

    double in_point[most_terms][height][width];
    double in_column[most_terms][width];
};

/// A value for each cell. Each equation is multiplied by its cell's volume, which makes the operator symmetric.
struct BottomVectors {
    /// The padding keeps the vectors from competing for the same lines of a cache.
    BF_INLINE static int stride(int cells) { return round_up(cells, 16) + 8; }
    static std::size_t bytes(int cells) {
        return sizeof(BottomVectors) / sizeof(double*) * stride(cells) * sizeof(double);
    }

    BF_INLINE static BottomVectors in(double* memory, int cells) {
        const auto at = [&](int number) { return memory + std::ptrdiff_t{number} * stride(cells); };
        return {{at(0), at(1), at(2)}, at(3), at(4), at(5), at(6), at(7), at(8), at(9), at(10)};
    }

    /// The weight of the face to the cell below on each axis, around the period. It is 0 at a wall.
    double* link[3];
    /// What the operator gives for u = 1: alpha, and the weights of walls.
    double* leak;
    double* diagonal;
    double* solution;
    double* residual;
    /// The residual over the diagonal, and the direction of the step, each with the operator's image of it.
    double *descent, *descent_image;
    double *direction, *direction_image;
};

struct BottomProblem {
    Axes axes;
    Lines low, high;
    CoefficientsOf::Bound coefficients;
    detail::FieldAccess rhs, correction;
    double tolerance;
    /// For BottomVectors. In a block's shared memory they would be no quicker than in its cache.
    double* memory;
};

/// Conjugate gradients with the diagonal as preconditioner, in the form of Chronopoulos and Gear, which takes both
/// sums of an iteration together.
template <class Team>
class BottomSolve {
public:
    BF_INLINE BottomSolve(const BottomProblem& problem, Team& team, PartialSums& partial)
        : problem_(problem),
          team_(team),
          partial_(partial),
          first_{problem.axes[0].first, problem.axes[1].first, problem.axes[2].first},
          size_{problem.axes[0].count, problem.axes[1].count, problem.axes[2].count},
          rows_(size_.x, size_.y * size_.z),
          planes_(size_.y, size_.z),
          at_(BottomVectors::in(problem.memory, rows_.count())) {}

    BF_INLINE void run() {
        const auto totals = sum_over_cells<4>([&](int n) BF_INLINED {
            assemble(n);
            return std::array<double, 4>{at_.residual[n], fabs(at_.residual[n]), at_.leak[n], at_.diagonal[n]};
        });
        const double source = totals[0];
        const double source_size = totals[1];
        const double leak = totals[2];
        const double diagonal = totals[3];
        // The best constant comes first, as the iteration would hardly see it if the leak is small. With no leak the
        // problem is singular, and the net source, which only rounding leaves, is taken out.
        const double constant = leak > 0 ? source / leak : 0;
        const double excess = leak > 0 || diagonal == 0 ? 0 : source / diagonal;
        // In this unit the sources have a square of at least 1, so that squares neither overflow nor vanish.
        const double unit = source_size > 0 && diagonal > 0 ? source_size / sqrt(diagonal) : 1;
        for_each_cell([&](int n) BF_INLINED {
            set_residual(n, (at_.residual[n] - constant * at_.leak[n] - excess * at_.diagonal[n]) / unit);
            at_.solution[n] = at_.direction[n] = at_.direction_image[n] = 0;
        });
        iterate();
        const Output correction = problem_.correction.view<double>(0);
        for_each_cell([&](int n)
                          BF_INLINED { correction(first_ + cell_of(n)) = fma(unit, at_.solution[n], constant); });
    }

private:
    /// Counted from the first cell.
    [[nodiscard]] BF_INLINE Index cell_of(int n) const {
        const int row = rows_.row_of(n);
        const int plane = planes_.row_of(row);
        return {n - row * size_.x, row - plane * size_.y, plane};
    }

    template <class Visit>
    BF_INLINE void for_each_cell(const Visit& visit) {
        team_.for_each(rows_, [&](int x, int row) BF_INLINED { visit(x + row * size_.x); });
        team_.barrier();
    }

    /// The sums of the N values that `visit` returns for each cell.
    template <int N, class Visit>
    BF_INLINE std::array<double, N> sum_over_cells(const Visit& visit) {
        static_assert(N <= PartialSums::most_terms);
        constexpr int width = PartialSums::width;
        const int needed = ceil_divide(rows_.count(), width);
        const int height = needed < PartialSums::height ? needed : PartialSums::height;
        team_.for_each(Sheet(width, height), [&](int x, int y) BF_INLINED {
            std::array<double, N> sums{};
            for (int n = x + y * width; n < rows_.count(); n += width * PartialSums::height) {
                const std::array<double, N> terms = visit(n);
                for (int term = 0; term < N; ++term) sums[term] += terms[term];
            }
            for (int term = 0; term < N; ++term) partial_.in_point[term][y][x] = sums[term];
        });
        team_.barrier();
        team_.for_each(Sheet(width, N), [&](int x, int term) BF_INLINED {
            double sum = 0;
            for (int y = 0; y < height; ++y) sum += partial_.in_point[term][y][x];
            partial_.in_column[term][x] = sum;
        });
        team_.barrier();
        std::array<double, N> sums{};
        for (int term = 0; term < N; ++term) {
            for (const double part : partial_.in_column[term]) sums[term] += part;
        }
        return sums;
    }

    BF_INLINE void assemble(int n) {
        const Index cell = cell_of(n);
        const auto [i, j, k] = first_ + cell;
        const BoxCoefficients box = problem_.coefficients.of_box(0);
        const Equation equation = box.is_variable ? Equations<true>{problem_.low, problem_.high}.at(box, i, j, k)
                                                  : Equations<false>{problem_.low, problem_.high}.at(box, i, j, k);
        const double low[] = {equation.low_x, equation.low_y, equation.low_z};
        const double high[] = {equation.high_x, equation.high_y, equation.high_z};
        double volume = 1;
        BF_UNROLL
        for (int axis = 0; axis < 3; ++axis) {
            if (cell[axis] == size_[axis] - 1) volume *= problem_.axes[axis].last_size / problem_.axes[axis].size;
        }
        double leak = equation.alpha;
        BF_UNROLL
        for (int axis = 0; axis < 3; ++axis) {
            const bool has_walls = !problem_.axes[axis].periodic;
            if (has_walls && cell[axis] == 0) leak += low[axis];
            if (has_walls && cell[axis] == size_[axis] - 1) leak += high[axis];
            at_.link[axis][n] = has_walls && cell[axis] == 0 ? 0 : volume * low[axis];
        }
        at_.leak[n] = volume * leak;
        at_.diagonal[n] = volume * equation.diagonal();
        at_.residual[n] = volume * problem_.rhs.view<const double>(0)(i, j, k);
    }

    BF_INLINE void set_residual(int n, double residual) {
        at_.residual[n] = residual;
        at_.descent[n] = residual * rough_inverse(at_.diagonal[n]);
    }

    [[nodiscard]] BF_INLINE double image_of_descent(int n) const {
        const Index cell = cell_of(n);
        const Index stride{1, size_.x, size_.x * size_.y};
        const double centre = at_.descent[n];
        double image = at_.leak[n] * centre;
        BF_UNROLL
        for (int axis = 0; axis < 3; ++axis) {
            const int last = size_[axis] - 1;
            const int below = n + stride[axis] * (cell[axis] == 0 ? last : -1);
            const int above = n + stride[axis] * (cell[axis] == last ? -last : 1);
            image = fma(at_.link[axis][n], centre - at_.descent[below], image);
            image = fma(at_.link[axis][above], centre - at_.descent[above], image);
        }
        return image;
    }

    BF_INLINE void iterate() {
        // What rounding leaves of sources whose square is 1. It may have no solution.
        constexpr double noise = 1e-26;
        double enough = 0;
        double last_square = 0;
        double curvature = 0;
        for (int done = 0; done < 2 * rows_.count(); ++done) {
            const auto products = sum_over_cells<2>([&](int n) BF_INLINED {
                const double descent = at_.descent[n];
                const double square = descent * at_.residual[n];
                return std::array<double, 2>{square, descent * (at_.descent_image[n] = image_of_descent(n))};
            });
            const double square = products[0];
            if (done == 0) enough = fmax(problem_.tolerance * problem_.tolerance * square, noise);
            const double kept = done == 0 ? 0 : square / last_square;
            curvature = products[1] - kept * kept * curvature;
            if (!(square > enough && curvature > 0)) return;
            const double step = square / curvature;
            last_square = square;
            for_each_cell([&](int n) BF_INLINED {
                // All reads come before the writes, which might alias them.
                const double direction = fma(kept, at_.direction[n], at_.descent[n]);
                const double image = fma(kept, at_.direction_image[n], at_.descent_image[n]);
                const double solution = fma(step, direction, at_.solution[n]);
                set_residual(n, fma(-step, image, at_.residual[n]));
                at_.direction[n] = direction;
                at_.direction_image[n] = image;
                at_.solution[n] = solution;
            });
        }
    }

    const BottomProblem& problem_;
    Team& team_;
    PartialSums& partial_;
    Index first_;
    Index size_;
    Sheet rows_;
    Sheet planes_;
    BottomVectors at_;
};

struct SolveBottom {
    BottomProblem problem;

    BF_INLINE void operator()(const Thread& thread) const {
        // On the emulated device the first thread does it all, and the others would iterate on what it left.
        if (!BF_DEVICE_PASS && thread.index > 0) return;
        BlockTeam<bottom_threads> team(thread);
        BottomSolve(problem, team, *reinterpret_cast<PartialSums*>(thread.shared)).run();
    }

    void run_on_host() const {
        RowTeam<longest_bottom_side> team;
        PartialSums partial;
        BottomSolve(problem, team, partial).run();
    }
};

}  // namespace

bool BottomSolver::takes(const Axes& axes, std::int64_t most_cells) {
    const Index cells{axes[0].count, axes[1].count, axes[2].count};
    return all_at_most(cells, Index::all(longest_bottom_side)) &&
           product(cells) <= std::min(most_cells, most_bottom_cells);
}

BottomSolver::BottomSolver(const Grid& grid, double tolerance)
    : tolerance_(tolerance),
      vectors_(grid.layout().device().allocate(
          BottomVectors::bytes(static_cast<int>(grid.layout().boxes().cell_count())), grid.rhs.memory())) {}

void BottomSolver::solve(Grid& grid) const {
    if (grid.layout().local_count() == 0) return;
    const Place place = detail::place_of("bottom solve", grid.rhs);
    const SolveBottom kernel{{grid.axes, grid.low.lines(), grid.high.lines(), CoefficientsOf{grid}.at(place),
                              grid.rhs.access(place), grid.correction.access(place), tolerance_,
                              vectors_.data<double>()}};
    grid.layout().device().submit("bottom solve", step_at(place), [=](Stream stream) {
        place == Place::device ? launch_teams<bottom_threads, 1>(stream, 1, sizeof(PartialSums), kernel)
                               : kernel.run_on_host();
    });
}

}  // namespace boxfield::multigrid
