/* The causes that are about a tensor, apart from its sizes. */
#include "runs/diagnose/internal.h"

#include "base/syntax/dotted.h"

static bool has_unit_size(const struct evidence *evidence)
{
    const struct tensor_guard *older =
        evidence_tensor(evidence, evidence->failed, evidence->reading->subject);
    return (older && slice_is(tensor_dimension(older->size, evidence->reading->detail), "1")) ||
           slice_is(evidence_new_size(evidence), "1");
}

static bool lacks_sizes(const struct evidence *evidence)
{
    return !evidence_tensor(evidence, evidence->failed, evidence->reading->subject) &&
           !evidence_new_tensor(evidence);
}

/* The first floating weight of an entry, or NULL. `entry` may be NONE. */
static const struct tensor_guard *first_weight(const struct evidence *evidence, uint32_t entry)
{
    for (uint32_t i = 0; i < entry_set(evidence->history, entry)->len; i++) {
        const struct tensor_guard *tensor = entry_tensor(evidence->history, entry, i);
        if (tensor && slice_is(tensor->class_name, "Parameter") &&
            slice_contains(tensor->dtype, "float"))
            return tensor;
    }
    return NULL;
}

static bool weights_changed_too(const struct evidence *evidence)
{
    const struct tensor_guard *older = first_weight(evidence, evidence->failed);
    const struct tensor_guard *newer =
        older ? evidence_tensor(evidence, evidence->recompile->entry, older->source) : NULL;
    return is_of_parameter(evidence) || (newer && !slice_equal(older->dtype, newer->dtype));
}

static bool is_written(const struct evidence *evidence)
{
    return evidence_use(evidence) == USE_WRITTEN;
}

/* No dtype holds both, the one that does is not the weights', a mask or an index would become
 * a float, or the code writes to the tensor. */
static bool has_no_safe_cast(const struct evidence *evidence)
{
    const struct reading *reading = evidence->reading;
    const struct tensor_guard *weight = first_weight(evidence, evidence->failed);
    return reading->other.len == 0 || slice_is(reading->older, "bool") ||
           slice_is(reading->newer, "bool") || is_written(evidence) ||
           slice_contains(reading->older, "int") != slice_contains(reading->newer, "int") ||
           (weight && slice_contains(reading->other, "float") &&
            !slice_equal(path_last(weight->dtype), reading->other));
}

static bool was_parameter(const struct evidence *evidence)
{
    return is_of_parameter(evidence) ||
           (evidence->older_tensor && slice_is(evidence->older_tensor->class_name, "Parameter"));
}

static bool has_value(const struct evidence *evidence)
{
    return !slice_is(evidence->reading->newer, "NoneType");
}

static bool has_dtensor(const struct evidence *evidence)
{
    return evidence_mentions(evidence, evidence->failed, "._local_tensor");
}

/* With dynamic sizes, the guards of a view read its base, which another tensor lacks. */
static bool guards_a_base(const struct evidence *evidence)
{
    VEC_EACH (const struct guard, guard, *entry_set(evidence->history, evidence->failed)) {
        struct slice before, after;
        if (slice_cut(guard->code, "._base.", &before, &after) && slice_contains(before, "L['")) {
            evidence->reading->subject = slice_from(before, slice_find_last(before, "L['"));
            return true;
        }
    }
    return false;
}

#define OTHER_SPEC "a DTensor's placements, mesh or shape changed"
#define ONE_SHARDING                                                                               \
    "A graph is compiled for one way of sharding each DTensor, and for its global shape."
#define REDISTRIBUTE                                                                               \
    REMEDY("Give it the same placements in every call, by redistribute() before the "              \
           "call, " OR_ACCEPT,                                                                     \
           "Redistributing communicates between the ranks.")
#define LOSES_WRITE                                                                                \
    "A copy loses an in-place write, even a later one where the code returns or stores the "       \
    "tensor."
#define ONE_LAYOUT                                                                                 \
    "The graph is compiled for one memory layout. A transposed, sliced or expanded view has "      \
    "another."
