/* The causes that are about a container or an object. */
#include "runs/diagnose/internal.h"

/* As a member of an enum is. */
static bool is_compared(const struct evidence *evidence)
{
    const struct slice code = evidence_code(evidence);
    return (slice_starts(code, "if ") || slice_starts(code, "elif ")) &&
           (slice_contains(code, " == ") || slice_contains(code, " is "));
}

/* Whether the guards show that its first element is no tensor. */
static bool holds_no_tensors(const struct evidence *evidence)
{
    const struct reading first = {
        CHECK_VALUE,
        arena_printf(evidence->arena, "%.*s[0]", SLICE_ARGS(evidence->reading->subject))};
    return evidence_new_leaf(evidence, &first) &&
           !evidence_tensor(evidence, evidence->recompile->entry, first.subject);
}

/* A KeyError on an attribute comes from a module's table of members too. */
static bool is_member_of_module(const struct evidence *evidence)
{
    const struct slice source = evidence->reading->subject;
    if (!slice_ends(source, "]"))
        return slice_starts(source, "self.") || slice_starts(source, "L['self'].");
    const size_t key = slice_find_last(source, "[");
    const struct slice table = slice_upto(source, key);
    return key != NOT_FOUND && (slice_ends(table, "._parameters") ||
                                slice_ends(table, "._buffers") || slice_ends(table, "._modules"));
}

static bool is_dict(const struct evidence *evidence)
{
    return evidence->reading->check == CHECK_DICT_LENGTH ||
           (evidence->older && slice_is(evidence->older->kind, "DICT_LENGTH"));
}

static bool is_self(const struct evidence *evidence)
{
    return slice_among(evidence->reading->subject, "self L['self']");
}

#define FIX_OR_STACK                                                                               \
    "Keep its length fixed. Or, if the code writes to, returns or stores none of its tensors, "    \
    "stack it outside"
#define STACKED_LOOP "A loop over the stacked tensor still compiles for each length."

static const struct cause rows[] = {
    /* Containers. */
    {"keys", ON(DICT_LENGTH) | ON(LENGTH), WHEN(is_dict), "$s has another number of keys",
     "A graph is compiled for a dict with one set of keys.",
     REMEDY("Pass the same keys in every call, or only the values that are used.")},
    {"growing_cache", ON(LENGTH), WHEN(is_attention_cache), "$s changed length",
     "This looks like a cache that each layer or step appends to. Dynamo compiles for each length "
     "of a list.",
     REMEDY(
         "Allocate every entry before the first call, and write into them in place. " FULL_LENGTH)},
    {"length", ON(LENGTH), ALWAYS, "$s changed length",
     "Dynamo unrolls a container, so each length compiles again.",
     REMEDIES({"Keep its length fixed. Or make a tensor of it outside, and compute on the whole "
               "tensor.",
               STACKED_LOOP, holds_no_tensors},
              {FIX_OR_STACK ", and compute on the whole tensor.", STACKED_LOOP, is_dynamic},
              {FIX_OR_STACK ", compute on the whole tensor, and compile with dynamic=True.",
               STACKED_LOOP}),
     .may_be_shared = true},
    {"keys", ON(KEYS), ALWAYS, "the keys of $s changed, or their order",
     "Dynamo unrolls a dict that the code iterates over, in the order of its keys.",
     REMEDY("Build it with the same keys in the same order in every call."), .may_be_shared = true},
    {"membership", ON(MEMBERSHIP), ALWAYS, "$s gained or lost $d",
     "The code tests for this key, and each answer has a graph of its own.",
     REMEDY("Always include the key, with a neutral value, " OR_ACCEPT)},
    {"other_module", ON(MISSING_ITEM), WHEN(is_member_of_module),
     "another module runs this code, and lacks $s",
     "Modules that share a forward or a wrapper share one cache. Either they are built "
     "differently, or a hook or a wrapper such as FSDP took this member away.",
     REMEDY("Compile the model that holds the layers, or give them the same members. Or accept one "
            "compile for each kind of layer.")},
    {"missing_item", ON(MISSING_ITEM), ALWAYS, "$s no longer exists",
     "The earlier call read this item, and the container now lacks it.",
     REMEDY("Pass the same keys, or as many elements, in every call.")},
    {"dict_version", ON(DICT_VERSION), ALWAYS, "$s was modified",
     "Dynamo treats this dict as a constant, and any write invalidates it.",
     REMEDY("Finish registering or writing its entries before the first call.")},
    {"type", ON(DICT_TYPE), ALWAYS, "$s changed type", "A graph is compiled for one kind of dict.",
     REMEDY("Unless the code changes, returns or stores it, convert it before the call, as in "
            "dict($s).",
            "That is a copy: what the code adds to it is lost.")},

    /* Objects. */
    {"attribute", ON(ATTRIBUTE), ALWAYS, "the attribute $d of $s came or went",
     "The graph depends on whether the attribute exists.",
     REMEDY("Set it before the first call, in __init__ for example.")},
    {"attribute", ON(MISSING_ATTRIBUTE), ALWAYS, "an attribute is missing: $s",
     "The earlier call read an attribute that the object now lacks.",
     REMEDY("Give the object the same attributes in every call.")},
    {"type", ON(TYPE), ALWAYS, "$s changed type",
     "A graph is compiled for one class. Either objects of several classes come here, or the class "
     "is defined inside a function, and is a new one each time.",
     REMEDY("Pass one type in every call, and define classes once, at module level."),
     .may_be_shared = true},
    {"identity", ON(IDENTITY), WHEN(is_self), "$s is another object",
     SHARED_CODE "This one is guarded by identity, so each layer compiles again.",
     REMEDIES({"Compile the whole model, or raise the limit above the number of layers.", NULL,
               is_since_2_5},
              {"Compile the whole model, or raise the limit above the number of layers. From "
               "PyTorch 2.5, layers that are alike share a graph."}),
     .is_per_layer = true},
    {"identity", ON(IDENTITY), WHEN(is_compared), "$s is another object",
     "The code branches on which object this is, as on a member of an enum. Each has a graph of "
     "its own.",
     REMEDY("Accept one compile for each. If it is made anew for each call, create it once."),
     .may_be_shared = true, .is_needed = true},
    {"identity", ON(IDENTITY), ALWAYS, "$s is another object",
     "Dynamo guards this value by identity, as it does classes, enums and functions. Up to PyTorch "
     "2.5 it may also be a flag, None or a module.",
     REMEDY("Create it once and pass the same object in every call, " OR_ACCEPT),
     .may_be_shared = true},
    {"function", ON(FUNCTION), ALWAYS, "$s is another function",
     "A function that the code calls is traced into the graph.",
     REMEDY("Pass the same function in every call, or call it outside the compiled function.")},
    {"type", ON(OTHER_OBJECT), ALWAYS, "$s cannot be read any more",
     "The earlier call had another kind of object here, such as a Python function in place of a "
     "builtin.",
     REMEDY("Pass the same kind of object in every call, " OR_ACCEPT)},
    {"deallocated", ON(DEALLOCATED), ALWAYS, "$s was freed",
     "The entry was guarded on the identity of an object, and was dropped with it.",
     REMEDY("Create the object or its class once, and keep it alive.")},
};

const struct cause_table causes_of_objects = {rows, COUNT_OF(rows)};
