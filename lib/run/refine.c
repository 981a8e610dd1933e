#include "run/refine.h"

#include "guard/describe.h"
#include "run/link.h"
#include "syntax/scan.h"

/* The leaf of the new entry that checks `topic`, or NULL. */
static const struct guard *new_leaf(const struct evidence *evidence, const struct reading *topic)
{
    const uint32_t entry = evidence->recompile->entry;
    const uint32_t leaf = entry == NONE ? NONE : link_counterpart(evidence->history, entry, topic);
    return leaf == NONE ? NULL : &evidence->history->entries.at[entry].set->at[leaf];
}

/* What the new entry expects of the same subject, as a guard of the kind `cause` says it. */
static struct reading new_reading(const struct evidence *evidence, enum cause cause)
{
    struct reading topic = *evidence->reading;
    topic.cause = cause;
    const struct guard *leaf = new_leaf(evidence, &topic);
    return leaf ? reason_read(leaf->code) : (struct reading){0};
}

/* The new entry's guard on the same subject, if that is a tensor there; or NULL. */
static const struct tensor_guard *new_tensor(const struct evidence *evidence)
{
    const uint32_t entry = evidence->recompile->entry;
    if (entry == NONE)
        return NULL;
    const struct reading topic = {CAUSE_SIZE, evidence->reading->subject};
    return entry_tensor(evidence->history, entry,
                        link_counterpart(evidence->history, entry, &topic));
}

/* Its size in the dimension that the reason names, or nothing. */
static struct slice new_size(const struct evidence *evidence)
{
    const struct tensor_guard *tensor = new_tensor(evidence);
    return tensor ? tensor_dimension(tensor->size, evidence->reading->detail) : SLICE("");
}

static struct slice class_name(struct slice repr)
{
    if (slice_eat(&repr, "<class '") && slice_eat_suffix(&repr, "'>"))
        return slice_from(repr, slice_find_last(repr, ".") + 1);
    return repr;
}

static bool is_integer(struct slice text)
{
    slice_eat(&text, "-");
    return slice_take(&text, is_digit).len > 0 && text.len == 0;
}

static bool is_of_module(const struct evidence *evidence)
{
    const struct slice subject = evidence->reading->subject;
    return slice_starts(subject, "self.") || slice_starts(subject, "L['self'].") ||
           slice_contains(subject, "._modules[") || slice_contains(subject, "._buffers[") ||
           slice_contains(evidence->comment, "nn.Module");
}

static void refine_size(const struct evidence *evidence)
{
    struct reading *reading = evidence->reading;
    const struct slice now = new_size(evidence);
    if (slice_is(now, "None") && !slice_among(reading->older, "0 1"))
        return;
    if (reading->on_parameter || slice_contains(reading->subject, "._parameters["))
        reading->cause = CAUSE_PARAMETER_SIZE;
    else if (is_of_module(evidence))
        reading->cause = CAUSE_ATTRIBUTE_SIZE;
    else if (slice_among(reading->older, "0 1") || slice_among(reading->newer, "0 1"))
        reading->cause = CAUSE_SMALL_SIZE;
    else if (is_integer(now))
        reading->cause = CAUSE_FIXED_SIZE;
}

static bool gained_or_lost(const struct reading *reading, const char *key)
{
    return slice_contains(reading->older, key) != slice_contains(reading->newer, key);
}

static void refine_dispatch_keys(struct reading *reading)
{
    struct slice older = reading->older, newer = reading->newer;
    older = slice_take(&older, is_word);
    newer = slice_take(&newer, is_word);
    if (!slice_equal(older, newer)) {
        *reading = (struct reading){CAUSE_DEVICE, reading->subject, older, newer};
    } else if (gained_or_lost(reading, "Autocast")) {
        const bool was_on = slice_contains(reading->older, "Autocast");
        *reading = (struct reading){CAUSE_AUTOCAST, .older = was_on ? SLICE("on") : SLICE("off"),
                                    .newer = was_on ? SLICE("off") : SLICE("on")};
    } else if (gained_or_lost(reading, "Autograd")) {
        const bool was_off = slice_contains(reading->older, "Autograd");
        *reading = (struct reading){CAUSE_INFERENCE_TENSOR, reading->subject,
                                    was_off ? SLICE("off") : SLICE("on"),
                                    was_off ? SLICE("on") : SLICE("off")};
    }
}

