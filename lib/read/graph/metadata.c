#include "read/graph/metadata.h"

#include "base/syntax/scan.h"

/* Each node is compared entry by entry, so any more stay a part of the last value. */
enum { MOST_ENTRIES = 32 };

/* The offset of the first `stop` outside strings and brackets, or the length. */
static size_t find_outside(struct slice text, const char *stop)
{
    size_t at = scan_until(text, stop);
    while (at < text.len && is_closing(text.ptr[at]))
        at += 1 + scan_until(slice_from(text, at + 1), stop);
    return at;
}

static bool eat_word(struct slice *text, const char *word)
{
    const bool found = slice_eat(text, word);
    *text = slice_trim_left(*text);
    return found;
}

/* What is left of a source whose file was stripped, and not a key "code" of `additional_meta`. */
static bool is_bare_code(struct slice text)
{
    return slice_starts(text, "code:") && !slice_ends(text, " #") &&
           !slice_contains(text, " File: ") && !slice_contains(text, " No stacktrace");
}

/* source = [ "Backward of forward node:" ] [ "File:" any | "No stacktrace" words ]
 * Tests strip any part of it. */
static bool take_source(struct slice text, struct comment *comment)
{
    eat_word(&text, "Backward of forward node:");
    if (slice_starts(text, "File:") || is_bare_code(text)) {
        comment->source = text;
        return true;
    }
    return text.len == 0 || (slice_starts(text, "No stacktrace") && !slice_has_byte(text, ':'));
}

/* tail = [ "Annotation:" dict ] [ "ac_graph_id:" id [ "-" policy ] | "recompute:" policy ] source
 */
static bool take_tail(struct slice text, struct comment *comment, const char **source_start)
{
    struct comment taken = {0};
    text = slice_trim_left(text);
    if (eat_word(&text, "Annotation:") &&
        !(slice_starts(text, "{") && scan_group(&text, &taken.annotation)))
        return false;
    text = slice_trim_left(text);
    if (eat_word(&text, "ac_graph_id:") && (taken.region = slice_take(&text, is_word)).len == 0)
        return false;
    text = slice_trim_left(text);
    if (eat_word(&text, taken.region.len > 0 ? "- " : "recompute:") &&
        (taken.policy = slice_take(&text, is_word)).len == 0)
        return false;
    if (!take_source(slice_trim_left(text), &taken))
        return false;
    *comment = taken;
    *source_start = text.ptr;
    return true;
}

/* comment = [ "#" additional ] "#" tail */
static bool take_printed(struct slice text, struct comment *comment, const char **source_start)
{
    if (take_tail(text, comment, source_start))
        return true;
    for (size_t at = 0; (at += find_outside(slice_from(text, at), "#")) < text.len; at++) {
        if (at > 0 && is_blank(text.ptr[at - 1]) &&
            take_tail(slice_from(text, at + 1), comment, source_start)) {
            comment->additional = slice_trim(slice_upto(text, at));
            return true;
        }
    }
    return false;
}

/* All metadata is printed as `key: value`. Prose is not, nor is a node that was commented out. */
static bool may_be_metadata(struct slice text)
{
    struct slice name, annotation;
    if (!slice_has_byte(text, ':'))
        return false;
    if (!scan_name(&text, &name))
        return true;
    if (slice_eat(&text, ": ") && !scan_string(&text, &annotation))
        return true;
    return !slice_starts(text, " = ");
}

struct comment comment_split(struct slice text)
{
    struct comment comment = {0};
    const char *source_start = NULL;
    text = slice_trim(slice_from(text, 1));
    if (!take_printed(text, &comment, &source_start)) {
        if (may_be_metadata(text))
            comment.head = comment.unknown = text;
    } else if (comment.additional.len + comment.annotation.len + comment.region.len +
                   comment.policy.len >
               0) {
        comment.head = slice_between(text.ptr, source_start);
    }
    return comment;
}

static void add_entry(struct arena *arena, struct metadata *metadata, enum metadata_kind kind,
                      struct slice key, struct slice value)
{
    if (value.len > 0)
        VEC_PUSH(arena, metadata->entries, (struct metadata_entry){kind, key, value});
}

/* pair = ( name | string ) ": " value */
static bool split_pair(struct slice text, struct metadata_entry *entry)
{
    struct slice key;
    if (!(scan_name(&text, &key) || scan_string(&text, &key)) || !slice_eat(&text, ": "))
        return false;
    entry->key = key;
    entry->value = text;
    return true;
}

