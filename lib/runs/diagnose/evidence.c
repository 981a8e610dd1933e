#include "runs/diagnose/internal.h"

#include "read/item/message.h"
#include "runs/history/writes.h"

struct misses misses_of(const struct history *history, const struct recompile *recompile)
{
    return (struct misses){recompile->miss_count > 0 ? &history->misses.at[recompile->first_miss]
                                                     : NULL,
                           recompile->miss_count};
}

/* The leaf of an entry that checks `topic`, or NULL. `entry` may be NONE. */
static const struct guard *leaf_of(struct history *history, uint32_t entry,
                                   const struct reading *topic)
{
    const uint32_t leaf = entry == NONE ? NONE : link_counterpart(history, entry, topic);
    return leaf == NONE ? NULL : &entry_set(history, entry)->at[leaf];
}

const struct guard *evidence_new_leaf(const struct evidence *evidence, const struct reading *topic)
{
    return leaf_of(evidence->history, evidence->recompile->entry, topic);
}

static struct reading from_next_recompile(const struct evidence *evidence,
                                          const struct reading *topic)
{
    const struct recompile *recompile = evidence->recompile;
    if (recompile->next == NONE || recompile->origin.compile_id.len == 0)
        return (struct reading){0};
    const struct recompile *next = &evidence->history->recompiles.at[recompile->next];
    if (next->newest == NONE)
        return (struct reading){0};
    const struct failure *failure = evidence->history->misses.at[next->newest].failure;
    const struct reading reading = reason_read(failure->reason);
    return slice_equal(failure->failed_id, recompile->origin.compile_id) &&
                   reading.check == topic->check && slice_equal(reading.subject, topic->subject) &&
                   (topic->check == CHECK_TYPE || slice_equal(reading.detail, topic->detail))
               ? reading
               : (struct reading){0};
}

struct reading evidence_new_reading(const struct evidence *evidence, enum check check)
{
    struct reading topic = *evidence->reading;
    topic.check = check;
    if (evidence->recompile->entry == NONE)
        return from_next_recompile(evidence, &topic);
    const struct guard *leaf = evidence_new_leaf(evidence, &topic);
    return leaf ? reason_read(leaf->code) : (struct reading){0};
}

const struct tensor_guard *evidence_tensor(const struct evidence *evidence, uint32_t entry,
                                           struct slice source)
{
    if (entry == NONE)
        return NULL;
    const struct reading topic = {CHECK_SIZE, source};
    return entry_tensor(evidence->history, entry,
                        link_counterpart(evidence->history, entry, &topic));
}

const struct tensor_guard *evidence_new_tensor(const struct evidence *evidence)
{
    return evidence_tensor(evidence, evidence->recompile->entry, evidence->reading->subject);
}

struct slice evidence_new_size(const struct evidence *evidence)
{
    const struct tensor_guard *tensor = evidence_new_tensor(evidence);
    return tensor ? tensor_dimension(tensor->size, evidence->reading->detail) : SLICE("");
}

bool is_of_parameter(const struct evidence *evidence)
{
    return evidence->reading->on_parameter ||
           slice_contains(evidence->reading->subject, "._parameters[");
}

bool names_attention_cache(struct slice source)
{
    static const char *const names[] = {"past_key",   "kv_cache",     "key_cache", "value_cache",
                                        "k_cache",    "v_cache",      "cache_k",   "cache_v",
                                        "layer_past", "cache.layers", "past_kv"};
    return CONTAINS_ANY(source, names);
}

bool is_attention_cache(const struct evidence *evidence)
{
    return names_attention_cache(evidence->reading->subject);
}

bool names_cache(struct slice source)
{
    return (slice_contains(source, "cache") && !slice_contains(source, "cache_position")) ||
           names_attention_cache(source);
}

bool is_of_module(const struct evidence *evidence)
{
    const struct slice subject = evidence->reading->subject;
    return slice_starts(subject, "self.") || slice_starts(subject, "L['self'].") ||
           slice_contains(subject, "._modules[") || slice_contains(subject, "._buffers[") ||
           slice_contains(evidence->comment, "nn.Module");
}

bool follows_break(const struct evidence *evidence)
{
    return slice_contains(evidence->reading->subject, "___stack") ||
           function_is_resume(evidence->function->name);
}

bool is_from_numpy(const struct evidence *evidence)
{
    return slice_starts(evidence->reading->subject, "___from_numpy(");
}

bool is_in_library(const struct evidence *evidence)
{
    return file_is_installed(evidence->function->file);
}

