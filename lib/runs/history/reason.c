#include "runs/history/reason.h"

#include "base/syntax/scan.h"
#include "read/guard/tensor.h"

/* The first pattern that fits decides. */
static const struct {
    const char *pattern;
    enum check check;
    const char *older; /* where the pattern only implies it */
} forms[] = {
    {"tensor '$s' size mismatch at index $d. expected $o, actual $n", CHECK_SIZE},
    {"tensor '$s' stride mismatch at index $d. expected $o, actual $n", CHECK_STRIDE},
    {"tensor '$s' dtype mismatch. expected $o, actual $n", CHECK_DTYPE},
    {"tensor '$s' rank mismatch. expected $o, actual $n", CHECK_RANK},
    {"tensor '$s' requires_grad mismatch. expected requires_grad=$o", CHECK_REQUIRES_GRAD},
    {"tensor '$s' dispatch key set mismatch. expected DispatchKeySet($o), actual "
     "DispatchKeySet($n)",
     CHECK_DISPATCH_KEYS},
    {"tensor '$s' Tensor device index mismatch. Expected device index to be $o, actual $n",
     CHECK_DEVICE},
    {"expected type of '$s' to be a tensor type, ' but found $n", CHECK_TENSOR_TYPE},
    {"expected type of '$s' to be $o, but found $n", CHECK_TENSOR_TYPE},

    {"KeyError on $s", CHECK_MISSING_ITEM},
    {"IndexError on $s", CHECK_MISSING_ITEM},
    {"getattr failed on source $s", CHECK_MISSING_ATTRIBUTE},
    {"$_Accessor: Not a $d on $s", CHECK_OTHER_OBJECT},
    {"Not a weakref $s", CHECK_OTHER_OBJECT},
    {"TYPE_MISMATCH($s)", CHECK_DICT_TYPE},
    {"len($s) != $o", CHECK_DICT_LENGTH},

    {"GLOBAL_STATE changed:$d", CHECK_GLOBAL_STATE},
    {"___check_global_state()$_", CHECK_GLOBAL_STATE},
    {"___is_grad_enabled()", CHECK_GRAD_MODE, "on"},
    {"not ___is_grad_enabled()", CHECK_GRAD_MODE, "off"},
    {"not ___are_deterministic_algorithms_enabled()", CHECK_DETERMINISM, "off"},
    {"___are_deterministic_algorithms_enabled()", CHECK_DETERMINISM, "on"},
    {"utils_device.CURRENT_DEVICE == $o", CHECK_DEFAULT_DEVICE},
    {"___check_torch_function_mode_stack()", CHECK_FUNCTION_MODE},
    {"torch._functorch.pyfunctorch.compare_functorch_state($_", CHECK_TRANSFORM},
    {"torch.autograd.forward_ad._current_level == $_", CHECK_TRANSFORM},
    {"torch._functorch.aot_autograd.utils.top_saved_tensors_hooks$_", CHECK_SAVED_TENSOR_HOOKS},
    {"Unexpected recompilation: $_", CHECK_PASSED_AGAIN},
    {"Unable to find recompilation reasons", CHECK_NOT_PRINTED},
    {"BACKEND_MATCH$_", CHECK_BACKEND},
    {"___check_current_backend($_", CHECK_BACKEND},
    {"Cache line invalidated because $s got deallocated", CHECK_DEALLOCATED},
    {"Duplicate tensors found: $d", CHECK_NOW_ALIASED},
    {"Duplicate tensor found$_", CHECK_NOW_ALIASED},
    {"check_no_aliasing($_", CHECK_NOW_ALIASED},
    {"check_overlapping($_", CHECK_OVERLAP},

    {"_has_dynamo_dim_marking$_", CHECK_DYNAMIC_MARK},
    {"_dynamo_$_ not a subset$_", CHECK_DYNAMIC_MARK},
    {"_dynamo_$_ mismatch: $_", CHECK_DYNAMIC_MARK},
    {"_dynamo_$_ should be $_", CHECK_DYNAMIC_MARK},
    {"_dynamo_$_ runtime tensor$_", CHECK_DYNAMIC_MARK},
    {"hasattr($s, '_dynamo_$_", CHECK_DYNAMIC_MARK},
    {"(($_ if hasattr($s, '_dynamo_$_", CHECK_DYNAMIC_MARK},

    {"___check_type_id($s, $d), type=$o", CHECK_TYPE},
    {"___check_type_id($s, $d)", CHECK_TYPE},
    {"___check_obj_id($s, $d), type=$o", CHECK_IDENTITY},
    {"___check_obj_id($s, $d)", CHECK_IDENTITY},
    {"___dict_version($s) == $_", CHECK_DICT_VERSION},
    {"not ___dict_contains($d, $s.__dict__)", CHECK_ATTRIBUTE, "absent"},
    {"not ___dict_contains($d, $s)", CHECK_MEMBERSHIP, "absent"},
    {"___dict_contains($d, $s)", CHECK_MEMBERSHIP, "present"},
    {"not set.__contains__($s, $d)", CHECK_MEMBERSHIP, "absent"},
    {"set.__contains__($s, $d)", CHECK_MEMBERSHIP, "present"},
    {"not hasattr($s, $d)", CHECK_ATTRIBUTE, "absent"},
    {"hasattr($s, $d)", CHECK_ATTRIBUTE, "present"},
    {"list(dict.keys($s))[$d] == $o", CHECK_KEYS},
    {"list($s.keys())[$d] == $o", CHECK_KEYS},
    {"list($s.keys()) == $o", CHECK_KEYS},
    {"set($s.keys()) == $o", CHECK_KEYS},
    {"len($s) == $o", CHECK_LENGTH},
    {"set.__len__($s) == $o", CHECK_LENGTH},
    {"___tuple_iterator_len($s) == $o", CHECK_LENGTH},
    {"___normalize_range_iter($s) == $o", CHECK_VALUE},
    {"(type($s) is $_isnan($_", CHECK_VALUE, "nan"},
    {"__math_isnan($s)", CHECK_VALUE, "nan"},
    {"__numpy_isnan($s)", CHECK_VALUE, "nan"},
    {"check_tensor($s, $_", CHECK_TENSOR_GONE},

    {"2 <= $s.size()[$d] <= $o", CHECK_SIZE_RANGE},
    {"2 <= $s.size()[$d]", CHECK_ZERO_ONE},
    {"$s.stride()[$d] == $_", CHECK_LAYOUT},
    {"$s.size()[$d] == $o.size()[$n]", CHECK_EQUAL_SIZES},
    {"$s.size()[$d] == $o", CHECK_FIXED_SIZE},

    {"___as_tensor($s).item() == $o", CHECK_VALUE},
    {"$s is not None", CHECK_VALUE, "not None"},
    {"$s is None", CHECK_VALUE, "None"},
    {"$s == $o", CHECK_VALUE},
    {"$s is $d", CHECK_NO_LONGER_ALIASED},
    {"not $s", CHECK_LENGTH, "0"},
};

