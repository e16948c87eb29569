/* Enough of raylib's names for an environment to compile, and to train with no window.
 *
 * Code that only draws is never linked, so a function that returns nothing or an int need not even be declared. Those
 * that training may reach do nothing here, or compute what raylib's do. To reach any other is an error that names it.
 */
#ifndef TABULA_RAYLIB_H
#define TABULA_RAYLIB_H

#include <math.h>
#include <stdarg.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>

#define RAYLIB_H
#ifndef PI
#define PI 3.14159265358979323846f
#endif
#ifndef DEG2RAD
#define DEG2RAD (PI / 180.0f)
#endif
#ifndef RAD2DEG
#define RAD2DEG (180.0f / PI)
#endif
#define CLITERAL(type) (type)
#define RL_MALLOC malloc
#define RL_CALLOC calloc
#define RL_REALLOC realloc
#define RL_FREE free

// clang-format off
typedef struct Vector2 { float x, y; } Vector2;
typedef struct Vector3 { float x, y, z; } Vector3;
typedef struct Vector4 { float x, y, z, w; } Vector4, Quaternion;
typedef struct Matrix { float m0, m4, m8, m12, m1, m5, m9, m13, m2, m6, m10, m14, m3, m7, m11, m15; } Matrix;
typedef struct Color { unsigned char r, g, b, a; } Color;
typedef struct Rectangle { float x, y, width, height; } Rectangle;
typedef struct Ray { Vector3 position, direction; } Ray;
typedef struct RayCollision { bool hit; float distance; Vector3 point, normal; } RayCollision;
typedef struct BoundingBox { Vector3 min, max; } BoundingBox;
typedef struct Transform { Vector3 translation; Quaternion rotation; Vector3 scale; } Transform;
typedef struct Camera2D { Vector2 offset, target; float rotation, zoom; } Camera2D;
typedef struct Camera3D { Vector3 position, target, up; float fovy; int projection; } Camera3D, Camera;
typedef struct Image { void *data; int width, height, mipmaps, format; } Image;
typedef struct Texture { unsigned id; int width, height, mipmaps, format; } Texture, Texture2D, TextureCubemap;
typedef struct RenderTexture { unsigned id; Texture texture, depth; } RenderTexture, RenderTexture2D;
typedef struct GlyphInfo { int value, offsetX, offsetY, advanceX; Image image; } GlyphInfo;
typedef struct Font { int baseSize, glyphCount, glyphPadding; Texture texture; Rectangle *recs; GlyphInfo *glyphs; } Font;
typedef struct Shader { unsigned id; int *locs; } Shader;
typedef struct MaterialMap { Texture texture; Color color; float value; } MaterialMap;
typedef struct Material { Shader shader; MaterialMap *maps; float params[4]; } Material;
typedef struct BoneInfo { char name[32]; int parent; } BoneInfo;
typedef struct Sound { unsigned frameCount; } Sound;
typedef struct Music { unsigned frameCount; bool looping; } Music;
typedef struct Mesh {
    int vertexCount, triangleCount;
    float *vertices, *texcoords, *texcoords2, *normals, *tangents;
    unsigned char *colors;
    unsigned short *indices;
    unsigned vaoId, *vboId;
} Mesh;
typedef struct Model {
    Matrix transform;
    int meshCount, materialCount, boneCount, *meshMaterial;
    Mesh *meshes;
    Material *materials;
    BoneInfo *bones;
    Transform *bindPose;
} Model;
typedef struct ModelAnimation {
    int boneCount, frameCount;
    BoneInfo *bones;
    Transform **framePoses;
    char name[32];
} ModelAnimation;
// clang-format on

#include "raylib_constants.h"

