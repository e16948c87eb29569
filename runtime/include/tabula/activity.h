/* Says on stderr that something slow is under way: with a spinner and a clock on a terminal, or else in a line. */
#ifndef TABULA_ACTIVITY_H
#define TABULA_ACTIVITY_H

/* As in tb_activity_begin("compiling %s", name). Until the end, print nothing, do not fork, and begin no other. */
void tb_activity_begin(const char *format, ...) __attribute__((format(printf, 1, 2)));

/* It does nothing if none has begun. */
void tb_activity_end(void);

#endif
