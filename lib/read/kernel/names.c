/* Which words of a line are generated names, and what becomes of each. */
#include "read/kernel/cutter.h"

#include "base/syntax/scan.h"

/* What stands before the number in the names that Inductor makes inside a kernel. */
#define KERNEL_LOCALS                                                                              \
    "tmp _tmp tmp_acc x y z in_ptr out_ptr in_out_ptr ks arg local_buffer_data_ "                  \
    "buf_local_buffer_data_"

static bool is_number_part(char c)
{
    return is_digit(c) || c == '_';
}

static uint32_t word_id(struct cutter *cutter, struct slice name)
{
    const uint32_t id = intern_borrow(&cutter->names, name);
    if (id == cutter->words.len)
        VEC_PUSH(&cutter->builder.scratch, cutter->words, (struct word){NONE, 0, NONE});
    return id;
}

struct word *cutter_word(struct cutter *cutter, struct slice name)
{
    const uint32_t id = word_id(cutter, name);
    return &cutter->words.at[id];
}

/* A backward graph's arguments are named after nodes, with or without a number. The number of a
 * stream is its device. In a kernel, r0_1 is an index, but Triton's launcher knows r0_numel and
 * R0_BLOCK by name. */
static bool is_generated(const struct cutter *cutter, struct slice word)
{
    if (cutter->language == LANGUAGE_WRAPPER)
        return cutter->in_function && !slice_starts(word, "stream") &&
               !slice_starts(word, "raw_stream") &&
               (has_digit(word) || slice_ends(cutter->line, " = args"));
    const struct slice letters = slice_take(&word, is_not_digit);
    if (word.len > 0 && slice_is(letters, "r"))
        return slice_take(&word, is_number_part).len > 0 && word.len == 0;
    return word.len > 0 && slice_among(letters, KERNEL_LOCALS);
}

/* Only the numbers of a name are free. triton_poi_fused_add_0_xnumel also holds a kernel's name. */
static void put_stem(struct buf *out, struct slice name)
{
    const size_t start = out->len;
    if (slice_starts(name, "triton_") && slice_ends(name, "numel"))
        name = slice_from(name, name.len - strlen("xnumel"));
    for (size_t i = 0; i < name.len; i++)
        if (!is_digit(name.ptr[i]))
            buf_byte(out, name.ptr[i]);
    while (out->len > start && out->at[out->len - 1] == '_')
        out->len--;
}

static void add_input(struct cutter *cutter, struct slice name, struct slice stem)
{
    struct builder *builder = &cutter->builder;
    cutter_word(cutter, name)->node = (uint32_t)builder->scope->graph->nodes.len;
    builder_add_input(builder, name, name, builder_plain_form(builder, OP_INPUT, stem),
                      NO_ANNOTATION);
    VEC_PUSH(builder->arena, cutter->code->lines,
             (struct code_line){ACTION_INPUT, name, .kernel = NONE});
}

void cutter_declare_name(struct cutter *cutter, struct slice name, uint32_t line)
{
    cutter->builder.line = line;
    if (cutter_word(cutter, name)->node == NONE)
        add_input(cutter, name, SLICE(""));
}

static void put_hole(struct cutter *cutter, uint32_t node)
{
    VEC_PUSH(&cutter->builder.scratch, cutter->operands, node);
    buf_byte(&cutter->pattern, HOLE);
}

/* A line is the node of one name at most. The others, and any in a list, are inputs. */
static void declare(struct cutter *cutter, struct slice name, bool in_list)
{
    const uint32_t id = word_id(cutter, name);
    /* A parameter, or the counter of a loop, belongs to the block that follows. */
    cutter->words.at[id].block = cutter->language == LANGUAGE_CPP && cutter->brackets > 0
                                     ? (uint32_t)cutter->closed.len
                                     : VEC_LAST(cutter->blocks).block;
    if (!in_list && cutter->declared == NONE) {
        cutter->declared = id;
        buf_text(&cutter->pattern, MARK "=");
        put_stem(&cutter->pattern, name);
        buf_text(&cutter->pattern, MARK);
        return;
    }
    struct buf stem = {.arena = &cutter->builder.scratch};
    put_stem(&stem, name);
    add_input(cutter, name, buf_slice(&stem));
    put_hole(cutter, cutter->words.at[id].node);
}

static bool is_in_scope(const struct cutter *cutter, const struct word *word)
{
    return word->node != NONE &&
           (word->block >= cutter->closed.len || !cutter->closed.at[word->block]);
}

static void keep_word(struct cutter *cutter, struct slice word)
{
    cutter_word(cutter, word)->pinned = true;
    buf_add(&cutter->pattern, word);
}

/* False, with nothing added, if `name` is no variable here. */
static bool use(struct cutter *cutter, struct slice name)
{
    const uint32_t id = word_id(cutter, name);
    if (id == cutter->declared)
        buf_text(&cutter->pattern, MARK "=" MARK);
    else if (is_in_scope(cutter, &cutter->words.at[id]))
        put_hole(cutter, cutter->words.at[id].node);
    else
        return false;
    return true;
}

/* After a type: `auto tmp0`, `Vectorized<float> tmp0` or `float* in_ptr0`, but not `a * tmp0`. */
static bool declares_in_cpp(struct slice before)
{
    if (!slice_ends(before, " "))
        return false;
    before = slice_trim_right(before);
    if (slice_eat_suffix(&before, ">") || slice_eat_suffix(&before, "*") ||
        slice_eat_suffix(&before, "&"))
        return before.len > 0 && is_word(slice_end(before)[-1]);
    return before.len > 0 && is_word(slice_end(before)[-1]) && !slice_ends(before, "return") &&
           !slice_ends(before, "else");
}

