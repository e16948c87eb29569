/* How the runtime reports failure: a status, which is also the program's exit status, and a message for the user. */
#ifndef TABULA_STATUS_H
#define TABULA_STATUS_H

typedef enum {
    TB_OK = 0,
    TB_CHECK_FAILED = 1,
    TB_BAD_INPUT = 2,   /* usage, a spec or a file */
    TB_NO_RESOURCE = 3, /* the device, memory or the disk */
    TB_DIVERGED = 4,
} TbStatus;

/* A function that takes one of these writes it only when it fails. */
typedef struct {
    char message[4096];
} TbError;

/* Sets the message. The arguments may include the old message. */
void tb_error_set(TbError *error, const char *format, ...) __attribute__((format(printf, 2, 3)));

/* Sets the message and gives `status`, as in `return TB_ERROR(error, TB_BAD_INPUT, "no %s", name)`. */
#define TB_ERROR(error, status, ...) (tb_error_set((error), __VA_ARGS__), (status))

/* Returns from the enclosing function if `call` fails. */
#define TB_TRY(call)                            \
    do {                                        \
        TbStatus tb_tried = (call);             \
        if (tb_tried != TB_OK) return tb_tried; \
    } while (0)

#endif