struct slice evidence_name(const struct evidence *evidence)
{
    return words_plain(evidence->arena, evidence->reading->subject);
}

struct slice evidence_comment(const struct evidence *evidence)
{
    if (evidence->comment.len > 0 || evidence->reading->subject.len == 0)
        return evidence->comment;
    const struct reading topic = {CHECK_SIZE, evidence->reading->subject};
    const struct guard *leaf = leaf_of(evidence->history, evidence->failed, &topic);
    return leaf ? leaf->comment : SLICE("");
}

struct slice evidence_code(const struct evidence *evidence)
{
    return user_line_of(evidence_comment(evidence)).code;
}

bool evidence_setting_is(const struct evidence *evidence, const char *name, const char *value)
{
    return evidence->compile && slice_is(compile_setting(evidence->compile, name), value);
}

bool evidence_mentions(const struct evidence *evidence, uint32_t entry, const char *text)
{
    VEC_EACH (const struct guard, guard, *entry_set(evidence->history, entry))
        if (slice_contains(guard->code, text))
            return true;
    return false;
}

/* An input that Python code hands on never passes through the graph, and so leaves only these two
 * signs. A `return` shows only if it also holds an operator, whose comment quotes it. */
static bool may_keep(const struct frame_compile *compile, struct slice name)
{
    for (struct slice rest = compile->graph, before, line;
         slice_cut(rest, ", code: ", &before, &rest);)
        if (slice_next_line(&rest, &line) && rewrite_returns(line, name))
            return true;
    return compile->mutates;
}

static enum tensor_use use_in_entry(const struct evidence *evidence, struct cache_entry *entry)
{
    struct history *history = evidence->history;
    const struct frame_compile *compile = compiles_find(
        history->compiles, evidence->recompile->file, entry->set->line, &entry->set->origin);
    if (!compile || !compile->has_end)
        return USE_UNKNOWN;
    if (!entry->writes)
        entry->writes = writes_of_graph(&history->arena, compile->graph);
    if (writes_to(entry->writes, evidence->arena, evidence->reading->subject))
        return USE_WRITTEN;
    return may_keep(compile, evidence_name(evidence)) ? USE_KEPT : USE_UNKNOWN;
}

enum tensor_use evidence_use(const struct evidence *evidence)
{
    enum { MOST_ENTRIES = 64 };
    if (rewrite_writes_to(evidence_code(evidence), evidence_name(evidence)))
        return USE_WRITTEN;
    if (!evidence->compile)
        return rewrite_returns(evidence_code(evidence), evidence_name(evidence)) ? USE_KEPT
                                                                                 : USE_UNKNOWN;
    struct history *history = evidence->history;
    uint32_t at = history->frames.at[evidence->recompile->frame].last_entry;
    enum tensor_use use = USE_UNKNOWN;
    for (size_t i = 0; at != NONE && use != USE_WRITTEN && i < MOST_ENTRIES; i++) {
        const enum tensor_use here = use_in_entry(evidence, &history->entries.at[at]);
        use = here > use ? here : use;
        at = history->entries.at[at].previous;
    }
    return use;
}

/* A log records no settings, but a first compile has a dynamic size only by that option or by a
 * mark. A frame after a break may inherit one. */
bool is_dynamic(const struct evidence *evidence)
{
    if (evidence->compile && evidence->compile->settings[CONFIG_DYNAMO].len > 0)
        return evidence_setting_is(evidence, "assume_static_by_default", "false");
    const struct cache_entry *entries = evidence->history->entries.at;
    uint32_t first = evidence->failed;
    for (size_t i = 0; i < MOST_NEIGHBOURS && first != NONE && entries[first].previous != NONE; i++)
        first = entries[first].previous;
    return first != NONE && compile_number(entries[first].set->origin.compile_id) == 0 &&
           !follows_break(evidence) &&
           (evidence_mentions(evidence, first, "size=[None") ||
            evidence_mentions(evidence, first, "None], stride=")) &&
           !evidence_mentions(evidence, first, ".issubset(");
}

struct leads evidence_leads(const struct evidence *evidence)
{
    const struct history *history = evidence->history;
    const struct recompile *at = evidence->recompile;
    for (size_t i = 0; i < MOST_NEIGHBOURS && at->previous != NONE; i++)
        at = &history->recompiles.at[at->previous];
    struct leads leads = {0};
    for (size_t i = 0; at && i < COUNT_OF(leads.at); i++) {
        if (at->lead != NONE)
            leads.at[leads.len++] = history->misses.at[at->lead].failure;
        at = at->next == NONE ? NULL : &history->recompiles.at[at->next];
    }
    return leads;
}
