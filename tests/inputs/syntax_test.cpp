#include <random>

#include "inputs/read_text.hpp"

namespace boxfield {
namespace {

using Words = std::vector<std::string>;

std::string lines(const std::string& text, const Words& overrides = {}, const Files& files = {}) {
    return to_string(read_text(text, overrides, files));
}

TEST(InputSyntax, SplitsValues) {
    const std::vector<std::pair<std::string, Words>> cases{
        {"a=1 2\t3", {"1", "2", "3"}},
        {"a =-50.0 -1 # b = 2", {"-50.0", "-1"}},
        {"a = 1#comment", {"1"}},
        {R"(a = "two words" "# = kept" "")", {"two words", "# = kept", ""}},
        {"a = 'single' 10'000", {"single", "10'000"}},
        {"a = (32, 64,\t64) f(1, (2 + 3))*2", {"(32, 64, 64)", "f(1, (2 + 3))*2"}},
        {"a = (1, # first\n     2)", {"(1, 2)"}},
        {"a = 1 \\\n 2\\  # why\n 3", {"1", "2", "3"}},
        {"a = \"x +\n   y \\\n + z\"", {"x + y + z"}},
        {"a = \"\"\"say \"hi\"\"\"\"", {"say \"hi\""}},
        {"a = [1,2 , \"x, y\", max(1,2),]", {"1", "2", "x, y", "max(1,2)"}},
        {"a = [\n  [1, 2], # row\n  [3, 4]\n]", {"1", "2", "3", "4"}},
        {"a = x<=1 y == 2", {"x<=1", "y", "==", "2"}},
        {"a=n=64/plt runs/n=8 C:\\data", {"n=64/plt", "runs/n=8", "C:\\data"}},
        {"a = données", {"données"}},
    };
    for (const auto& [text, values] : cases) {
        const InputTable table = read_text(text);
        ASSERT_EQ(table.entries().size(), 1U) << text;
        EXPECT_EQ(table.find("a")->values, values) << text;
    }
}

TEST(InputSyntax, TheLastDefinitionWinsAndThenTheCommandLine) {
    EXPECT_EQ(lines("a = 1 b = 2 3 c=4\na = 5"), "a = 5\nb = 2 3\nc = 4\n");
    EXPECT_EQ(lines("a = 1\nb = 1", {"b=2", "3", "c=4 5", "d", "=", "run#1"}),
              "a = 1\nb = 2 3\nc = 4 5\nd = \"run#1\"\n");
}

TEST(InputSyntax, ReadsFilesAsEditorsSaveThem) {
    const std::string clean = "a = 1 2\nb = \"x y\"\n";
    EXPECT_EQ(lines("\xEF\xBB\xBF"
                    "a = 1 \\\r\n2\r\n#if AMREX_SPACEDIM == 3\r\nb = \"x y\"\r\n#endif\r\n"),
              clean);
    EXPECT_EQ(lines("\ta\t=\t1\xC2\xA0"
                    "2\r# caf\xE9\rb = \"x y\""),
              clean);
    EXPECT_EQ(lines(""), "");
    EXPECT_EQ(read_text("\r\n\r\na = 1").find("a")->origin, "in:3");
}

TEST(InputSyntax, TablesPrefixTheKeysOfTheirOwnFile) {
    EXPECT_EQ(
        lines("a = 1\n[amr] # grids\nb = 2\nFILE = more\nc = 3\n[ x.y ]\nd = 4", {"e=5"}, {{"more", "f=6\n[g]\nh=7"}}),
        "a = 1\namr.b = 2\nf = 6\ng.h = 7\namr.c = 3\nx.y.d = 4\ne = 5\n");
}

TEST(InputSyntax, BlocksFollowTheDimensionOnTheCommandLine) {
    const std::string text =
        "# if in doubt, ask\n# if defined, a wins\n"
        "#if (AMREX_SPACEDIM == 1)\na = 1\n# elif AMREX_SPACEDIM<3\na = 2\n#else\na = 3\n"
        "  #if AMREX_SPACEDIM != 3\n  b = \"\n  #else\n  b = 3\n  #endif // inner\n#endif";
    EXPECT_EQ(lines(text), "a = 3\nb = 3\n");
    EXPECT_EQ(lines(text, {"run.dimension=2"}), "a = 2\nrun.dimension = 2\n");
    EXPECT_EQ(lines(text, {"run.dimension=1"}), "a = 1\nrun.dimension = 1\n");
}

TEST(InputSyntax, IncludesAreFoundInTheWorkingDirectoryAndThenBesideTheirFile) {
    const Files files{{"d/a", "FILE = b\nFILE = c"}, {"b", "b = 1"}, {"d/b", "b = 2"}, {"d/c", "\nc = 3"}};
    EXPECT_EQ(lines("c = 0\nFILE = d/a", {}, files), "c = 3\nb = 1\n");
    EXPECT_EQ(read_text("", {"FILE=d/a"}, files).find("c")->origin, "d/c:2");
}

TEST(InputSyntax, MistakesAreRefusedWithTheirLine) {
    const std::vector<std::pair<std::string, std::string>> cases{
        {"a = 1\nb =\nc = 2", "in:2: 'b' has no value"},
        {"a = b = 2", "in:1: 'a' has no value"},
        {"a = []", "in:1: 'a' has no value"},
        {"a = 1\n2 3", "in:2: expected 'key = value', found '2 3'"},
        {"a: 1", "in:1: expected 'key = value'"},
        {"\na = \"open", "in:2: this quote is never closed"},
        {"a = \"open\nb = \"also open\n", "in:1: this quote is never closed"},
        {"a = shut\"", "in:1: the quote that ends"},
        {"a = “x”", "in:1: this quote is a curly one"},
        {"a = (1, 2\nb = 3)", "in:1: this '(' is never closed"},
        {"a = 1)", "closes nothing"},
        {"a = [1, 2\n\nb = 3", "in:1: this '[' is never closed"},
        {"[amr\na = 1", "in:1: expected a header"},
        {"\n#if AMREX_SPACEDIM == 2\n", "in:2: this #if has no #endif"},
        {"#if 0\n#endif", "in:2: #endif has no"},
        {"#if AMREX_SPACEDIM = 2\n#endif", "in:1: cannot test"},
        {"#if !defined(AMREX_USE_GPU)\n#endif", "in:1: cannot test"},
        {"#ifdef AMREX_USE_GPU\n#endif", "in:1: cannot test"},
        {"#if AMREX_SPACEDIM > 1\n#else\n#else\n#endif", "in:3: #else comes after #else"},
        {"run.dimension = 2\n#if AMREX_SPACEDIM == 2\n#endif", "in:1: '#if AMREX_SPACEDIM' cannot see this"},
        {"FILE = absent", "in:1: the included file 'absent' does not exist"},
        {"FILE = other", "other:2: the includes form a cycle: in -> other -> in"},
        {std::string("\xFF\xFE"
                     "a\0=\0",
                     6),
         "UTF-16"},
        {std::string(300, 'k') + " = 1", "longer than 256"},
    };
    for (const auto& mistake : cases) {
        EXPECT_TRUE(refuses<InputError>(mistake.second, [&] {
            read_text(mistake.first, {}, {{"other", "\nFILE = in"}});
        }));
    }
    EXPECT_TRUE(refuses<InputError>("command line: expected 'key = value'", [] { read_text("a = 1", {"2"}); }));
    EXPECT_TRUE(
        refuses<InputError>("command line: 'run.dimension' must be", [] { read_text("", {"run.dimension=4"}); }));
    EXPECT_TRUE(refuses<InputError>("'no such file' does not exist", [] { return read_inputs("no such file"); }));
    EXPECT_TRUE(refuses<InputError>("Is a directory", [] { return read_inputs("."); }));
}

TEST(InputSyntax, LimitsAreExact) {
    const auto chain = [](int depth, const std::string& times) {
        Files files{{std::to_string(depth), "a = 1"}};
        for (int n = 1; n < depth; ++n) {
            for ([[maybe_unused]] const char once : times)
                files[std::to_string(n)] += "FILE = " + std::to_string(n + 1) + "\n";
        }
        return files;
    };
    EXPECT_EQ(lines("FILE = 1", {}, chain(32, "x")), "a = 1\n");
    EXPECT_TRUE(refuses<InputError>("more than 32 deep", [&] { read_text("FILE = 1", {}, chain(33, "x")); }));
    EXPECT_TRUE(refuses<InputError>("more than 10000 includes", [&] { read_text("FILE = 1", {}, chain(32, "xx")); }));

    const std::string largest = "a = 1 #" + std::string(max_input_bytes - 7, 'x');
    EXPECT_EQ(lines(largest), "a = 1\n");
    EXPECT_TRUE(refuses<InputError>("16 MiB", [&] { read_text(largest + "x"); }));
    EXPECT_TRUE(refuses<InputError>("16 MiB", [&] { read_text("FILE = big", {}, {{"big", largest}}); }));
    EXPECT_TRUE(refuses<InputError>("16 MiB", [] { return read_inputs("/dev/zero"); }));
}

TEST(InputSyntax, AnyTextIsRefusedOrPrintsAsLinesThatReadTheSame) {
    const Words pieces{"a", "b.c", " ", " ", "=", " = ", "\n", "\"", "\"\"\"", "'",
                       "(", ")",   "[", "]", ",", "\\",  "#",  "1",  "\t"};
    std::mt19937 random(7);
    int accepted = 0;
    for (int trial = 0; trial < 20'000; ++trial) {
        std::string text = "k =";
        for (auto count = random() % 9; count > 0; --count) text += pieces[random() % pieces.size()];
        InputTable table;
        try {
            table = read_text(text);
        } catch (const InputError&) {
            continue;
        }
        ++accepted;
        const InputTable again = read_text(to_string(table));
        ASSERT_EQ(again.entries().size(), table.entries().size()) << text;
        for (const InputEntry& entry : table.entries()) ASSERT_EQ(again.find(entry.key)->values, entry.values) << text;
    }
    EXPECT_GT(accepted, 2'000);
}

}  // namespace
}  // namespace boxfield
