#include <algorithm>
#include <cmath>

#include "boxfield/index/box_indexer.hpp"
#include "boxfield/index/box_list.hpp"
#include "harness/random.hpp"
#include "harness/refusal.hpp"

using namespace boxfield;

namespace {

Box random_box(Random& random, int spread = 6) {
    const Index lo = random.between(Index::all(-spread), Index::all(spread));
    return Box::of_size(random.between(Index::all(0), Index::all(8)), lo);
}

int times_covered(const std::vector<Box>& boxes, Index at) {
    return static_cast<int>(
        std::count_if(boxes.begin(), boxes.end(), [&](const Box& box) { return box.contains(at); }));
}

TEST(Box, IntersectsAndSubtractsLikeASetOfPoints) {
    Random random(1);
    for (int trial = 0; trial < 300; ++trial) {
        const Box a = random_box(random, 3);
        const Box b = random_box(random, 3);
        std::vector<Box> rest{a};
        subtract(rest, b);
        EXPECT_LE(rest.size(), 6U);
        for_each_index(grow(hull(a, b), Index::all(1)), [&](Index at) {
            ASSERT_EQ(intersect(a, b).contains(at), a.contains(at) && b.contains(at));
            ASSERT_EQ(times_covered(rest, at), a.contains(at) && !b.contains(at) ? 1 : 0);
        });
    }
}

TEST(Box, CoarsensDownwardsAtNegativeIndices) {
    const Box fine{{-5, -4, 3}, {-1, 0, 8}};
    EXPECT_EQ(coarsen(fine, {2, 4, 3}), (Box{{-3, -1, 1}, {-1, 0, 2}}));
    EXPECT_EQ(refine({{-3, -1, 1}, {-1, 0, 2}}, {2, 4, 3}), (Box{{-6, -4, 3}, {-1, 3, 8}}));
}

TEST(Box, ChopsIntoTheFewestEvenParts) {
    Random random(2);
    for (int trial = 0; trial < 100; ++trial) {
        const Box box = random_box(random);
        const Index most = random.between(Index::all(1), Index::all(6));
        const std::vector<Box> parts = chop(box, most);
        double fewest = 1;
        for (int axis = 0; axis < 3; ++axis) fewest *= std::ceil(1.0 * box.size()[axis] / most[axis]);
        ASSERT_EQ(parts.size(), fewest);
        for (const Box& part : parts) {
            EXPECT_TRUE(box.contains(part) && all_at_most(part.size(), most));
            EXPECT_TRUE(all_at_most(part.size(), parts[0].size() + Index::all(1)));
        }
        for_each_index(box, [&](Index at) { ASSERT_EQ(times_covered(parts, at), 1); });
    }
    EXPECT_TRUE(refuses("max_size", [] { return chop(Box::of_size({4, 4, 4}), {4, 0, 4}); }));
}

TEST(BoxList, FindsWhatALinearSearchFinds) {
    Random random(3);
    for (const int count : {0, 1, 7, 64, 1000}) {
        std::vector<Box> boxes;
        while (std::ssize(boxes) < count) boxes.push_back(grow(random_box(random, 40), Index::all(1)));
        const BoxList list(boxes);
        for (int query = 0; query < 100; ++query) {
            const Box region = random_box(random, 40);
            std::vector<int> expected;
            std::vector<int> found;
            for (int id = 0; id < count; ++id) {
                if (overlap(boxes[id], region)) expected.push_back(id);
            }
            list.for_each_overlap(region, [&](int id) { found.push_back(id); });
            std::sort(found.begin(), found.end());
            ASSERT_EQ(found, expected);
        }
    }
}

TEST(FastDivisor, AgreesWithHardwareDivisionAroundMultiples) {
    Random random(4);
    constexpr std::uint64_t largest = (std::uint64_t{1} << 63U) - 1;
    for (int trial = 0; trial < 20'000; ++trial) {
        const std::uint64_t divisor = (random.bits() >> random.between(1, 63)) + 1;
        const FastDivisor fast(divisor);
        const std::uint64_t last_multiple = largest / divisor * divisor;
        for (const std::uint64_t dividend : {std::uint64_t{0}, divisor - 1, random.bits() >> 1U, last_multiple,
                                             (last_multiple - 1) & largest, largest}) {
            ASSERT_EQ(fast.divide(dividend), dividend / divisor) << dividend << " / " << divisor;
        }
    }
}

TEST(BoxIndexer, CountsXFastest) {
    Random random(5);
    for (int trial = 0; trial < 100; ++trial) {
        const Box box = random_box(random);
        const BoxIndexer indexer(box);
        std::int64_t flat = 0;
        for_each_index(box, [&](Index at) {
            ASSERT_EQ(box.lo + offset_in_block(static_cast<int>(flat), box.size()), at);
            ASSERT_EQ(indexer(flat++), at);
        });
        EXPECT_EQ(indexer.count(), flat);
    }
}

TEST(SmallIndexer, IsExactUpToItsLimit) {
    for (const int width : {1, 2, 3, 7, 33, 181, 1023, 32767, SmallIndexer::limit}) {
        for (const int height : {1, 5, 127, SmallIndexer::limit}) {
            const SmallIndexer indexer(width, height);
            for (int flat = 0; flat < SmallIndexer::limit; ++flat) {
                ASSERT_EQ(indexer(flat), (Index{flat % width, flat / width % height, flat / width / height}));
            }
        }
    }
}

TEST(ParseBoxes, ReadsAmrexTextInAnyDimensionAsEditorsSaveIt) {
    EXPECT_EQ(parse_boxes("(2 0\n((0,0,-8) (7,7,-1) (0,0,0))\n((8,0,0) (15,7,7) (0,0,0))\n)\n"),
              (std::vector<Box>{{{0, 0, -8}, {7, 7, -1}}, {{8, 0, 0}, {15, 7, 7}}}));
    EXPECT_EQ(parse_boxes("\xEF\xBB\xBF(1 0\r\n\t((1, 2) (3, 4) (0, 0))\r\n)"),
              (std::vector<Box>{{{1, 2, 0}, {3, 4, 0}}}));
    EXPECT_TRUE(parse_boxes("(0 0)").empty());
}

TEST(ParseBoxes, NamesTheLineAndTheCause) {
    for (const auto& [text, cause] : {std::pair{"", "line 1: expected '('"},
                                      {"(2 0\n((0) (7) (0)))", "announces 2 boxes but holds 1"},
                                      {"(1 0\n((0,0) (7,7) (1,0)))", "line 2: the box is not cell-centred"},
                                      {"(1 0\n\n((0,0) (7,7,7) (0,0)))", "line 3: an index has 3 entries"},
                                      {"(1 0 ((0) (99999999999) (0)))", "32-bit integer"},
                                      {"(1 0 ((0) (7) (0))) x", "text follows"}}) {
        EXPECT_TRUE(refuses<InputError>(cause, [given = text] { return parse_boxes(given); })) << text;
    }
}

}  // namespace
