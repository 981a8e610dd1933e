#include "compare/diff/proofs.h"

/* From this many nodes on, a proof of the whole takes a time that one notices. */
enum { COSTLY_NODES = 20000, NODES_PER_FEW_CHANGES = 16 };

/* One past the last section of the item whose first section is `first`. */
static size_t item_end(const struct diff *diff, size_t first)
{
    size_t end = first + 1;
    while (end < diff->sections.len && diff->sections.at[end]->depth > 0)
        end++;
    return end;
}

static size_t item_changes(const struct diff *diff, size_t first)
{
    size_t changes = 0;
    for (size_t i = first, end = item_end(diff, first); i < end; i++)
        changes += section_count(diff->sections.at[i]);
    return changes;
}

static bool is_pair_of_graphs(const struct section *section)
{
    return section->kind == &graph_kind && section->view == &graph_view &&
           section->item[EXPECTED] && section->item[ACTUAL];
}

/* A claim allocates in its diff, so it gets a copy with an arena of its own. Free that. */
static struct claim claim_of_item(const struct diff *diff, size_t first, struct diff *copy)
{
    *copy = *diff;
    copy->arena = (struct arena){0};
    graph_pairs pairs = {0};
    for (size_t i = first, end = item_end(diff, first); i < end; i++)
        VEC_PUSH(&copy->arena, pairs, (struct graph_pair *)diff->sections.at[i]->data);
    struct claim claim = claim_of(copy, pairs);
    claim.has_failed = diff->sections.at[first]->proof_failed;
    return claim;
}

static bool item_is_equivalent(const struct diff *diff, size_t first)
{
    if (item_changes(diff, first) == 0)
        return true;
    if (!is_pair_of_graphs(diff->sections.at[first]))
        return false;
    struct diff copy;
    const struct claim claim = claim_of_item(diff, first, &copy);
    const bool holds = prove_equivalent(&claim, diff->options.waivers).holds;
    arena_free(&copy.arena);
    diff->sections.at[first]->proof_failed = !holds;
    return holds;
}

/* A proof takes from the matching only a renaming of symbols, and any is sound. This keeps names.
 */
static void *prove_unmatched(void *argument)
{
    struct early_proof *early = argument;
    struct diff *diff = &early->diff;
    struct form_table *table = form_table_build(diff, early->programs);
    struct annotations *annotations = annotations_prepare(diff, table);
    const struct intern *symbols = annotations->symbols;
    uint32_t *namesakes = arena_nones(&diff->arena, symbols[EXPECTED].keys.len);
    for (size_t i = 0; i < symbols[EXPECTED].keys.len; i++)
        namesakes[i] = intern_find(&symbols[ACTUAL], symbols[EXPECTED].keys.at[i]);
    annotations_apply_renaming(annotations, namesakes);
    const struct claim claim = {{0}, annotations, renamed_parts_prepare(diff, table)};
    early->holds = prove_equivalent(&claim, diff->options.waivers).holds;
    early->is_final =
        early->holds || (table->marks.keys.len == 0 && symbols[EXPECTED].keys.len == 0);
    arena_free(&diff->arena);
    return NULL;
}

/* Not for graphs of one length, which may turn out equal; nor for those with different facets,
 * where the matching can decide which ones count. */
void early_proof_start(struct early_proof *early, const struct diff *diff,
                       const struct item *expected, const struct item *actual)
{
    *early = (struct early_proof){{.options = diff->options}};
    if (!diff->options.equivalent || !expected || !actual)
        return;
    const struct program *older = early->programs[EXPECTED] = expected->program;
    const struct program *newer = early->programs[ACTUAL] = actual->program;
    if (newer->root->nodes.len < COSTLY_NODES || newer->root->nodes.len == older->root->nodes.len ||
        newer->facets != older->facets)
        return;
    /* The first use of a form may write to it, and two threads are about to read them. */
    for (int side = 0; side < SIDES; side++)
        for (size_t i = 0; i < early->programs[side]->forms.len; i++)
            program_form(early->programs[side], i);
    early->started = thread_start(&early->thread, THREAD_BRIEF, prove_unmatched, early);
}

