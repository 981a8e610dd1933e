/* The short cut for plain calls against the long way, which the first MANY_FORMS forms take. */
#include "base/core/random.h"
#include "compare/diff/testing.h"
#include "compare/labels/form_table.h"
#include "compare/rules/rules.h"
#include "read/graph/plain.h"

enum { CALLS = 300 };

/* Each list starts with what is plain, and goes on with what only looks like it. */
static const char *const targets[] = {"torch.ops.aten.slice.Tensor",
                                      "torch.f",
                                      "torch.eval",
                                      "torch",
                                      "torchx.f",
                                      "self.f",
                                      "x.f",
                                      "_operator_f"};
static const char *const values[] = {"x",        "1",
                                     "[1, y]",   "-1",
                                     "1.0",      "None",
                                     "True",     "[]",
                                     "[1]",      "[1,]",
                                     "[1,y]",    "(1)",
                                     "[[1], y]", "- 1",
                                     "1e-05",    "-None",
                                     "Nones",    "'1'",
                                     "s0",       "k = 1",
                                     "*x",       "x.T",
                                     "torch.f",  "exec",
                                     "(1, y)",   "<A object at 0x7f00>"};
static const char *const commas[] = {", ", ",", " , "};
static const char *const endings[] = {")", ",)", " )", ")[0]", ").T"};

#define PICK(random, list, plain)                                                                  \
    (list)[random_below(random, random_below(random, 6) ? (plain) : COUNT_OF(list))]

static void add_call(struct buf *text, struct random *random, size_t number)
{
    buf_printf(text, "    n%zu = %s(", number, PICK(random, targets, 2));
    for (uint32_t i = 0, count = random_below(random, 4); i < count; i++) {
        buf_text(text, i > 0 ? PICK(random, commas, 1) : "");
        buf_text(text, PICK(random, values, random_below(random, 2) ? 3 : 9));
    }
    buf_printf(text, "%s\n", PICK(random, endings, 1));
}

static struct buf opening(struct arena *arena, bool padded)
{
    struct buf text = {.arena = arena};
    buf_text(&text, "def forward(self, x, y):\n");
    for (size_t i = 0; padded && i < MANY_FORMS; i++)
        buf_printf(&text, "    pad_%zu = torch.pad(%zu)\n", i, i);
    return text;
}

static struct slice calls(struct arena *arena, uint64_t seed, bool padded)
{
    struct random random = {seed};
    struct buf text = opening(arena, padded);
    for (size_t i = 0; i < CALLS; i++)
        add_call(&text, &random, i);
    buf_text(&text, "    return x\n");
    return buf_slice(&text);
}

static bool same_parts(const struct form *a, const struct form *b)
{
    bool same = a->op == b->op && slice_equal(a->target, b->target) && a->holes == b->holes &&
                a->arguments.len == b->arguments.len;
    for (size_t i = 0; same && i < a->arguments.len; i++) {
        const struct argument *x = &a->arguments.at[i], *y = &b->arguments.at[i];
        same = slice_equal(x->key, y->key) && slice_equal(x->value, y->value) &&
               x->first_hole == y->first_hole;
    }
    return same;
}

static void assert_same_words(const struct interned_form *a, const struct interned_form *b)
{
    assert_true(same_parts(a->printed, b->printed));
    assert_true(same_parts(&a->form, &b->form));
    assert_int_equal(a->label, b->label);
    assert_int_equal(a->target, b->target);
    assert_int_equal(a->mark_count, b->mark_count);
    assert_int_equal(a->hole_count, b->hole_count);
    assert_memory_equal(a->holes, b->holes, a->hole_count * sizeof *a->holes);
}

TEST(both_ways_give_the_same_words)
{
    size_t deferred = 0;
    for (uint64_t seed = 0; seed < 20; seed++) {
        struct arena arena = {0};
        struct trial trial = {0};
        trial_run(&trial, calls(&arena, seed, false), calls(&arena, seed, true),
                  (struct diff_options){0});
        const struct program *const programs[] = {trial.comparison.docs[0].items.at[0].program,
                                                  trial.comparison.docs[1].items.at[0].program};
        struct form_table *table = form_table_build(&trial.comparison.diff, programs);
        const struct graph *bare = programs[EXPECTED]->root, *padded = programs[ACTUAL]->root;
        assert_int_equal(bare->nodes.len + MANY_FORMS, padded->nodes.len);
        for (size_t i = bare->inputs.len; i < bare->nodes.len; i++) {
            const uint32_t form = padded->nodes.at[MANY_FORMS + i].form;
            const struct interned_form *word =
                form_table_entry(table, EXPECTED, bare->nodes.at[i].form);
            deferred += table->deferred[ACTUAL][form] != NONE;
            assert_int_equal(form_table_label(table, ACTUAL, form), word->label);
            assert_same_words(word, form_table_entry(table, ACTUAL, form));
            for (size_t k = 0; k < i; k++) {
                const struct interned_form *other =
                    form_table_entry(table, EXPECTED, bare->nodes.at[k].form);
                assert_int_equal(word->label == other->label,
                                 same_parts(&word->form, &other->form));
            }
        }
        trial_free(&trial);
        arena_free(&arena);
    }
    assert_true(deferred > 500);
}

