/* The causes that are about the sizes of a tensor. */
#include "runs/diagnose/internal.h"

#include "base/syntax/scan.h"

static bool changed_alike(const struct tensor_guard *older, const struct tensor_guard *newer,
                          struct slice from, struct slice to)
{
    struct slice old_list = older->size, new_list = newer->size, was, is;
    while (scan_next_part(&old_list, ',', &was) && scan_next_part(&new_list, ',', &is))
        if (slice_equal(was, from) && slice_equal(is, to))
            return true;
    return false;
}

/* Another tensor of that class whose size went from the subject's old one to `now`, or nothing. A
 * weight says more than its bias, so one of several dimensions is preferred. */
static struct slice companion(const struct evidence *evidence, const char *class_name,
                              struct slice now)
{
    const uint32_t entry = evidence->recompile->entry;
    const struct guard_set *set =
        entry_set(evidence->history, entry == NONE ? NONE : evidence->failed);
    const struct tensor_guard *found = NULL;
    for (uint32_t i = 0; i < set->len && !(found && found->rank > 1); i++) {
        const struct tensor_guard *older = entry_tensor(evidence->history, evidence->failed, i);
        if (!older || older == evidence->older_tensor || !slice_is(older->class_name, class_name) ||
            (found && older->rank <= found->rank))
            continue;
        const struct tensor_guard *newer = evidence_tensor(evidence, entry, older->source);
        if (newer && changed_alike(older, newer, evidence->reading->older, now))
            found = older;
    }
    return found ? found->source : SLICE("");
}

static bool entry_has_cache(const struct history *history, uint32_t entry)
{
    VEC_EACH (const struct guard, guard, *entry_set(history, entry)) {
        struct slice source = guard->code;
        if (tensor_guard_source(source, &source) ? names_cache(source)
                                                 : names_attention_cache(source))
            return true;
    }
    return false;
}

/* Whether the call looks like a step of a model that generates. */
static bool generates(const struct evidence *evidence)
{
    const struct misses misses = misses_of(evidence->history, evidence->recompile);
    VEC_EACH (const struct miss, miss, misses)
        if (names_attention_cache(miss->failure->reason))
            return true;
    return entry_has_cache(evidence->history, evidence->failed) ||
           entry_has_cache(evidence->history, evidence->recompile->entry);
}

static bool is_growing_cache(const struct evidence *evidence)
{
    const struct reading *reading = evidence->reading;
    uint32_t older = 0, newer = 0;
    return names_cache(reading->subject) && slice_to_u32(reading->older, &older) &&
           slice_to_u32(reading->newer, &newer) && newer > older && !slice_is(reading->detail, "0");
}

static bool has_static_cache(const struct evidence *evidence)
{
    return names_cache(evidence->reading->subject) &&
           (evidence_mentions(evidence, evidence->failed, ".StaticCache'") ||
            evidence_mentions(evidence, evidence->failed, ".max_cache_len"));
}

static bool is_not_dynamic(const struct evidence *evidence)
{
    return !slice_is(evidence_new_size(evidence), "None");
}

static bool lacks_new_size(const struct evidence *evidence)
{
    return evidence_new_size(evidence).len == 0;
}

static bool follows_parameter(const struct evidence *evidence)
{
    evidence->reading->other = companion(evidence, "Parameter", evidence->reading->newer);
    return evidence->reading->other.len > 0;
}

static bool follows_input(const struct evidence *evidence)
{
    evidence->reading->other = companion(evidence, "Tensor", evidence_new_size(evidence));
    return evidence->reading->other.len > 0;
}

static bool is_zero_or_one(const struct evidence *evidence)
{
    return involves_size_one(evidence->reading);
}

static bool is_prefill(const struct evidence *evidence)
{
    const struct reading *reading = evidence->reading;
    const bool is_empty = slice_is(reading->older, "0") || slice_is(reading->newer, "0");
    const bool in_sequence = slice_is(reading->detail, "1") && !is_empty;
    return slice_contains(reading->subject, "cache_position") ||
           (in_sequence &&
            (slice_contains(reading->subject, "input_ids") ||
             slice_contains(reading->subject, "position_ids") || generates(evidence)));
}

static bool lacks_new_value(const struct evidence *evidence)
{
    return evidence->reading->newer.len == 0;
}

static bool stays_static(const struct evidence *evidence)
{
    const struct slice size = evidence_new_size(evidence);
    if (evidence->reading->check == CHECK_FIXED_SIZE)
        return true;
    if (size.len > 0)
        return is_digit(size.ptr[0]);
    return evidence_new_reading(evidence, CHECK_SIZE).check == CHECK_SIZE || is_dynamic(evidence) ||
           was_static_twice(evidence);
}

static bool is_at_limit(const struct evidence *evidence)
{
    return evidence->recompile->hit_limit;
}

