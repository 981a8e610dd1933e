/* The escape sequences of a terminal. */
#ifndef RENDER_COLOUR_H
#define RENDER_COLOUR_H

#define COLOUR_RESET "\033[0m"
#define COLOUR_BOLD "\033[1m"
#define COLOUR_DIM "\033[2m"
#define COLOUR_REVERSE "\033[7m"
#define COLOUR_RED "\033[31m"
#define COLOUR_GREEN "\033[32m"
#define COLOUR_YELLOW "\033[33m"
#define COLOUR_BLUE "\033[34m"
#define COLOUR_CYAN "\033[36m"
#endif
