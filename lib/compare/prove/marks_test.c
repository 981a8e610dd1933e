#include "compare/prove/marks.h"

#include "compare/prove/testing.h"

#define X "x: f32[4, 4]"
#define XZ "x: f32[4, 4], z: f32[4, 4]"

/* `expected` is the word for all the edits together, or "!" and what blocks them. */
static void assert_mark(const char *inputs, const char *a, const char *b, const char *expected)
{
    struct arena arena = {0};
    struct trial trial = {0};
    const struct claim claim =
        trial_claim(&trial, program_text(&arena, inputs, a), program_text(&arena, inputs, b));
    const size_t count = diff_count(&trial.comparison.diff);
    struct proof_mark *marks = ARENA_NEW(&arena, struct proof_mark, count), mark = {0};
    marks_find(&claim, false, marks);
    for (size_t i = 0; i < count; i++)
        mark = mark_join(mark, marks[i]);
    struct buf text = {.arena = &arena};
    buf_text(&text, mark.word == NOT_PROVED ? "!" : harmless_name(mark.word));
    obstacle_print(&text, mark.obstacle);
    assert_slice(buf_slice(&text), expected);
    assert_int_equal(mark_is_harmless(mark, 0), prove_equivalent(&claim, 0).holds);
    trial_free(&trial);
    arena_free(&arena);
}

/* Layers of silu and softmax. The one at `wrong` has another dimension. */
static const char *layers(struct arena *arena, int count, bool lowered, int wrong)
{
    struct buf code = {.arena = arena};
    for (int i = 0; i < count; i++) {
        if (lowered)
            buf_printf(&code,
                       "s%d: f32[4, 4] = aten.sigmoid.default(h%d); a%d: f32[4, 4] = "
                       "aten.mul.Tensor(h%d, s%d); ",
                       i, i, i, i, i);
        else
            buf_printf(&code, "a%d: f32[4, 4] = aten.silu.default(h%d); ", i, i);
        buf_printf(&code,
                   "b%d: f32[4, 4] = aten.softmax.int(a%d, %d); h%d: f32[4, 4] = "
                   "aten.add.Tensor(b%d, h%d); ",
                   i, i,
                   i == wrong ? 0
                   : lowered  ? 1
                              : -1,
                   i + 1, i, i);
    }
    buf_printf(&code, "return (h%d,)", count);
    return program_text(arena, "h0: f32[4, 4]", arena_copy(arena, buf_slice(&code)).ptr);
}

TEST(each_harmless_edit_has_its_word)
{
    assert_mark(XZ, "a = x.cos(); b = z.exp(); y = a - b", "b = z.exp(); a = x.cos(); y = a - b",
                "order");
    assert_mark(X, "a = x.exp(); y = x.cos()", "y = x.cos()", "dead");
    assert_mark(X, "a = x.exp(); b = x.exp(); y = a - b", "a = x.exp(); y = a - a", "sharing");
    assert_mark(X, "a = x.clone(); y = a.cos()", "y = x.cos()", "identity");
    assert_mark(X, "y = x.t()", "y = x.permute(1, 0)", "spelling");
    assert_mark(XZ, "y = x * z", "y = z * x", "spelling");
    assert_mark(X, "y = F.silu(x)", "s: f32[4, 4] = x.sigmoid(); y: f32[4, 4] = x * s",
                "decomposition");
    assert_mark(X, "a = x.detach(); y = a.cos()", "y = x.cos()", "detach");
    assert_mark(X, "a = x.all(); c = torch._check(a); y = x.cos()", "y = x.cos()", "checks");
}

TEST(an_edit_that_is_not_proved_says_why)
{
    assert_mark(X, "y = x.cos()", "y = x.exp()", "!");
    assert_mark("x", "y = x.t()", "y = x.permute(1, 0)", "!no shapes are printed");
    assert_mark(XZ, "y = z.cos(); a = x.add_(1)", "a = x.add_(1); y = z.cos()",
                "!`z` may be written in place");
    assert_mark(X, "a = torch.rand(1); y = x.cos()", "y = x.cos()",
                "!`torch.rand` may draw random numbers");
    assert_mark(X, "y = x.clone(); return (y,)", "return (x,)",
                "!an output may share other memory");
    assert_mark(X, "a = x.clone(); b = a.cos(); y = b.stride()", "b = x.cos(); y = b.stride()",
                "!`stride` has no law, and may read strides");
}