/* pairs = pair { ", " pair }. What is no pair belongs to the value before it. */
static void add_pairs(struct arena *arena, struct metadata *metadata, enum metadata_kind kind,
                      struct slice text)
{
    for (size_t count = 0; text.len > 0;) {
        const struct slice part = slice_upto(text, find_outside(text, ","));
        struct metadata_entry entry = {kind, SLICE(""), part};
        const bool is_pair = split_pair(slice_trim_left(part), &entry);
        /* A comma that ends the text separates nothing. */
        if (part.len + 1 == text.len)
            entry.value.len++;
        if (count == 0 || (is_pair && count < MOST_ENTRIES)) {
            VEC_PUSH(arena, metadata->entries, entry);
            count++;
        } else {
            struct slice *value = &VEC_LAST(metadata->entries).value;
            *value = slice_between(value->ptr, entry.value.ptr + entry.value.len);
        }
        text = slice_from(text, part.len + 1);
    }
}

int metadata_entry_order(const struct metadata_entry *a, const struct metadata_entry *b)
{
    return a->kind != b->kind ? (int)a->kind - (int)b->kind : slice_compare(a->key, b->key);
}

/* A key that stands twice keeps its order. */
static int compare_entries(const void *a, const void *b)
{
    const struct metadata_entry *x = a, *y = b;
    const int order = metadata_entry_order(x, y);
    return order ? order : ORDER(x->value.ptr, y->value.ptr);
}

struct metadata metadata_of_comment(struct arena *arena, const struct comment *comment)
{
    struct metadata metadata = {0};
    add_pairs(arena, &metadata, METADATA_ADDITIONAL, comment->additional);
    add_pairs(arena, &metadata, METADATA_ANNOTATION, comment->annotation);
    VEC_SORT(metadata.entries, compare_entries);
    add_entry(arena, &metadata, METADATA_REGION, SLICE("ac_graph_id"), comment->region);
    add_entry(arena, &metadata, METADATA_POLICY, SLICE("recompute"), comment->policy);
    add_entry(arena, &metadata, METADATA_DESCRIPTOR, SLICE("descriptor"), comment->descriptor);
    add_entry(arena, &metadata, METADATA_UNKNOWN, SLICE("comment"), comment->unknown);
    return metadata;
}

static struct slice unquoted(struct slice key)
{
    return key.len > 2 && is_quote(key.ptr[0]) ? (struct slice){key.ptr + 1, key.len - 2} : key;
}

struct slice metadata_counter(const struct metadata_entry *entry)
{
    const struct slice key = unquoted(entry->key);
    const bool counts =
        slice_is(key, entry->kind == METADATA_ANNOTATION ? "call_id" : "ac_graph_id");
    return counts && entry->value.len > 0 && slice_all(entry->value, is_digit) ? key : SLICE("");
}

bool metadata_records_tracing(const struct metadata_entry *entry)
{
    return entry->kind == METADATA_ANNOTATION &&
           slice_starts(unquoted(entry->key), "_torchdynamo_disable");
}

void metadata_print_name(struct buf *out, const struct metadata_entry *entry)
{
    if (entry->kind == METADATA_ANNOTATION)
        buf_text(out, entry->key.len > 0 ? "annotation " : "annotation");
    else if (entry->key.len == 0)
        buf_text(out, "metadata");
    buf_add(out, unquoted(entry->key));
}

static void print_value(struct buf *out, const struct metadata_entry *entry,
                        struct counter_numbering *numbering)
{
    if (!numbering || metadata_counter(entry).len == 0) {
        buf_add(out, entry->value);
        return;
    }
    struct intern *seen =
        entry->kind == METADATA_ANNOTATION ? &numbering->calls : &numbering->regions;
    seen->arena = numbering->arena;
    buf_printf(out, "%u", intern_borrow(seen, entry->value) + 1);
}

void metadata_print(struct buf *out, const struct metadata *metadata,
                    struct counter_numbering *numbering)
{
    for (size_t i = 0; i < metadata->entries.len; i++) {
        const struct metadata_entry *entry = &metadata->entries.at[i];
        const bool in_dict = entry->kind == METADATA_ANNOTATION;
        if (i > 0 && entry[-1].kind == entry->kind)
            buf_text(out, ", ");
        else
            buf_printf(out, "%s%s", i > 0 ? " " : "", in_dict ? "Annotation: {" : "");
        if (i > 0 && entry[-1].kind == METADATA_REGION)
            buf_text(out, "- ");
        else if (entry->kind < METADATA_DESCRIPTOR && entry->key.len > 0)
            buf_printf(out, "%.*s: ", SLICE_ARGS(entry->key));
        print_value(out, entry, numbering);
        if (i + 1 == metadata->entries.len || entry[1].kind != entry->kind)
            buf_text(out, in_dict ? "}" : entry->kind == METADATA_ADDITIONAL ? " #" : "");
    }
}
