/* Seeded properties of the whole comparison, on random graphs that are deep, wide or tangled. */
#include "base/core/random.h"
#include "compare/diff/testing.h"

enum { MOST_OPERANDS = 2, FIRST_BODY_LINE = 2 };
enum shape { DEEP, WIDE, TANGLED, SHAPES };
enum edit { EDIT_OPERATOR, EDIT_LITERAL, EDIT_INSERT, EDIT_DELETE, EDIT_REWIRE, EDITS };

static const char *const operators[] = {"add", "mul", "view", "relu", "mm", "add_"};
enum { EFFECT = COUNT_OF(operators) - 1 };

struct sample_node {
    uint32_t op, literal, arity, operands[MOST_OPERANDS];
};

/* Values are numbered inputs first. `order` holds the nodes that are printed. */
struct sample {
    struct arena *arena;
    struct random *random;
    uint32_t inputs;
    VEC(struct sample_node) nodes;
    index_vec order, outputs;
};

static uint32_t add(struct sample *sample, uint32_t op, uint32_t first, uint32_t second)
{
    VEC_PUSH(sample->arena, sample->nodes,
             (struct sample_node){op, 0, second == NONE ? 1 : 2, {first, second}});
    VEC_PUSH(sample->arena, sample->order, (uint32_t)sample->nodes.len - 1);
    return VEC_LAST(sample->order);
}

/* Deep and wide graphs repeat one block, so that no label is rare. */
static struct sample generate(struct arena *arena, struct random *random, enum shape shape,
                              uint32_t blocks)
{
    struct sample sample = {arena, random, blocks + 1};
    for (uint32_t i = 0; i < sample.inputs; i++)
        VEC_PUSH(arena, sample.nodes, (struct sample_node){0});
    for (uint32_t block = 0, carried = blocks; block < blocks; block++) {
        const uint32_t start = shape == WIDE ? blocks : carried;
        for (int i = 0; shape == TANGLED && i < 4; i++) {
            /* Apart from the call, since compilers evaluate arguments in different orders. */
            const uint32_t operand = random_below(random, sample.nodes.len);
            carried = add(&sample, random_below(random, COUNT_OF(operators)), operand,
                          i % 2 ? NONE : carried);
        }
        if (shape != TANGLED) {
            const uint32_t product = add(&sample, 4, add(&sample, 2, start, NONE), block);
            carried =
                add(&sample, 0, start, add(&sample, 1, add(&sample, 3, product, NONE), product));
        }
        if (shape == WIDE || block + 1 == blocks)
            VEC_PUSH(arena, sample.outputs, carried);
    }
    return sample;
}

/* As FX does, it numbers names in print order; `offset` stands for another run. */
static struct slice print(const struct sample *sample, uint32_t offset, bool as_ir)
{
    struct buf out = {.arena = sample->arena};
    uint32_t *names = arena_nones(sample->arena, sample->nodes.len);
    buf_text(&out, as_ir ? "graph():\n" : "def forward(self");
    for (uint32_t i = 0; i < sample->inputs; i++) {
        names[i] = offset++;
        if (as_ir)
            buf_printf(&out, "    %%v%u : [num_users=1] = placeholder[target=v%u]\n", names[i],
                       names[i]);
        else
            buf_printf(&out, ", v%u", names[i]);
    }
    buf_text(&out, as_ir ? "" : "):\n");
    for (size_t i = 0; i < sample->order.len; i++) {
        const struct sample_node *node = &sample->nodes.at[sample->order.at[i]];
        names[sample->order.at[i]] = offset;
        buf_printf(&out,
                   as_ir ? "    %%v%u : [num_users=1] = "
                           "call_function[target=torch.ops.aten.%s.default](args = ("
                         : "    v%u = torch.ops.aten.%s.default(",
                   offset++, operators[node->op]);
        for (uint32_t k = 0; k < node->arity; k++)
            buf_printf(&out, "%sv%u, ", as_ir ? "%" : "", names[node->operands[k]]);
        buf_printf(&out, "%u)%s\n", node->literal, as_ir ? ", kwargs = {})" : "");
    }
    buf_text(&out, "    return [");
    for (size_t i = 0; i < sample->outputs.len; i++)
        buf_printf(&out, "%sv%u", i > 0 ? ", " : "", names[sample->outputs.at[i]]);
    buf_text(&out, "]\n");
    return buf_slice(&out);
}

