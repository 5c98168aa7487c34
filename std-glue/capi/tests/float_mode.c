// The host's floating-point mode neither traps in the library nor changes its results, and is in
// place in every callback and after every call.

#define _GNU_SOURCE
#include "support.h"
#include <fenv.h>

#ifdef __aarch64__
enum { FLUSH_TO_ZERO = 1 << 24 };
static unsigned mode(void) { return __builtin_aarch64_get_fpcr(); }
static void set_mode(unsigned bits) { __builtin_aarch64_set_fpcr(bits); }
#else
enum { FLUSH_TO_ZERO = 0x8040, FLAGS = 0x3F };
static unsigned mode(void) { return __builtin_ia32_stmxcsr() & ~(unsigned)FLAGS; }
static void set_mode(unsigned bits) { __builtin_ia32_ldmxcsr(bits); }
#endif

static unsigned host_mode;

#define KEEPS_MODE(call) EXPECT((call) == HS_OK && mode() == host_mode)

typedef struct {
    hs_transform turn;
    hs_volume box;
    hs_ray slanted;
    hs_hit hits[7];
    hs_moved moved;
    int predicates, callbacks, pairs, reports;
} results;

static void count_call(void *count) {
    EXPECT(mode() == host_mode);
    ++*(int *)count;
}

static bool accept_hit(void *count, const hs_hit *hit) {
    count_call(count);
    // A nested call, which must leave the outer one able to restore the mode.
    hs_free(new_cube(HS_LAYOUT_FAST));
    EXPECT(mode() == host_mode);
    return hit->found;
}

static uint32_t take_hit(void *count, const hs_hit *hit) { return accept_hit(count, hit) ? HS_CONTINUE : HS_STOP; }

static void take_pair(void *count, hs_instance first, hs_instance second) {
    EXPECT(first.index < second.index);
    count_call(count);
}

static void take_progress(void *count, float fraction) {
    EXPECT(fraction >= 0);
    count_call(count);
}

// It does no arithmetic of its own, so that every mode gives the library the same input.
static void run(uint32_t layout, results *out) {
    host_mode = mode();
    memset(out, 0, sizeof *out);
    const hs_quat rotation = {0.1f, 0.2f, 0.3f, 0.7f};
    out->turn = hs_transform_new(V(0.1f, 0, 0), rotation, V(1.1f, 1.1f, 1.1f));
    out->box = hs_volume_box(V(0.1f, 0.2f, 1), V(0.3f, 0.3f, 0.3f), rotation);
    out->slanted = hs_ray_between(V(0.1f, 1e-40f, 5), V(0.37f, 3e-40f, -0.3f));
    EXPECT(mode() == host_mode && out->slanted.direction.x > 0);

    hs_collider *cube = new_cube(layout), *scene, *loaded;
    hs_instance instance;
    KEEPS_MODE(hs_scene_new(&scene));
    KEEPS_MODE(hs_scene_insert(scene, cube, NULL, &instance));
    KEEPS_MODE(hs_scene_insert(scene, cube, &out->turn, &instance));
    KEEPS_MODE(hs_commit(scene));
    KEEPS_MODE(hs_scene_each_pair(scene, take_pair, &out->pairs));

    const hs_ray down = hs_ray_new(V(0.3f, 0.1f, 5), V(0, 0, -1));
    const hs_sweep sphere = {.path = down, .radius = 0.3f};
    const hs_sweep capsule = {.path = out->slanted, .radius = 0.3f, .half_axis = {0, 0.7f, 0}};
    const hs_filter filter = {.size = sizeof filter, .predicate = accept_hit, .user = &out->predicates};
    KEEPS_MODE(hs_cast_ray(cube, &down, NULL, out->hits));
    KEEPS_MODE(hs_cast_rays(scene, &out->slanted, 1, &filter, out->hits + 1));
    KEEPS_MODE(hs_cast_sweep(cube, &sphere, NULL, out->hits + 2));
    KEEPS_MODE(hs_cast_sweep(scene, &capsule, &filter, out->hits + 3));
    KEEPS_MODE(hs_deepest_overlap(scene, &out->box, NULL, out->hits + 4));
    KEEPS_MODE(hs_closest_point(scene, V(3, 2.1f, 1.3f), INFINITY, NULL, out->hits + 5));
    KEEPS_MODE(hs_each_sweep_hit(scene, &capsule, &filter, take_hit, &out->callbacks));

    const hs_character ball = {.size = sizeof ball, .radius = 0.3f, .up = {0, 0, 1}};
    out->moved.size = sizeof out->moved;
    KEEPS_MODE(hs_move_and_slide(cube, &ball, V(0, 0, 2), V(0.3f, 0, -2), NULL, NULL, 0, &out->moved));

    const char file[] = "v 0 0 0.1\nv 4 0 0.2\nv 0 4 0.3\nf 1 2 3\n";
    const hs_load_options options = {.size = sizeof options, .progress = take_progress, .user = &out->reports};
    KEEPS_MODE(hs_load_bytes(file, strlen(file), &options, &loaded));
    KEEPS_MODE(hs_cast_ray(loaded, &down, NULL, out->hits + 6));
    EXPECT(hs_cast_ray(NULL, &down, NULL, &(hs_hit){0}) == HS_ERROR_NULL && mode() == host_mode);

    hs_free(loaded);
    hs_free(scene);
    hs_free(cube);
}

static void expect_same(const results *a, const results *b) {
#define SAME(field) EXPECT(memcmp(&a->field, &b->field, sizeof a->field) == 0)
    SAME(turn);
    SAME(box);
    SAME(slanted);
    SAME(hits);
    SAME(moved.position);
    SAME(predicates);
    SAME(callbacks);
}

int main(void) {
    for (uint32_t layout = HS_LAYOUT_FAST; layout <= HS_LAYOUT_COMPACT; layout++) {
        results expected, found;
        run(layout, &expected);
        for (int i = 0; i < 7; i++)
            EXPECT(expected.hits[i].found);
        EXPECT(expected.hits[0].t == 4 && about(expected.hits[2].t, 3.7f));
        EXPECT(expected.predicates && expected.callbacks && expected.pairs == 1 && expected.reports);

        for (int changes = 1; changes < 8; changes++) {
            feclearexcept(FE_ALL_EXCEPT);
            // Most AArch64 processors have no traps, and refuse this.
            if (changes & 1)
                feenableexcept(FE_INVALID | FE_DIVBYZERO | FE_OVERFLOW | FE_UNDERFLOW);
            if (changes & 2)
                fesetround(FE_UPWARD);
            if (changes & 4)
                set_mode(mode() | FLUSH_TO_ZERO);
            run(layout, &found);
            fesetenv(FE_DFL_ENV);
            expect_same(&expected, &found);
        }
    }
    return EXIT_SUCCESS;
}
