/* The host's C compiler and its tools: which they are, and what identifies them in the cache. */
#ifndef TABULA_BASE_TOOLCHAIN_H
#define TABULA_BASE_TOOLCHAIN_H

#include <tabula/cache.h>

#include "process.h"

/* The file that a shell would run for `name`, or NULL. */
const char *tb_find_program(const char *name);

/* The words that start the C compiler: $CC, else the first that this machine has of the one that built Tabula, cc, gcc
 * and clang. */
TbWords tb_host_compiler(void);

#define TB_GET_A_COMPILER "install GCC or Clang (`sudo apt-get install gcc libc6-dev`), or name one in CC"

/* What to add to the message of a compiler that could not be started: how to get one. Otherwise it is empty. */
const char *tb_compiler_advice(const TbProcess *compiler);

/* As for the compiler: $OBJCOPY, else objcopy. */
TbWords tb_host_objcopy(void);

/* Adds a file's size and date, or that it is absent. */
void tb_key_add_stamp(TbKey *key, const char *path);

/* Adds each word, and the stamp of any program or file that it names. */
void tb_key_add_words(TbKey *key, TbWords words);

/* Adds the stamp of every file that a word such as -lz could mean to the linker. */
void tb_key_add_libraries(TbKey *key, TbWords words);

/* Adds Tabula's version, the compiler, assembler and linker, the variables that steer them, and the C library. */
void tb_key_add_toolchain(TbKey *key);

/* Whether CC, TABULA_CFLAGS or a variable brings in headers beyond Tabula's and the system's. */
bool tb_user_adds_headers(void);

#endif
