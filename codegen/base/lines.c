/* Puts a line of a spec, or of one of its modules, into words. */
#include "base.h"

typedef struct {
    const char *file, *name;
} Module;

static TB_LIST(Module) modules;

void tb_name_module(const char *file, const char *name) { TB_PUSH(modules, (Module){file, name}); }

const char *tb_module_of(TbLocation location) {
    TB_EACH(module, modules)
        if (module.file == location.file) return module.name;
    return NULL;
}

const char *tb_line_text(TbLocation location) {
    const char *module = tb_module_of(location);
    if (!module && modules.count) module = "the spec";
    return module ? tb_format("line %d of %s", location.line, module) : tb_format("line %d", location.line);
}