TEST(one_real_edit_is_found_among_hundreds)
{
    enum { COUNT = 200, WRONG = 77 };
    struct arena arena = {0};
    struct trial trial = {0};
    const struct claim claim =
        trial_claim(&trial, layers(&arena, COUNT, false, -1), layers(&arena, COUNT, true, WRONG));
    struct proof_mark *marks =
        ARENA_NEW(&arena, struct proof_mark, diff_count(&trial.comparison.diff));
    marks_find(&claim, false, marks);
    const struct graph_pair *pair = claim.pairs.at[0];
    size_t harmless = 0, others = 0;
    for (size_t i = 0; i < pair->section->steps.len; i++) {
        const struct step *step = &pair->section->steps.at[i];
        if (step->kind == STEP_SAME)
            continue;
        if (mark_is_harmless(*marks++, 0)) {
            harmless++;
            continue;
        }
        others++;
        assert_slice(flow_node(&pair->flows[ACTUAL], step->element[ACTUAL])->name, "b77");
    }
    assert_int_equal(others, 1);
    assert_true(harmless > 2 * COUNT);
    trial_free(&trial);
    arena_free(&arena);
}

/* Enough unchanged nodes before the code for its marks to come from an excerpt. */
static const char *padded(struct arena *arena, const char *code, int padding)
{
    struct buf text = {.arena = arena};
    buf_text(&text, "p0: f32[4, 4] = aten.tan.default(w); ");
    for (int i = 0; i < padding; i++)
        buf_printf(&text, "p%d: f32[4, 4] = aten.tan.default(p%d); ", i + 1, i);
    buf_printf(&text, "x: f32[4, 4] = aten.sinh.default(p%d); ", padding);
    for (struct slice rest = slice_of(code), part, name, call; scan_next_part(&rest, ';', &part);) {
        if (slice_cut(part, " = ", &name, &call))
            buf_printf(&text, "%.*s: f32[4, 4] = %.*s", SLICE_ARGS(name), SLICE_ARGS(call));
        else
            buf_add(&text, part);
        buf_text(&text, rest.len > 0 ? "; " : "");
    }
    return program_text(arena, "w: f32[4, 4], z: f32[4, 4]",
                        arena_copy(arena, buf_slice(&text)).ptr);
}

/* No change of a node called bad... may be harmless, and each of one called ok... must be. */
static void assert_marks_of_texts(const char *a, const char *b)
{
    struct arena arena = {0};
    struct trial trial = {0};
    const struct claim claim = trial_claim(&trial, a, b);
    const struct graph_pair *pair = claim.pairs.at[0];
    struct proof_mark *marks = ARENA_NEW(&arena, struct proof_mark, section_count(pair->section));
    marks_find(&claim, false, marks);
    assert_true(section_count(pair->section) > 0);
    VEC_EACH (const struct step, step, pair->section->steps) {
        if (step->kind == STEP_SAME)
            continue;
        const bool harmless = mark_is_harmless(*marks++, 0);
        for (int side = 0; side < SIDES; side++) {
            const uint32_t element = step->element[side];
            const struct slice name =
                element == NONE ? SLICE("") : flow_node(&pair->flows[side], element)->name;
            if (slice_starts(name, harmless ? "bad" : "ok"))
                fail_msg("%.*s:\n%s\n%s", SLICE_ARGS(name), a, b);
        }
    }
    trial_free(&trial);
    arena_free(&arena);
}

static void assert_named_marks(const char *a, const char *b, int padding)
{
    struct arena arena = {0};
    assert_marks_of_texts(padded(&arena, a, padding), padded(&arena, b, padding));
    arena_free(&arena);
}

enum { PADDING = 1100 };

static void assert_at_any_size(const char *a, const char *b)
{
    for (int padding = 0; padding <= PADDING; padding += PADDING) {
        assert_named_marks(a, b, padding);
        assert_named_marks(b, a, padding);
    }
}