/* There is no window, nothing is ever pressed, and no time passes. */
#define InitWindow(...) ((void)0)
#define CloseWindow(...) ((void)0)
#define SetConfigFlags(...) ((void)0)
#define SetTargetFPS(...) ((void)0)
#define SetTraceLogLevel(...) ((void)0)
#define TraceLog(...) ((void)0)
#define CloseAudioDevice(...) ((void)0)
#define UnloadFont(...) ((void)0)
#define UnloadImage(...) ((void)0)
#define UnloadMaterial(...) ((void)0)
#define UnloadMesh(...) ((void)0)
#define UnloadModel(...) ((void)0)
#define UnloadModelAnimations(...) ((void)0)
#define UnloadRenderTexture(...) ((void)0)
#define UnloadShader(...) ((void)0)
#define UnloadSound(...) ((void)0)
#define UnloadTexture(...) ((void)0)
#define IsWindowReady(...) false
#define WindowShouldClose(...) false
#define IsKeyDown(...) false
#define IsKeyPressed(...) false
#define IsKeyReleased(...) false
#define IsMouseButtonDown(...) false
#define IsMouseButtonPressed(...) false
#define IsMouseButtonReleased(...) false
#define IsGamepadAvailable(...) false
#define GetTime() 0.0
#define GetFrameTime() 0.0f
#define LoadTexture(...) ((Texture){0})

static inline int GetRandomValue(int a, int b) { return (a < b ? a : b) + rand() % (abs(b - a) + 1); }
static inline void SetRandomSeed(unsigned seed) { srand(seed); }

static inline bool FileExists(const char *path) {
    FILE *file = fopen(path, "rb");
    return file && fclose(file) == 0;
}

/* The last few results stay valid. */
static inline const char *TextFormat(const char *format, ...) {
    static _Thread_local char texts[4][1024];
    static _Thread_local unsigned used;
    char *text = texts[used++ % 4];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof *texts, format, arguments);
    va_end(arguments);
    return text;
}

static inline bool CheckCollisionRecs(Rectangle a, Rectangle b) {
    return a.x < b.x + b.width && b.x < a.x + a.width && a.y < b.y + b.height && b.y < a.y + a.height;
}

static inline bool CheckCollisionPointRec(Vector2 point, Rectangle box) {
    return point.x >= box.x && point.x < box.x + box.width && point.y >= box.y && point.y < box.y + box.height;
}

static inline bool CheckCollisionCircles(Vector2 a, float a_radius, Vector2 b, float b_radius) {
    return (a.x - b.x) * (a.x - b.x) + (a.y - b.y) * (a.y - b.y) <= (a_radius + b_radius) * (a_radius + b_radius);
}

/* Declared only, for the types of their results. */
float GetMouseWheelMove(), GetGamepadAxisMovement();
Vector2 GetMousePosition(), GetMouseDelta(), GetScreenToWorld2D(), GetWorldToScreen(), GetWorldToScreen2D(),
    MeasureTextEx(), GetSplinePointLinear(), GetSplinePointBezierQuad(), GetSplinePointBezierCubic(),
    GetSplinePointCatmullRom();
Color Fade(), ColorAlpha(), ColorBrightness(), ColorFromHSV(), ColorLerp(), ColorTint(), GetColor(), GetImageColor(),
    *LoadImageColors();
Ray GetMouseRay(), GetScreenToWorldRay();
RayCollision GetRayCollisionBox(), GetRayCollisionSphere(), GetRayCollisionQuad();
Rectangle GetCollisionRec();
BoundingBox GetModelBoundingBox(), GetMeshBoundingBox();
Matrix GetCameraMatrix();
Image LoadImage(), LoadImageFromTexture(), LoadImageFromScreen(), GenImageColor(), GenImageChecked(),
    GenImagePerlinNoise(), ImageCopy(), ImageFromImage();
Texture LoadTextureFromImage(), LoadTextureCubemap();
RenderTexture LoadRenderTexture();
Font GetFontDefault(), LoadFont(), LoadFontEx();
Shader LoadShader(), LoadShaderFromMemory();
Material LoadMaterialDefault();
Mesh GenMeshCube(), GenMeshPlane(), GenMeshSphere(), GenMeshCylinder(), GenMeshCone(), GenMeshHeightmap();
Model LoadModel(), LoadModelFromMesh();
ModelAnimation *LoadModelAnimations();
Sound LoadSound();
Music LoadMusicStream();

#endif
