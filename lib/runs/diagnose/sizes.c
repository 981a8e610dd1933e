/* What all the compiles of a frame say of one tensor's sizes. */
#include "runs/diagnose/internal.h"

#include "base/syntax/scan.h"

uint32_t dimension_bit(struct slice dimension)
{
    uint32_t index = 0;
    return slice_to_u32(dimension, &index) && index < MOST_DIMENSIONS ? 1U << index : 0;
}

bool involves_size_one(const struct reading *reading)
{
    return reading->check == CHECK_ZERO_ONE ||
           (reading->check == CHECK_SIZE &&
            (slice_among(reading->older, "0 1") || slice_among(reading->newer, "0 1")));
}

static bool is_plain_size(struct slice size)
{
    return size.len > 0 && is_digit(size.ptr[0]) && !slice_among(size, "0 1");
}

/* The dimensions that are static in `older` and dynamic in `newer`; with `fixed`, those that have
 * another static size there. Each may be NULL. */
static uint32_t changed_dimensions(const struct tensor_guard *older,
                                   const struct tensor_guard *newer, bool fixed)
{
    if (!older || !newer || older->rank != newer->rank)
        return 0;
    uint32_t found = 0;
    struct slice old_list = older->size, new_list = newer->size, was, is;
    for (uint32_t i = 0; i < MOST_DIMENSIONS && scan_next_part(&old_list, ',', &was) &&
                         scan_next_part(&new_list, ',', &is);
         i++)
        if (!slice_equal(was, is) && is_plain_size(was) &&
            (fixed ? is_plain_size(is) : slice_is(is, "None")))
            found |= 1U << i;
    return found;
}

/* From the failed entry to the later ones. Sizes that Dynamo made dynamic can be marked and fixed
 * ones cannot, so only those of the reason's own kind count. */
static uint32_t dimensions_of_entries(const struct evidence *evidence)
{
    const struct slice subject = evidence->reading->subject;
    const struct tensor_guard *older = evidence_tensor(evidence, evidence->failed, subject);
    const bool fixed = is_plain_size(evidence_new_size(evidence));
    const struct recompile *at = evidence->recompile;
    uint32_t found = 0;
    for (size_t i = 0; older && at && i < MOST_NEIGHBOURS; i++) {
        found |= changed_dimensions(older, evidence_tensor(evidence, at->entry, subject), fixed);
        at = at->next == NONE ? NULL : &evidence->history->recompiles.at[at->next];
    }
    return found;
}

/* Without guard sets, a dimension that fails twice has stayed static. */
static uint32_t dimensions_of_reasons(const struct evidence *evidence)
{
    const struct leads leads = evidence_leads(evidence);
    uint32_t once = 0, twice = 0;
    for (size_t i = 0; i < leads.len; i++) {
        const struct reading other = reason_read(leads.at[i]->reason);
        if (other.check != CHECK_SIZE || !slice_equal(other.subject, evidence->reading->subject) ||
            !is_plain_size(other.older) || !is_plain_size(other.newer))
            continue;
        twice |= once & dimension_bit(other.detail);
        once |= dimension_bit(other.detail);
    }
    return twice & dimension_bit(evidence->reading->detail) ? twice : once & ~twice;
}

struct slice sizes_varying(const struct evidence *evidence)
{
    const uint32_t own = dimension_bit(evidence->reading->detail);
    const uint32_t all = own | (evidence->failed == NONE ? dimensions_of_reasons(evidence)
                                                         : dimensions_of_entries(evidence));
    if (own == 0 || all == own)
        return evidence->reading->detail;
    struct buf list = {.arena = evidence->arena};
    for (uint32_t i = 0; i < MOST_DIMENSIONS; i++)
        if (all >> i & 1)
            buf_printf(&list, "%s%u", list.len == 0 ? "[" : ", ", i);
    buf_byte(&list, ']');
    return buf_slice(&list);
}

static bool expects_another_size(const struct reading *own, const struct failure *failure)
{
    const struct reading other = reason_read(failure->reason);
    return other.check == CHECK_SIZE && slice_equal(other.subject, own->subject) &&
           slice_equal(other.detail, own->detail) && is_plain_size(other.older) &&
           !slice_equal(other.older, own->older);
}

/* Another entry expects a third size here, so automatic dynamic shapes have had their chance. */
bool was_static_twice(const struct evidence *evidence)
{
    const struct misses misses = misses_of(evidence->history, evidence->recompile);
    for (size_t i = 0; i < misses.len && i < MOST_NEIGHBOURS; i++)
        if (expects_another_size(evidence->reading, misses.at[i].failure))
            return true;
    const struct leads leads = evidence_leads(evidence);
    for (size_t i = 0; i < leads.len; i++)
        if (expects_another_size(evidence->reading, leads.at[i]))
            return true;
    return false;
}

bool is_fixed_at_line(const struct shape_note *shape)
{
    return shape && shape->kind == SHAPE_SPECIALISED && shape->at.line > 0;
}

/* A reason writes L['x'].size()[0] so, or as x.size()[0], or as "'x' size mismatch at index 0". */
static bool names_size(struct arena *arena, struct slice reason, struct slice source)
{
    struct slice name, rest, tensor, index;
    if (source.len > 0 && slice_find_slice(reason, source) != NOT_FOUND)
        return true;
    if (!slice_eat(&source, "L['") || !slice_cut(source, "']", &name, &rest))
        return false;
    const struct slice plain = arena_join(arena, name, "", rest);
    const size_t at = slice_find_slice(reason, plain);
    if (at != NOT_FOUND)
        return at == 0 || !is_word_or_dot(reason.ptr[at - 1]);
    return slice_cut(plain, ".size()[", &tensor, &index) && slice_eat_suffix(&index, "]") &&
           slice_contains(reason, arena_printf(arena, "'%.*s' size mismatch at index %.*s.",
                                               SLICE_ARGS(tensor), SLICE_ARGS(index))
                                      .ptr);
}

/* The note on a size that the reason names. `compile` may be NULL. */
static const struct shape_note *note_in(const struct evidence *evidence,
                                        const struct frame_compile *compile, uint32_t guard_line)
{
    for (size_t i = 0; compile && i < compile->shapes.len; i++) {
        const struct shape_note *note = compile->shapes.at[i];
        if (note->kind != SHAPE_SYMBOL ||
            !names_size(evidence->arena, evidence->reason, note->source))
            continue;
        const struct shape_note *found = compile_shape(compile, SHAPE_SPECIALISED, note->symbol, 0);
        if (!found && guard_line > 0)
            found = compile_shape(compile, SHAPE_GUARD, note->symbol, guard_line);
        if (found)
            return found;
    }
    return NULL;
}

/* The compile whose guard failed has no note if it was the first, with no symbols. Then the new
 * one shows why the size did not become dynamic. */
const struct shape_note *sizes_note(const struct evidence *evidence)
{
    const struct recompile *recompile = evidence->recompile;
    if (recompile->lead == NONE)
        return NULL;
    const struct failure *failure = evidence->history->misses.at[recompile->lead].failure;
    struct origin origin = recompile->origin;
    origin.compile_id = failure->failed_id;
    const struct frame_compile *earlier = compiles_find_started(
        evidence->history->compiles, recompile->file, recompile->line, &origin);
    const struct shape_note *note = note_in(evidence, earlier, user_line_of(failure->comment).line);
    return note || evidence->reading->check != CHECK_SIZE ? note
                                                          : note_in(evidence, evidence->compile, 0);
}