static struct slice *field_of(struct reading *reading, char name, struct slice *ignored)
{
    switch (name) {
    case 's':
        return &reading->subject;
    case 'o':
        return &reading->older;
    case 'n':
        return &reading->newer;
    case 'd':
        return &reading->detail;
    default:
        return ignored;
    }
}

static struct slice take_literal(const char **pattern)
{
    const struct slice literal = {*pattern, strcspn(*pattern, "$\n")};
    *pattern += literal.len;
    return literal;
}

/* A source may hold ", " inside its own brackets, so that separator is looked for outside them. */
static size_t find_literal(struct slice text, struct slice literal, bool is_last)
{
    if (is_last)
        return slice_equal(slice_from(text, text.len - literal.len), literal)
                   ? text.len - literal.len
                   : NOT_FOUND;
    if (!slice_is(literal, ", "))
        return slice_find_slice(text, literal);
    const size_t comma = scan_until(text, ",");
    return slice_starts(slice_from(text, comma), ", ") ? comma : NOT_FOUND;
}

/* A long run has many reasons, and their first byte rules out most patterns. */
static bool may_fit(const char *pattern, struct slice text)
{
    return pattern[0] == '$' || (text.len > 0 && text.ptr[0] == pattern[0]);
}

static bool fits(const char *pattern, struct slice text, struct reading *reading)
{
    struct slice literal = take_literal(&pattern), ignored;
    if (!slice_eat_slice(&text, literal))
        return false;
    while (*pattern == '$') {
        struct slice *field = field_of(reading, pattern[1], &ignored);
        pattern += 2;
        literal = take_literal(&pattern);
        const size_t end = find_literal(text, literal, *pattern != '$');
        if (end == NOT_FOUND)
            return false;
        *field = slice_trim(slice_upto(text, end));
        text = slice_from(text, end + literal.len);
    }
    return text.len == 0;
}