TEST(a_real_edit_does_not_hide_behind_another)
{
    assert_at_any_size(
        "t = x.t(); y = torch.addmm(z, t, x)",
        "t = x.t(); bad = t.permute(1, 0); bad2 = z.neg(); y = torch.addmm(bad2, bad, x)");
    assert_at_any_size("bad = x.cos(); bad2 = z.exp(); y = torch.addmm(z, bad, bad2)",
                       "bad = aten.exp.default(z); bad2 = aten.cos.default(x); bad3 = z.neg(); "
                       "y = torch.addmm(bad3, bad, bad2)");
    assert_at_any_size("a = x.cos(); bad = a.add_(1); bad2 = a.mul_(2); y = a.exp()",
                       "a = x.cos(); y = a.exp()");
    assert_at_any_size("a = z.cos(); bad = a.exp(); c = bad.relu_(); s = a.split(4); v = s[0]; w = "
                       "v.add_(1); bad2 = x.cos(); return (w, bad2)",
                       "a = z.cos(); bad = a.exp_(); c = bad.relu_(); s = a.split(4); v = s[0]; w "
                       "= v.add_(1); bad2 = x.sin(); return (w, bad2)");
    assert_at_any_size("bad = z.clone(); a = bad.exp_(); bad2 = x.cos(); return (bad2,)",
                       "a = z.exp_(); bad2 = x.sin(); return (bad2,)");
    assert_at_any_size("a = z.cos(); bad = a.clone(); b = bad.exp_(); bad2 = x.cos(); y = a * bad2",
                       "a = z.cos(); b = a.exp_(); bad2 = x.sin(); y = a * bad2");
}

TEST(a_new_alias_does_not_hide_behind_another_edit)
{
    assert_at_any_size("a = z.cos(); bad = a.clone(); bad2 = x.cos(); return (bad, bad, a, bad2)",
                       "a = z.cos(); bad2 = x.sin(); return (a, a, a, bad2)");
    assert_at_any_size(
        "bad = z.clone(); a = w.add_(1); b = bad.cos(); bad2 = x.cos(); return (b, bad2)",
        "bad = z.contiguous(); a = w.add_(1); b = bad.cos(); bad2 = x.sin(); return (b, bad2)");
    assert_at_any_size("a = z.cos(); u = a.t(); bad = a.flipud(); y = my.op(u, bad); bad2 = "
                       "x.cos(); return (y, bad2)",
                       "a = z.cos(); b = z.cos(); u = a.t(); bad = b.flipud(); y = my.op(u, bad); "
                       "bad2 = x.sin(); return (y, bad2)");
}

static void assert_with_region(const char *body, const char *a, const char *b)
{
    struct arena arena = {0};
    const char *texts[SIDES];
    for (int side = 0; side < SIDES; side++) {
        struct buf text = {.arena = &arena};
        put_class(&text, 0, "GraphModule", XZ, side == EXPECTED ? a : b);
        buf_byte(&text, '\n');
        put_class(&text, 4, "body", X, body);
        texts[side] = arena_copy(&arena, buf_slice(&text)).ptr;
    }
    assert_marks_of_texts(texts[EXPECTED], texts[ACTUAL]);
    assert_marks_of_texts(texts[ACTUAL], texts[EXPECTED]);
    arena_free(&arena);
}

#define REGION(name, x) name " = higher_order.wrap_with_set_grad_enabled(False, g, " x "); "

TEST(the_call_of_a_region_does_not_hide_behind_another_edit)
{
    assert_with_region("y: f32[4, 4] = x.add_(1); return (y,)",
                       "g = self.body; " REGION("w", "z") "y = x.cos()",
                       "g = self.body; " REGION("w", "z") REGION("bad", "z") "y = x.exp()");
    assert_with_region(
        "y: f32[4, 4] = x.tan(); return (y,)",
        "g = self.body; " REGION("bad", "z") "a = bad[0]; b = x.cos(); return (a, b)",
        "g = self.body; " REGION("bad", "x") "a = bad[0]; b = x.exp(); return (a, b)");
}

TEST(a_harmless_edit_is_marked_beside_a_real_one)
{
    assert_at_any_size("ok = x.t(); bad = ok.cos(); y = bad.sin()",
                       "ok = x.permute(1, 0); bad = ok.exp(); y = bad.sin()");
    assert_at_any_size("bad = x.cos(); y = bad.sin()",
                       "ok = x.clone(); bad = ok.exp(); y = bad.sin()");
    assert_at_any_size("a = x.cos(); ok = x.cos(); b = a - ok; bad = b.exp(); y = bad.sin()",
                       "a = x.cos(); b = a - a; bad = b.log(); y = bad.sin()");
}

TEST(what_lies_far_from_an_edit_still_counts)
{
    assert_at_any_size("a = x.cos(); bad = a.clone(); return (a, bad)",
                       "a = x.cos(); return (a, a)");
    assert_at_any_size("bad = x.clone(); a = bad.cos(); b = a.exp(); c = b.sin(); y = my.op(c)",
                       "a = x.cos(); b = a.exp(); c = b.sin(); y = my.op(c)");
    assert_at_any_size("bad = z.clone(); a = w.add_(1); y = bad.cos()",
                       "a = w.add_(1); y = z.cos()");
    assert_at_any_size("bad = z.clone(); a = bad.t(); b = a.t(); return (b, x)",
                       "a = z.t(); b = a.t(); return (b, x)");
}

