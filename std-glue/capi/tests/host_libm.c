// A program that links the static library still gets its math functions from libm.

#define _GNU_SOURCE
#include "support.h"
#include <dlfcn.h>
#include <errno.h>

// The loader's own search finds libm's function, since one from an archive is not exported.
#define IS_FROM_LIBM(function) EXPECT((uintptr_t)function == (uintptr_t)dlsym(RTLD_DEFAULT, #function))

int main(void) {
    hs_collider *cube = new_cube(HS_LAYOUT_FAST);
    EXPECT(drop(cube, 0, 0, NULL).t == 4);
    hs_free(cube);

    IS_FROM_LIBM(cbrt);
    IS_FROM_LIBM(cbrtf);
    IS_FROM_LIBM(sqrt);
    IS_FROM_LIBM(fmod);
    IS_FROM_LIBM(fma);
    IS_FROM_LIBM(trunc);
    IS_FROM_LIBM(roundf);

    volatile double negative = -1, zero = 0;
    errno = 0;
    EXPECT(isnan(sqrt(negative)) && errno == EDOM);
    errno = 0;
    EXPECT(isnan(fmod(negative, zero)) && errno == EDOM);
    return EXIT_SUCCESS;
}