static void replace_uses(struct sample *sample, uint32_t older, uint32_t newer)
{
    for (size_t i = 0; i < sample->nodes.len; i++)
        for (uint32_t k = 0; i != newer && k < sample->nodes.at[i].arity; k++)
            if (sample->nodes.at[i].operands[k] == older)
                sample->nodes.at[i].operands[k] = newer;
    for (size_t i = 0; i < sample->outputs.len; i++)
        if (sample->outputs.at[i] == older)
            sample->outputs.at[i] = newer;
}

/* Returns the edited line: of the old text for a deletion, else of the new. */
static uint32_t apply(struct sample *sample, enum edit edit)
{
    const uint32_t place = 1 + random_below(sample->random, sample->order.len - 1),
                   id = sample->order.at[place];
    uint32_t *const order = sample->order.at;
    struct sample_node *node = &sample->nodes.at[id];
    if (edit == EDIT_OPERATOR) {
        node->op = (node->op + 1 + random_below(sample->random, EFFECT)) % COUNT_OF(operators);
    } else if (edit == EDIT_LITERAL) {
        node->literal += 1;
    } else if (edit == EDIT_REWIRE) {
        const uint32_t source = order[random_below(sample->random, place)];
        node->operands[0] = source == node->operands[0] ? 0 : source;
    } else if (edit == EDIT_DELETE) {
        replace_uses(sample, id, node->operands[0]);
        memmove(order + place, order + place + 1, (--sample->order.len - place) * sizeof *order);
    } else {
        const uint32_t newer = add(sample, 1, id, NONE);
        sample->nodes.at[newer].literal = 99;
        replace_uses(sample, id, newer);
        uint32_t *after = sample->order.at + place + 1;
        memmove(after + 1, after, (sample->order.len - place - 2) * sizeof *after);
        *after = newer;
    }
    return FIRST_BODY_LINE + place + (edit == EDIT_INSERT);
}

static bool reports_line(const struct diff *diff, enum side side, uint32_t line)
{
    const struct section *section = diff->sections.at[0];
    for (size_t i = 0; i < section->steps.len; i++)
        if (section->steps.at[i].kind != STEP_SAME &&
            section_line(section, &section->steps.at[i], side) == line)
            return true;
    return false;
}

TEST(a_renamed_graph_is_equal_in_any_dialect)
{
    for (uint32_t seed = 0; seed < 60; seed++) {
        struct arena arena = {0};
        const struct sample sample =
            generate(&arena, &(struct random){seed}, seed % SHAPES, 1 + seed * 2);
        struct trial trial = {0};
        assert_true(
            diff_is_equal(trial_run(&trial, print(&sample, 0, seed & 1),
                                    print(&sample, 3, seed & 2), (struct diff_options){0})));
        trial_free(&trial);
        arena_free(&arena);
    }
}

TEST(one_edit_is_one_change_at_its_line)
{
    for (uint32_t seed = 0; seed < 1500; seed++) {
        struct arena arena = {0};
        struct random random = {seed};
        struct sample sample = generate(&arena, &random, seed % SHAPES, 60);
        const struct slice before = print(&sample, 0, false);
        const enum edit edit = seed % EDITS;
        const uint32_t line = apply(&sample, edit);
        struct trial trial = {0};
        const struct diff *diff =
            trial_run(&trial, before, print(&sample, 7, false), (struct diff_options){0});
        /* Which of two like neighbours was deleted cannot be decided. */
        const bool decidable = edit != EDIT_DELETE || seed % SHAPES != TANGLED;
        if (diff_count(diff) != 1 ||
            (decidable && !reports_line(diff, edit == EDIT_DELETE ? EXPECTED : ACTUAL, line)))
            fail_msg("seed %u: %zu changes for edit %d at line %u", seed, diff_count(diff), edit,
                     line);
        trial_free(&trial);
        arena_free(&arena);
    }
}

