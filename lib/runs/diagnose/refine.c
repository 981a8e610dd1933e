#include "runs/diagnose/internal.h"

#include "base/syntax/dotted.h"
#include "read/graph/dtype.h"
#include "read/guard/describe.h"

static struct slice class_name(struct slice repr)
{
    if (slice_eat(&repr, "<class '") && slice_eat_suffix(&repr, "'>"))
        return path_last(repr);
    return repr;
}

static struct slice opposite(struct slice value)
{
    static const char *const pairs[] = {"on", "off", "absent", "present", "True", "False"};
    for (size_t i = 0; i < COUNT_OF(pairs); i++)
        if (slice_is(value, pairs[i]))
            return slice_of(pairs[i ^ 1]);
    return SLICE("");
}

static bool gained_or_lost(const struct reading *reading, const char *key)
{
    return slice_contains(reading->older, key) != slice_contains(reading->newer, key);
}

/* The first key is the layout and the device in one word, as in SparseCsrCUDA. */
static struct slice device_of(struct slice key)
{
    static const char *const layouts[] = {"SparseCsr", "Sparse", "Mkldnn", "Quantized",
                                          "NestedTensor"};
    for (size_t i = 0; i < COUNT_OF(layouts); i++)
        if (slice_eat(&key, layouts[i]))
            break;
    return key;
}

static void refine_dispatch_keys(const struct evidence *evidence)
{
    struct reading *reading = evidence->reading;
    struct slice older = reading->older, newer = reading->newer;
    older = slice_take(&older, is_word);
    newer = slice_take(&newer, is_word);
    if (!slice_equal(device_of(older), device_of(newer))) {
        *reading = (struct reading){CHECK_DEVICE, reading->subject, older, newer};
    } else if (!slice_equal(older, newer)) {
        *reading = (struct reading){CHECK_TENSOR_LAYOUT, reading->subject, older, newer};
    } else if (gained_or_lost(reading, "Autocast")) {
        *reading = (struct reading){
            CHECK_AUTOCAST,
            .older = slice_of(slice_contains(reading->older, "Autocast") ? "on" : "off")};
        reading->newer = opposite(reading->older);
    } else if (gained_or_lost(reading, "Autograd")) {
        *reading =
            (struct reading){CHECK_INFERENCE_TENSOR, reading->subject,
                             slice_of(slice_contains(reading->older, "Autograd") ? "off" : "on")};
        reading->newer = opposite(reading->older);
    }
}

/* The one setting that the names of the differences, or else the reason's list, are about. */
static enum check check_of_state(guard_difference_vec differences, struct slice listed)
{
    static const struct {
        const char *key;
        enum check check;
    } keys[] = {{"grad_mode", CHECK_GRAD_MODE},
                {"autocast", CHECK_AUTOCAST},
                {"default_dtype", CHECK_DEFAULT_DTYPE},
                {"deterministic", CHECK_DETERMINISM},
                {"num_threads", CHECK_THREADS}};
    enum check check = CHECK_GLOBAL_STATE;
    for (size_t i = 0; i < COUNT_OF(keys); i++) {
        bool named = differences.len == 0 && slice_contains(listed, keys[i].key);
        for (size_t j = 0; j < differences.len; j++)
            named |= slice_contains(differences.at[j].name, keys[i].key);
        if (named && check != CHECK_GLOBAL_STATE)
            return CHECK_GLOBAL_STATE;
        if (named)
            check = keys[i].check;
    }
    return check;
}

/* The reason lists the keys that changed, or none; from 2.14 the guards hold their values. */
static void refine_global_state(const struct evidence *evidence)
{
    struct reading *reading = evidence->reading;
    const struct guard *newer = evidence_new_leaf(evidence, reading);
    const guard_difference_vec differences =
        evidence->older && newer ? guard_differences(evidence->arena, evidence->older, newer)
                                 : (guard_difference_vec){0};
    struct buf described = {.arena = evidence->arena};
    describe_differences(&described, differences);
    const struct slice all = differences.len > 0 ? buf_slice(&described) : reading->detail;
    reading->check = check_of_state(differences, reading->detail);
    if (reading->check == CHECK_GLOBAL_STATE) {
        *reading = (struct reading){CHECK_GLOBAL_STATE, .newer = all};
    } else if (differences.len == 1) {
        reading->other = differences.at[0].name;
        reading->older = differences.at[0].older;
        reading->newer = differences.at[0].newer;
    } else if (differences.len > 1 || slice_contains(reading->detail, ", ")) {
        reading->newer = all;
    }
}

/* A dtype that holds the values of both, as far as one does. */
static const struct dtype *wider_dtype(const struct dtype *a, const struct dtype *b)
{
    const struct dtype *high =
        b->kind > a->kind || (b->kind == a->kind && b->bytes > a->bytes) ? b : a;
    const struct dtype *low = high == a ? b : a;
    if (high->kind == DTYPE_INTEGER && low->kind == DTYPE_INTEGER) {
        const bool loses_sign = high->name[0] == 'u' && low->name[0] != 'u';
        return high->bytes == low->bytes || loses_sign ? dtype_by_name(SLICE("int64")) : high;
    }
    const struct dtype *single = dtype_by_name(SLICE("float32"));
    const bool is_short = high->kind > DTYPE_INTEGER && high->bytes < single->bytes;
    return is_short && high->bytes <= low->bytes ? single : high;
}

