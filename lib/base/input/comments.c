/* Keeps the comments of a YAML file that is written anew. libyaml drops them. */
#include "base/input/config.h"

#include "base/core/buf.h"
#include "base/core/intern.h"

struct comment {
    uint32_t line;
    struct slice text; /* from the # on */
    bool is_beside;    /* a value, on its line */
};

/* A top-level key, or an entry of its list. It has the same name in both files. */
struct holder {
    uint32_t line;
    struct slice name;
};

typedef VEC(struct comment) comment_vec;
typedef VEC(struct holder) holder_vec;

/* The comments of one line of the new file. */
struct notes {
    struct buf above, beside;
};

/* `*quote` is the mark of a string that is open, or 0. A quote opens one only where a value starts.
 */
static size_t comment_start(struct slice line, char *quote)
{
    char last = ':';
    for (size_t i = 0; i < line.len; i++) {
        const char c = line.ptr[i];
        if (*quote) {
            const bool doubled = c == '\'' && slice_starts(slice_from(line, i + 1), "'");
            if (*quote == '"' ? c == '\\' : doubled)
                i++;
            else if (c == *quote)
                *quote = 0;
        } else if (c == '#' && (i == 0 || is_blank(line.ptr[i - 1]))) {
            return i;
        } else if ((c == '"' || c == '\'') && strchr(":-[{,", last)) {
            *quote = c;
        }
        last = is_blank(c) ? last : c;
    }
    return line.len;
}

/* Appends the text without them to `rest`. */
static comment_vec take_comments(struct slice text, struct buf *rest)
{
    comment_vec comments = {0};
    char quote = 0;
    uint32_t number = 1;
    for (struct slice line; slice_next_line(&text, &line); number++) {
        slice_eat_suffix(&line, "\r");
        const struct slice values = slice_upto(line, comment_start(line, &quote));
        if (values.len < line.len)
            VEC_PUSH(
                rest->arena, comments,
                (struct comment){number, slice_from(line, values.len), slice_trim(values).len > 0});
        buf_add(rest, values);
        buf_byte(rest, '\n');
    }
    return comments;
}

/* The order of a map's keys does not count. */
static uint64_t digest(const struct config *node)
{
    uint64_t sum = hash_bytes(slice_of(node->text));
    for (size_t i = 0; i < node->items.len; i++)
        sum += digest(node->items.at[i]);
    return node->key ? hash_mix(digest(node->key), sum) : hash_mix(node->kind, sum);
}

static size_t hashes_in_values(const struct config *node)
{
    size_t count = slice_count_byte(slice_of(node->text), '#');
    for (size_t i = 0; i < node->items.len; i++)
        count += hashes_in_values(node->items.at[i]);
    return count;
}

static holder_vec holders_of(struct arena *arena, const struct config *root)
{
    holder_vec holders = {0};
    struct intern names = {.arena = arena};
    index_vec repeats = {0};
    for (size_t i = 0; i < root->items.len; i++) {
        const struct config *list = root->items.at[i], *key = list->key;
        VEC_PUSH(arena, holders, (struct holder){key->place.line, slice_of(key->text)});
        for (size_t j = 0; list->kind == CONFIG_LIST && j < list->items.len; j++) {
            const struct config *entry = list->items.at[j];
            const struct slice name =
                arena_printf(arena, "%s %llx", key->text, (unsigned long long)digest(entry));
            const uint32_t id = intern_borrow(&names, name);
            if (id == repeats.len)
                VEC_PUSH(arena, repeats, 0);
            VEC_PUSH(arena, holders,
                     (struct holder){entry->place.line,
                                     arena_printf(arena, "%s %u", name.ptr, repeats.at[id]++)});
        }
    }
    return holders;
}

/* Returns the notes by line of the new file. Those at index 0 have no line there. */
static struct notes *place_comments(struct arena *arena, comment_vec comments, holder_vec older,
                                    holder_vec newer, size_t lines)
{
    struct notes *notes = ARENA_NEW(arena, struct notes, lines + 1);
    struct intern names = {.arena = arena};
    for (size_t i = 0; i < newer.len; i++)
        intern_borrow(&names, newer.at[i].name);
    for (size_t i = 0, next = 0; i < comments.len; i++) {
        const struct comment *comment = &comments.at[i];
        while (next < older.len && older.at[next].line <= comment->line)
            next++;
        const size_t holder = comment->is_beside && next > 0 ? next - 1 : next;
        const uint32_t id = holder < older.len ? intern_find(&names, older.at[holder].name) : NONE;
        /* What opens the file stays there, in whatever order the keys were. */
        const uint32_t line = next == 0 ? 1 : id == NONE ? 0 : newer.at[id].line;
        const bool is_beside = comment->is_beside && line > 0;
        struct buf *out = is_beside ? &notes[line].beside : &notes[line].above;
        out->arena = arena;
        buf_text(out, is_beside ? "  " : "");
        buf_add(out, comment->text);
        buf_text(out, is_beside ? "" : "\n");
    }
    return notes;
}

bool comments_carry(struct arena *arena, struct slice before, struct slice *text)
{
    struct buf bare = {.arena = arena}, out = bare;
    const comment_vec comments = take_comments(before, &bare);
    const struct config *older, *stripped, *newer;
    struct error ignored;
    /* No value has changed without the comments, and every # that is left belongs to a value. */
    if (!config_parse(arena, "", before, &older, &ignored) ||
        !config_parse(arena, "", buf_slice(&bare), &stripped, &ignored) ||
        !config_parse(arena, "", *text, &newer, &ignored) || digest(older) != digest(stripped) ||
        slice_count_byte(buf_slice(&bare), '#') > hashes_in_values(older))
        return false;
    const struct notes *notes =
        place_comments(arena, comments, holders_of(arena, older), holders_of(arena, newer),
                       slice_count_byte(*text, '\n') + 1);
    const struct notes *here = notes + 1;
    for (struct slice line; slice_next_line(text, &line); here++) {
        buf_add(&out, buf_slice(&here->above));
        buf_add(&out, line);
        buf_add(&out, buf_slice(&here->beside));
        buf_byte(&out, '\n');
    }
    buf_add(&out, buf_slice(&notes[0].above));
    *text = buf_slice(&out);
    return true;
}
