#include "runs/history/link.h"

#include "read/graph/dtype.h"
#include "read/guard/describe.h"

/* A frame has 8 entries by default. Past this many, a reason without an id is not looked for. */
enum { MOST_CANDIDATES = 64, AMBIGUOUS = INT32_MAX };

enum lookup { BY_CODE = 'c', BY_TENSOR = 't', BY_SOURCE = 'm', BY_KIND = 'k', BY_TOPIC = 's' };

struct guard_index {
    struct index_map guards; /* a leaf or a manager, or AMBIGUOUS */
    struct buf key;
    bool has_topics; /* of every leaf */
    bool *has_topic; /* by line of the set */
    uint32_t lookups;
};

/* Sources are reduced as PyTorch reduces them in reasons, which cannot be undone. */
static struct slice make_key(struct guard_index *index, enum lookup lookup, char variant,
                             struct slice text, struct slice more)
{
    index->key.len = 0;
    buf_byte(&index->key, (char)lookup);
    buf_byte(&index->key, variant);
    describe_reduced(&index->key, text);
    buf_byte(&index->key, '\0');
    buf_add(&index->key, more);
    return buf_slice(&index->key);
}

static struct slice plain_key(struct guard_index *index, enum lookup lookup, struct slice text)
{
    return make_key(index, lookup, 0, text, SLICE(""));
}

/* Leaves that check the same thing have one topic. */
static struct slice topic_key(struct guard_index *index, const struct reading *reading)
{
    const enum check check = reading->check;
    const enum check topic = check == CHECK_DICT_LENGTH ? CHECK_LENGTH : check;
    const bool has_place = check == CHECK_KEYS || check == CHECK_MEMBERSHIP;
    return make_key(index, BY_TOPIC, (char)topic, reading->subject,
                    has_place ? reading->detail : SLICE(""));
}

/* Lines of one manager are one guard printed twice, as are the lines of a relational guard. */
static void remember(struct guard_index *index, const struct guard_set *set, uint32_t guard,
                     struct slice key)
{
    uint32_t *first = map_slot(&index->guards, key, guard);
    if (*first == guard || *first == AMBIGUOUS)
        return;
    const struct guard *a = &set->at[*first], *b = &set->at[guard];
    const bool same = a->role == GUARD_LEAF && (a->parent == b->parent || guard_is_relational(a)) &&
                      (key.ptr[0] == BY_KIND || slice_equal(a->code, b->code));
    if (!same)
        *first = AMBIGUOUS;
}

static struct guard_index *index_of(struct history *history, uint32_t entry)
{
    if (history->entries.at[entry].index)
        return history->entries.at[entry].index;
    const struct guard_set *set = entry_set(history, entry);
    struct guard_index *index = ARENA_NEW(&history->arena, struct guard_index, 1);
    index->guards.keys.arena = index->key.arena = &history->arena;
    for (uint32_t i = 0; i < set->len; i++) {
        const struct guard *guard = &set->at[i];
        struct slice source;
        if (guard->role == GUARD_MANAGER)
            remember(index, set, i, plain_key(index, BY_SOURCE, guard->code));
        if (guard->role != GUARD_LEAF || guard->code.len == 0)
            continue;
        if (slice_among(guard->kind, "GLOBAL_STATE NO_TENSOR_ALIASING "
                                     "DIMENSION_DYNAMIC_MARKING_GUARD"))
            remember(index, set, i, plain_key(index, BY_KIND, guard->kind));
        if (tensor_guard_source(guard->code, &source))
            remember(index, set, i, plain_key(index, BY_TENSOR, source));
        else
            remember(index, set, i, plain_key(index, BY_CODE, guard->code));
    }
    return history->entries.at[entry].index = index;
}

static uint32_t find_by_check(struct guard_index *index, const struct reading *reading)
{
    if (check_is_of_tensor(reading->check))
        return map_find(&index->guards, plain_key(index, BY_TENSOR, reading->subject));
    if (reading->check == CHECK_GLOBAL_STATE)
        return map_find(&index->guards, plain_key(index, BY_KIND, SLICE("GLOBAL_STATE")));
    if (reading->check == CHECK_NOW_ALIASED)
        return map_find(&index->guards, plain_key(index, BY_KIND, SLICE("NO_TENSOR_ALIASING")));
    return NONE;
}

/* Whether the tensor guard expects what the reason says was expected. */
static bool expects(const struct tensor_guard *tensor, const struct reading *reading)
{
    uint32_t rank = 0;
    if (!tensor)
        return true;
    switch (reading->check) {
    case CHECK_SIZE:
        return slice_equal(tensor_dimension(tensor->size, reading->detail), reading->older);
    case CHECK_STRIDE:
        return slice_equal(tensor_dimension(tensor->stride, reading->detail), reading->older);
    case CHECK_DTYPE: {
        const struct dtype *dtype = dtype_by_c10(reading->older);
        return !dtype || slice_is(tensor->dtype, dtype->name);
    }
    case CHECK_RANK:
        return slice_to_u32(reading->older, &rank) && rank == tensor->rank;
    case CHECK_REQUIRES_GRAD:
        return slice_is(tensor->requires_grad, "True") == slice_is(reading->older, "1");
    case CHECK_DISPATCH_KEYS:
        return slice_equal(tensor->keys, reading->older);
    default:
        return true;
    }
}

