#include "goldens/batch/reports.h"

#include "compare/prove/marks.h"

/* A golden is counted under its verdict, or under one of these. */
enum {
    SAME_PROGRAM = VERDICTS,
    BY_UNORDERED,
    BY_OPTIONS,
    BY_RULES,
    EQUIVALENT,
    HARMLESS,
    CREATED,
    EXPECTED_FAILURE,
    UNEXPECTED_PASS,
    CATEGORIES
};

static const struct badge labels[] = {
    [VERDICT_PENDING] = {"not run", STYLE_WARN},
    [VERDICT_IDENTICAL] = {"identical", STYLE_GOOD},
    [VERDICT_EQUAL] = {"only renamed", STYLE_GOOD},
    [VERDICT_REORDERED] = {"reordered", STYLE_WARN},
    [VERDICT_DIFFERENT] = {"changed", STYLE_REMOVED},
    [VERDICT_MISSING] = {"missing", STYLE_REMOVED},
    [VERDICT_ORPHANED] = {"orphaned", STYLE_WARN},
    [VERDICT_ADDED] = {"added", STYLE_INFO},
    [VERDICT_REMOVED] = {"removed", STYLE_WARN},
    [VERDICT_UNKNOWN] = {"unknown", STYLE_REMOVED},
    [SAME_PROGRAM] = {"same program", STYLE_GOOD},
    [BY_UNORDERED] = {"only reordered", STYLE_GOOD},
    [BY_OPTIONS] = {"equal by flags", STYLE_GOOD},
    [BY_RULES] = {"equal by rules", STYLE_GOOD},
    [EQUIVALENT] = {"equivalent", STYLE_GOOD},
    [HARMLESS] = {"harmless", STYLE_WARN},
    [CREATED] = {"created", STYLE_INFO},
    [EXPECTED_FAILURE] = {"xfailed", STYLE_INFO},
    [UNEXPECTED_PASS] = {"xpassed", STYLE_REMOVED},
};
_Static_assert(COUNT_OF(labels) == CATEGORIES, "one label per category");

static unsigned category_of(const struct golden *golden)
{
    static const unsigned of_equal[] = {[EQUAL_OTHER_TEXT] = SAME_PROGRAM,
                                        [EQUAL_RENAMED] = VERDICT_EQUAL,
                                        [EQUAL_REORDERED] = BY_UNORDERED,
                                        [EQUAL_BY_OPTIONS] = BY_OPTIONS,
                                        [EQUAL_BY_RULES] = BY_RULES};
    if (golden->xfail && !golden_fails(golden))
        return EXPECTED_FAILURE;
    if (golden->xfail && golden_is_equal(golden))
        return UNEXPECTED_PASS;
    if (golden->verdict == VERDICT_MISSING && golden->outcome == OUTCOME_WRITTEN)
        return CREATED;
    if (golden->is_proved && golden->verdict != VERDICT_REORDERED)
        return golden_is_equal(golden) ? EQUIVALENT : HARMLESS;
    return golden->verdict == VERDICT_EQUAL ? of_equal[golden->equality] : golden->verdict;
}

struct badge golden_badge(const struct golden *golden)
{
    return labels[category_of(golden)];
}

void golden_heading(const struct golden *golden, struct buf *out)
{
    golden_place(golden, out);
    if (golden->name && *golden->name)
        buf_printf(out, "  %s", golden->name);
    if (golden->outcome == OUTCOME_WRITTEN && golden->own_path)
        buf_printf(out, "  (accepted as %s)", golden->own_path);
    else if (golden->outcome == OUTCOME_WRITTEN && golden->verdict != VERDICT_MISSING)
        buf_text(out, "  (accepted)");
    else if (golden->outcome == OUTCOME_REFUSED)
        buf_text(out, "  (refused)");
}

static void add_remark(const struct golden *golden, struct buf *out)
{
    const unsigned category = category_of(golden);
    if (category == EXPECTED_FAILURE)
        buf_text(out, golden->xfail);
    else if (category == UNEXPECTED_PASS)
        buf_printf(out, "it passes, so remove its xfail%s%s", *golden->xfail ? ": " : "",
                   golden->xfail);
    else if (category == VERDICT_MISSING && golden->outcome == OUTCOME_NONE)
        buf_printf(out, "%s has no golden; --accept creates it", golden->texts[ACTUAL].name);
    else if (category == VERDICT_ORPHANED && golden->texts[ACTUAL].name)
        buf_printf(out, "its actual, %s, does not exist", golden->texts[ACTUAL].name);
    else if (golden->reason)
        buf_text(out, golden->reason);
}