static bool declares(const struct cutter *cutter, struct slice before, struct slice after)
{
    after = slice_trim_left(after);
    if (cutter->language == LANGUAGE_CPP)
        return !slice_starts(cutter->line, "#") && after.len > 0 &&
               strchr("=;,)[({", after.ptr[0]) && declares_in_cpp(before);
    const struct slice trimmed = slice_trim_right(before);
    if (cutter->in_def)
        return cutter->brackets == 1 &&
               (trimmed.len == 0 || slice_ends(trimmed, "(") || slice_ends(trimmed, ","));
    return cutter->targets_end && slice_end(before) < cutter->targets_end;
}

static bool is_keyword_argument(const struct cutter *cutter, struct slice after)
{
    after = slice_trim_left(after);
    return cutter->language != LANGUAGE_CPP && cutter->brackets > 0 && slice_starts(after, "=") &&
           !slice_starts(after, "==");
}

static bool is_member(struct slice before)
{
    before = slice_trim_right(before);
    const int last = before.len > 0 ? slice_end(before)[-1] : 0;
    return last == '.' || (last == ':' && slice_ends(before, "::")) ||
           (last == '>' && slice_ends(before, "->"));
}

static bool launch(struct cutter *cutter, struct slice word, struct slice after)
{
    const uint32_t kernel = cutter_word(cutter, word)->kernel;
    if (kernel == NONE || cutter->kernel != NONE || cutter->in_def ||
        !(slice_starts(after, "(") || slice_starts(after, ".run(")))
        return false;
    cutter->kernel = kernel;
    buf_text(&cutter->pattern, MARK "@" MARK);
    return true;
}

void names_cut_word(struct cutter *cutter, struct slice word)
{
    const struct slice before = slice_between(cutter->line.ptr, word.ptr),
                       after = slice_between(slice_end(word), slice_end(cutter->line));
    const bool member = is_member(before);
    if (is_digit(word.ptr[0]) || (member && cutter->language == LANGUAGE_WRAPPER)) {
        buf_add(&cutter->pattern, word);
    } else if (member || is_keyword_argument(cutter, after) || slice_starts(after, "'") ||
               slice_starts(after, "\"")) {
        keep_word(cutter, word);
    } else if (!use(cutter, word) && !launch(cutter, word, after)) {
        if (cutter_word(cutter, word)->kernel == NONE && is_generated(cutter, word) &&
            declares(cutter, before, after))
            declare(cutter, word,
                    cutter->language != LANGUAGE_CPP &&
                        (before.len > 0 || !slice_starts(after, " =")));
        else
            keep_word(cutter, word);
    }
}

/* With `renames`, the variables in `text` are holes; else they are pinned. */
static void cut_text(struct cutter *cutter, struct slice text, bool renames)
{
    while (text.len > 0) {
        buf_add(&cutter->pattern, slice_take(&text, is_not_word));
        const struct slice word = slice_take_word(&text, false);
        if (word.len > 0 && !(renames && use(cutter, word)))
            keep_word(cutter, word);
    }
}

void names_keep_text(struct cutter *cutter, struct slice text)
{
    cut_text(cutter, text, false);
}

/* The messages of Inductor's own checks quote the expression that is checked. */
static bool quotes_code(const struct cutter *cutter, struct slice inside)
{
    return cutter->language == LANGUAGE_WRAPPER ? slice_starts(cutter->line, "raise RuntimeError(")
                                                : slice_starts(inside, "index out of bounds: ");
}

/* Of the Triton installation. Any other key may be a constant of a user's kernel. */
static bool is_hash(struct slice key, struct slice inside)
{
    return slice_is(key, "'backend_hash'") &&
           slice_is(slice_between(slice_end(key), inside.ptr), ": '");
}

/* Triton's metadata names the kernel and its parameters: 'signature': {'in_ptr0': '*fp32'}. */
static bool cut_metadata(struct cutter *cutter, struct slice name, struct slice after)
{
    if (is_hash(cutter->last_string, name))
        return true;
    if (!is_identifier(name))
        return false;
    if (use(cutter, name))
        return true;
    const bool is_parameter = is_generated(cutter, name) &&
                              (slice_contains(name, "_ptr") || slice_starts(name, "ks")) &&
                              slice_starts(after, ": '");
    if (is_parameter)
        declare(cutter, name, true);
    return is_parameter;
}

/* In the wrapper only an f-string reads a name. A plain 'aten.relu' must not pin the argument relu.
 */
static bool may_name_variables(const struct cutter *cutter, struct slice inside)
{
    return cutter->language != LANGUAGE_WRAPPER || has_digit(inside) || slice_contains(inside, "{");
}

void names_cut_string(struct cutter *cutter, struct slice string)
{
    const struct slice inside = {string.ptr + 1, string.len - 2},
                       after = slice_between(slice_end(string), slice_end(cutter->line));
    buf_byte(&cutter->pattern, string.ptr[0]);
    if (cutter->in_decorator && cut_metadata(cutter, inside, after))
        buf_text(&cutter->pattern, MARK MARK);
    else if (may_name_variables(cutter, inside))
        cut_text(cutter, inside, quotes_code(cutter, inside));
    else
        buf_add(&cutter->pattern, inside);
    buf_byte(&cutter->pattern, string.ptr[0]);
    cutter->last_string = string;
}
