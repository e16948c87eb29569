/* Fills the buffers that come from files: a dataset's arrays, and the weights that layers start from. */
#ifndef TABULA_RUNTIME_SESSION_FILE_BUFFERS_H
#define TABULA_RUNTIME_SESSION_FILE_BUFFERS_H

#include "session.h"

/* It reads only the files that such a session needs, and refuses one that is not as it was at the build. */
TbStatus tb_fill_from_files(TbSession *session, const TbSessionOptions *options, TbError *error);

#endif
