/* A reason names the first guard that failed, which may be only a symptom. These look at the other
 * compiles of the frame, and at the line that led to it, for what they have in common. */
#include "runs/diagnose/internal.h"

#include "base/syntax/dotted.h"
#include "base/syntax/scan.h"
#include "runs/history/outline.h"

static bool is_below_library_call(struct evidence *evidence)
{
    if (!evidence->compile || owner_of_file(evidence->function->file) != OWNER_LIBRARY)
        return false;
    const struct user_call call = call_of_compile(evidence->history, evidence->compile);
    if (call.kind == CALL_PLAIN)
        return false;
    evidence->root = call.at;
    *evidence->reading =
        (struct reading){call.kind == CALL_HELPER ? CHECK_LIBRARY_CALL : CHECK_LIBRARY_MODEL,
                         .other = call_callee(call.at.code)};
    return true;
}

/* A model that is compiled whole has such an index under each of its numbered layers. */
static bool guards_own_index(const struct guard *guard)
{
    struct slice source, value;
    if (guard->role != GUARD_LEAF || !slice_starts(guard->code, "L['self'].") ||
        slice_ends(guard->code, ")") || !slice_cut(guard->code, " == ", &source, &value))
        return false;
    const struct slice name = path_last(source);
    return slice_among(name, "layer_idx layer_id layer_index layer_number layer_num layer_name "
                             "block_idx block_id block_index") &&
           !slice_contains(source, "['0']");
}

/* The entry at the limit does not exist, so there the one before the failed one is compared. */
static bool has_other_index(struct evidence *evidence)
{
    if (evidence->failed == NONE)
        return false;
    const struct cache_entry *failed = &evidence->history->entries.at[evidence->failed];
    const uint32_t other =
        evidence->recompile->entry != NONE ? evidence->recompile->entry : failed->previous;
    for (size_t i = 0; other != NONE && i < failed->set->len; i++) {
        const struct guard *guard = &failed->set->at[i];
        if (!guards_own_index(guard))
            continue;
        const struct reading index = reason_read(guard->code);
        if (link_counterpart(evidence->history, other, &index) == NONE ||
            link_has_code(evidence->history, other, guard->code))
            return false;
        *evidence->reading = index;
        evidence->comment = guard->comment;
        return true;
    }
    return false;
}

static struct slice without_numbers(struct arena *arena, struct slice source)
{
    struct buf out = {.arena = arena};
    outline_without_numbers(&out, source);
    return buf_slice(&out);
}

/* Without guard sets, layers show in reasons that walk along a cache: layers[0], layers[1]. */
static bool walks_along_cache(struct evidence *evidence)
{
    const struct slice subject = evidence->reading->subject;
    if (evidence->failed != NONE || !names_attention_cache(subject))
        return false;
    const struct slice any = without_numbers(evidence->arena, subject);
    const struct leads leads = evidence_leads(evidence);
    for (size_t i = 0; i < leads.len; i++) {
        const struct slice other = reason_read(leads.at[i]->reason).subject;
        if (!slice_equal(other, subject) &&
            slice_equal(without_numbers(evidence->arena, other), any)) {
            *evidence->reading = (struct reading){CHECK_LAYER_ITEM, any};
            return true;
        }
    }
    return false;
}

/* The one source in "(0.1*lam) == 0.037", which fixes a float that Dynamo had made dynamic. */
static struct slice pinned_float(struct slice reason)
{
    struct slice rest, value, source = {0};
    if (!slice_cut(reason, " == ", &rest, &value) || slice_among(value, "0.0 1.0") ||
        (!slice_has_byte(value, '.') && !slice_contains(value, "e-")))
        return source;
    slice_eat(&value, "-");
    if (value.len == 0 || !is_digit(value.ptr[0]))
        return source;
    while (rest.len > 0) {
        struct slice term = slice_upto(rest, scan_until(rest, " *+-/%("));
        slice_advance(&rest, term.len + (term.len < rest.len));
        if (term.len == 0 || is_digit(term.ptr[0]) || *slice_end(term) == '(')
            continue;
        if (source.len > 0 && !slice_equal(source, term))
            return SLICE("");
        source = term;
    }
    return source;
}

/* The first value of a float fails on its own guard, and the later ones on what was computed from
 * it. Only those show the line that needs the number. */