/* A shape guard gives no value, but a size of 0 or 1 is static in the new entry. */
static void refine_shape(const struct evidence *evidence)
{
    struct reading *reading = evidence->reading;
    const struct slice size = new_size(evidence);
    if (reading->cause == CAUSE_EQUAL_SIZES) {
        reading->newer = SLICE("");
        if (evidence->comment.len > 0 && !slice_contains(evidence->comment, "duck sizing") &&
            !slice_contains(evidence->comment, "init_ambient_guards"))
            *reading = (struct reading){CAUSE_SIZE_BRANCH, reading->subject};
    } else if (slice_among(size, "0 1")) {
        *reading = (struct reading){CAUSE_SMALL_SIZE, reading->subject, .newer = size,
                                    .detail = reading->detail};
    } else if (is_integer(size)) {
        reading->newer = size;
    }
}

static enum cause cause_of_value(const struct evidence *evidence)
{
    const struct reading *reading = evidence->reading;
    const struct slice older = reading->older, subject = reading->subject;
    struct slice digits = older;
    slice_eat(&digits, "-");
    if (slice_ends(subject, ".training"))
        return CAUSE_TRAINING;
    if (slice_ends(older, "None") || slice_is(reading->newer, "None"))
        return CAUSE_NONE;
    if (slice_among(older, "True False"))
        return CAUSE_FLAG;
    if (older.len > 0 && is_quote(older.ptr[0]))
        return CAUSE_STRING;
    if (slice_contains(subject, "___stack") && digits.len > 0 && is_digit(digits.ptr[0]))
        return CAUSE_GRAPH_BREAK;
    if (slice_contains(subject, "param_groups[") && slice_ends(subject, "['lr']"))
        return CAUSE_LEARNING_RATE;
    if (is_integer(older) && reading->newer.len == 0 && new_reading(evidence, CAUSE_TYPE).cause)
        return CAUSE_DYNAMIC_INT;
    if (is_integer(older))
        return is_of_module(evidence) ? CAUSE_MODULE_INT : CAUSE_INT;
    if (slice_among(digits, "nan inf") ||
        (slice_take(&digits, is_digit).len > 0 && !slice_ends(older, "j")))
        return CAUSE_FLOAT;
    return CAUSE_VALUE;
}

static void refine_value(const struct evidence *evidence)
{
    struct reading *reading = evidence->reading;
    reading->newer = new_reading(evidence, CAUSE_VALUE).older;
    if (reading->newer.len == 0 && new_tensor(evidence))
        reading->newer = SLICE("a tensor");
    if (reading->newer.len == 0 && slice_among(reading->older, "True False"))
        reading->newer = slice_is(reading->older, "True") ? SLICE("False") : SLICE("True");
    reading->cause = cause_of_value(evidence);
}

static void refine_identity(const struct evidence *evidence)
{
    struct reading *reading = evidence->reading;
    const struct slice newer = class_name(new_reading(evidence, reading->cause).older);
    reading->older = class_name(reading->older);
    if (reading->cause == CAUSE_TYPE) {
        const struct tensor_guard *tensor = newer.len == 0 ? new_tensor(evidence) : NULL;
        reading->newer = tensor ? tensor->class_name : newer;
        if (newer.len > 0 && slice_equal(newer, reading->older))
            reading->newer = arena_printf(evidence->arena, "another class %.*s", SLICE_ARGS(newer));
        return;
    }
    if (slice_ends(reading->subject, ".training"))
        reading->cause = CAUSE_TRAINING;
    else if (slice_eat_suffix(&reading->subject, ".__code__") ||
             slice_contains(reading->older, "function"))
        reading->cause = CAUSE_FUNCTION;
    reading->older = SLICE("");
}

