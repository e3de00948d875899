#pragma once

#include "boxfield/amr/finite_volume_scheme.hpp"
#include "boxfield/device/prefetch.hpp"
#include "boxfield/device/team.hpp"
#include "boxfield/field/reducers.hpp"
#include "boxfield/field/tile.hpp"

namespace boxfield::detail {

/// Where a tile of up to Width × Height cells in a plane keeps its prepared cells and its fluxes. Every stride is a
/// constant, so one address serves a whole stencil. Without a z-axis, one plane is enough.
template <int N, class Scheme, bool HasZ, int Width, int Height>
struct TileScratch {
    static constexpr bool has_z = HasZ;
    static constexpr int width = Width;
    static constexpr int height = Height;
    static constexpr int reach = reach_of<Scheme>();
    static constexpr int prepared = prepared_count<N, Scheme>();

    /// The planes that the faces of one plane read, which take turns in their places.
    static constexpr int ring = HasZ ? 2 * reach : 1;
    static constexpr int cell_row = Width + 2 * reach;
    static constexpr int cell_value = cell_row * (Height + 2 * reach);
    static constexpr int cell_plane = cell_value * prepared;

    /// Fluxes have a plane for x, one for y, and two that take turns for z.
    static constexpr int face_planes = HasZ ? 4 : 2;
    static constexpr int face_row = Width + 1;
    static constexpr int face_value = face_row * (Height + 1);
    static constexpr int face_plane = face_value * N;

    static constexpr std::size_t bytes = sizeof(double) * (face_planes * face_plane + ring * cell_plane);
};

/// What all tiles of one stage share.
template <class Scheme>
struct StageArguments {
    Scheme scheme;
    FieldAccess in;
    FieldAccess start;
    FieldAccess out;
    /// The time step over the cell size, or 0 on an unused axis.
    std::array<double, 3> ratios;
    double keep;
    int dimension;
    bool measure;
};

/// One tile's stage, plane by plane along z: each cell is prepared once, and each face is solved once.
template <int N, class Scheme, class Scratch>
class TileSweep {
public:
    BF_INLINE TileSweep(const StageArguments<Scheme>& stage, const Patch& tile, std::byte* scratch)
        : stage_(stage),
          in_(stage.in.template view<const double>(tile.box, 0, /*unchanging=*/true)),
          start_(stage.start.template view<const double>(tile.box)),
          out_(stage.out.template view<double>(tile.box)),
          box_(tile.box),
          lo_(tile.region.lo),
          size_(tile.region.size()),
          faces_(reinterpret_cast<double*>(scratch)) {}

    /// `collect(values, count)` gets the measures of the new cells.
    template <class Team, class Collect>
    BF_INLINE void run(Team& team, [[maybe_unused]] const Collect& collect) const {
        const Sheet cells(size_.x, size_.y);
        const Sheet x_faces(size_.x + 1, size_.y);
        const Sheet y_faces(size_.x, size_.y + 1);
        const Sheet grown(size_.x + 2 * reach, size_.y + 2 * reach);
        const bool has_y = has_z || stage_.dimension > 1;
        if (!has_y) clear_y_faces(team, y_faces);
        if constexpr (!has_z) {
            prefetch<reach>(team, in_);
            if (stage_.keep != 0) prefetch<0>(team, start_);
        }

        // Before the first plane of cells come rounds that fill the ring, and one for the lowest z-faces.
        BF_NO_UNROLL
        for (int z = has_z ? (reach > 0 ? -2 * reach : -1) : 0; z < (has_z ? size_.z : 1); ++z) {
            if constexpr (reach > 0) prepare(team, grown, has_z ? z + reach : 0);
            if (z < -1) continue;
            team.barrier();
            if constexpr (has_z) solve<2>(team, cells, z + 1);
            if (z >= 0) solve<0>(team, x_faces, z);
            if (z >= 0 && has_y) solve<1>(team, y_faces, z);
            team.barrier();
            if (z < 0) continue;
            if constexpr (MeasuresCells<Scheme>) {
                const auto measure = [&](int x, int y) BF_INLINED {
                    return stage_.scheme.measure(box_, lo_ + Index{x, y, z}, update(x, y, z));
                };
                if (stage_.measure) {
                    team.collect_each(cells, measure, collect);
                    continue;
                }
            }
            team.for_each(cells, [&](int x, int y) BF_INLINED { update(x, y, z); });
        }
    }

private:
    static constexpr int reach = Scratch::reach;
    static constexpr bool has_z = Scratch::has_z;

    /// The prepared cells around one face, whose position in the tile is `at`.
    struct Cells {
        const TileSweep& sweep;
        Index at;

        BF_INLINE Values<Scratch::prepared> operator()(Index offset) const {
            return load<Scratch::prepared>(sweep.cell_address(at + offset), Scratch::cell_value);
        }
    };

    template <int Count>
    BF_INLINE static Values<Count> load(const double* first, std::ptrdiff_t stride) {
        Values<Count> values;
        unrolled<Count>([&](int at) BF_INLINED { values[at] = first[at * stride]; });
        return values;
    }

