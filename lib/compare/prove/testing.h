/* Proofs about programs that are written in a few words. */
#ifndef PROVE_TESTING_H
#define PROVE_TESTING_H
#include "base/syntax/scan.h"
#include "compare/diff/testing.h"
#include "compare/prove/prove.h"

/* name [ ": " annotation ], where the annotation gets its quotes. */
static inline void put_annotated(struct buf *out, struct slice text)
{
    struct slice name, annotation;
    if (slice_cut(text, ": ", &name, &annotation))
        buf_printf(out, "%.*s: \"%.*s\"", SLICE_ARGS(name), SLICE_ARGS(annotation));
    else
        buf_add(out, text);
}

static inline void put_statement(struct buf *out, struct slice text)
{
    struct slice left;
    if (!slice_starts(text, "#") && slice_cut(text, " = ", &left, &text)) {
        put_annotated(out, left);
        buf_text(out, " = ");
    }
    buf_text(out, slice_starts(text, "aten.") || slice_starts(text, "higher_order.") ? "torch.ops."
                  : slice_eat(&text, "F.") ? "torch.nn.functional."
                                           : "");
    buf_add(out, text);
}

/* Statements are separated by `;`. Without a return, the graph gives the sine of `y`. */
static inline void put_class(struct buf *out, int indent, const char *name, const char *inputs,
                             const char *code)
{
    struct slice part;
    buf_printf(out, "%*sclass %s(torch.nn.Module):\n%*sdef forward(self", indent, "", name,
               indent + 4, "");
    for (struct slice rest = slice_of(inputs); scan_next_part(&rest, ',', &part);) {
        buf_text(out, ", ");
        put_annotated(out, part);
    }
    buf_text(out, "):\n");
    const char *ending = strstr(code, "return") ? "" : "; r = aten.sin.default(y); return (r,)";
    for (struct slice rest = arena_printf(out->arena, "%s%s", code, ending);
         scan_next_part(&rest, ';', &part);) {
        buf_printf(out, "%*s", indent + 8, "");
        put_statement(out, part);
        buf_byte(out, '\n');
    }
}

static inline const char *program_text(struct arena *arena, const char *inputs, const char *code)
{
    struct buf text = {.arena = arena};
    put_class(&text, 0, "GraphModule", inputs, code);
    return arena_copy(arena, buf_slice(&text)).ptr;
}

static inline struct claim trial_claim(struct trial *trial, const char *a, const char *b)
{
    trial_run(trial, slice_of(a), slice_of(b), (struct diff_options){0});
    struct diff *diff = &trial->comparison.diff;
    graph_pairs pairs = {0};
    for (size_t i = 0; i < diff->sections.len; i++) {
        assert_ptr_equal(diff->sections.at[i]->kind, &graph_kind);
        VEC_PUSH(&diff->arena, pairs, (struct graph_pair *)diff->sections.at[i]->data);
    }
    return claim_of(diff, pairs);
}

static inline struct proof prove_texts(const char *a, const char *b, unsigned waivers)
{
    struct trial trial = {0};
    const struct claim claim = trial_claim(&trial, a, b);
    const struct proof proof = prove_equivalent(&claim, waivers);
    trial_free(&trial);
    return proof;
}

/* In both directions. Each program must be proved against itself, so that no trap is refused merely
 * for a slip in its text. */
static inline void assert_proof(const char *a, const char *b, unsigned waivers, bool holds)
{
    if (!prove_texts(a, a, waivers).holds || !prove_texts(b, b, waivers).holds)
        fail_msg("not proved against itself:\n%s\n-- or --\n%s", a, b);
    if (prove_texts(a, b, waivers).holds != holds || prove_texts(b, a, waivers).holds != holds)
        fail_msg("%s:\n%s\n-- and --\n%s", holds ? "not proved" : "FALSE PROOF", a, b);
}

static inline void assert_code(const char *inputs, const char *a, const char *b, unsigned waivers,
                               bool holds)
{
    struct arena arena = {0};
    assert_proof(program_text(&arena, inputs, a), program_text(&arena, inputs, b), waivers, holds);
    arena_free(&arena);
}

static inline void same(const char *inputs, const char *a, const char *b)
{
    assert_code(inputs, a, b, 0, true);
}

static inline void apart(const char *inputs, const char *a, const char *b)
{
    assert_code(inputs, a, b, 0, false);
}
#endif
