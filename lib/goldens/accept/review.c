/* Asks which goldens to accept, one edit at a time. */
#include "goldens/accept/accept.h"

#include "base/render/style.h"

#include <unistd.h>

enum { NEW_TEXT_LINES = 20 };

static const char help[] = "y - approve this, in every golden that has it\n"
                           "n - skip every golden that has it\n"
                           "q - quit; write the goldens whose edits have all been approved\n"
                           "? - show this help\n";

/* One question: a group, a missing golden, all the proved goldens, or all the equal ones. */
struct question {
    const struct edit_group *group; /* or NULL */
    index_vec goldens;
};

struct review {
    struct batch *batch;
    FILE *answers, *out;
    const struct report_options *options;
    struct edit_groups groups;
    VEC(struct question) questions;
    uint32_t *unanswered; /* by golden: its questions still to approve; NONE once it is skipped */
};

static void show_new_text(const struct review *review, const struct golden *golden)
{
    struct source source;
    struct error err;
    struct slice rest = golden_source(golden, ACTUAL, &source, &err) ? source.text : SLICE(""),
                 line;
    fputc('\n', review->out);
    for (size_t i = 0;
         (review->options->expand || i < NEW_TEXT_LINES) && slice_next_line(&rest, &line); i++) {
        style_write(review->out, review->options->colour, STYLE_GOOD, SLICE("+ "));
        style_write(review->out, review->options->colour, STYLE_GOOD, line);
        fputc('\n', review->out);
    }
    fputs(rest.len ? "  … (--expand shows the rest)\n" : "", review->out);
    source_close(&source);
}

/* The first letter of a known answer, else '?'. Any other word, such as "abort", must not pass for
 * its first letter. */
static char read_answer(const struct review *review)
{
    fflush(review->out);
    struct buf answer = {.arena = &review->batch->arena};
    int c = 0;
    while ((c = fgetc(review->answers)) != EOF && c != '\n')
        buf_byte(&answer, (char)(is_upper((char)c) ? c - 'A' + 'a' : c == '\r' ? ' ' : c));
    /* A terminal has echoed the end of the line. */
    if (c == EOF || !isatty(fileno(review->answers)))
        fputc('\n', review->out);
    const struct slice word = slice_trim(buf_slice(&answer));
    if (word.len == 0)
        return c == EOF ? 'q' : '?';
    return (char)(slice_among(word, "y yes n no a all d q quit") ? word.ptr[0] : '?');
}

/* As in `git add -p`, a and d answer for all the like. */
static char ask(const struct review *review, size_t index, size_t open)
{
    struct buf prompt = {.arena = &review->batch->arena};
    buf_printf(&prompt, "(%zu/%zu) Accept", index + 1, review->questions.len);
    if (open > 1)
        buf_printf(&prompt, " in %zu goldens", open);
    buf_text(&prompt, " [y,n,q,?]? ");
    for (;;) {
        style_write(review->out, review->options->colour, STYLE_PROMPT, buf_slice(&prompt));
        const char answer = read_answer(review);
        if (strchr("ynadq", answer))
            return (char)(answer == 'a' ? 'y' : answer == 'd' ? 'n' : answer);
        fputs(help, review->out);
    }
}

static void add_question(struct review *review, const struct edit_group *group, index_vec goldens)
{
    if (goldens.len > 0)
        VEC_PUSH(&review->batch->arena, review->questions, (struct question){group, goldens});
    for (size_t i = 0; i < goldens.len; i++)
        review->unanswered[goldens.at[i]]++;
}

/* An edit that is marked harmless is still asked about, unless its whole golden is proved. */
static bool is_asked_by_edit(const struct batch *batch, const struct golden *golden)
{
    return batch_may_accept(batch, golden, ACCEPT_ALL) && !golden->is_proved;
}

static void plan_questions(struct review *review, enum accept_scope scope)
{
    struct batch *batch = review->batch;
    if (scope == ACCEPT_ALL)
        review->groups = edit_groups_of(&batch->arena, batch, is_asked_by_edit);
    for (size_t i = 0; i < review->groups.list.len; i++)
        add_question(review, &review->groups.list.at[i], review->groups.list.at[i].goldens);
    index_vec proved = {0}, equal = {0};
    for (uint32_t i = 0; i < batch->goldens.len; i++) {
        const struct golden *golden = &batch->goldens.at[i];
        index_vec alone = {0};
        if (!batch_may_accept(batch, golden, scope))
            continue;
        if (golden->is_proved)
            VEC_PUSH(&batch->arena, proved, i);
        else if (golden_is_equal(golden))
            VEC_PUSH(&batch->arena, equal, i);
        else if (golden->verdict == VERDICT_MISSING)
            VEC_PUSH(&batch->arena, alone, i);
        add_question(review, NULL, alone);
    }
    add_question(review, NULL, proved);
    add_question(review, NULL, equal);
}

static void show(const struct review *review, const struct question *question)
{
    struct document document = {review->out, &text_writer, review->options->colour,
                                review->options->width};
    if (question->group) {
        edit_group_report(&document, review->batch, &review->groups, question->group,
                          review->options);
        return;
    }
    for (size_t i = 0; i < question->goldens.len; i++) {
        const struct golden *golden = &review->batch->goldens.at[question->goldens.at[i]];
        golden_report_line(&document, golden);
        if (golden->verdict == VERDICT_MISSING)
            show_new_text(review, golden);
        else if (golden->is_proved && (review->options->expand || question->goldens.len == 1))
            golden_report_diff(&document, golden, review->options);
    }
}

static void decide(struct review *review, const index_vec *goldens, bool approved)
{
    for (size_t i = 0; i < goldens->len; i++) {
        uint32_t *unanswered = &review->unanswered[goldens->at[i]];
        if (!approved)
            *unanswered = NONE;
        else if (*unanswered != NONE && --*unanswered == 0)
            review->batch->goldens.at[goldens->at[i]].outcome = OUTCOME_CHOSEN;
    }
}

void batch_review(struct batch *batch, enum accept_scope scope, FILE *answers, FILE *out,
                  const struct report_options *options)
{
    struct review review = {batch, answers, out, options,
                            .unanswered = ARENA_NEW(&batch->arena, uint32_t, batch->goldens.len)};
    plan_questions(&review, scope);
    batch_choose_passing_variants(batch);
    for (size_t i = 0; i < review.questions.len; i++) {
        const struct question *question = &review.questions.at[i];
        size_t open = 0;
        for (size_t k = 0; k < question->goldens.len; k++)
            open += review.unanswered[question->goldens.at[k]] != NONE;
        if (open == 0)
            continue;
        show(&review, question);
        const char answer = ask(&review, i, open);
        fputc('\n', out);
        if (answer == 'q')
            return;
        decide(&review, &question->goldens, answer == 'y');
    }
}

void batch_report_after_review(struct document *document, const struct batch *batch)
{
    VEC_EACH (const struct golden, golden, batch->goldens)
        if (golden_fails(golden) || golden->outcome != OUTCOME_NONE)
            golden_report_line(document, golden);
    batch_report_summary(document, batch);
}
