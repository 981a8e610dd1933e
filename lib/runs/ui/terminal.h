/* Runs the browser on the terminal. It is the only user of curses. */
#ifndef UI_TERMINAL_H
#define UI_TERMINAL_H
#include "runs/diagnose/findings.h"
#include "runs/follow/follow.h"

struct browsing {
    const struct guard_filter *filter;
    bool colour;
    const struct findings *findings;
    /* In place of those, inputs to read on until they fail or `stops` says so. The caller then
     * handles SIGINT. */
    struct follow *follow;
    bool (*stops)(const struct follow *);
};

/* Keys come from /dev/tty, so a log can be piped in. False, with nothing written, if stdout is no
 * terminal that can do it, or in a build without curses. */
bool terminal_browse(struct browsing browsing);
#endif
