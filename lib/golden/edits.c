#include "golden/edits.h"

#include "base/intern.h"
#include "digest/ledger.h"

/* Releases differ most in where they put these. Each golden has them in other places and numbers,
 * and a reviewer has one opinion on them all. */
#define ONLY_ALIASES "only detach and alias came or went"

static bool is_alias(const struct ledger *ledger, const struct step *step, enum side side)
{
    return step->element[side] == NONE ||
           slice_among(ledger_form(ledger, step, side)->target,
                       "torch.ops.aten.detach.default torch.ops.aten.alias.default");
}

static bool touches_only_aliases(const struct digest *digest, const struct edit *edit)
{
    if (edit->followers > 0)
        return false;
    for (uint32_t i = edit->first; i != NONE; i = digest->instances.at[i].next) {
        const struct instance *instance = &digest->instances.at[i];
        const struct ledger *ledger = digest->ledgers[instance->section];
        if (instance->kind != EDIT_RULE || !ledger)
            return false;
        for (size_t k = 0; k < instance->changes.len; k++) {
            const struct node_finding *finding = ledger_finding(ledger, instance->changes.at[k]);
            if (!(finding_is_one_sided(finding) || finding->nature == NATURE_REPLACED) ||
                !is_alias(ledger, finding->step, EXPECTED) ||
                !is_alias(ledger, finding->step, ACTUAL))
                return false;
        }
    }
    return true;
}

struct slice golden_edit_key(const struct digest *digest, const struct edit *edit)
{
    return touches_only_aliases(digest, edit) ? SLICE(ONLY_ALIASES) : edit->key;
}

golden_edit_vec golden_edits_of(struct arena *arena, const struct diff *diff)
{
    struct arena scratch = {0};
    struct intern keys = {.arena = &scratch};
    const struct digest digest = digest_of(&scratch, diff, NULL);
    golden_edit_vec edits = {0};
    for (size_t i = 0; i < digest.edits.len; i++) {
        const struct edit *edit = &digest.edits.at[i];
        const struct slice key = golden_edit_key(&digest, edit);
        const uint32_t id = intern_borrow(&keys, key);
        if (id == edits.len) {
            const struct slice summary =
                slice_is(key, ONLY_ALIASES) ? key : edit_summary(&digest, edit);
            VEC_PUSH(arena, edits,
                     (struct golden_edit){arena_copy(arena, key), arena_copy(arena, summary)});
        }
        edits.at[id].is_family = slice_is(key, ONLY_ALIASES);
        edits.at[id].times += edit->times;
    }
    arena_free(&scratch);
    return edits;
}

uint32_t first_changed_line(const struct diff *diff)
{
    uint32_t latest = 0;
    for (size_t i = 0; i < diff->sections.len; i++) {
        const struct section *section = diff->sections.at[i];
        for (size_t j = 0; j < section->steps.len; j++) {
            const uint32_t line = section_line(section, &section->steps.at[j], EXPECTED);
            latest = line ? line : latest;
            if (section->steps.at[j].kind != STEP_SAME)
                return latest;
        }
    }
    return latest;
}