/* The one setting that the names of the differences, or else the reason's list, are about. */
static enum cause cause_of_state(difference_vec differences, struct slice listed)
{
    static const struct {
        const char *key;
        enum cause cause;
    } keys[] = {{"grad_mode", CAUSE_GRAD_MODE},
                {"autocast", CAUSE_AUTOCAST},
                {"default_dtype", CAUSE_DEFAULT_DTYPE},
                {"deterministic", CAUSE_DETERMINISM},
                {"num_threads", CAUSE_THREADS}};
    enum cause cause = CAUSE_GLOBAL_STATE;
    for (size_t i = 0; i < COUNT_OF(keys); i++) {
        bool named = differences.len == 0 && slice_contains(listed, keys[i].key);
        for (size_t j = 0; j < differences.len; j++)
            named |= slice_contains(differences.at[j].name, keys[i].key);
        if (named && cause != CAUSE_GLOBAL_STATE)
            return CAUSE_GLOBAL_STATE;
        if (named)
            cause = keys[i].cause;
    }
    return cause;
}

/* The reason lists the keys that changed, or none; from 2.14 the guards hold their values. */
static void refine_global_state(const struct evidence *evidence)
{
    struct reading *reading = evidence->reading;
    const struct guard *newer = new_leaf(evidence, reading);
    const difference_vec differences =
        evidence->older && newer ? guard_differences(evidence->arena, evidence->older, newer)
                                 : (difference_vec){0};
    struct buf described = {.arena = evidence->arena};
    describe_differences(&described, differences);
    const struct slice all = differences.len > 0 ? buf_slice(&described) : reading->detail;
    reading->cause = cause_of_state(differences, reading->detail);
    if (reading->cause == CAUSE_GLOBAL_STATE) {
        *reading = (struct reading){CAUSE_GLOBAL_STATE, .newer = all};
    } else if (differences.len == 1) {
        reading->older = differences.at[0].older;
        reading->newer = differences.at[0].newer;
    } else if (differences.len > 1 || slice_contains(reading->detail, ", ")) {
        reading->newer = all;
    }
}

static void refine_tensor(const struct evidence *evidence)
{
    struct reading *reading = evidence->reading;
    if (reading->cause == CAUSE_SIZE) {
        refine_size(evidence);
    } else if (reading->cause == CAUSE_DISPATCH_KEYS) {
        refine_dispatch_keys(reading);
    } else if (reading->cause == CAUSE_DTYPE) {
        reading->older = reason_dtype(reading->older);
        reading->newer = reason_dtype(reading->newer);
    } else if (reading->cause == CAUSE_REQUIRES_GRAD) {
        const bool did = slice_among(reading->older, "1 True");
        reading->older = did ? SLICE("True") : SLICE("False");
        reading->newer = did ? SLICE("False") : SLICE("True");
        if (reading->on_parameter || slice_contains(reading->subject, "._parameters["))
            reading->cause = CAUSE_FROZEN;
    } else if (reading->cause == CAUSE_TENSOR_TYPE) {
        const struct tensor_guard *older = evidence->older_tensor;
        reading->older = older ? older->class_name : class_name(reading->older);
        reading->newer = class_name(reading->newer);
    }
}

static struct slice opposite(struct slice value)
{
    static const char *const pairs[] = {"on", "off", "absent", "present"};
    for (size_t i = 0; i < COUNT_OF(pairs); i++)
        if (slice_is(value, pairs[i]))
            return slice_of(pairs[i ^ 1]);
    return SLICE("");
}

void refine(const struct evidence *evidence)
{
    struct reading *reading = evidence->reading;
    const enum cause cause = reading->cause;
    if (cause_is_of_tensor(cause))
        refine_tensor(evidence);
    else if (cause >= CAUSE_ZERO_ONE && cause <= CAUSE_FIXED_SIZE)
        refine_shape(evidence);
    else if (cause == CAUSE_VALUE)
        refine_value(evidence);
    else if (cause == CAUSE_TYPE || cause == CAUSE_IDENTITY)
        refine_identity(evidence);
    else if (cause == CAUSE_GLOBAL_STATE)
        refine_global_state(evidence);
    else if (cause == CAUSE_NOW_ALIASED)
        reading->newer = reading->detail;
    else if (opposite(reading->older).len > 0)
        reading->newer = opposite(reading->older);
    else if (reading->older.len > 0)
        reading->newer = new_reading(evidence, cause).older;
    if (cause == CAUSE_LENGTH && evidence->older && slice_is(evidence->older->kind, "DICT_LENGTH"))
        reading->cause = CAUSE_DICT_LENGTH;
    if (slice_ends(reading->subject, "_hooks"))
        reading->cause = CAUSE_HOOKS;
}
