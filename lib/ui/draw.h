/* Draws the list, the tree and the detail, for the screen in panes.c. */
#ifndef UI_DRAW_H
#define UI_DRAW_H
#include "ui/browser.h"

/* A rule across the screen, with a note at its right end. */
void draw_heading(struct sheet *sheet, struct slice title, bool focused, struct slice note);
void draw_panes(struct browser *browser, struct sheet *sheet);
#endif
