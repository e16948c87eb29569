/* Messages for failures. */
#include <tabula/status.h>

#include <stdarg.h>
#include <stdio.h>

void tb_error_set(TbError *error, const char *format, ...) {
    TbError fresh;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(fresh.message, sizeof fresh.message, format, arguments);
    va_end(arguments);
    *error = fresh;
}
