#include "runs/history/internal.h"

#include "base/syntax/scan.h"
#include "read/guard/describe.h"
#include "runs/history/link.h"
#include "runs/history/outline.h"

/* A frame has 8 entries by default. Past this many, the older ones are not looked at. */
enum { MOST_RIVALS = 16 };
enum { MOST_KINDS = 32 };

/* Guards are checked in this order, so a later one has passed all of the earlier ones. */
enum stage { STAGE_SHAPES, STAGE_VALUES, STAGE_STATE };

static enum stage stage_of(const struct miss *miss)
{
    const enum check check = reason_read(miss->failure->reason).check;
    if ((check >= CHECK_ZERO_ONE && check <= CHECK_SIZE_BRANCH) || check == CHECK_CONDITION)
        return STAGE_SHAPES;
    return (check >= CHECK_GLOBAL_STATE && check <= CHECK_BACKEND) || check == CHECK_NOT_PRINTED ||
                   check == CHECK_PASSED_AGAIN
               ? STAGE_STATE
               : STAGE_VALUES;
}

/* Higher for a newer entry. */
static uint32_t age_order(const struct miss *miss)
{
    const uint32_t number = compile_number(miss->failure->failed_id);
    return (number != NONE ? number : miss->entry) + 1;
}

/* Differences, of which those that are alike count once: every layer shows the same one. */
struct tally_of_kinds {
    uint64_t seen[MOST_KINDS];
    size_t len;
};

static void note(struct tally_of_kinds *tally, struct slice was, struct slice is)
{
    const uint64_t kind = hash_mix(hash_bytes(was), hash_bytes(is));
    for (size_t i = 0; i < tally->len; i++)
        if (tally->seen[i] == kind)
            return;
    if (tally->len < MOST_KINDS)
        tally->seen[tally->len++] = kind;
}

/* A dynamic size fits any other but 0 and 1. */
static void compare_tensors(struct tally_of_kinds *tally, const struct tensor_guard *older,
                            const struct tensor_guard *newer)
{
    if (!newer || older->rank != newer->rank) {
        note(tally, older->size, SLICE(""));
        return;
    }
    const struct slice pairs[][2] = {{older->dtype, newer->dtype},
                                     {older->requires_grad, newer->requires_grad},
                                     {older->class_name, newer->class_name}};
    for (size_t i = 0; i < COUNT_OF(pairs); i++)
        if (!slice_equal(pairs[i][0], pairs[i][1]))
            note(tally, pairs[i][0], pairs[i][1]);
    struct slice old_list = older->size, new_list = newer->size, was, is;
    while (scan_next_part(&old_list, ',', &was) && scan_next_part(&new_list, ',', &is))
        if (slice_is(was, "None") ? slice_among(is, "0 1") : !slice_equal(was, is))
            note(tally, was, is);
}

/* In how many ways the new entry contradicts `older`; counting stops past `most`. */
static size_t count_differences(struct history *history, uint32_t older, uint32_t newer,
                                size_t most)
{
    const struct guard_set *set = entry_set(history, older);
    struct arena scratch = {0};
    struct buf shape = {.arena = &scratch};
    struct tally_of_kinds tally = {0};
    for (uint32_t i = 0; i < set->len && tally.len <= most && tally.len < MOST_KINDS; i++) {
        const struct guard *guard = &set->at[i];
        const struct tensor_guard *tensor = entry_tensor(history, older, i);
        if (tensor) {
            const struct reading topic = {CHECK_SIZE, tensor->source};
            compare_tensors(&tally, tensor,
                            entry_tensor(history, newer, link_counterpart(history, newer, &topic)));
        } else if (guard->role == GUARD_LEAF && (set->flat || guard->parent != NONE) &&
                   !link_has_code(history, newer, guard->code) && !guard_is_internal(set, i)) {
            shape.len = 0;
            outline_without_numbers(&shape, guard->code);
            note(&tally, buf_slice(&shape), SLICE(""));
        }
    }
    arena_free(&scratch);
    return tally.len;
}

static bool can_count(const struct history *history, const struct recompile *recompile)
{
    if (recompile->entry == NONE || entry_set(history, recompile->entry)->cut_off)
        return false;
    for (uint32_t i = 0; i < recompile->miss_count; i++) {
        const uint32_t entry = history->misses.at[recompile->first_miss + i].entry;
        if (entry == NONE || entry_set(history, entry)->cut_off)
            return false;
    }
    return true;
}

struct distance {
    size_t differences;
    enum stage stage;
    uint32_t age;
};

static bool is_nearer(struct distance a, struct distance b)
{
    if (a.differences != b.differences)
        return a.differences < b.differences;
    return a.stage != b.stage ? a.stage < b.stage : a.age > b.age;
}

/* The sets hide most global state, so a failure there counts beside what they show. */
static struct distance distance_of(struct history *history, const struct miss *miss, bool counts,
                                   size_t most)
{
    struct distance distance = {1, stage_of(miss), age_order(miss)};
    if (counts && distance.stage != STAGE_SHAPES) {
        const uint32_t newer = history->recompiles.at[miss->recompile].entry;
        const size_t count = count_differences(history, miss->entry, newer, most);
        distance.differences = count + (count == 0 || distance.stage == STAGE_STATE);
    }
    return distance;
}

void nearest_choose(struct history *history, struct recompile *recompile)
{
    const struct miss *misses = history->misses.at;
    const uint32_t end = recompile->first_miss + recompile->miss_count;
    recompile->newest = NONE;
    for (uint32_t i = recompile->first_miss; i < end; i++)
        if (recompile->newest == NONE ||
            age_order(&misses[i]) > age_order(&misses[recompile->newest]))
            recompile->newest = i;
    recompile->lead = recompile->newest;
    if (recompile->miss_count < 2)
        return;
    const bool counts = can_count(history, recompile);
    const uint32_t newest_age = age_order(&misses[recompile->newest]);
    struct distance best = distance_of(history, &misses[recompile->newest], counts, SIZE_MAX);
    for (uint32_t i = recompile->first_miss, rivals = 0; i < end && rivals < MOST_RIVALS; i++) {
        /* Several reasons for one entry are no rivals: the first is the one that failed first. */
        const uint32_t age = age_order(&misses[i]);
        if (age == newest_age || newest_age - age > MOST_RIVALS ||
            (i > recompile->first_miss && age == age_order(&misses[i - 1])))
            continue;
        rivals++;
        const struct distance floor = {1, stage_of(&misses[i]), age};
        if (!is_nearer(floor, best))
            continue;
        const struct distance distance = distance_of(history, &misses[i], counts, best.differences);
        if (is_nearer(distance, best)) {
            best = distance;
            recompile->lead = i;
        }
    }
}
