/* A Lua interpreter that needs no package, so that build.lua can run the tests in a copy of a built checkout. */
#include <lauxlib.h>
#include <lualib.h>
#include <stdio.h>

int main(int argc, char **argv) {
    if (argc < 2) {
        fputs("usage: lua SCRIPT [ARGUMENT...]\n", stderr);
        return 2;
    }
    lua_State *state = luaL_newstate();
    if (!state) return 3;
    luaL_openlibs(state);
    lua_newtable(state);
    for (int i = 0; i < argc; i++) {
        lua_pushstring(state, argv[i]);
        lua_rawseti(state, -2, i - 1);
    }
    lua_setglobal(state, "arg");
    int failed = luaL_dofile(state, argv[1]);
    if (failed) fprintf(stderr, "lua: %s\n", lua_tostring(state, -1));
    lua_close(state);
    return failed;
}