static bool is_static_by_option(const struct evidence *evidence)
{
    return evidence_setting_is(evidence, "automatic_dynamic_shapes", "false") &&
           !is_dynamic(evidence);
}

static bool is_fixed_by_code(const struct evidence *evidence)
{
    return (evidence->shape && evidence->shape->kind == SHAPE_SPECIALISED) ||
           is_dynamic(evidence) ||
           evidence_setting_is(evidence, "automatic_dynamic_shapes", "true");
}

static bool is_fixed_at(const struct evidence *evidence, const char *code)
{
    return evidence->shape && slice_contains(evidence->shape->at.code, code);
}

static bool is_fixed_by_loop(const struct evidence *evidence)
{
    return is_fixed_at(evidence, "for ");
}

static bool is_fixed_by_text(const struct evidence *evidence)
{
    return is_fixed_at(evidence, "f\"") || is_fixed_at(evidence, "f'") ||
           is_fixed_at(evidence, ".format(") || is_fixed_at(evidence, "str(");
}

static bool is_fixed_by_library(const struct evidence *evidence)
{
    return evidence->shape && evidence->shape->at.line > 0 &&
           user_line_in_library(evidence->shape->at.file);
}

static bool has_free_parameters(const struct evidence *evidence)
{
    return evidence_setting_is(evidence, "force_parameter_static_shapes", "false") &&
           evidence_setting_is(evidence, "force_nn_module_property_static_shapes", "false");
}

/* As in "4 <= x.size()[0] <= 8". */
static bool is_range(const struct evidence *evidence)
{
    return evidence->reason.len > 0 && is_digit(evidence->reason.ptr[0]) &&
           slice_contains(evidence->reason, "] <= ");
}

/* A bound that a mark gave comes from the code that makes the inputs, and from no operator. */
static bool is_marked_range(const struct evidence *evidence)
{
    const struct slice comment = evidence->comment;
    const struct slice origin = slice_from(comment, slice_find_last(comment, " ("));
    return slice_contains(evidence->reason, " <= ") &&
           slice_starts(origin, " (_dynamo/variables/builder.py") &&
           slice_contains(origin, "<lambda>");
}

static bool is_within_one_tensor(const struct evidence *evidence)
{
    struct reading *reading = evidence->reading;
    if (!slice_equal(reading->subject, reading->older))
        return false;
    reading->older = SLICE("");
    return true;
}

#define NEW_SIZE "$s changed size in dimension $d"
#define EXACT_SIZES "Dynamo compiles for the exact sizes that it sees first."
#define MARK_IT                                                                                    \
    "Call torch._dynamo.mark_dynamic($s, $v) on the tensor before the first call, or compile "     \
    "with dynamic=True."
#define MARK_RAISES "mark_dynamic raises where the code needs the exact size"
#define SMALL_SIZES "Sizes 0 and 1 get a graph of their own, even in a dynamic dimension."
#define NO_UNBACKED                                                                                \
    "Do not use mark_unbacked here: models test this size, which then breaks the graph or raises."
#define FREE_PARAMETERS                                                                            \
    "Set torch._dynamo.config.force_parameter_static_shapes = False and "                          \
    "torch._dynamo.config.force_nn_module_property_static_shapes = False. With few widths, "       \
    "accept one compile for each."
#define UNBACK_IT                                                                                  \
    "Accept one compile for each of them, or call torch._dynamo.decorators.mark_unbacked($s, $d) " \
    "before each call."
#define UNBACKED_RISK                                                                              \
    "With mark_unbacked, code that tests this size breaks the graph or raises, as whole models "   \
    "often do."
#define FEW_WIDTHS "Accept one compile for each width, or compile the model that holds the layers."
#define PAD_RISK "Padding changes the result unless it is masked."
#define OR_PAD " Or, if padding can be masked, pad the input to a few fixed sizes."
#define STAYS_STATIC PAD_RISK " Do not mark it: " MARK_RAISES "."
#define SAME_SYMBOL                                                                                \
    "Most likely the two sizes were equal by chance in the first call, so Dynamo gave them one "   \
    "symbol. Or the code compares them."
#define NO_DUCK_SIZING                                                                             \
    REMEDIES({"Set torch.fx.experimental._config.use_duck_shape = False, or make the first call "  \
              "with different sizes.",                                                             \
              NULL, is_since_2_5},                                                                 \
             {"Make the first call with different sizes."})
#define MASK_THE_REST "The unused part of a larger tensor must be masked."
#define PAD_IT "Accept one compile for each of them, or pad it to at least 2."

