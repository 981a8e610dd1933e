/* The causes that are about a Python value, told apart by its type, its owner and its use. */
#include "runs/diagnose/internal.h"

#include "base/syntax/dotted.h"
#include "base/syntax/scan.h"

/* In one of the two calls. */
static bool is_unset(const struct evidence *evidence)
{
    return evidence->reading->check == CHECK_TENSOR_TYPE
               ? slice_is(evidence->reading->newer, "NoneType")
               : slice_ends(evidence->reading->older, "None") ||
                     slice_ends(evidence->reading->subject, ".is_initialized");
}

static bool is_none(const struct evidence *evidence)
{
    return slice_ends(evidence->reading->older, "None") ||
           slice_is(evidence->reading->newer, "None");
}

/* An attribute that went from None to a string or a number, as an option does that the code
 * settles in its first call. */
static bool is_option_set_late(const struct evidence *evidence)
{
    const struct slice value = evidence->reading->newer;
    return slice_contains(evidence->reading->subject, ".") && value.len > 0 &&
           (is_quote(value.ptr[0]) || is_digit(value.ptr[0]) || slice_among(value, "True False"));
}

static bool is_string(const struct evidence *evidence)
{
    return evidence->reading->older.len > 0 && is_quote(evidence->reading->older.ptr[0]);
}

static struct slice without_sign(struct slice number)
{
    slice_eat(&number, "-");
    return number;
}

static bool spells_int(struct slice value)
{
    return slice_all(without_sign(value), is_digit);
}

static bool spells_real(struct slice value)
{
    struct slice digits = without_sign(value);
    return slice_among(digits, "nan inf") ||
           (slice_take(&digits, is_digit).len > 0 && !slice_ends(digits, "j"));
}

static bool is_int(const struct evidence *evidence)
{
    return spells_int(evidence->reading->older);
}

/* An int too, so the rows for ints come first. */
static bool is_real(const struct evidence *evidence)
{
    return spells_real(evidence->reading->older);
}

/* The reading has the two types, or the two values. */
static bool mixes_int_and_float(const struct evidence *evidence)
{
    const struct slice older = evidence->reading->older, newer = evidence->reading->newer;
    if (evidence->reading->check == CHECK_TYPE)
        return slice_among(older, "int float") && slice_among(newer, "int float");
    return spells_real(older) && spells_real(newer) && spells_int(older) != spells_int(newer);
}

static bool is_number_from_break(const struct evidence *evidence)
{
    const struct slice digits = without_sign(evidence->reading->older);
    return slice_contains(evidence->reading->subject, "___stack") && digits.len > 0 &&
           is_digit(digits.ptr[0]);
}

static bool takes_number(struct slice text)
{
    static const char *const marks[] = {"item", "tolist", "scalar", "int(", "float("};
    return CONTAINS_ANY(text, marks);
}

/* Whether the break, or else its line, shows that no number was taken out of a tensor. */
static bool is_from_other_call(const struct evidence *evidence)
{
    const struct graph_break *resumed =
        break_before(evidence->history->compiles, evidence->arena, evidence->function);
    const struct user_line used = user_line_of(evidence->comment);
    if (evidence_setting_is(evidence, "capture_scalar_outputs", "true"))
        return true;
    if (resumed)
        return !takes_number(resumed->trouble.reason) && !takes_number(resumed->trouble.at.code);
    return used.line == evidence->function->line && used.code.len > 0 && !takes_number(used.code);
}

static bool is_pinned(const struct evidence *evidence)
{
    return evidence->is_pinned;
}

static bool is_of_dropout(const struct evidence *evidence)
{
    return slice_contains(evidence_code(evidence), "dropout(");
}

static bool may_free_ints(const struct evidence *evidence)
{
    return is_since_2_7(evidence) &&
           !evidence_setting_is(evidence, "allow_unspec_int_on_nn_module", "true");
}

/* The last attribute of a source, if it reads as the number of a layer. */
static bool names_layer_index(struct slice source)
{
    static const char *const marks[] = {"layer_i",  "layer_n", "block_i",
                                        "expert_i", "_idx",    "_index"};
    static const char *const counters[] = {"step", "batch", "pos"};
    const struct slice name = path_last(source);
    return !CONTAINS_ANY(name, counters) &&
           (CONTAINS_ANY(name, marks) || slice_among(name, "idx index layer depth"));
}