/* `first` gives v0, which goes through many views, and then comes `last`. */
static const char *through_views(struct arena *arena, const char *first, const char *last)
{
    struct buf code = {.arena = arena};
    buf_text(&code, first);
    for (int i = 0; i < 100; i++)
        buf_printf(&code, "; v%d = v%d.t()", i + 1, i);
    return arena_printf(arena, "%.*s; %s", SLICE_ARGS(buf_slice(&code)), last).ptr;
}

TEST(a_long_chain_of_views_hides_nothing)
{
    struct arena arena = {0};
    assert_at_any_size(
        through_views(&arena, "ok = x.t(); v0 = ok.t()", "y = v100.cos()"),
        through_views(&arena, "ok = x.permute(1, 0); v0 = ok.t()", "y = v100.cos()"));
    assert_at_any_size(
        through_views(&arena, "bad = x.permute(1, 0); v0 = bad.t()", "y = v100.cos()"),
        through_views(&arena, "v0 = x.t()", "y = v100.cos()"));
    assert_at_any_size(through_views(&arena, "bad = x.clone(); v0 = bad.t()", "return (v100, x)"),
                       through_views(&arena, "v0 = x.t()", "return (v100, x)"));
    arena_free(&arena);
}

TEST(too_many_distinct_changes_are_left_unproved)
{
    struct arena arena = {0};
    struct buf code[SIDES] = {{.arena = &arena}, {.arena = &arena}};
    for (int side = 0; side < SIDES; side++) {
        for (int i = 0; i <= MOST_MARKED_CALLS; i++)
            buf_printf(&code[side], "v%d = aten.add.Tensor(v%d, %d); ", i + 1, i,
                       side ? i : -1 - i);
        buf_printf(&code[side], "return (v%d,)%c", MOST_MARKED_CALLS + 1, 0);
    }
    assert_mark("v0", code[EXPECTED].at, code[ACTUAL].at, "!the proof takes too many steps");
    arena_free(&arena);
}

TEST(so_is_one_change_that_reads_too_many_distinct_calls)
{
    struct arena arena = {0};
    struct buf code[SIDES] = {{.arena = &arena}, {.arena = &arena}};
    for (int side = 0; side < SIDES; side++) {
        for (int i = 0; i <= MOST_MARKED_CALLS; i++)
            buf_printf(&code[side], "v%d = aten.add.Tensor(x, %d); ", i, i);
        buf_text(&code[side], "y = aten.cat.default([x");
        for (int i = 0; i <= MOST_MARKED_CALLS; i++)
            buf_printf(&code[side], ", v%d", i);
        buf_printf(&code[side], "], %d)%c", side, 0);
    }
    assert_mark("x", code[EXPECTED].at, code[ACTUAL].at, "!the proof takes too many steps");
    arena_free(&arena);
}

/* Appends one statement to each side, and perhaps an edit. Each reads the two before it. */
static void put_random_statement(struct buf code[SIDES], int i, unsigned choice)
{
    static const char *const variants[][SIDES] = {
        {"@ = $.cos()", "@ = $.cos()"},
        {"@ = $.t()", "@ = $.t()"},
        {"@ = torch.mm($, %)", "@ = torch.mm($, %)"},
        {"@ = $.t()", "@ = $.permute(1, 0)"},
        {"@ = F.silu($)", "s@ = $.sigmoid(); @ = $ * s@"},
        {"@ = $ - %", "s@ = $.clone(); @ = s@ - %"},
        {"@ = torch.mm($, %)", "bad@ = $.transpose(0, 1); @ = torch.mm(bad@, %)"},
        {"@ = torch.mm($, %)", "bad@ = %.neg(); @ = torch.mm($, bad@)"},
        {"bad@ = $.softmax(1); @ = bad@.exp()", "bad@ = $.softmax(0); @ = bad@.exp()"},
        {"@ = $.exp(); bad@ = @.add_(1)", "@ = $.exp()"},
    };
    for (int side = 0; side < SIDES; side++) {
        for (const char *c = variants[choice % COUNT_OF(variants)][side]; *c; c++) {
            if (strchr("@$%", *c))
                buf_printf(&code[side], "v%d", i - (*c == '$') - 2 * (*c == '%'));
            else
                buf_byte(&code[side], *c);
        }
        buf_text(&code[side], "; ");
    }
}