#define CLONE_LAYOUT "$s.clone(memory_format=torch.contiguous_format)"
#define UNIT_DOUBT                                                                                 \
    LOSES_WRITE " If this dimension has size 1, contiguous() does nothing; pass " CLONE_LAYOUT "."
#define PASS_A_COPY(copy, risk) "Pass " copy " in every call.", risk, .copies = true
#define MAY_ROUND                                                                                  \
    "A cast changes the dtype of the result, and raises where the weights have "                   \
    "another. " LOSES_WRITE
#define RESHAPED "The result then needs reshaping too, and a new size of 1 compiles again."
#define ACCEPT_OR_CLONE                                                                            \
    "Accept one compile for each pattern. If the code writes to, returns or stores neither, pass " \
    "a .clone() "
#define ONE_DTYPE "A graph is compiled for one dtype."

static const struct cause rows[] = {
    {"stride", ON(STRIDE) | ON(LAYOUT), WHEN(is_written), "$s has another memory layout",
     ONE_LAYOUT, REMEDY("Allocate it with one layout where it is created, " OR_ACCEPT, NO_COPY)},
    {"stride", ON(STRIDE) | ON(LAYOUT), WHEN(is_from_numpy), "$s has another memory layout",
     ONE_LAYOUT,
     REMEDY("Pass numpy.ascontiguousarray($s) in every call.", LOSES_WRITE, .copies = true)},
    {"stride", ON(STRIDE) | ON(LAYOUT), WHEN(has_unit_size), "$s changed stride in dimension $d",
     "This dimension has size 1, so its stride means nothing and contiguous() leaves it alone. "
     "Dynamo guards it all the same.",
     REMEDY(PASS_A_COPY(CLONE_LAYOUT, LOSES_WRITE)), .lasts_to_limit = true},
    {"stride", ON(STRIDE), WHEN(lacks_sizes), "$s changed stride in dimension $d", ONE_LAYOUT,
     REMEDY(PASS_A_COPY("$s.contiguous()", UNIT_DOUBT))},
    {"stride", ON(STRIDE), ALWAYS, "$s changed stride in dimension $d", ONE_LAYOUT,
     REMEDY(PASS_A_COPY("$s.contiguous()", LOSES_WRITE)), .lasts_to_limit = true},
    {"stride", ON(LAYOUT), ALWAYS, "$s has another memory layout",
     "The graph relates this stride to a size. A transposed, sliced or expanded view breaks that.",
     REMEDY(PASS_A_COPY("$s.contiguous()", UNIT_DOUBT))},
    {"dtype", ON(DTYPE), WHEN(weights_changed_too), "$s changed dtype",
     ONE_DTYPE
     " The weights changed too: the model was cast, or models of two dtypes share this code.",
     REMEDY("Cast the model once, before the first call, " OR_ACCEPT,
            "Casting only the input raises."),
     .is_needed = true},
    {"dtype", ON(DTYPE), WHEN(has_no_safe_cast), "$s changed dtype", ONE_DTYPE,
     REMEDY("Make it with one dtype where it is created; make a warm-up's input as the real ones "
            "are made. Or accept one compile for each.",
            "A cast before the call would lose values or a write, change what a mask means, or "
            "leave the weights' dtype."),
     .may_be_shared = true},
    {"dtype", ON(DTYPE), WHEN(is_from_numpy), "$s changed dtype",
     "A NumPy value enters the graph as a tensor of its dtype.",
     REMEDY("Convert it before the call, as in torch.as_tensor($s, dtype=torch.$t).",
            "A cast can round the value, and the code then gets a tensor.", .copies = true)},
    {"dtype", ON(DTYPE), ALWAYS, "$s changed dtype", ONE_DTYPE,
     REMEDY("Cast before the call, as in $s.to(torch.$t), " OR_ACCEPT, MAY_ROUND, .copies = true),
     .may_be_shared = true},
    {"rank", ON(RANK), ALWAYS, "$s changed its number of dimensions",
     "Sizes can be dynamic, but the number of dimensions cannot.",
     REMEDIES(
         {"Reshape $s before the call, so that it always has as many.", RESHAPED, is_from_numpy,
          .copies = true},
         {"Give $s as many in every call by view() or unsqueeze(), which never copy.", RESHAPED})},
    {"frozen_parameter", ON(REQUIRES_GRAD), WHEN(was_parameter), "$s changed requires_grad",
     "Freezing or unfreezing a parameter changes the backward graph.",
     REMEDY("Freeze before the first call, or accept one compile for each phase."),
     .may_be_shared = true, .is_needed = true},
    {"requires_grad", ON(REQUIRES_GRAD), ALWAYS, "$s changed requires_grad",
     "An input that needs a gradient needs another backward graph.",
     REMEDIES({"Accept one compile for each.",
               "The code writes to it, so requires_grad_() would raise; detach() would silently "
               "stop the gradient.",
               is_written},
              {"Unless the code writes to it in place, pass $s.requires_grad_() in every call.",
               "The results then need a gradient too, so numpy() on one needs detach() first. Do "
               "not detach the input: that silently stops the gradient."})},
    {"dispatch_keys", ON(DISPATCH_KEYS), ALWAYS, "$s is another kind of tensor",
     "Its dispatch keys changed: the layout, a lazy conjugate or negation, a subclass or a "
     "transform.",
     REMEDY("Convert $s before the call, so that it is always the same kind.", .copies = true)},
    {"dispatch_keys", ON(TENSOR_LAYOUT), ALWAYS, "$s changed layout",
     "A graph is compiled for one layout: dense, sparse, MKL-DNN, quantized or nested.",
     REMEDY("Convert $s before the call, so that it is always dense, as by to_dense() or "
            "dequantize(). Or call the uncompiled function for the other layout.",
            "A dense copy can take far more memory. " LOSES_WRITE, .copies = true)},
    {"inference_mode", ON(INFERENCE_TENSOR), ALWAYS, "inference mode changed for $s",
     "A tensor that is made or used under torch.inference_mode() has other dispatch keys.",
     REMEDIES({"Use torch.no_grad() in place of torch.inference_mode().", NULL, is_from_numpy},
              {"Use torch.no_grad() in place of torch.inference_mode().", NO_COPY, is_written},
              {"Use torch.no_grad() in place of torch.inference_mode(). If only the tensor is made "
               "in that mode, the call is outside it, and the code neither writes to it nor "
               "returns or stores it, passing $s.clone() does too.",
               LOSES_WRITE})},
    {"device", ON(DEVICE), ALWAYS, "$s moved to another device",
     "A graph is compiled for one device.",
     REMEDY("Move $s to one device before the call, " OR_ACCEPT, LOSES_WRITE, .copies = true),
     .may_be_shared = true},
    {"tensor_type", ON(TENSOR_TYPE), WHEN(is_from_numpy, has_value), "$s changed type",
     "A NumPy value enters the graph as a tensor, and a Python value as a constant.",
     REMEDY("Convert it before the call, as in torch.as_tensor($s), with one dtype in every call.",
            "The code then gets a tensor.")},
    {"tensor_type", ON(TENSOR_TYPE), WHEN(.newer = "list tuple ndarray"), "$s changed type",
     "A tensor, a list and a NumPy array each get their own graph.",
     REMEDY("Make it a tensor before the call, by torch.as_tensor($s), or by torch.stack for a "
            "list of tensors, " OR_ACCEPT,
            "The code then gets a tensor, and its dtype must match too.", .copies = true)},
    {"tensor_type", ON(TENSOR_TYPE), WHEN(.newer = "dict OrderedDict str set"), "$s changed type",
     "A tensor and any other object each get their own graph.",
     REMEDY("Pass one type in every call, " OR_ACCEPT)},
    {"tensor_type", ON(TENSOR_TYPE), WHEN(.newer = "float int bool complex"), "$s changed type",
     "A tensor was replaced by a Python number, which is a constant in the graph.",
     REMEDY("Keep it a tensor: update it with fill_(), or pass torch.as_tensor($s) in every call.",
            .code = "torch.as_tensor($s)")},
    {"tensor_type", ON(TENSOR_TYPE), WHEN(.newer = "NoneType"), "$s changed type",
     "None and a tensor each have a graph of their own.",
     REMEDY("If a tensor gives the same result, pass a neutral tensor in place of None. Otherwise "
            "accept one compile for each.",
            WHAT_IS_NEUTRAL)},
    {"tensor_type", ON(TENSOR_TYPE), WHEN(.older = "Tensor Parameter", .newer = "Tensor Parameter"),
     "$s changed type", "A Tensor and a Parameter each get their own graph.",
     REMEDY("Pass $s.view_as($s) in every call, which is a plain Tensor and keeps the "
            "gradient, " OR_ACCEPT,
            .code = "$s.view_as($s)")},
    {"tensor_type", ON(TENSOR_TYPE), ALWAYS, "$s changed type",
     "A Tensor, each subclass of it and any other object get their own graph.",
     REMEDY("Pass one type in every call; $s.as_subclass(torch.Tensor) makes a subclass a plain "
            "Tensor.",
            "That drops what the subclass overrides, and does not suit one that wraps other "
            "tensors, as DTensor does.")},
    {"tensor_gone", ON(TENSOR_GONE), ALWAYS, "$s is no longer an input tensor",
     "It is missing, is no tensor any more, or is now the same object as another input.",
     REMEDY("Pass distinct tensors in the same places in every call. TORCH_LOGS=guards,recompiles "
            "tells which it was.")},
    {"view", 0, WHEN(guards_a_base), "$s is a view in some calls only",
     "With dynamic sizes, Dynamo also guards the tensor that a view is taken from.",
     REMEDIES(
         {"Accept one compile for each.", NO_COPY, is_written},
         {"Pass $s.clone() in every call, which is never a view.", LOSES_WRITE, .copies = true}),
     .patterns = "'NoneType' object has no attribute 'stride'\n"
                 "'NoneType' object has no attribute 'size'\n"
                 "'NoneType' object has no attribute 'storage_offset'"},
    {"dtensor", 0, ALWAYS, OTHER_SPEC, ONE_SHARDING, REDISTRIBUTE,
     .patterns = "__dtensor_spec_$_\nDTENSOR_SPEC_MATCH$_"},
    /* In 2.8 a DTensor has the guard of any subclass. */
    {"dtensor", 0, WHEN(has_dtensor), OTHER_SPEC, ONE_SHARDING, REDISTRIBUTE,
     .patterns = "___check_metadata$_"},
    {"subclass", 0, ALWAYS, "the metadata of a tensor subclass changed",
     "What __tensor_flatten__ returns beside the inner tensors is a constant.",
     REMEDY("Keep the metadata equal between calls, and put what varies into an inner tensor."),
     .patterns = "___check_metadata$_"},
    {"aliasing", ON(NOW_ALIASED), ALWAYS, "one tensor is passed twice",
     "The graph was compiled for distinct tensors.",
     REMEDY(ACCEPT_OR_CLONE "for one of them.", LOSES_WRITE)},
    {"aliasing", ON(NO_LONGER_ALIASED), ALWAYS, "$s and $d are no longer one object",
     "They were one object in the earlier call, so the graph has one input for both.",
     REMEDY(ACCEPT_OR_CLONE "where they are the same.", LOSES_WRITE)},
    {"overlap", ON(OVERLAP), ALWAYS, "inputs share memory in another way",
     "The graph writes to an input, so it depends on which inputs overlap.",
     REMEDY("Return the new value and write it outside the compiled function, " OR_ACCEPT,
            "Do not pass a .clone(): the write would be lost.")},
};

const struct cause_table causes_of_tensors = {rows, COUNT_OF(rows)};
