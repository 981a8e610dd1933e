#include "read/guard/describe.h"

#include "base/syntax/dotted.h"
#include "base/syntax/scan.h"
#include "read/guard/tensor.h"

/* Takes `opening`, a name and "']". */
static bool take_subscript(struct slice *rest, const char *opening, struct slice *name)
{
    struct slice after = *rest;
    if (!slice_eat(&after, opening))
        return false;
    const bool dotted = slice_eat(&after, "."); /* the iterator of a comprehension is L['.0'] */
    *name = slice_take(&after, is_word);
    if (dotted)
        *name = (struct slice){name->ptr - 1, name->len + 1};
    if (name->len == 0 || !slice_eat(&after, "']"))
        return false;
    *rest = after;
    return true;
}

void describe_reduced(struct buf *out, struct slice code)
{
    for (size_t at = 0; (at = slice_find(code, "L['")) != NOT_FOUND;) {
        struct slice name;
        buf_add(out, slice_upto(code, at));
        code = slice_from(code, at);
        if (!take_subscript(&code, "L['", &name)) {
            name = SLICE("L");
            code = slice_from(code, 1);
        }
        buf_add(out, name);
    }
    buf_add(out, code);
}

static void add_global(struct buf *out, struct slice name, struct slice *rest)
{
    struct slice part;
    if (slice_starts(name, "__builtins_dict___")) {
        buf_text(out, "builtins");
        if (!take_subscript(rest, "['", &name))
            return;
        buf_byte(out, '.');
    } else if (slice_eat(&name, "__import_")) {
        while (slice_cut(name, "_dot_", &part, &name)) {
            buf_add(out, part);
            buf_byte(out, '.');
        }
    }
    buf_add(out, name);
}

static bool take_member(struct slice *rest, struct slice *name)
{
    return take_subscript(rest, "._modules['", name) ||
           take_subscript(rest, "._parameters['", name) ||
           take_subscript(rest, "._buffers['", name) || take_subscript(rest, ".__dict__['", name);
}

void describe_plain(struct buf *out, struct slice code)
{
    for (struct slice part; code.len > 0;) {
        if (take_subscript(&code, "L['", &part) || scan_string(&code, &part)) {
            buf_add(out, part);
        } else if (take_subscript(&code, "G['", &part)) {
            add_global(out, part, &code);
        } else if (take_member(&code, &part)) {
            buf_printf(out, is_digit(part.ptr[0]) ? "[%.*s]" : ".%.*s", SLICE_ARGS(part));
        } else if (is_word(code.ptr[0])) {
            buf_add(out, slice_take(&code, is_word));
        } else {
            buf_add(out, slice_advance(&code, is_quote(code.ptr[0]) ? code.len : 1));
        }
    }
}

/* None is a dynamic size. */
static void add_sizes(struct buf *out, struct slice list)
{
    buf_byte(out, '[');
    for (struct slice before; slice_cut(list, "None", &before, &list);)
        buf_printf(out, "%.*s?", SLICE_ARGS(before));
    buf_printf(out, "%.*s]", SLICE_ARGS(list));
}

static void describe_tensor(struct buf *out, const struct tensor_guard *tensor)
{
    describe_plain(out, tensor->source);
    buf_printf(out, ": %.*s", SLICE_ARGS(tensor->dtype));
    add_sizes(out, tensor->size);
    struct slice keys = tensor->keys;
    buf_byte(out, ' ');
    buf_add(out, slice_take(&keys, is_word));
    if (!slice_is(tensor->device, "None"))
        buf_printf(out, ":%.*s", SLICE_ARGS(tensor->device));
    if (!slice_is(tensor->class_name, "Tensor"))
        buf_printf(out, " %.*s", SLICE_ARGS(tensor->class_name));
    if (slice_is(tensor->requires_grad, "True"))
        buf_text(out, " requires_grad");
}

/* ___check_type_id(L['o'], 94472085273520), type=<class '__main__.Small'> */
static bool describe_identity(struct buf *out, struct slice code)
{
    const bool of_type = slice_eat(&code, "___check_type_id");
    struct slice arguments, source;
    if (!(of_type || slice_eat(&code, "___check_obj_id")) || !scan_group(&code, &arguments) ||
        !scan_next_part(&arguments, ',', &source))
        return false;
    buf_text(out, of_type ? "type(" : "");
    describe_plain(out, source);
    buf_text(out, of_type ? ") is " : " is ");
    const bool named = slice_eat(&code, ", type=<class '") && slice_eat_suffix(&code, "'>");
    code = path_last(code);
    if (named && of_type)
        buf_add(out, code);
    else
        buf_printf(out, "<%.*s%.*s>", SLICE_ARGS(named ? code : SLICE("id")),
                   SLICE_ARGS(arguments));
    return true;
}