static const struct dtype *dtype_named(struct slice name)
{
    return dtype_by_c10(name) ? dtype_by_c10(name) : dtype_by_name(name);
}

static void refine_dtype(const struct evidence *evidence)
{
    struct reading *reading = evidence->reading;
    const struct dtype *older = dtype_named(reading->older), *newer = dtype_named(reading->newer);
    reading->older = older ? slice_of(older->name) : reading->older;
    reading->newer = newer ? slice_of(newer->name) : reading->newer;
    reading->other = older && newer ? slice_of(wider_dtype(older, newer)->name) : SLICE("");
}

static void refine_other(const struct evidence *evidence)
{
    struct reading *reading = evidence->reading;
    if (slice_among(reading->older, "on off absent present"))
        reading->newer = opposite(reading->older);
    else if (reading->older.len > 0)
        reading->newer = evidence_new_reading(evidence, reading->check).older;
}

static void refine_type(const struct evidence *evidence)
{
    struct reading *reading = evidence->reading;
    const struct slice newer = class_name(evidence_new_reading(evidence, CHECK_TYPE).older);
    const struct tensor_guard *tensor = newer.len == 0 ? evidence_new_tensor(evidence) : NULL;
    reading->older = class_name(reading->older);
    reading->newer = tensor ? tensor->class_name : newer;
    if (newer.len > 0 && slice_equal(newer, reading->older))
        reading->newer = arena_printf(evidence->arena, "another class %.*s", SLICE_ARGS(newer));
}

static void refine_identity(const struct evidence *evidence)
{
    struct reading *reading = evidence->reading;
    if (slice_eat_suffix(&reading->subject, ".__code__") ||
        slice_contains(class_name(reading->older), "function"))
        reading->check = CHECK_FUNCTION;
    reading->older = SLICE("");
}

static void refine_tensor_type(const struct evidence *evidence)
{
    struct reading *reading = evidence->reading;
    const struct tensor_guard *older = evidence->older_tensor;
    reading->older = older ? older->class_name : class_name(reading->older);
    reading->newer = class_name(reading->newer);
}

static void refine_requires_grad(const struct evidence *evidence)
{
    struct reading *reading = evidence->reading;
    reading->older = slice_among(reading->older, "1 True") ? SLICE("True") : SLICE("False");
    reading->newer = opposite(reading->older);
}

/* A shape guard gives no value, but the new entry has it if the size is static there. */
static void refine_shape(const struct evidence *evidence)
{
    struct reading *reading = evidence->reading;
    const struct slice size = evidence_new_size(evidence);
    if (slice_among(size, "0 1"))
        *reading = (struct reading){CHECK_ZERO_ONE, reading->subject, .newer = size,
                                    .detail = reading->detail};
    else if (reading->check != CHECK_ZERO_ONE && size.len > 0 && is_digit(size.ptr[0]))
        reading->newer = size;
}

/* The comment tells sizes that were equal by chance from those that the code compares. */
static void refine_equal_sizes(const struct evidence *evidence)
{
    evidence->reading->other = evidence->reading->newer;
    evidence->reading->newer = SLICE("");
    if (evidence->comment.len > 0 && !slice_contains(evidence->comment, "duck sizing") &&
        !slice_contains(evidence->comment, "init_ambient_guards"))
        *evidence->reading = (struct reading){CHECK_SIZE_BRANCH, evidence->reading->subject};
}

static void refine_value(const struct evidence *evidence)
{
    struct reading *reading = evidence->reading;
    reading->newer = evidence_new_reading(evidence, CHECK_VALUE).older;
    if (slice_starts(reading->newer, "___as_tensor("))
        reading->newer = SLICE("");
    if (reading->newer.len == 0 && evidence_new_tensor(evidence))
        reading->newer = SLICE("a tensor");
    if (reading->newer.len == 0 && slice_among(reading->older, "True False"))
        reading->newer = opposite(reading->older);
}

static void refine_aliasing(const struct evidence *evidence)
{
    evidence->reading->newer = evidence->reading->detail;
}

bool check_is_of_mode(enum check check)
{
    return (check >= CHECK_GLOBAL_STATE && check <= CHECK_BACKEND) ||
           check == CHECK_INFERENCE_TENSOR || check == CHECK_AUTOCAST ||
           check == CHECK_DEFAULT_DTYPE || check == CHECK_THREADS;
}

void refine(const struct evidence *evidence)
{
    static void (*const by_check[CHECKS])(const struct evidence *) = {
        [CHECK_DTYPE] = refine_dtype,
        [CHECK_REQUIRES_GRAD] = refine_requires_grad,
        [CHECK_DISPATCH_KEYS] = refine_dispatch_keys,
        [CHECK_TENSOR_TYPE] = refine_tensor_type,
        [CHECK_ZERO_ONE] = refine_shape,
        [CHECK_SIZE_RANGE] = refine_shape,
        [CHECK_FIXED_SIZE] = refine_shape,
        [CHECK_EQUAL_SIZES] = refine_equal_sizes,
        [CHECK_VALUE] = refine_value,
        [CHECK_TYPE] = refine_type,
        [CHECK_IDENTITY] = refine_identity,
        [CHECK_NOW_ALIASED] = refine_aliasing,
        [CHECK_GLOBAL_STATE] = refine_global_state,
    };
    const enum check check = evidence->reading->check;
    if (by_check[check])
        by_check[check](evidence);
    else if (!check_is_of_tensor(check))
        refine_other(evidence);
}