void golden_notes(const struct golden *golden, struct buf *out)
{
    const size_t start = out->len;
    add_remark(golden, out);
    if (golden->is_proved && golden->verdict != VERDICT_REORDERED) {
        buf_text(out, out->len > start ? "\nproved equivalent" : "proved equivalent");
        buf_text(out, golden->harmless ? ": " : "");
        harmless_list(golden->harmless, out);
    }
    if (golden->fired.len > 0)
        buf_text(out, out->len > start ? "\nrules: " : "rules: ");
    for (size_t i = 0; i < golden->fired.len; i++)
        buf_printf(out, "%s%.*s (%s)", i > 0 ? ", " : "", SLICE_ARGS(golden->fired.at[i].name),
                   counted(out->arena, golden->fired.at[i].times, "time"));
}

bool batch_has_group_for(const struct batch *batch, const struct golden *golden)
{
    return golden_has_diff(golden) && !golden->xfail &&
           (golden->verdict != VERDICT_REORDERED || batch->kind != BATCH_VERSIONS);
}

bool batch_lists(const struct batch *batch, const struct golden *golden, bool expand)
{
    if (expand ? golden_has_diff(golden) || golden->is_proved : batch_has_group_for(batch, golden))
        return false;
    return !golden_is_equal(golden) || golden->xfail || expand || batch->kind == BATCH_LOG ||
           (golden->verdict == VERDICT_EQUAL && golden->fired.len > 0) ||
           (golden->is_proved && batch->kind == BATCH_VERSIONS);
}

static void add_counts(const size_t counts[CATEGORIES], struct buf *out)
{
    const char *separator = ": ";
    for (unsigned category = 0; category < CATEGORIES; category++) {
        if (counts[category] > 0) {
            buf_printf(out, "%s%zu %s", separator, counts[category], labels[category].words);
            separator = ", ";
        }
    }
    buf_byte(out, '.');
}

static void mention(struct buf *out, size_t count, const char *words)
{
    if (count > 0)
        buf_printf(out, " %zu %s.", count, words);
}

void batch_summary(const struct batch *batch, struct buf *out)
{
    size_t counts[CATEGORIES] = {0}, written = 0, refused = 0;
    VEC_EACH (const struct golden, golden, batch->goldens) {
        counts[category_of(golden)]++;
        written += golden->outcome == OUTCOME_WRITTEN;
        refused += golden->outcome == OUTCOME_REFUSED;
    }
    if (batch->kind == BATCH_VERSIONS && batch->goldens.len == 0) {
        buf_text(out, "Neither file holds an inline golden, so nothing was compared");
    } else if (batch->kind == BATCH_VERSIONS) {
        const size_t added = counts[VERDICT_ADDED], removed = counts[VERDICT_REMOVED];
        const size_t untouched = counts[VERDICT_IDENTICAL];
        counts[VERDICT_ADDED] = counts[VERDICT_REMOVED] = counts[VERDICT_IDENTICAL] = 0;
        buf_printf(out, "%zu rewritten", batch->goldens.len - added - removed - untouched);
        add_counts(counts, out);
        mention(out, added, "added");
        mention(out, removed, "removed");
        mention(out, untouched, "untouched");
    } else {
        buf_count(out, batch->goldens.len, "golden");
        if (batch->shard.count > 0)
            buf_printf(out, " in shard %u/%u", batch->shard.index, batch->shard.count);
        add_counts(counts, out);
    }
    mention(out, written, "accepted");
    mention(out, refused, "refused");
}

void batch_caveats(const struct batch *batch, struct buf *out)
{
    struct arena arena = {0};
    fired_rules totals = {0};
    uint32_t not_compared = 0;
    VEC_EACH (const struct golden, golden, batch->goldens) {
        not_compared |= golden->not_compared;
        VEC_EACH (const struct fired_rule, rule, golden->fired)
            fired_rules_add(&arena, &totals, rule->name, rule->times)->goldens++;
    }
    for (size_t i = 0; i < totals.len; i++)
        buf_printf(out, "%s%.*s (%s in %s)",
                   i > 0 ? ", " : "Rules that fired: ", SLICE_ARGS(totals.at[i].name),
                   counted(&arena, totals.at[i].times, "time"),
                   counted(&arena, totals.at[i].goldens, "golden"));
    buf_text(out, totals.len > 0 ? ".\n" : "");
    if (not_compared) {
        buf_text(out, "Not compared in some goldens: ");
        facets_list(not_compared, out);
        buf_text(out, ".\n");
    }
    arena_free(&arena);
}

size_t batch_count_failures(const struct batch *batch)
{
    size_t count = 0;
    for (size_t i = 0; i < batch->goldens.len; i++)
        count += golden_fails(&batch->goldens.at[i]);
    return count;
}