static bool has_pinned_float(struct evidence *evidence)
{
    struct reading *reading = evidence->reading;
    const bool is_symptom = reading->check == CHECK_CONDITION;
    if (!is_symptom && reading->check != CHECK_VALUE)
        return false;
    const struct slice subject = is_symptom ? pinned_float(evidence->reason) : reading->subject;
    const struct leads leads = subject.len > 0 ? evidence_leads(evidence) : (struct leads){0};
    for (size_t i = 0; i < leads.len && !evidence->is_pinned; i++) {
        const struct failure *other = leads.at[i];
        evidence->is_pinned = slice_equal(pinned_float(other->reason), subject) &&
                              reason_read(other->reason).check == CHECK_CONDITION;
        evidence->comment = evidence->is_pinned ? other->comment : evidence->comment;
    }
    if (evidence->is_pinned && is_symptom)
        *reading = (struct reading){CHECK_VALUE, subject};
    return evidence->is_pinned;
}

/* The "self.cached_len" of a failure at `if n > self.cached_len:`, or nothing. */
static struct slice table_size(const struct failure *failure)
{
    const struct slice code = user_line_of(failure->comment).code;
    if (!slice_starts(code, "if ") ||
        (!slice_contains(code, " > ") && !slice_contains(code, " < ")))
        return SLICE("");
    struct slice rest = slice_from(failure->reason, slice_find(failure->reason, "self"));
    if (!slice_eat(&rest, "self.") && !slice_eat(&rest, "self']."))
        return SLICE("");
    const struct slice name = slice_take(&rest, is_word);
    const size_t at = slice_find_slice(code, name);
    const bool is_size = slice_contains(name, "len") || slice_contains(name, "cache") ||
                         slice_contains(failure->reason, ".size()[");
    return at != NOT_FOUND && is_size && slice_ends(slice_upto(code, at), "self.")
               ? slice_upto(slice_from(code, at - strlen("self.")), strlen("self.") + name.len)
               : SLICE("");
}

/* A module that rebuilds a table for each longer input fails on the table, on its length, and on
 * the comparison in turn. */
static bool has_growing_table(struct evidence *evidence)
{
    const enum check check = evidence->reading->check;
    if (check != CHECK_SIZE_RANGE && check != CHECK_SIZE_BRANCH &&
        !((check == CHECK_SIZE || check == CHECK_VALUE) && is_of_module(evidence)))
        return false;
    const struct leads leads = evidence_leads(evidence);
    for (size_t i = 0; i < leads.len; i++) {
        const struct slice size = table_size(leads.at[i]);
        if (size.len == 0 || (check == CHECK_VALUE && !slice_ends(evidence->reason, "None") &&
                              slice_find_slice(evidence->reason, path_last(size)) == NOT_FOUND))
            continue;
        *evidence->reading = (struct reading){CHECK_GROWING_TABLE, size};
        evidence->comment = leads.at[i]->comment;
        return true;
    }
    return false;
}

/* The "meters" of `meters.append(x)`, or nothing. */
static struct slice appended_to(struct slice code)
{
    struct slice list = slice_upto(code, scan_until(code, " ("));
    return slice_eat_suffix(&list, ".append") || slice_eat_suffix(&list, ".extend") ? list
                                                                                    : SLICE("");
}

/* After a break inside the call of append, the guards are on its bound method. */
static bool has_appended_list(struct evidence *evidence)
{
    const struct reading *reading = evidence->reading;
    if (reading->check != CHECK_LENGTH && reading->check != CHECK_DEALLOCATED)
        return false;
    const bool is_method = slice_contains(reading->subject, "___stack");
    const struct graph_break *resumed =
        is_method ? break_before(evidence->history->compiles, evidence->arena, evidence->function)
                  : NULL;
    const struct user_line at = resumed ? resumed->trouble.at : user_line_of(evidence->comment);
    const struct slice list = appended_to(at.code);
    if (list.len == 0 ||
        (!is_method && !slice_equal(path_last(list), path_last(evidence_name(evidence)))))
        return false;
    evidence->root = resumed ? at : evidence->root;
    *evidence->reading = (struct reading){CHECK_APPENDED, list};
    return true;
}

bool roots_find(struct evidence *evidence)
{
    return is_below_library_call(evidence) || has_other_index(evidence) ||
           walks_along_cache(evidence) || has_pinned_float(evidence) ||
           has_growing_table(evidence) || has_appended_list(evidence);
}