/* Whether the line that first reads the value indexes with it. */
static bool is_used_as_index(const struct evidence *evidence)
{
    const struct slice index = evidence_name(evidence);
    return slice_contains(evidence_code(evidence),
                          arena_printf(evidence->arena, "[%.*s]", SLICE_ARGS(index)).ptr);
}

/* Dynamo made the number dynamic, and then an operator asked for its value. */
static bool is_specialised(const struct evidence *evidence)
{
    const struct frame_compile *compile = evidence->compile;
    const struct slice name = evidence_name(evidence);
    for (size_t i = 0; compile && i < compile->shapes.len; i++) {
        const struct shape_note *note = compile->shapes.at[i];
        if (is_fixed_at_line(note) && slice_equal(words_plain(evidence->arena, note->source), name))
            return true;
    }
    return is_fixed_at_line(evidence->shape);
}

/* As in label_smoothing=amount: these options of PyTorch's operators take no tensor. */
static bool is_option_of_operator(const struct evidence *evidence)
{
    const struct slice name = evidence_name(evidence);
    struct slice code = evidence_code(evidence);
    while (code.len > 0) {
        const struct slice keyword = slice_take(&code, is_word);
        if (keyword.len == 0)
            slice_advance(&code, 1);
        else if (slice_among(keyword, "label_smoothing p dropout_p alpha eps negative_slope "
                                      "scale_factor margin dim") &&
                 slice_eat(&code, "=") && slice_equal(slice_take(&code, is_word_or_dot), name))
            return true;
    }
    return false;
}

/* Whether that line does something with a number that it cannot do with a tensor. */
static bool needs_number(const struct evidence *evidence)
{
    static const char *const starts[] = {"if ", "elif ", "while ", "assert "};
    static const char *const calls[] = {"range(", "dropout(", "topk(", "math."};
    const struct slice code = evidence_code(evidence);
    return evidence->is_pinned || is_specialised(evidence) || is_option_of_operator(evidence) ||
           STARTS_WITH_ANY(code, starts) || CONTAINS_ANY(code, calls) || is_used_as_index(evidence);
}

/* As in `self.steps += 1`. */
static bool is_updated(const struct evidence *evidence)
{
    return rewrite_writes_to(evidence_code(evidence), evidence_name(evidence));
}

static bool takes_tensor(const struct evidence *evidence)
{
    return !needs_number(evidence) && !is_of_module(evidence);
}

static bool is_layer_index(const struct evidence *evidence)
{
    return names_layer_index(evidence->reading->subject) || is_used_as_index(evidence);
}

static bool is_layer_key(const struct evidence *evidence)
{
    const struct slice subject = evidence->reading->subject;
    return is_used_as_index(evidence) || slice_contains(subject, "name") ||
           slice_ends(subject, "prefix") || slice_ends(subject, "key");
}

/* The new entry checks the type of a dynamic int, and not its value. */
static bool became_symbol(const struct evidence *evidence)
{
    return evidence->reading->newer.len == 0 && evidence_new_reading(evidence, CHECK_TYPE).check &&
           !evidence_new_reading(evidence, CHECK_VALUE).check;
}

/* Dynamo passes a dynamic float to the graph as a tensor. */
static bool became_tensor(const struct evidence *evidence)
{
    return slice_starts(evidence_new_reading(evidence, CHECK_VALUE).older, "___as_tensor(");
}

#define BAKED_IN "is a constant in the compiled graph, so a new value compiles again."
#define TENSOR_BREAKS                                                                              \
    "A tensor breaks the graph, or raises, where the code branches on it, indexes a list with it " \
    "or needs a plain number."
#define IN_BUFFER "If the code only computes with it, keep it in a buffer and update that in place"
#define IF_INDEX " If it is a layer's index, look up what it selects outside the compiled code."
#define OR_RAISE_LIMIT "Or compile the whole model, or raise the limit above the number of layers."
#define NEEDS_NUMBER "The code seems to need a plain number here, so each value compiles again."
#define LIMIT_IT                                                                                   \
    "Keep the number out of the compiled function: move the step that uses it out, and return "    \
    "what that step needs. Or, if the job allows, limit it to a few values."
#define NO_TENSOR "A tensor in its place would break the graph, or raise."
#define LOOK_UP_INDEX                                                                              \
    "Look up what the index selects outside the compiled code, and pass that in. " OR_RAISE_LIMIT