/* Returns the miss as it would be if `entry` were its set; its entry is NONE if nothing fits. */
static struct miss try_entry(struct history *history, struct miss miss, uint32_t entry,
                             const struct reading *reading)
{
    struct guard_index *index = index_of(history, entry);
    const struct guard_set *set = entry_set(history, entry);
    const bool is_named = miss.failure->failed_id.len > 0 && set->origin.compile_id.len > 0;
    uint32_t leaf = map_find(&index->guards, plain_key(index, BY_CODE, miss.failure->reason)),
             manager = NONE;
    if (leaf == NONE)
        leaf = find_by_check(index, reading);
    if (leaf < AMBIGUOUS && !is_named && !expects(entry_tensor(history, entry, leaf), reading))
        leaf = NONE;
    if (leaf == NONE && check_is_of_manager(reading->check))
        manager = map_find(&index->guards, plain_key(index, BY_SOURCE, reading->subject));
    /* The reason names no tensor, so it is known only if a single one has such guards. */
    if (leaf == NONE && reading->check == CHECK_DYNAMIC_MARK && reading->subject.len == 0) {
        manager = map_find(&index->guards,
                           plain_key(index, BY_KIND, SLICE("DIMENSION_DYNAMIC_MARKING_GUARD")));
        manager = manager < AMBIGUOUS ? set->at[manager].parent : NONE;
    }
    miss.entry = leaf != NONE || manager != NONE ? entry : NONE;
    miss.guard = leaf < AMBIGUOUS ? leaf : NONE;
    miss.manager = leaf < AMBIGUOUS ? set->at[leaf].parent : manager < AMBIGUOUS ? manager : NONE;
    return miss;
}

static bool may_be_of(const struct history *history, const struct cache_entry *entry,
                      const struct recompile *recompile)
{
    const struct slice name = history->frames.at[entry->frame].function.name;
    return name.len == 0 || slice_equal(name, recompile->report->function.name);
}

/* Up to 2.3 a reason does not name its set. Every set that it could be about must be there, and
 * only one may fit. */
static void link_without_id(struct history *history, struct miss *miss,
                            const struct reading *reading)
{
    const struct recompile *recompile = &history->recompiles.at[miss->recompile];
    const bool in_frame = recompile->entry != NONE;
    uint32_t at =
        in_frame ? history->entries.at[recompile->entry].previous : recompile->latest_entry;
    struct miss found = *miss;
    size_t fitting = 0;
    for (size_t tried = 0; at != NONE; tried++) {
        const struct cache_entry *entry = &history->entries.at[at];

        const bool counts = in_frame || may_be_of(history, entry, recompile);
        if (tried == MOST_CANDIDATES ||
            (counts && entry->previous == NONE && is_recompile_id(entry->set->origin.compile_id)))
            return;
        const struct miss candidate = counts ? try_entry(history, *miss, at, reading) : *miss;
        if (candidate.entry != NONE && fitting++ == 0)
            found = candidate;
        at = in_frame ? entry->previous : entry->previous_of_writer;
    }
    if (fitting == 1)
        *miss = found;
}

void link_miss(struct history *history, struct miss *miss)
{
    const struct reading reading = reason_read(miss->failure->reason);
    const uint32_t entry = miss->entry;
    if (entry == NONE) {
        if (miss->failure->failed_id.len == 0)
            link_without_id(history, miss, &reading);
        return;
    }
    *miss = try_entry(history, *miss, entry, &reading);
    if (entry_set(history, entry)->origin.compile_id.len > 0)
        miss->entry = entry;
}

/* The last name or number of a source, which every spelling of it has. */
static struct slice last_word(struct slice source)
{
    slice_take_last(&source, is_not_word);
    return slice_take_last(&source, is_word);
}

/* Most entries are asked about one value, so at first only the leaves that may be about it are
 * read. */
static void add_topics(struct guard_index *index, const struct guard_set *set, struct slice subject)
{
    enum { MOST_NARROW_LOOKUPS = 4 };
    const struct slice word =
        index->lookups++ < MOST_NARROW_LOOKUPS ? last_word(subject) : SLICE("");
    if (!index->has_topic)
        index->has_topic = ARENA_NEW(index->key.arena, bool, set->len);
    index->has_topics = word.len == 0;
    for (uint32_t i = 0; i < set->len; i++) {
        const struct slice code = set->at[i].code;
        struct slice source;
        if (set->at[i].role != GUARD_LEAF || index->has_topic[i] ||
            (word.len > 0 && slice_find_slice(code, word) == NOT_FOUND) ||
            tensor_guard_source(code, &source))
            continue;
        const struct reading reading = reason_read(code);
        index->has_topic[i] = true;
        remember(index, set, i, topic_key(index, &reading));
    }
}

uint32_t link_counterpart(struct history *history, uint32_t entry, const struct reading *reading)
{
    struct guard_index *index = index_of(history, entry);
    uint32_t leaf = find_by_check(index, reading);
    if (leaf == NONE && !check_is_of_tensor(reading->check)) {
        if (!index->has_topics)
            add_topics(index, entry_set(history, entry), reading->subject);
        leaf = map_find(&index->guards, topic_key(index, reading));
    }
    return leaf < AMBIGUOUS ? leaf : NONE;
}

bool link_has_code(struct history *history, uint32_t entry, struct slice code)
{
    struct guard_index *index = index_of(history, entry);
    return map_find(&index->guards, plain_key(index, BY_CODE, code)) != NONE;
}

const struct tensor_guard *entry_tensor(struct history *history, uint32_t entry, uint32_t guard)
{
    if (guard == NONE)
        return NULL;
    struct cache_entry *cached = &history->entries.at[entry];
    if (cached->tensors && cached->tensors[guard])
        return cached->tensors[guard];
    struct tensor_guard parsed;
    if (!tensor_guard_parse(cached->set->at[guard].code, &parsed))
        return NULL;
    if (!cached->tensors)
        cached->tensors = ARENA_NEW(&history->arena, struct tensor_guard *, cached->set->len);
    cached->tensors[guard] = ARENA_NEW(&history->arena, struct tensor_guard, 1);
    *cached->tensors[guard] = parsed;
    return cached->tensors[guard];
}