static const struct cause rows[] = {
    {"parameter_size", ON(SIZE), WHEN(is_of_parameter, is_not_dynamic), NEW_SIZE,
     "Either layers of different widths share this code, or the parameter was replaced. Its sizes "
     "never become dynamic by themselves.",
     REMEDIES({FEW_WIDTHS, NULL, has_free_parameters},
              {FREE_PARAMETERS, "Kernels for dynamic widths can be slower."})},
    {"follows_parameter", ON(SIZE), WHEN(follows_parameter), NEW_SIZE,
     "The parameter $t changed alike, and its sizes are static. Most likely, layers of different "
     "widths share this code.",
     REMEDIES({FEW_WIDTHS, NULL, has_free_parameters},
              {FREE_PARAMETERS,
               "mark_dynamic on the input raises, since the parameter fixes the size. "
               "Kernels for dynamic widths can be slower."}),
     .lasts_to_limit = true},
    {"growing_cache", ON(SIZE), WHEN(has_static_cache), NEW_SIZE,
     "The cache is static already, but it is allocated anew for a longer prompt or another batch.",
     REMEDY("Keep the batch size, and " ONE_STATIC_CACHE, "Reset the cache between calls.")},
    {"growing_cache", ON(SIZE), WHEN(is_growing_cache), NEW_SIZE,
     "This looks like a cache that grows. " EXACT_SIZES,
     REMEDY("Allocate it once at its full length, and write into it in place. " FULL_LENGTH,
            "The unused part must be masked, and each full length compiles again.")},
    {"attribute_size", ON(SIZE), WHEN(is_of_module, is_not_dynamic), NEW_SIZE,
     "Dynamo keeps the sizes static for a tensor that a module holds.",
     REMEDIES({"Allocate it once at its largest size.", MASK_THE_REST, has_free_parameters},
              {"Allocate it once at its largest size, or set "
               "torch._dynamo.config.force_nn_module_property_static_shapes = False and "
               "torch._dynamo.config.force_parameter_static_shapes = False.",
               MASK_THE_REST}),
     .may_be_shared = true},
    {"prefill_decode", ON(SIZE) | ON(ZERO_ONE), WHEN(is_zero_or_one, is_prefill), NEW_SIZE,
     PREFILL "a prompt has many tokens and a step has one, and size 1 gets a graph of its own.",
     REMEDY(DECODE_ONLY, NO_UNBACKED), .is_lower_bound = true, .is_needed = true},
    {"size_zero_one", ON(SIZE) | ON(ZERO_ONE), WHEN(is_zero_or_one, generates), NEW_SIZE,
     SMALL_SIZES, REMEDY(PAD_IT, NO_UNBACKED), .is_lower_bound = true},
    {"size_zero_one", ON(SIZE) | ON(ZERO_ONE), WHEN(is_zero_or_one, is_from_numpy), NEW_SIZE,
     SMALL_SIZES, REMEDY(PAD_IT, PAD_RISK), .is_lower_bound = true},
    {"size_zero_one", ON(ZERO_ONE), WHEN(lacks_new_value), "$s has size 0 or 1 in dimension $d",
     SMALL_SIZES, REMEDIES({UNBACK_IT, UNBACKED_RISK, is_since_2_5}, {PAD_IT})},
    {"size_zero_one", ON(SIZE) | ON(ZERO_ONE), WHEN(is_zero_or_one), NEW_SIZE, SMALL_SIZES,
     REMEDIES({UNBACK_IT, UNBACKED_RISK, is_since_2_5}, {PAD_IT}), .is_lower_bound = true},
    {"fixed_size", ON(SIZE) | ON(FIXED_SIZE), WHEN(is_static_by_option), NEW_SIZE,
     "Every size stays static, since dynamic=False is set or automatic_dynamic_shapes is off.",
     REMEDY("Drop dynamic=False." OR_PAD, "Kernels for dynamic sizes can be slower. " PAD_RISK),
     .lasts_to_limit = true, .grouping = GROUP_BY_SUBJECT},
    {"fixed_size", ON(SIZE) | ON(FIXED_SIZE), WHEN(stays_static, is_fixed_by_code), NEW_SIZE,
     "Dynamo could not make this size dynamic: the code needs its exact value, or it is marked "
     "static.",
     REMEDIES({"A library's line needs the exact size. Read the code around that line for an "
               "option that skips it, and build the model with that option. If there is none, "
               "accept one compile for each size.",
               "Check that the option leaves the result as it is.", is_fixed_by_library},
              {"Replace the loop with tensor operations, or compile only its body and keep the "
               "loop outside." OR_PAD,
               STAYS_STATIC, is_fixed_by_loop},
              {"The line writes the size into a string. Take it out of the text, or choose an "
               "option of the layer that skips this line." OR_PAD,
               STAYS_STATIC, is_fixed_by_text},
              {"Replace the code that needs it with tensor operations." OR_PAD, STAYS_STATIC}),
     .lasts_to_limit = true, .grouping = GROUP_BY_SUBJECT},
    {"fixed_size", ON(SIZE) | ON(FIXED_SIZE), WHEN(stays_static), NEW_SIZE,
     "This size stays static: dynamic=False is set, or the code needs its exact value, as a loop "
     "over the tensor or a layer's weight does.",
     REMEDY(
         "Drop dynamic=False if it is set. Otherwise replace such code with tensor operations, or "
         "pad to a few fixed sizes.",
         STAYS_STATIC),
     .lasts_to_limit = true, .grouping = GROUP_BY_SUBJECT},
    {"size", ON(SIZE), WHEN(is_dynamic), NEW_SIZE,
     "dynamic=True is on, but the code needed the exact size in the earlier call.",
     REMEDY("Accept this compile: the size is dynamic now."), .is_needed = true},
    {"size", ON(SIZE), WHEN(is_at_limit, lacks_new_size), NEW_SIZE,
     "This size may have stayed static: dynamic=False is set, the code needs its exact value, or "
     "layers of different widths share this code. Or other causes used up the limit.",
     REMEDY("Drop dynamic=False if it is set. Otherwise pad to a few fixed sizes, or run with "
            "TORCH_LOGS=guards,recompiles to tell which it is.",
            MARK_RAISES ".")},
    {"size", ON(SIZE), WHEN(follows_break), NEW_SIZE,
     EXACT_SIZES " After a graph break, it starts anew.",
     REMEDY("Compile with dynamic=True, or remove the graph break.",
            "mark_dynamic cannot be called inside a compiled function."),
     .grouping = GROUP_BY_SUBJECT},
    {"size", ON(SIZE), WHEN(is_from_numpy), NEW_SIZE, EXACT_SIZES,
     REMEDY("Compile with dynamic=True.", "A NumPy array cannot be marked dynamic."),
     .grouping = GROUP_BY_SUBJECT},
    {"size", ON(SIZE), WHEN(lacks_new_size), NEW_SIZE, EXACT_SIZES,
     REMEDY(MARK_IT, MARK_RAISES
            ", or another input of that size is not marked; maybe_mark_dynamic does not."),
     .grouping = GROUP_BY_SUBJECT},
    {"size", ON(SIZE), WHEN(follows_input), NEW_SIZE, EXACT_SIZES " $t changed with it.",
     REMEDY(
         "Compile with dynamic=True. Or call torch._dynamo.mark_dynamic($s, $v) before the first "
         "call, and mark every input that changes with it too.",
         "mark_dynamic raises if an input that must match this size is left unmarked."),
     .grouping = GROUP_BY_SUBJECT},
    {"size", ON(SIZE), ALWAYS, NEW_SIZE, EXACT_SIZES, REMEDY(MARK_IT),
     .grouping = GROUP_BY_SUBJECT},
    {"dynamic_mark", ON(SIZE_RANGE) | ON(SIZE_BRANCH), WHEN(is_marked_range), "$r no longer holds",
     "The range is the min and max of a mark_dynamic, and this call is outside it.",
     REMEDY("Widen the min and max of the mark to every size that occurs, and mark every call.")},
    {"size_branch", ON(SIZE_BRANCH), WHEN(is_range), "$r no longer holds",
     "The code or an operator branches on this size, or a mark gave it that range.",
     REMEDY("Pad or bucket the inputs to stay within the range, or widen the mark.", PAD_RISK)},
    {"size_branch", ON(SIZE_RANGE), ALWAYS, "dimension $d of $s left the range 2 to $o",
     "The code or an operator branches on this size, or a mark gave it that maximum. Sizes 0 and 1 "
     "are always special.",
     REMEDY("Pad or bucket the inputs to stay within the range, or remove the branch.", PAD_RISK)},
    {"equal_sizes", ON(EQUAL_SIZES), WHEN(is_within_one_tensor),
     "dimensions $t and $d of $s are no longer equal", SAME_SYMBOL, NO_DUCK_SIZING},
    {"equal_sizes", ON(EQUAL_SIZES), ALWAYS, "$s and $o no longer have equal sizes", SAME_SYMBOL,
     NO_DUCK_SIZING},
    {"size_branch", ON(SIZE_BRANCH), ALWAYS, "$r no longer holds",
     "The code, or an operator that it calls, branches on a size. Each side is a graph of its own.",
     REMEDY("Pad or bucket the inputs to stay on one side, or remove the branch.", PAD_RISK),
     .is_needed = true},
    {"dynamic_mark", ON(DYNAMIC_MARK), ALWAYS, "an input is marked dynamic in another way",
     "The marks of mark_dynamic and mark_unbacked are guarded, and the two calls have different "
     "ones.",
     REMEDY("Mark the same dimensions in every call, from the first call on.")},
};

const struct cause_table causes_of_sizes = {rows, COUNT_OF(rows)};
