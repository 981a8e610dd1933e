/* What all views of a run say alike: places, times, functions, and lines with a label in front.
 * Here and in the other headers of this folder, text that is added or returned is unescaped. */
#ifndef EXPLAIN_WORDS_H
#define EXPLAIN_WORDS_H
#include "base/render/sheet.h"
#include "runs/diagnose/problems.h"

/* The rows that a report may fill to fit a small terminal, and the indentation of a label. */
enum { SCREEN_ROWS = 23, LABEL_INDENT = 3 };
/* A shorter time would read as 0.00 s. */
#define LEAST_SECONDS 0.005

/* "stdin" for "-". */
const char *input_name(const char *path);
/* A line of an input, for place_text. */
struct user_line input_line(const char *path, uint32_t line);
/* "model.py:12" without folders, between `before` and `after`. Nothing at all for line 0. */
const char *place_text(struct arena *arena, const char *before, struct user_line at,
                       const char *after);
/* That place, `separator` and `text`; without a line, only `text`. */
struct slice after_place(struct arena *arena, struct user_line at, const char *separator,
                         struct slice text);
/* "0.04 s", "12.3 s", "25 min"; empty if negative. It is also a C string. */
struct slice seconds_text(struct arena *arena, double seconds);
/* Without the middle of a long one. */
struct slice short_reason(struct arena *arena, struct slice reason);
/* "step (a.py:4)", or "step (after a.py:7)" for its rest after a break. */
const char *compile_title(struct arena *arena, const struct frame_compile *compile);
/* "step (a.py:4)", or "frame 0"; it may be empty. */
const char *frame_title(struct arena *arena, const struct frame *frame);

/* What a failed compile came to, in each place that says it. */
struct result_words {
    const char *of_function, *of_break; /* to follow a title; the second may be NULL */
    const char *badge, *news;
};

extern const struct result_words result_words[COMPILE_RESULTS];

/* Whether --kind or --source is given. They select guards, and so hide what is no recompile. */
bool asks_for_guards(const struct guard_filter *filter);

/* Starts a line with "3× " and a title. */
void counted_line(struct sheet *sheet, size_t count, enum style style, struct slice title);
/* Starts a line with a label, for text to flow after it. */
void label_line(struct sheet *sheet, size_t indent, const char *label);
/* A label and its wrapped text; nothing if the text is empty. */
void labelled_line(struct sheet *sheet, size_t indent, const char *label, struct slice text);
/* The same for code or a command, which is there to be copied and so does not wrap. */
void labelled_code(struct sheet *sheet, size_t indent, const char *label, struct slice code);
/* What is left of the last line, less `reserved` columns. */
size_t room_left(const struct sheet *sheet, size_t reserved);
/* Ends the line with `text`, which wraps if `whole` and is clipped otherwise. */
void put_fitted(struct sheet *sheet, enum style style, struct slice text, bool whole);

/* shorten.c: fits a line into its columns by dropping the start of a long source, so that its value
 * stays. */

/* Drops as few as will do of the names that its sources share with the start of `above`: "….keys:
 * size [1] → [2]". */
struct slice shorten_common(struct arena *arena, struct slice text, struct slice above,
                            size_t columns);
/* Drops as few of the leading names of `source` as will do, and never the last one. */
struct slice shorten_source(struct arena *arena, struct slice text, struct slice source,
                            size_t columns);
/* Flows `text` into the last line, shortened against `above`, with its count if it repeats. */
void shorten_put(struct sheet *sheet, struct slice text, struct slice above, uint32_t repeats);
#endif
