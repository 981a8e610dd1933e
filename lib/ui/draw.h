/* Draws the list, the tree and the detail, for the screen in panes.c. */
#ifndef UI_DRAW_H
#define UI_DRAW_H
#include "ui/browser.h"

void draw_panes(struct browser *browser, struct sheet *sheet);
#endif