    template <std::size_t Count>
    BF_INLINE static void store(const std::array<double, Count>& values, double* first, std::ptrdiff_t stride) {
        unrolled<Count>([&](int at) BF_INLINED { first[at * stride] = values[at]; });
    }

    [[nodiscard]] BF_INLINE double* cell_address(Index at) const {
        const int turn = static_cast<int>(static_cast<unsigned>(at.z + reach) % Scratch::ring);
        const int plane = Scratch::face_planes * Scratch::face_plane + turn * Scratch::cell_plane;
        return faces_ + (plane + (at.y + reach) * Scratch::cell_row + reach) + at.x;
    }

    template <int Axis>
    [[nodiscard]] BF_INLINE double* face_address(Index at) const {
        return faces_ + (Axis == 2 ? 2 + (at.z & 1) : Axis) * Scratch::face_plane + at.y * Scratch::face_row + at.x;
    }

    /// Has a GPU ask for the tile and `Layers` around it at once, where the loops would wait for each part in turn.
    template <int Layers, class Team>
    BF_INLINE void prefetch(Team& team, const View<const double>& view) const {
        constexpr int sector = 4;
        constexpr int before = ceil_divide(Layers, sector);
        team.for_each(Sheet(Scratch::width / sector + 2 * before, size_.y + 2 * Layers), [&](int x, int y) BF_INLINED {
            const Index last = size_ + Index::all(Layers - 1);
            const Index at = min(max(Index{sector * (x - before), y - Layers, 0}, Index::all(-Layers)), last);
            unrolled<N>([&](int n) BF_INLINED { prefetch_on_device(view.address(lo_ + at, n)); });
        });
    }

    /// This spares the update any test of the dimension.
    template <class Team>
    BF_INLINE void clear_y_faces(Team& team, const Sheet& sheet) const {
        team.for_each(sheet, [&](int x, int y) BF_INLINED {
            store(Values<N>{}, face_address<1>({x, y, 0}), Scratch::face_value);
        });
    }

    template <class Team>
    BF_INLINE void prepare(Team& team, const Sheet& sheet, int z) const {
        team.for_each(sheet, [&](int x, int y) BF_INLINED {
            const Index at{x - reach, y - reach, z};
            store(stage_.scheme.prepare(box_, lo_ + at, state_at<N>(in_, lo_ + at)), cell_address(at),
                  Scratch::cell_value);
        });
    }

    template <int Axis, class Team>
    BF_INLINE void solve(Team& team, const Sheet& sheet, int z) const {
        const auto first = [&](Index at) BF_INLINED {
            return first_flux<Axis>(stage_.scheme, box_, lo_ + at, Cells{*this, at});
        };
        const auto keep = [&](Index at, const Values<N>& flux)
                              BF_INLINED { store(flux, face_address<Axis>(at), Scratch::face_value); };
        if constexpr (std::is_same_v<decltype(first(Index{})), TrialFlux<N>>) {
            const auto usual = [&](int x, int y) BF_INLINED {
                const TrialFlux<N> trial = first({x, y, z});
                keep({x, y, z}, trial.flux);
                return trial.accepted;
            };
            team.for_each(sheet, usual, [&](int x, int y) BF_INLINED {
                const Index at{x, y, z};
                keep(at, fallback_flux<Axis>(stage_.scheme, box_, lo_ + at, Cells{*this, at}));
            });
        } else {
            team.for_each(sheet, [&](int x, int y) BF_INLINED { keep({x, y, z}, first({x, y, z})); });
        }
    }

    template <int Axis>
    [[nodiscard]] BF_INLINE double net_inflow(Index at, int component) const {
        const int value = component * Scratch::face_value;
        return face_address<Axis>(at)[value] - face_address<Axis>(at + Index::along(Axis))[value];
    }

    BF_INLINE Values<N> update(int x, int y, int z) const {  // NOLINT(modernize-use-nodiscard)
        const Index at{x, y, z};
        const Index cell = lo_ + at;
        const Values<N> before = state_at<N>(in_, cell);
        const Values<N> start = state_at<N>(start_, cell);
        Values<N> after;
        unrolled<N>([&](int n) BF_INLINED {
            double change = stage_.ratios[0] * net_inflow<0>(at, n) + stage_.ratios[1] * net_inflow<1>(at, n);
            if constexpr (has_z) change += stage_.ratios[2] * net_inflow<2>(at, n);
            after[n] = before[n] + change;
        });
        if constexpr (HasSources<N, Scheme>) after = stage_.scheme.add_sources(box_, cell, before, after);
        // In this form the weights add up to exactly 1, whatever `keep` is.
        unrolled<N>([&](int n) BF_INLINED { out_(cell, n) = after[n] += stage_.keep * (start[n] - after[n]); });
        return after;
    }

    const StageArguments<Scheme>& stage_;
    View<const double> in_;
    View<const double> start_;
    View<double> out_;
    int box_;
    Index lo_;
    Index size_;
    double* faces_;
};

}  // namespace boxfield::detail