bool reason_fits(const char *patterns, struct slice text, struct reading *reading)
{
    for (const char *pattern = patterns; *pattern; pattern += *pattern == '\n') {
        *reading = (struct reading){0};
        if (may_fit(pattern, text) && fits(pattern, text, reading))
            return true;
        pattern += strcspn(pattern, "\n");
    }
    return false;
}

/* A name with attributes, subscripts and calls, as opposed to arithmetic on such. */
static bool is_source(struct slice text)
{
    return text.len > 0 && !is_digit(text.ptr[0]) && !is_opening(text.ptr[0]) &&
           scan_until(text, " *+-/%") == text.len && scan_bracket_balance(text) == 0;
}

/* The loose patterns also fit arithmetic, which they must not take apart. */
static bool makes_sense(const struct reading *reading)
{
    switch (reading->check) {
    case CHECK_SIZE_RANGE:
    case CHECK_FIXED_SIZE:
        return is_source(reading->subject) && slice_all(reading->detail, is_digit) &&
               slice_all(reading->older, is_digit);
    case CHECK_EQUAL_SIZES:
        return is_source(reading->subject) && slice_all(reading->detail, is_digit) &&
               is_source(reading->older) && slice_all(reading->newer, is_digit);
    case CHECK_ZERO_ONE:
    case CHECK_LAYOUT:
        return is_source(reading->subject) && slice_all(reading->detail, is_digit);
    case CHECK_NO_LONGER_ALIASED:
        return is_source(reading->subject) && is_source(reading->detail);
    case CHECK_VALUE:
    case CHECK_LENGTH:
    case CHECK_OTHER_OBJECT:
        return is_source(reading->subject) && !mentions_shape(reading->subject);
    default:
        return true;
    }
}

/* The first tensor whose size a condition reads. */
static void read_condition(struct slice text, struct reading *reading)
{
    static const char *const operators[] = {
        " == ", " != ", " < ", " <= ", " > ", " >= ", "Eq(", "Ne("};
    for (size_t i = 0; i < COUNT_OF(operators); i++)
        if (slice_contains(text, operators[i]))
            reading->check = CHECK_CONDITION;
    if (!mentions_shape(text))
        return;
    reading->check = CHECK_SIZE_BRANCH;
    struct slice head, rest;
    if (!slice_cut(text, ".size()[", &head, &rest))
        return;
    size_t start = head.len;
    while (start > 0 && !strchr(" (*+-/%", head.ptr[start - 1]))
        start--;
    reading->subject = slice_from(head, start);
    reading->detail = slice_take(&rest, is_digit);
}

struct reading reason_read(struct slice text)
{
    struct slice remark;
    const bool on_parameter = slice_cut(text, ". Guard failed on a parameter", &text, &remark);
    for (size_t i = 0; i < COUNT_OF(forms); i++) {
        if (!may_fit(forms[i].pattern, text))
            continue;
        struct reading reading = {.check = forms[i].check, .on_parameter = on_parameter};
        if (!fits(forms[i].pattern, text, &reading) || !makes_sense(&reading))
            continue;
        if (forms[i].older)
            reading.older = slice_of(forms[i].older);
        return reading;
    }
    struct reading reading = {.check = text.len > 0 ? CHECK_UNKNOWN : CHECK_NOT_PRINTED};
    read_condition(text, &reading);
    return reading;
}