TEST(no_real_edit_is_harmless_in_random_programs)
{
    enum { ROUNDS = 400, STATEMENTS = 6, LARGE_EVERY = 10 };
    uint64_t seed = 1;
    for (int round = 0; round < ROUNDS; round++) {
        struct arena arena = {0};
        struct buf code[SIDES] = {{.arena = &arena}, {.arena = &arena}};
        buf_text(&code[EXPECTED], "v0 = z.log(); v1 = x.log(); ");
        buf_text(&code[ACTUAL], "v0 = z.log(); v1 = torch.log(x); ");
        for (int i = 2; i < 2 + STATEMENTS; i++)
            put_random_statement(code, i, (unsigned)(seed = hash_mix(seed, 0)));
        for (int side = 0; side < SIDES; side++)
            buf_printf(&code[side], "y = v%d.log()%c", 1 + STATEMENTS, 0);
        assert_named_marks(code[EXPECTED].at, code[ACTUAL].at, round % LARGE_EVERY ? 0 : PADDING);
        arena_free(&arena);
    }
}

#define IMAGE_CALL "%s%d: f32[1, 2, 4, 4] = aten.%s("

/* Convolutions, with a silu and a relu in turn. Until they are lowered the early relus work in
 * place, which makes the matcher pair relus of different layers. The silu at `wrong` gets a tanh.
 */
static const char *convolutions(struct arena *arena, int count, bool lowered, int wrong)
{
    struct buf code = {.arena = arena}, inputs = {.arena = arena};
    buf_text(&inputs, "h0: f32[1, 2, 4, 4]");
    for (int i = 0; i < count; i++) {
        const char *activation = i % 2 == 0 ? "silu" : lowered || i >= count / 2 ? "relu" : "relu_";
        buf_printf(&inputs, ", w%d: f32[2, 2, 1, 1]", i);
        buf_printf(&code, IMAGE_CALL "h%d, w%d); ", "c", i, lowered ? "convolution" : "conv2d", i,
                   i);
        if (lowered && i % 2 == 0)
            buf_printf(&code, IMAGE_CALL "c%d); " IMAGE_CALL "c%d, s%d); ", "s", i,
                       i == wrong ? "tanh" : "sigmoid", i, "h", i + 1, "mul", i, i);
        else
            buf_printf(&code, IMAGE_CALL "c%d); ", "h", i + 1, activation, i);
    }
    buf_printf(&code, "return (h%d,)", count);
    return program_text(arena, arena_copy(arena, buf_slice(&inputs)).ptr,
                        arena_copy(arena, buf_slice(&code)).ptr);
}

/* `names` are those of the nodes on either side whose changes are not proved, in order. */
static void assert_unproved(const char *a, const char *b, const char *names)
{
    struct arena arena = {0};
    struct trial trial = {0};
    struct buf found = {.arena = &arena};
    const struct claim claim = trial_claim(&trial, a, b);
    struct proof_mark *marks =
        ARENA_NEW(&arena, struct proof_mark, diff_count(&trial.comparison.diff));
    marks_find(&claim, false, marks);
    const struct graph_pair *pair = claim.pairs.at[0];
    VEC_EACH (const struct step, step, pair->section->steps) {
        if (step->kind == STEP_SAME || mark_is_harmless(*marks++, 0))
            continue;
        const enum side side = step->element[ACTUAL] != NONE ? ACTUAL : EXPECTED;
        buf_printf(&found, "%s%.*s", found.len ? " " : "",
                   SLICE_ARGS(flow_node(&pair->flows[side], step->element[side])->name));
    }
    assert_slice(buf_slice(&found), names);
    trial_free(&trial);
    arena_free(&arena);
}

TEST(a_poor_pairing_spreads_no_doubt_to_other_layers)
{
    struct arena arena = {0};
    assert_unproved(convolutions(&arena, 12, false, -1), convolutions(&arena, 12, true, 2),
                    "h3 s2 h3");
    arena_free(&arena);
}

TEST(a_new_call_without_a_law_casts_no_doubt_upstream)
{
    struct arena arena = {0};
    assert_unproved(
        program_text(&arena, X, "a = x.t(); b = a.exp(); y = b.cos()"),
        program_text(&arena, X, "a = x.permute(1, 0); b = a.exp(); y = torch.linalg.inv(b)"), "y");
    arena_free(&arena);
}

