/* raylib's arithmetic on vectors, which a simulation may use. The rest is declared only, as in raylib.h. */
#ifndef TABULA_RAYMATH_H
#define TABULA_RAYMATH_H

#include "raylib.h"

#ifndef EPSILON
#define EPSILON 0.000001f
#endif

static inline float Clamp(float x, float least, float most) { return x > most ? most : x < least ? least : x; }
static inline float Lerp(float a, float b, float t) { return a + t * (b - a); }

/* EACH(f) lists f of each of the type's components, and DOT is the dot product of a and b. */
#define TB_VECTOR_MATH(V, EACH, DOT)                                                                 \
    static inline V V##Zero(void) { return (V){0}; }                                                 \
    static inline V V##Add(V a, V b) { return (V){EACH(TB_SUM)}; }                                   \
    static inline V V##Scale(V a, float scale) { return (V){EACH(TB_SCALED)}; }                      \
    static inline V V##Negate(V a) { return V##Scale(a, -1); }                                       \
    static inline V V##Subtract(V a, V b) { return V##Add(a, V##Negate(b)); }                        \
    static inline V V##Multiply(V a, V b) { return (V){EACH(TB_PRODUCT)}; }                          \
    static inline V V##Lerp(V a, V b, float t) { return V##Add(a, V##Scale(V##Subtract(b, a), t)); } \
    static inline float V##DotProduct(V a, V b) { return DOT; }                                      \
    static inline float V##LengthSqr(V a) { return V##DotProduct(a, a); }                            \
    static inline float V##Length(V a) { return sqrtf(V##LengthSqr(a)); }                            \
    static inline float V##DistanceSqr(V a, V b) { return V##LengthSqr(V##Subtract(a, b)); }         \
    static inline float V##Distance(V a, V b) { return V##Length(V##Subtract(a, b)); }               \
    static inline V V##Normalize(V a) { return V##Length(a) > 0 ? V##Scale(a, 1 / V##Length(a)) : a; }
#define TB_SUM(axis) (a.axis + b.axis)
#define TB_PRODUCT(axis) (a.axis * b.axis)
#define TB_SCALED(axis) (a.axis * scale)
#define TB_XY(f) f(x), f(y)
#define TB_XYZ(f) f(x), f(y), f(z)

TB_VECTOR_MATH(Vector2, TB_XY, TB_PRODUCT(x) + TB_PRODUCT(y))
TB_VECTOR_MATH(Vector3, TB_XYZ, TB_PRODUCT(x) + TB_PRODUCT(y) + TB_PRODUCT(z))

static inline Vector2 Vector2Rotate(Vector2 a, float angle) {
    return (Vector2){a.x * cosf(angle) - a.y * sinf(angle), a.x * sinf(angle) + a.y * cosf(angle)};
}

static inline Vector3 Vector3CrossProduct(Vector3 a, Vector3 b) {
    return (Vector3){a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

float Remap(), Wrap(), Vector2Angle(), Vector3Angle();
Vector2 Vector2One(), Vector2Clamp(), Vector2ClampValue(), Vector2MoveTowards(), Vector2Reflect();
Vector3 Vector3One(), Vector3Transform(), Vector3RotateByQuaternion(), Vector3RotateByAxisAngle(), Vector3Min(),
    Vector3Max();
Quaternion QuaternionIdentity(), QuaternionMultiply(), QuaternionNormalize(), QuaternionInvert(), QuaternionSlerp(),
    QuaternionFromAxisAngle(), QuaternionFromEuler(), QuaternionFromMatrix(), QuaternionFromVector3ToVector3();
Matrix QuaternionToMatrix(), MatrixIdentity(), MatrixMultiply(), MatrixInvert(), MatrixTranspose(), MatrixTranslate(),
    MatrixScale(), MatrixRotate(), MatrixRotateX(), MatrixRotateY(), MatrixRotateZ(), MatrixRotateXYZ(), MatrixLookAt(),
    MatrixOrtho(), MatrixPerspective();

#endif
