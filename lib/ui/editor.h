/* Finds the source file of what is under the cursor. */
#ifndef UI_EDITOR_H
#define UI_EDITOR_H
#include "ui/browser.h"

/* Asks for the editor at the source line of the guard or failure under the cursor. */
void browser_edit(struct browser *browser);
#endif