static void assert_late_verdict(const char *a, const char *b, bool equal)
{
    struct arena arena = {0};
    struct buf texts[] = {opening(&arena, true), opening(&arena, true)};
    for (int side = 0; side < SIDES; side++) {
        buf_printf(&texts[side], "    %s\n    return x\n", side ? b : a);
        buf_byte(&texts[side], '\0');
    }
    assert_verdict(texts[0].at, texts[1].at, (struct diff_options){0}, equal);
    arena_free(&arena);
}

TEST(rules_reach_late_calls)
{
    struct arena arena = {0};
    struct rules rules = {0};
    struct error err = {""};
    assert_true(
        rules_parse(&rules, "rules", SLICE("version: 1\ntransparent: [aten.detach]\n"), &err));
    struct buf texts[] = {opening(&arena, true), opening(&arena, true)};
    buf_printf(&texts[0], "    a = torch.ops.aten.detach.default(x)\n    return a\n%c", '\0');
    buf_printf(&texts[1], "    return x\n%c", '\0');
    assert_verdict(texts[0].at, texts[1].at, (struct diff_options){.rules = &rules}, true);
    assert_verdict(texts[0].at, texts[1].at, (struct diff_options){0}, false);
    rules_free(&rules);
    arena_free(&arena);
}

TEST(late_calls_are_judged_like_any_other)
{
    assert_late_verdict("a = torch.f(x, [1, 2])", "b = torch.f(x,[1,2,])", true);
    assert_late_verdict("a = torch.f(x, 1)", "a = torch.f(x, 1.0)", false);
    assert_late_verdict("a = torch.f(x, y)", "a = torch.f(y, x)", false);
    assert_late_verdict("a = torch.f(x, [y, x])", "a = torch.f(x, [y, y])", false);
    /* A name that was used before it was given is part of what the node is. */
    assert_late_verdict("c = torch.g(a, b)\n    a = torch.f(x)",
                        "c = torch.g(a, b)\n    b = torch.f(x)", false);
}

/* Whether a call is remembered depends on how often the earlier ones recurred. */
TEST(late_calls_that_recur_keep_their_parts)
{
    struct arena arena = {0};
    struct buf text = opening(&arena, true);
    struct random random = {1};
    uint32_t numbers[4 * MANY_FORMS];
    for (size_t i = 0; i < COUNT_OF(numbers); i++) {
        numbers[i] = random_below(&random, CALLS);
        buf_printf(&text, "    n%zu = torch.f(x, %s%u)\n", i,
                   numbers[i] % 3 ? "" : "k = ", numbers[i]);
    }
    buf_text(&text, "    return x\n");
    struct trial trial = {0};
    trial_run(&trial, buf_slice(&text), calls(&arena, 0, false), (struct diff_options){0});
    const struct program *program = trial.comparison.docs[EXPECTED].items.at[0].program;
    const struct node *nodes = program->root->nodes.at + program->root->inputs.len + MANY_FORMS;
    for (size_t i = 0; i < COUNT_OF(numbers); i++)
        assert_slice(VEC_LAST(form_of(program, &nodes[i])->arguments).value,
                     arena_printf(&arena, "%u", numbers[i]).ptr);
    assert_true(program->forms.len < 2 * (size_t)MANY_FORMS);
    trial_free(&trial);
    arena_free(&arena);
}

TEST(another_dialect_respells_late_calls)
{
    struct arena arena = {0};
    struct buf code = {.arena = &arena}, graph = {.arena = &arena};
    buf_text(&code, "def forward(self, x):\n");
    buf_text(&graph, "graph():\n    %x : [num_users=1] = placeholder[target=x]\n");
    for (int i = 0; i < MANY_FORMS + 10; i++) {
        buf_printf(&code, "    n%d = torch.f(x, %d)\n", i, i);
        buf_printf(&graph,
                   "    %%n%d : [num_users=0] = call_function[target=torch.f]"
                   "(args = (%%x, %d), kwargs = {})\n",
                   i, i);
    }
    buf_printf(&code, "    return x\n%c", '\0');
    buf_printf(&graph, "    return x\n%c", '\0');
    assert_verdict(code.at, graph.at, (struct diff_options){0}, true);
    arena_free(&arena);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(both_ways_give_the_same_words),
        cmocka_unit_test(rules_reach_late_calls),
        cmocka_unit_test(late_calls_are_judged_like_any_other),
        cmocka_unit_test(late_calls_that_recur_keep_their_parts),
        cmocka_unit_test(another_dialect_respells_late_calls),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
