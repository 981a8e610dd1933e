#include "compare/inspect/bytes.h"

#include "read/dialect/testing.h"

static struct tensor_size size_of(const char *annotation)
{
    const struct program *program = parsed(
        arena_printf(&test_arena, "def forward(self, x: \"%s\"):\n    return x\n", annotation).ptr);
    return tensor_sizes(&test_arena, program)[program->root->nodes.at[0].annotation];
}

static const char *spelled(const char *annotation)
{
    const struct tensor_size size = size_of(annotation);
    struct buf text = {.arena = &test_arena};
    assert_true(size.known);
    size_print(&text, &size);
    return shown(buf_slice(&text));
}

static void every_type_has_its_width(void **state)
{
    (void)state;
    static const char *const cases[][2] = {
        {"b8[3]", "3 B"},        {"bf16[3, 2][2, 1]cpu", "12 B"},
        {"f8e4m3fn[5]", "5 B"},  {"f4e2m1fnx2[5]", "5 B"},
        {"c128[]", "16 B"},      {"i64[0, s0]", "0 B"},
        {"f32[256]", "1.0 KiB"}, {"f32[32000, 4096]", "500.0 MiB"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        assert_string_equal(spelled(cases[i][0]), cases[i][1]);
    assert_false(size_of("Sym(s0)").known);
}

static void symbols_stay_and_numbers_are_gathered(void **state)
{
    (void)state;
    assert_string_equal(spelled("f32[s1, 3*s0, 2]"), "24*s0*s1 B");
    assert_string_equal(spelled("u8[s0 + 1, s1**2]"), "(s0 + 1)*s1**2 B");
    assert_string_equal(spelled("f16[Max(1, u0), 2]"), "4*(Max(1, u0)) B");
    assert_string_equal(spelled("u8[4000000000, 4000000000]"), "4000000000*4000000000 B");
}

static void sizes_rank_with_a_nominal_symbol(void **state)
{
    (void)state;
    static const struct {
        const char *annotation;
        unsigned nominal_bytes;
    } cases[] = {
        {"f32[2, s0]", 8192},       {"u8[2*s0 - 48]", 2000}, {"u8[((s0 + 6)//10)]", 103},
        {"u8[s0**2]", 1024 * 1024}, {"u8[Min(7, s0)]", 7},   {"u8[Max(7, s0)]", 1024},
        {"u8[s0 - 2000]", 1024},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        assert_int_equal((unsigned)size_of(cases[i].annotation).nominal_bytes,
                         cases[i].nominal_bytes);
}

static void a_sum_gathers_like_terms(void **state)
{
    (void)state;
    static const char *const terms[] = {"f32[2]", "f32[s0, s1]", "Sym(s0)", "f16[s1, s0]",
                                        "u8[s0]"};
    struct size_sum sum = {{.arena = &test_arena}};
    for (size_t i = 0; i < COUNT_OF(terms); i++) {
        const struct tensor_size size = size_of(terms[i]);
        size_sum_add(&sum, &size);
    }
    assert_slice(size_sum_text(&sum), "6*s0*s1 + s0 + 8");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_type_has_its_width),
        cmocka_unit_test(symbols_stay_and_numbers_are_gathered),
        cmocka_unit_test(sizes_rank_with_a_nominal_symbol),
        cmocka_unit_test(a_sum_gathers_like_terms),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
