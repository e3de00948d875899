#include "boxfield/inputs/settings.hpp"

#include <cmath>
#include <cstdint>
#include <locale>
#include <numbers>

#include "inputs/read_text.hpp"

namespace boxfield {
namespace {

std::vector<Key> keys() {
    return {
        {.name = "steps", .type = KeyType::integer, .fallback = "7", .at_least = 0, .help = "How many."},
        {.name = "a.rate", .fallback = "0.5"},
        {.name = "a.share", .above = 0, .at_most = 1, .help = "A | B."},
        {.name = "a.on", .type = KeyType::boolean, .fallback = "false"},
        {.name = "a.name", .type = KeyType::text},
        {.name = "a.wall",
         .type = KeyType::text,
         .shape = KeyShape::per_axis,
         .fallback = "open",
         .choices = {"open", "shut"}},
        {.name = "amr.n_cell", .type = KeyType::integer, .shape = KeyShape::per_axis},
        {.name = "amr.max_grid_size", .type = KeyType::integer, .shape = KeyShape::per_level},
        {.name = "a.initial", .type = KeyType::expression},
        {.name = "a.exact", .type = KeyType::expression_in_time},
    };
}

Settings settings(const std::string& text, const std::vector<std::string>& overrides = {}) {
    return {read_text(text, overrides), keys()};
}

TEST(Expression, EvaluatesAsInMathematics) {
    const std::vector<std::pair<std::string, double>> cases{
        {"8/max(x,2)", 2},
        {"8/max(y, 2)", 4},
        {"-2^2", -4},
        {"-x**2", -16},
        {"2**3", 8},
        {"2^3^2", 512},
        {"2^-1", 0.5},
        {"1 - 2 - 3", -4},
        {"x/2/2", 1},
        {"1+-x", -3},
        {"if(x > 3, 1, 2)", 1},
        {"if (0, 1, 2)", 2},
        {"x < 1 ? 1 : y < 1 ? 2 : 3", 2},
        {"0.5 && 1", 1},
        {"x == 4 and (y > 1 or z != 0)", 1},
        {"(x + 1e16) - 1e16", 4},
        {"z/10", 0.3},
        {"pi", std::numbers::pi},
        {"log(exp(1))", 1},
        {"1.d-3 + 0*t", 1e-3},
        {"1'000.5E+1", 10005},
        {"floor(-y) + pow(2, z) + fmod(x, z)", 8},
        {"heaviside(0, .25)", 0.25},
        {"asinh(1e-20) + atanh(1e-20)", 2e-20},
        {"asinh(-1e9) + asinh(1e9)", 0},
        {"log2(2^29)", 29},
        {"rint(2.5) + rint(-2.5)", 0},
        {"t", 9},
        {"−1", -1},
    };
    for (const auto& [text, value] : cases) EXPECT_EQ(Expression(text)({4, 0.5, 3}, 9), value) << text;
}

TEST(Expression, RefusesWhatWouldBeMisread) {
    const std::vector<std::pair<std::string, std::string>> cases{
        {"0,5", "write decimals with a point"},
        {"2*(0,5)", "write decimals with a point"},
        {"x=3", "compare with '=='"},
        {"2x", "an operator is missing before 'x'"},
        {"1 000", "an operator is missing"},
        {"", "a value is missing"},
        {"1 < < 2", "a value is missing before '<'"},
        {"sin(x", "never closed"},
        {"x)", "closes nothing"},
        {"sine(x)", "did you mean 'sin'?"},
        {"_pi", "not a number or a key"},
        {"c0", "not a number or a key"},
        {"1.2.3", "not a number"},
        {"1e999", "beyond the range"},
        {"5%2", "'%' is not an operator"},
        {"sin(1, 2)", "too many parameters"},
        {"x ? 1", "else"},
        {std::string(6000, '('), "longer than 5000"},
    };
    for (const auto& mistake : cases)
        EXPECT_TRUE(refuses<InputError>(mistake.second, [&] { return Expression(mistake.first); }));
}

TEST(Expression, TheLongestIsAcceptedAndCopiesStandAlone) {
    std::string ones = "x";
    while (ones.size() + 2 <= max_expression_length) ones += "+1";
    auto original = std::make_unique<Expression>(ones);
    Expression copy("0");
    copy = *original;
    original.reset();
    EXPECT_EQ(copy({1, 0, 0}), 2500);
}

TEST(Settings, ConvertsValuesAsPeopleTypeThem) {
    for (const char* text :
         {"10000", "1e4", "10'000", "10_000", "+10000", "10000.", "1.d4", "100**2", "\"5 * 2000\""}) {
        EXPECT_EQ(settings(std::string("steps = ") + text).get<int>("steps"), 10000) << text;
    }
    EXPECT_EQ(settings("steps = 9007199254740993").get<std::int64_t>("steps"), 9007199254740993);
    for (const char* text : {"true", "True", "T", "1", "-2", "0.5", "steps>1"}) {
        EXPECT_TRUE(settings(std::string("a.on = ") + text).get<bool>("a.on")) << text;
    }
    for (const char* text : {"false", "FALSE", "f", "0", "0.0"}) {
        EXPECT_FALSE(settings(std::string("a.on = ") + text).get<bool>("a.on")) << text;
    }
    for (const char* text : {"8 4 2", "(8, 4, max(1,2))", "[8, 4, 2]", "8, 4, 2", "(4+4) 4 2 1"}) {
        const Settings read = settings(std::string("amr.n_cell = ") + text);
        for (int axis = 0; axis < 3; ++axis) EXPECT_EQ(read.get<int>("amr.n_cell", axis), 8 >> axis) << text;
    }
    EXPECT_EQ(settings("a.wall = Shut").get<std::string>("a.wall"), "shut");
    EXPECT_EQ(settings("", {"a.name=my run/plt"}).get<std::string>("a.name"), "my run/plt");
    EXPECT_EQ(settings("", {"a.initial=x <= 1 ? 2 : 3"}).get<Expression>("a.initial")({1, 0, 0}), 2);
}

TEST(Settings, DefaultsAndLastLevelsRepeat) {
    const Settings read = settings("amr.max_grid_size = 32 16");
    EXPECT_EQ(read.get<int>("amr.max_grid_size", 0), 32);
    EXPECT_EQ(read.get<int>("amr.max_grid_size", 5), 16);
    EXPECT_EQ(read.get<std::string>("a.wall", 2), "open");
    EXPECT_FALSE(read.given("steps"));
    EXPECT_EQ(read.count("a.share"), 0);
    EXPECT_EQ(read.resolved(), "amr.max_grid_size = 32 16\nsteps = 7\na.rate = 0.5\na.on = false\na.wall = open\n");
}

TEST(Settings, ArithmeticNamesTheFinalValuesOfOtherKeys) {
    const std::string text =
        "n = 2\namr.n_cell = n 2*n\nmy_constants.k = n+1\nmy_constants.spare = 1\n[a]\nw = 10\n"
        "exact = \"k*w*x + a.rate*t + amr.n_cell\"";
    EXPECT_EQ(settings(text, {"n=8"}).get<int>("amr.n_cell", 1), 16);
    EXPECT_EQ(settings(text).get<Expression>("a.exact")({2, 0, 0}, 4), 64);
    EXPECT_EQ(settings(text, {"amr.n_cell=4", "a.exact=0"}).get<int>("amr.n_cell"), 4);
}

TEST(Settings, LongChainsOfReferencesAreCheapOrRefused) {
    const auto doubling = [](int length) {
        std::string text = "k0 = 1\na.rate = k" + std::to_string(length);
        for (int n = 0; n < length; ++n) {
            text += "\nk" + std::to_string(n + 1) + " = k" + std::to_string(n) + "+k" + std::to_string(n);
        }
        return text;
    };
    EXPECT_EQ(settings(doubling(60)).get<double>("a.rate"), std::ldexp(1, 60));
    EXPECT_TRUE(refuses<InputError>("more than 64 other keys", [&] { settings(doubling(5000)); }));
}

TEST(Settings, MistakesAreRefusedWithTheirLine) {
    const std::vector<std::pair<std::string, std::string>> cases{
        {"\namr.max_gird_size = 8", "in:2: unknown key 'amr.max_gird_size'; did you mean 'amr.max_grid_size'?"},
        {"n_cell = 8", "did you mean 'amr.n_cell'?"},
        {"[amr]\nsteps = 8", "unknown key 'amr.steps'; did you mean 'steps'?"},
        {"zebra = zebra", "unknown key 'zebra'; --help"},
        {"x = 3\na.initial = x", "unknown key 'x'"},
        {"steps = 1.5", "in:1: 'steps' must be a whole number, not '1.5'"},
        {"steps = 7/2", "which is 3.5"},
        {"steps = 1e30", "too large"},
        {"steps = -1", "must be at least 0, not '-1'"},
        {"steps = 1 000", "takes one value"},
        {"a.share = 0", "must be above 0 and at most 1"},
        {"a.rate = 0,5", "in:1: 'a.rate' has a bad value: cannot evaluate '0,5'"},
        {"a.rate = nan", "must be finite"},
        {"a.rate = 1/0", "must be finite"},
        {"a.rate = stepz", "uses 'stepz', which is not a number or a key; did you mean 'steps'?"},
        {"a.rate = n\nn = 1 + 2", "in:2: 'n' has a bad value"},
        {"a.rate = p\np = q\nq = p", "in:2: 'p' is in a cycle of references: a.rate -> p -> q -> p"},
        {"steps = steps+1", "cycle of references: steps -> steps"},
        {"a.on = maybe", "must be true, false or a number"},
        {"a.wall = open shot", "must be open or shut, not 'shot'; did you mean 'shut'?"},
        {"a.initial = x*t", "cannot depend on 't'"},
    };
    for (const auto& mistake : cases)
        EXPECT_TRUE(refuses<InputError>(mistake.second, [&] { settings(mistake.first); }));
    EXPECT_TRUE(refuses<InputError>("in:1: 'amr.n_cell' has too few values",
                                    [] { return settings("amr.n_cell = 8 8").get<int>("amr.n_cell", 2); }));
    EXPECT_TRUE(refuses<InputError>("takes one value, not the 3 of 'plt steps 5'", [] {
        settings("", {"a.name=plt", "steps", "5"});
    }));
    EXPECT_TRUE(refuses<InputError>("32 bits", [] { return settings("steps = 3e9").get<int>("steps"); }));
    EXPECT_TRUE(
        refuses<InputError>("'k' must be given", [] { return Settings({}, {{.name = "k", .required = true}}); }));
}

TEST(Settings, MisuseByTheProgramIsNotTheUsersMistake) {
    EXPECT_THROW((void)settings("").get<int>("undeclared"), ArgumentError);
    EXPECT_THROW((void)settings("").get<int>("a.rate"), ArgumentError);
    EXPECT_THROW(Settings({}, {{.name = "k"}, {.name = "k"}}), ArgumentError);
}

TEST(Settings, HarmlessAmrexKeysAreListed) {
    EXPECT_EQ(settings("amrex.v = 1\namr.derive_plot_vars = ALL\nsteps = 1").ignored_keys(),
              (std::vector<std::string>{"amrex.v", "amr.derive_plot_vars"}));
}

TEST(Settings, ADecimalCommaInTheLocaleChangesNothing) {
    struct Comma : std::numpunct<char> {
        char do_decimal_point() const override { return ','; }
    };
    const std::locale before = std::locale::global(std::locale(std::locale::classic(), new Comma));
    EXPECT_EQ(settings("a.rate = 0.25").get<double>("a.rate"), 0.25);
    EXPECT_EQ(settings("a.rate = max(0.25,1.5)").get<double>("a.rate"), 1.5);
    std::locale::global(before);
}

TEST(Keys, AreDescribedWithRangeAndDefault) {
    const std::vector<Key> two{keys()[0], keys()[2]};
    EXPECT_EQ(keys_as_text(two),
              "  steps = 7  [integer, at least 0]\n      How many.\n"
              "  a.share (not set)  [real, above 0 and at most 1]\n      A | B.\n");
    EXPECT_TRUE(keys_as_markdown(two).ends_with("| `a.share` | real, above 0 and at most 1 | not set | A \\| B. |\n"));
}

}  // namespace
}  // namespace boxfield
