#include "compare/diff/kinds.h"

#include "base/core/intern.h"
#include "compare/diff/kernels.h"
#include "compare/diff/text.h"
#include "compare/rules/apply_rules.h"

static void diff_as_text(struct diff *diff, const struct item *expected, const struct item *actual)
{
    static const struct item absent;
    const struct item *older = expected ? expected : &absent, *newer = actual ? actual : &absent;
    struct section *section = diff_lines(diff, older->lines, newer->lines);
    section->item[EXPECTED] = expected;
    section->item[ACTUAL] = actual;
    section->kind = section_item(section)->kind;
    if (older->notes.len > 0 || newer->notes.len > 0)
        diff_lines(diff, older->notes, newer->notes);
}

static uint64_t text_fingerprint(const struct diff *diff, const struct item *item)
{
    (void)diff;
    uint64_t hash = 0;
    VEC_EACH (const struct line, line, item->lines)
        hash = hash_mix(hash, hash_bytes(line->text));
    return hash;
}

static const struct {
    const struct item_kind *kind;
    struct comparer comparer;
} rows[] = {
    {&failure_kind, {diff_failures, diff_guards_fingerprint}},
    {&guards_kind, {diff_guard_sets, diff_guards_fingerprint, rules_drop_guards}},
    {&kernels_kind, {diff_kernels, diff_kernels_fingerprint}},
};

const struct comparer *comparer_of(const struct item *expected, const struct item *actual)
{
    static const struct comparer as_graphs = {diff_graphs, diff_graph_fingerprint};
    static const struct comparer as_text = {diff_as_text, text_fingerprint};
    for (size_t i = 0; i < COUNT_OF(rows); i++)
        if (rows[i].kind == (actual ? actual : expected)->kind)
            return &rows[i].comparer;
    return (!expected || expected->program) && (!actual || actual->program) ? &as_graphs : &as_text;
}
