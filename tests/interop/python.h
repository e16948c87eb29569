/* What the Gymnasium tests share. */
#ifndef TABULA_TEST_INTEROP_PYTHON_H
#define TABULA_TEST_INTEROP_PYTHON_H

#include <stdlib.h>

#include "support/harness.h"

/* Has Tabula use a Python with Gymnasium, which leaves no bytecode in the checkout; or skips the test. */
static inline void need_gymnasium(void) {
    static const char *python;
    if (!python) python = tb_test_python("gymnasium");
    setenv("TABULA_PYTHON", python, 1);
    setenv("PYTHONDONTWRITEBYTECODE", "1", 1);
}

#endif