TEST(ten_edits_are_about_ten_changes)
{
    size_t total = 0;
    for (uint32_t seed = 0; seed < 60; seed++) {
        struct arena arena = {0};
        struct random random = {seed};
        struct sample sample = generate(&arena, &random, seed % SHAPES, 300);
        const struct slice before = print(&sample, 0, false);
        for (int i = 0; i < 10; i++)
            apply(&sample, random_below(&random, EDITS));
        struct trial trial = {0};
        const size_t changes = diff_count(
            trial_run(&trial, before, print(&sample, 7, true), (struct diff_options){0}));
        assert_in_range(changes, 1, 16);
        total += changes;
        trial_free(&trial);
        arena_free(&arena);
    }
    assert_in_range(total, 540, 630);
}

/* A large graph is only aligned, and what is left in the gaps is paired by place. */
TEST(far_apart_edits_of_a_large_graph_are_one_change_each)
{
    for (uint32_t seed = 0; seed < 8; seed++) {
        struct arena arena = {0};
        struct random random = {seed};
        struct sample sample = generate(&arena, &random, DEEP, 1600);
        const struct slice before = print(&sample, 0, false);
        for (enum edit edit = EDIT_OPERATOR; edit <= EDIT_DELETE; edit++)
            apply(&sample, edit);
        apply(&sample, EDIT_INSERT);
        struct trial trial = {0};
        const struct diff *diff =
            trial_run(&trial, before, print(&sample, 7, false), (struct diff_options){0});
        assert_int_equal(diff_count(diff), 5);
        trial_free(&trial);
        arena_free(&arena);
    }
}

/* Exchanges two neighbours unless the second reads the first. Returns whether an effect moved. */
static bool exchange(struct sample *sample, bool may_move_effects)
{
    uint32_t *pair = sample->order.at + random_below(sample->random, sample->order.len - 1);
    const struct sample_node *first = &sample->nodes.at[pair[0]],
                             *second = &sample->nodes.at[pair[1]];
    const bool has_effect = first->op == EFFECT || second->op == EFFECT;
    if (second->operands[0] == pair[0] || second->operands[1] == pair[0] ||
        (has_effect && !may_move_effects))
        return false;
    const uint32_t moved = pair[0];
    pair[0] = pair[1];
    pair[1] = moved;
    return has_effect;
}

TEST(unordered_accepts_any_schedule_that_leaves_effects_in_place)
{
    for (uint32_t seed = 0; seed < 90; seed++) {
        struct arena arena = {0};
        struct random random = {seed};
        struct sample sample = generate(&arena, &random, seed % SHAPES, 30);
        for (uint32_t i = 0; seed % SHAPES == TANGLED && i < sample.nodes.len; i++)
            sample.nodes.at[i].literal = i;
        const char *before = arena_copy(&arena, print(&sample, 0, false)).ptr;
        for (int i = 0; i < 500; i++)
            exchange(&sample, false);
        assert_verdict(before, arena_copy(&arena, print(&sample, 7, false)).ptr,
                       (struct diff_options){.unordered = true}, true);
        while (seed % SHAPES == TANGLED && !exchange(&sample, true))
            continue;
        if (seed % SHAPES != TANGLED)
            apply(&sample, EDIT_LITERAL);
        assert_verdict(before, arena_copy(&arena, print(&sample, 7, false)).ptr,
                       (struct diff_options){.unordered = true}, false);
        arena_free(&arena);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_renamed_graph_is_equal_in_any_dialect),
        cmocka_unit_test(one_edit_is_one_change_at_its_line),
        cmocka_unit_test(ten_edits_are_about_ten_changes),
        cmocka_unit_test(far_apart_edits_of_a_large_graph_are_one_change_each),
        cmocka_unit_test(unordered_accepts_any_schedule_that_leaves_effects_in_place),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