/* One mark that is not harmless spares the proof. That pays for a small graph, whose marks are as
 * exact as a proof and needed anyway, and for a large one with few changes. */
static bool marks_go_first(const struct diff *diff, size_t first)
{
    const size_t steps = diff->sections.at[first]->steps.len, count = item_changes(diff, first);
    return !diff->options.equivalent && count > 0 && is_pair_of_graphs(diff->sections.at[first]) &&
           (larger(steps, count) < SMALL_GRAPH ||
            (steps >= COSTLY_NODES && count <= steps / NODES_PER_FEW_CHANGES));
}

void diff_prove_item(struct diff *diff, size_t first, struct early_proof *early)
{
    if (early->started)
        pthread_join(early->thread, NULL);
    if (marks_go_first(diff, first))
        diff->sections.at[first]->marks =
            ARENA_NEW(&diff->arena, struct proof_mark, item_changes(diff, first));
    if (!diff->options.equivalent ||
        !(early->is_final ? early->holds : item_is_equivalent(diff, first)))
        return;
    for (size_t i = first, end = item_end(diff, first); i < end; i++)
        diff->sections.at[i]->is_proved = true;
}

static void mark_none(struct proof_mark *marks, size_t count)
{
    for (size_t i = 0; i < count; i++)
        marks[i] = (struct proof_mark){NOT_PROVED};
}

static bool are_harmless(const struct proof_mark *marks, size_t count, unsigned waivers)
{
    for (size_t i = 0; i < count; i++)
        if (!mark_is_harmless(marks[i], waivers))
            return false;
    return true;
}

static void mark_item(const struct diff *diff, size_t first, struct proof_mark *marks, size_t count)
{
    const bool proved = diff->sections.at[first]->is_proved;
    struct diff copy;
    const struct claim claim = claim_of_item(diff, first, &copy);
    marks_find(&claim, proved, marks);
    arena_free(&copy.arena);
    /* The marks must not contradict the verdict. */
    if (diff->options.equivalent && !proved && are_harmless(marks, count, diff->options.waivers))
        mark_none(marks, count);
}

static bool is_worth_a_proof(const struct diff *diff, size_t first)
{
    struct section *section = diff->sections.at[first];
    const size_t count = item_changes(diff, first);
    if (section->marks && !section->is_marked)
        mark_item(diff, first, section->marks, count);
    section->is_marked = section->marks != NULL;
    return !section->is_marked || are_harmless(section->marks, count, diff->options.waivers);
}

bool diff_is_equivalent(const struct diff *diff)
{
    if (diff->options.equivalent)
        return diff_is_equal(diff);
    for (size_t i = 0; i < diff->sections.len; i = item_end(diff, i))
        if (!is_worth_a_proof(diff, i) || !item_is_equivalent(diff, i))
            return false;
    return true;
}

struct proof_mark *diff_marks(struct arena *arena, const struct diff *diff)
{
    VEC(struct proof_mark) marks = {0};
    for (size_t i = 0; i < diff->sections.len; i = item_end(diff, i)) {
        const size_t count = item_changes(diff, i);
        if (count == 0)
            continue;
        VEC_RESERVE(arena, marks, marks.len + count);
        if (diff->sections.at[i]->is_marked)
            memcpy(marks.at + marks.len, diff->sections.at[i]->marks, count * sizeof *marks.at);
        else if (is_pair_of_graphs(diff->sections.at[i]))
            mark_item(diff, i, marks.at + marks.len, count);
        else
            mark_none(marks.at + marks.len, count);
        marks.len += count;
    }
    return marks.at;
}

unsigned diff_harmless_kinds(const struct diff *diff)
{
    struct arena arena = {0};
    const struct proof_mark *marks = diff_marks(&arena, diff);
    unsigned kinds = 0;
    for (size_t i = 0, count = diff_count(diff); i < count; i++)
        if (mark_is_harmless(marks[i], diff->options.waivers))
            kinds |= 1U << marks[i].word;
    arena_free(&arena);
    return kinds;
}