/* With the detach waived, the write may reach one more view. */
TEST(a_waiver_spoils_neither_marks_nor_a_proof)
{
    const char *a = "v: f32[4, 4] = x + x; w: f32[4, 4] = v.add_(x); d: f32[4, 4] = w.detach(); "
                    "g = torch._C._set_grad_enabled(False); y: f32[4, 4] = w.add_(x)";
    const char *b = "v: f32[4, 4] = x + x; w: f32[4, 4] = v.add_(x); "
                    "g = torch._C._set_grad_enabled(False); y: f32[4, 4] = w.add_(x)";
    assert_mark(X, a, b, "dead");
    for (unsigned waivers = 0; waivers <= WAIVE_ALL; waivers++)
        assert_code(X, a, b, waivers, true);
}

/* The splits take so many steps that the budget is enough for two walks, and not for three. */
TEST(clearing_a_poor_pairing_has_the_budget_of_a_proof)
{
    enum { ITEMS = 1000 };
    struct arena arena = {0};
    struct buf code = {.arena = &arena};
    for (int i = 0; i < SPARE_STEPS * 2 / 5 / ITEMS; i++)
        buf_printf(&code, "s%d = aten.split.Tensor(z, 1); ", i);
    buf_text(&code, "y: f32[4, 4] = F.dropout2d(x, 0.5, True)");
    const char *a = arena_copy(&arena, buf_slice(&code)).ptr;
    assert_mark(
        arena_printf(&arena, X ", z: f32[%d]", ITEMS).ptr, a,
        arena_printf(&arena, "c: f32[4, 4] = x.clone(); f: f32[4, 4] = c.fill_(0); %s", a).ptr,
        "identity");
    arena_free(&arena);
}

TEST(another_output_may_alias_an_item_of_a_tuple)
{
    assert_at_any_size("t = x.topk(4); a = t[0]; bad = a.clone(); v = bad.t(); return (a, v)",
                       "t = x.topk(4); a = t[0]; v = a.t(); return (a, v)");
}

TEST(a_harmless_edit_that_reads_strides_sees_those_of_another)
{
    assert_at_any_size("a = x.cos(); b = a.exp(); c = b.sin(); g = F.gelu(c); y = g.cos()",
                       "bad = x.contiguous(); a = bad.cos(); b = a.exp(); c = b.sin(); "
                       "g = aten.gelu.default(c); y = g.cos()");
}

TEST(a_check_counts_in_a_graph_of_any_size)
{
    assert_at_any_size("n = x.all(); bad = torch._check(n); y = x.cos()",
                       "n = x.all(); y = x.cos()");
    assert_at_any_size("bad = x.all(); c = torch._check(bad); y = x.cos()",
                       "bad = x.any(); c = torch._check(bad); y = x.cos()");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_harmless_edit_has_its_word),
        cmocka_unit_test(an_edit_that_is_not_proved_says_why),
        cmocka_unit_test(one_real_edit_is_found_among_hundreds),
        cmocka_unit_test(a_real_edit_does_not_hide_behind_another),
        cmocka_unit_test(a_new_alias_does_not_hide_behind_another_edit),
        cmocka_unit_test(the_call_of_a_region_does_not_hide_behind_another_edit),
        cmocka_unit_test(a_harmless_edit_is_marked_beside_a_real_one),
        cmocka_unit_test(what_lies_far_from_an_edit_still_counts),
        cmocka_unit_test(a_long_chain_of_views_hides_nothing),
        cmocka_unit_test(too_many_distinct_changes_are_left_unproved),
        cmocka_unit_test(so_is_one_change_that_reads_too_many_distinct_calls),
        cmocka_unit_test(no_real_edit_is_harmless_in_random_programs),
        cmocka_unit_test(a_poor_pairing_spreads_no_doubt_to_other_layers),
        cmocka_unit_test(a_new_call_without_a_law_casts_no_doubt_upstream),
        cmocka_unit_test(a_waiver_spoils_neither_marks_nor_a_proof),
        cmocka_unit_test(clearing_a_poor_pairing_has_the_budget_of_a_proof),
        cmocka_unit_test(another_output_may_alias_an_item_of_a_tuple),
        cmocka_unit_test(a_harmless_edit_that_reads_strides_sees_those_of_another),
        cmocka_unit_test(a_check_counts_in_a_graph_of_any_size),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