void describe_guard(struct buf *out, const struct guard *guard)
{
    struct tensor_guard tensor;
    if (tensor_guard_parse(guard->code, &tensor))
        describe_tensor(out, &tensor);
    else if (slice_starts(guard->code, "___check_global_state()"))
        buf_text(out, "grad mode, autocast, default dtype, ...");
    else if (!describe_identity(out, guard->code))
        describe_plain(out, guard->code);
}

static void add_difference(struct buf *out, const struct guard_difference *difference)
{
    if (difference->kind == DIFFERENCE_VALUE) {
        buf_printf(out, "%.*s %.*s → %.*s", SLICE_ARGS(difference->name),
                   SLICE_ARGS(difference->older), SLICE_ARGS(difference->newer));
    } else if (difference->kind == DIFFERENCE_SIZES) {
        buf_printf(out, "%.*s ", SLICE_ARGS(difference->name));
        add_sizes(out, difference->older);
        buf_text(out, " → ");
        add_sizes(out, difference->newer);
    } else {
        buf_printf(out, "%s dispatch key %.*s",
                   difference->kind == DIFFERENCE_KEY_LOST ? "lost" : "gained",
                   SLICE_ARGS(difference->name));
    }
}

void describe_differences(struct buf *out, guard_difference_vec differences)
{
    for (size_t i = 0; i < differences.len; i++) {
        buf_text(out, i > 0 ? ", " : "");
        add_difference(out, &differences.at[i]);
    }
}

bool describe_difference(struct buf *out, const struct guard *older, const struct guard *newer)
{
    const guard_difference_vec differences = guard_differences(out->arena, older, newer);
    describe_differences(out, differences);
    return differences.len > 0;
}

struct slice guard_subject(const struct guard_set *set, uint32_t index)
{
    const struct slice owner = guard_owner(set, index), code = set->at[index].code;
    const size_t local = slice_find(code, "L['"), global = slice_find(code, "G['");
    if (owner.len > 0 || (local == NOT_FOUND && global == NOT_FOUND))
        return owner;
    const struct slice start = slice_from(code, local < global ? local : global);
    struct slice rest = slice_from(start, 1), part;
    for (;;) {
        struct slice after = rest;
        const bool is_attribute =
            slice_eat(&after, ".") && scan_name(&after, &part) && !slice_starts(after, "(");
        if (!is_attribute && !(slice_starts(rest, "[") && scan_group(&after, &part)))
            return slice_upto(start, start.len - rest.len);
        rest = after;
    }
}

static bool is_bookkeeping(struct slice subject)
{
    static const char *const anywhere[] = {"G['__builtins_dict___", "G['__import_", "__import__(",
                                           ".__code__.", "G['___unnamed_scope_"};
    static const char *const endings[] = {"_hooks",    "._modules", "._parameters",
                                          "._buffers", ".__dict__", "._compiled_call_impl"};
    if (CONTAINS_ANY(subject, anywhere))
        return true;
    for (size_t i = 0; i < COUNT_OF(endings); i++)
        if (slice_ends(subject, endings[i]))
            return true;
    /* The code of a function that is passed as an argument is the user's choice. */
    if (slice_ends(subject, ".__code__"))
        return !slice_starts(subject, "L['") || slice_count_byte(subject, '.') > 1;
    return slice_contains(subject, "._modules))[") ||
           slice_contains(subject, "._modules.keys())[") ||
           slice_ends(subject, "['_compiled_call_impl']");
}

/* The type of a value is checked before its value or length, which says more. */
static bool only_prepares(const struct guard_set *set, uint32_t index)
{
    const struct guard *guard = &set->at[index];
    return slice_is(guard->kind, "TYPE_MATCH") && index + 1 < set->len &&
           guard[1].parent == guard->parent &&
           slice_among(guard[1].kind,
                       "EQUALS_MATCH TRUE_MATCH FALSE_MATCH LENGTH_CHECK DICT_LENGTH");
}

bool guard_is_internal(const struct guard_set *set, uint32_t index)
{
    static const char *const ambient[] = {
        "___check_global_state(",      "___check_torch_function_mode_stack(",
        "utils_device.CURRENT_DEVICE", "torch._functorch.aot_autograd.utils.top_saved",
        "___is_grad_enabled(",         "not ___is_grad_enabled(",
        "not ___are_deterministic",    "___is_torch_function_enabled(",
        "___check_current_backend(",   "check_no_aliasing("};
    const struct guard *guard = &set->at[index];
    if (STARTS_WITH_ANY(guard->code, ambient))
        return true;
    return (guard->code.len == 0 && guard_is_relational(guard)) || only_prepares(set, index) ||
           (slice_contains(guard->code, "'_dynamo_") && slice_contains(guard->code, "hasattr(")) ||
           (slice_starts(guard->code, "not ___dict_contains(") &&
            slice_ends(guard->code, ".__dict__)")) ||
           is_bookkeeping(guard_subject(set, index));
}