static const struct cause rows[] = {
    {"hooks", ON_ANY, WHEN(.subject_ends = "_hooks"), "the hooks in $s changed",
     "A module's hooks are traced into the graph.",
     REMEDY("Register hooks before the first call, and leave them in place."),
     .may_be_shared = true},
    {"training", ON(VALUE) | ON(IDENTITY), WHEN(.subject_ends = ".training"),
     "the module switched between train() and eval()",
     "Dropout and normalisation compute something else in each mode.",
     REMEDY(
         "Expect one compile for each mode. If you need only one, set it before the first call."),
     .is_needed = true},
    {"prefill_decode", ON(VALUE) | ON(TENSOR_TYPE), WHEN(is_attention_cache, is_unset),
     "$s changed", PREFILL "the cache is empty for the prompt, and filled after it.",
     REMEDY(DECODE_ONLY), .is_needed = true},
    {"none", ON(VALUE), WHEN(is_none), "$s is None in some calls only",
     "None and a value each have a graph of their own.",
     REMEDIES({"If the first call fills it in, set $s = $n before compiling. Otherwise accept one "
               "compile for each.",
               "If your own code sets it later, setting it early changes the result.",
               is_option_set_late},
              {"Give it a neutral value before the first call: what the code uses in place of "
               "None. If there is no such value, accept one compile for each.",
               WHAT_IS_NEUTRAL}),
     .may_be_shared = true},
    {"flag", ON(VALUE), WHEN(.older = "True False"), "$s changed",
     "Each value of a flag has a graph of its own.",
     REMEDY("Two compiles are often fine. Otherwise keep it fixed, or pass a tensor and use "
            "torch.where.",
            "An if on a tensor breaks the graph, and torch.where computes both sides."),
     .may_be_shared = true, .is_needed = true},
    {"string", ON(VALUE), WHEN(is_string, is_of_module, is_layer_key), "$s changed",
     SHARED_CODE "Either each has its own key here, or the string changes between calls; it is a "
                 "constant in the graph.",
     REMEDY("Look up what the key selects outside the compiled code, and pass that "
            "in. " OR_RAISE_LIMIT),
     .is_per_layer = true},
    {"string", ON(VALUE), WHEN(is_string), "$s changed", "A string " BAKED_IN,
     REMEDY("Use it only in the caller: build any text there, and pass a flag for a branch."),
     .may_be_shared = true},
    {"graph_break", ON(VALUE), WHEN(is_number_from_break, is_from_other_call),
     "a number from before the graph break changed",
     "Dynamo cannot trace the call that gives this number, and its result is a constant in the "
     "rest of the function.",
     REMEDY("Make that call outside the compiled function, and pass its result in as a tensor.",
            "torch.tensor() rounds a float to float32 unless it is given a dtype. " TENSOR_BREAKS)},
    {"graph_break", ON(DEALLOCATED), WHEN(.subject_has = "___stack"),
     "an object from before the graph break is new in every call",
     "The break is in the middle of an expression, and what that had computed so far, such as a "
     "bound method, is guarded by identity.",
     REMEDY("Give the call that breaks the graph a line of its own, or move it out of the compiled "
            "function.")},
    {"graph_break", ON(VALUE), WHEN(is_number_from_break),
     "a number from before the graph break changed",
     "A number that leaves a tensor, as by .item() or int(), breaks the graph and is a constant in "
     "the rest of the function.",
     REMEDY("Keep it a tensor, or set torch._dynamo.config.capture_scalar_outputs = True. "
            "TORCH_LOGS=graph_breaks shows the break.",
            "With that setting, a branch on the number still breaks the graph, or raises.")},
    {"learning_rate", ON(VALUE), WHEN(.subject_has = "param_groups[", .subject_ends = "['lr']"),
     "the learning rate changed", "A float learning rate " BAKED_IN,
     REMEDY("Where the optimizer is built, wrap the rate that it is given: lr=torch.tensor(lr). "
            "Schedulers update that in place.",
            "Set it with fill_(), not by assignment. With foreach=True, Adam also needs "
            "capturable=True.")},
    {"float", ON(VALUE), WHEN(is_real, .subject_has = "param_groups["), "$s changed",
     "A scheduler changes this setting of the optimizer, as OneCycleLR does the momentum. "
     "It " BAKED_IN,
     REMEDY("Call the optimizer's step outside the compiled code.",
            "The step then runs uncompiled.")},
    {"float", ON(VALUE), WHEN(is_pinned), "$s changed",
     "An operator on this line needs the float as a plain number, so each value compiles again.",
     REMEDY(
         "Move the step that uses it out of the compiled function, and pass torch.tensor($s) for "
         "the arithmetic that stays inside.",
         "On this line, a tensor would break the graph or raise.")},
    {"counter", ON(VALUE), WHEN(is_real, is_updated), "$s changed",
     "The compiled code updates this number, which " BAKED_IN,
     REMEDY("Move this line to the caller, and return what it adds. Compute there, too, each "
            "number that depends on $s, and pass those in as tensors.",
            "The caller must keep the order of the update and its uses. " TENSOR_BREAKS)},
    {"type", ON(VALUE) | ON(TYPE), WHEN(mixes_int_and_float, takes_tensor), "$s changed type",
     "An int and a float each get their own graph, even where they are equal.",
     REMEDY("If the code only computes with it, pass torch.tensor(float($s)) in every call.",
            "With a float, a tensor of integers gives floats. " TENSOR_BREAKS)},
    {"int", ON(VALUE), WHEN(is_int, became_symbol), "$s changed",
     "An int is a constant at first. Dynamo has now made this one dynamic, so it costs this one "
     "recompile.",
     REMEDIES({"Accept this compile.", NULL, is_dynamic},
              {"To save this recompile, compile with dynamic=True."})},
    {"module_int", ON(VALUE), WHEN(is_int, is_of_module, is_layer_index), "$s changed",
     SHARED_CODE
     "Most likely each has its own index here, and an int that a module holds is a constant.",
     REMEDIES({WHOLE_MODEL, SLOWER_START, is_in_library},
              {LOOK_UP_INDEX,
               "A tensor as the index of a list breaks the graph, and "
               "allow_unspec_int_on_nn_module helps only where the code computes with the index.",
               is_since_2_7},
              {LOOK_UP_INDEX, "A tensor as the index of a list breaks the graph."}),
     .is_per_layer = true},
    {"module_int", ON(VALUE), WHEN(is_int, is_of_module), "$s changed",
     "An int that a module holds " BAKED_IN,
     REMEDIES({IN_BUFFER
               ", or set torch._dynamo.config.allow_unspec_int_on_nn_module = True." IF_INDEX,
               TENSOR_BREAKS " The setting does not help there either.", may_free_ints},
              {IN_BUFFER "." IF_INDEX, TENSOR_BREAKS}),
     .may_be_shared = true},
    {"int", ON(VALUE), WHEN(is_int, needs_number), "$s changed", NEEDS_NUMBER,
     REMEDY(LIMIT_IT, NO_TENSOR)},
    {"int", ON(VALUE), WHEN(is_int), "$s changed", "This int " BAKED_IN,
     REMEDY(
         "If the code only computes with it, pass torch.tensor($s). If it sets a size or a loop's "
         "length, limit it to a few values.",
         TENSOR_BREAKS)},
    {"float", ON(VALUE), WHEN(is_real, needs_number), "$s changed", NEEDS_NUMBER,
     REMEDIES({"Compile only the layers around the dropout, and so move the step that uses it out "
               "of the compiled code. Or limit it to a few values.",
               NO_TENSOR, is_of_dropout},
              {LIMIT_IT, NO_TENSOR}),
     .may_be_shared = true},
    {"float", ON(VALUE), WHEN(is_real, became_tensor), "$s changed",
     "A float is a constant at first. Dynamo has now made this one dynamic, so it costs this one "
     "recompile.",
     REMEDY("To save this recompile, make it torch.tensor($s) outside the compiled function.",
            TENSOR_BREAKS, .code = "torch.tensor($s)")},
    {"float", ON(VALUE), WHEN(is_real), "$s changed", "This float " BAKED_IN,
     REMEDY("If the code only computes with it, make it torch.tensor($s) outside the compiled "
            "function.",
            TENSOR_BREAKS),
     .may_be_shared = true},
    {"value", ON(VALUE), ALWAYS, "$s changed", "This Python value " BAKED_IN,
     REMEDY("Keep it the same, or compute what depends on it outside and pass a tensor."),
     .may_be_shared = true},
    {"condition", ON(CONDITION), ALWAYS, "$r no longer holds",
     "The code branches on a dynamic value. Each side is a graph of its own.",
     REMEDY("Pass the value as a tensor and use torch.where, " OR_ACCEPT,
            "An if on a tensor breaks the graph, and torch.where computes both sides."),
     .is_needed = true},
};

const struct cause_table causes_of_values = {rows, COUNT_OF(rows)};
