#include "golden/review.h"

#include "golden/accept.h"
#include "golden/summary.h"
#include "render/style.h"

#include <unistd.h>

enum { NEW_TEXT_LINES = 20 };

static const char help[] = "y - accept this golden\n"
                           "n - skip it\n"
                           "a - accept it and all the others with this same edit\n"
                           "d - skip it and all the others with this same edit\n"
                           "q - quit; write what has been accepted so far\n"
                           "? - show this help\n";

struct review {
    struct batch *batch;
    FILE *answers, *out;
    const struct report_options *options;
    bool *undecided; /* by golden */
    size_t decided, total;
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

/* All the goldens that were only renamed have one edit. */
static struct golden *next_alike(const struct review *review, struct golden *golden)
{
    if (golden->verdict != VERDICT_EQUAL)
        return golden->next_alike;
    const struct golden *end = review->batch->goldens.at + review->batch->goldens.len;
    while (++golden < end)
        if (golden->verdict == VERDICT_EQUAL)
            return golden;
    return NULL;
}

static void decide(struct review *review, struct golden *golden, bool accept, bool all_alike)
{
    for (; golden; golden = all_alike ? next_alike(review, golden) : NULL) {
        bool *undecided = &review->undecided[golden - review->batch->goldens.at];
        if (!*undecided)
            continue;
        *undecided = false;
        review->decided++;
        golden->outcome = accept ? OUTCOME_CHOSEN : OUTCOME_NONE;
    }
}

static char read_answer(const struct review *review)
{
    fflush(review->out);
    int answer = 0, c = 0;
    while ((c = fgetc(review->answers)) != EOF && c != '\n')
        answer = answer || is_blank((char)c) ? answer : c;
    /* A terminal has echoed the end of the line. */
    if (c == EOF || !isatty(fileno(review->answers)))
        fputc('\n', review->out);
    if (answer == 0)
        return c == EOF ? 'q' : '?';
    return (char)(is_upper((char)answer) ? answer - 'A' + 'a' : answer);
}

static char ask(const struct review *review, struct golden *golden)
{
    size_t alike = 0;
    for (struct golden *other = golden; (other = next_alike(review, other));)
        alike += review->undecided[other - review->batch->goldens.at];
    for (;;) {
        char prompt[128], more[64] = "";
        if (alike > 0)
            snprintf(more, sizeof more, " (%zu more with this same edit)", alike);
        snprintf(prompt, sizeof prompt, "(%zu/%zu) Accept%s [y,n,a,d,q,?]? ", review->decided + 1,
                 review->total, more);
        style_write(review->out, review->options->colour, STYLE_PROMPT, slice_of(prompt));
        const char answer = read_answer(review);
        if (strchr("ynadq", answer))
            return answer;
        fputs(help, review->out);
    }
}

void batch_review(struct batch *batch, bool only_equal, FILE *answers, FILE *out,
                  const struct report_options *options)
{
    struct review review = {batch, answers, out, options,
                            ARENA_NEW(&batch->arena, bool, batch->goldens.len)};
    for (size_t i = 0; i < batch->goldens.len; i++) {
        const struct golden *golden = &batch->goldens.at[i];
        review.undecided[i] =
            batch_may_accept(batch, golden) && (!only_equal || golden_is_equal(golden));
        review.total += review.undecided[i];
    }
    for (size_t i = 0; i < batch->goldens.len; i++) {
        struct golden *golden = &batch->goldens.at[i];
        if (!review.undecided[i])
            continue;
        golden_report_line(out, golden, options);
        if (golden_has_diff(golden))
            golden_report_diff(out, golden, options);
        else if (golden->verdict == VERDICT_MISSING)
            show_new_text(&review, golden);
        const char answer = ask(&review, golden);
        fputc('\n', out);
        if (answer == 'q')
            return;
        decide(&review, golden, answer == 'y' || answer == 'a', answer == 'a' || answer == 'd');
    }
}
