/* What a terminal can show, and a frame of lines on stdout that is drawn over and over.
 *
 * Between draws the cursor rests on an empty line above the frame. So what others print there is kept, and a terminal
 * that is resized can wrap the frame as it likes. No mode of the terminal outlasts a call. */
#ifndef TABULA_RUNTIME_BASE_TERMINAL_H
#define TABULA_RUNTIME_BASE_TERMINAL_H

#include <stdbool.h>
#include <stdio.h>

typedef struct {
    bool live; /* it can be drawn over, and this process is in its foreground */
    bool colour, unicode;
    int columns, rows;
} TbTerminal;

/* As it is now. */
TbTerminal tb_terminal_of(int file);

/* Replaces the frame. Each of the lines ends in a newline, and they are fewer than the terminal's rows. A frame that
 * `stays` becomes ordinary output. Any other is erased if the process exits, crashes or is suspended. */
void tb_frame_draw(const char *lines, bool stays);

/* For before a message. It is safe in a signal handler. */
void tb_frame_erase(void);

/* Writes a user's text, with '?' for each control code. */
void tb_put_printable(const char *text, FILE *stream);

/* For text whose width must be known: the byte if it is printable ASCII, and otherwise '?'. */
static inline char tb_one_column(char byte) { return byte >= ' ' && byte <= '~' ? byte : '?'; }

#endif
