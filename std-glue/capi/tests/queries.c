// Every query and filter, at a cube as a mesh, as a model and in a scene, in both layouts.

#include "support.h"

typedef struct {
    uint32_t reply;
    int calls;
} Counter;

static uint32_t count(void *user, const hs_hit *hit) {
    Counter *counter = user;
    counter->calls += hit->found;
    return counter->reply;
}

static void rays(const hs_collider *cube) {
    const hs_hit hit = drop(cube, 0.5f, -0.5f, NULL), miss = drop(cube, 3, 0, NULL), zeros = {0};
    EXPECT(hit.found && hit.t == 4 && hit.primitive == 2 && hit.front_face);
    EXPECT(same(hit.point, V(0.5f, -0.5f, 1)) && same(hit.normal, V(0, 0, 1)));
    EXPECT(hit.barycentrics[1] == 0.5f && hit.feature == HS_FEATURE_FACE);
    EXPECT(memcmp(&miss, &zeros, sizeof miss) == 0);
    const hs_hit edge = drop(cube, 0, 0, NULL);
    EXPECT(edge.feature == HS_FEATURE_EDGE && edge.feature_index == 2);

    hs_surface surface = {.size = sizeof surface};
    OK(hs_get_surface(cube, &hit, &surface));
    EXPECT(surface.material == 11 && surface.polygon == 1 && surface.uv[0] == 0.75f && surface.uv[1] == 0.25f);

    hs_ray ray = hs_ray_between(V(0, 0, 5), V(0, 0, 2));
    bool blocked;
    OK(hs_blocks_ray(cube, &ray, NULL, &blocked));
    EXPECT(!blocked);
    ray.t_max = 3;
    OK(hs_blocks_ray(cube, &ray, NULL, &blocked));
    EXPECT(blocked);

    hs_hit hits[3];
    hs_written written;
    ray = hs_ray_new(V(0, 0, 5), V(0, 0, -1));
    OK(hs_ray_crossings(cube, &ray, NULL, hits, 3, &written));
    EXPECT(written.count == 2 && !written.more && hits[0].t == 4 && hits[1].t == 6 && !hits[1].front_face);
    OK(hs_ray_crossings(cube, &ray, NULL, hits, 1, &written));
    EXPECT(written.count == 1 && written.more && hits[0].t == 4);

    Counter all = {HS_CONTINUE, 0}, first = {HS_STOP, 0};
    OK(hs_each_ray_hit(cube, &ray, NULL, count, &all));
    OK(hs_each_ray_hit(cube, &ray, NULL, count, &first));
    EXPECT(all.calls == 4 && first.calls == 1);

    ray.origin = hit.point;
    ray.flags = HS_RAY_LEAVING_SURFACE;
    OK(hs_cast_ray(cube, &ray, NULL, hits));
    EXPECT(hits[0].t == 2);
}

// More than one stackful, with every third a miss.
static void batches(const hs_collider *cube) {
    enum { COUNT = 300 };
    static hs_ray rays[COUNT];
    static hs_hit hits[COUNT];
    static bool blocked[COUNT];
    for (int i = 0; i < COUNT; ++i)
        rays[i] = hs_ray_new(V(i % 3 ? 0.5f : 2, 0.25f, 2.f + i), V(0, 0, -1));
    OK(hs_cast_rays(cube, rays, COUNT, NULL, hits));
    OK(hs_blocks_rays(cube, rays, COUNT, NULL, blocked));
    for (int i = 0; i < COUNT; ++i)
        EXPECT(blocked[i] == (i % 3 != 0) && hits[i].found == blocked[i] && hits[i].t == (blocked[i] ? 1 + i : 0));
    OK(hs_cast_rays(cube, NULL, 0, NULL, NULL));
}

// A stackful of spheres, and then two of both shapes in turn, with every third a miss.
static void sweep_batches(const hs_collider *cube) {
    enum { COUNT = 530 };
    static hs_sweep all[COUNT];
    static hs_hit hits[COUNT];
    static bool blocked[COUNT];
    for (int i = 0; i < COUNT; ++i) {
        const hs_ray down = hs_ray_new(V(i % 3 ? 0.5f : 2, -0.5f, 3.f + i), V(0, 0, -1));
        all[i] = (hs_sweep){down, 0.25f, {0, 0, i >= 256 && i % 2 ? 0.5f : 0}};
    }
    memset(hits, 1, sizeof hits);
    memset(blocked, 1, sizeof blocked);
    OK(hs_cast_sweeps(cube, all, COUNT, NULL, hits));
    OK(hs_blocks_sweeps(cube, all, COUNT, NULL, blocked));
    for (int i = 0; i < COUNT; ++i) {
        EXPECT(blocked[i] == (i % 3 != 0) && hits[i].found == blocked[i]);
        EXPECT(about(hits[i].t, blocked[i] ? 1.75f + i - all[i].half_axis.z : 0));
    }
    OK(hs_cast_sweeps(cube, NULL, 0, NULL, NULL));
    all[1].path.flags = 2;
    FAILS(hs_cast_sweeps(cube, all, 2, NULL, hits), HS_ERROR_ARGUMENT, "unknown flags");
}

static void sweeps(const hs_collider *cube) {
    const hs_ray down = hs_ray_new(V(0.5f, -0.5f, 5), V(0, 0, -1)), up = hs_ray_new(V(0, 0, 5), V(0, 0, 1));
    const hs_sweep all[3] = {{down, 0.25f, {0, 0, 0}}, {down, 0.25f, {0, 0, 1}}, {up, 1, {0, 0, 0}}};
    hs_hit hits[3], hit;
    bool blocked[3], one;
    OK(hs_cast_sweeps(cube, all, 3, NULL, hits));
    OK(hs_blocks_sweeps(cube, all, 3, NULL, blocked));
    EXPECT(hits[0].t == 3.75f && hits[1].t == 2.75f && !hits[2].found);
    for (int i = 0; i < 3; ++i) {
        OK(hs_cast_sweep(cube, all + i, NULL, &hit));
        OK(hs_blocks_sweep(cube, all + i, NULL, &one));
        EXPECT(memcmp(&hit, hits + i, sizeof hit) == 0 && one == hit.found && blocked[i] == one);
    }
    hs_written written;
    OK(hs_sweep_hits(cube, all, NULL, hits, 3, &written));
    EXPECT(written.count == 2 && hits[0].t == 3.75f && hits[1].t == 5.75f);
    Counter counter = {HS_CONTINUE, 0};
    OK(hs_each_sweep_hit(cube, all + 1, NULL, count, &counter));
    EXPECT(counter.calls == 2);
}

static void overlaps(const hs_collider *cube) {
    // Each reaches down to z = 0.75. The box does so only once it is turned about x.
    const hs_volume volumes[] = {
        hs_volume_sphere(V(0, 0, 1.25f), 0.5f),
        hs_volume_capsule(V(0, 0, 3), V(0, 0, 1.25f), 0.5f),
        hs_volume_aabb(V(-0.5f, -0.5f, 0.75f), V(0.5f, 0.5f, 3)),
        hs_volume_box(V(0, 0, 2), V(0.5f, 1.25f, 0.5f), (hs_quat){1, 0, 0, 1}),
    };
    hs_hit hits[3];
    bool touches;
    for (int i = 0; i < 4; ++i) {
        hs_written written;
        Counter counter = {HS_CONTINUE, 0};
        OK(hs_overlaps(cube, volumes + i, NULL, &touches));
        OK(hs_each_overlap(cube, volumes + i, NULL, count, &counter));
        OK(hs_overlap_hits(cube, volumes + i, NULL, hits, 3, &written));
        EXPECT(touches && counter.calls == 2 && written.count == 2 && hits[1].primitive == 3);
        OK(hs_deepest_overlap(cube, volumes + i, NULL, hits));
        EXPECT(about(hits[0].depth, 0.25f) && about(hits[0].normal.z, 1));
    }
    const hs_volume within = hs_volume_sphere(V(0, 0, 0), 0.5f);
    OK(hs_overlaps(cube, &within, NULL, &touches));
    EXPECT(!touches);
}

static void distances(const hs_collider *cube) {
    hs_hit hit;
    bool inside;
    float distance;
    OK(hs_closest_point(cube, V(4, 5, 1), INFINITY, NULL, &hit));
    EXPECT(hit.t == 5 && same(hit.point, V(1, 1, 1)) && hit.feature == HS_FEATURE_VERTEX);
    OK(hs_contains_point(cube, V(0, 0, 0.5f), NULL, &inside));
    OK(hs_signed_distance(cube, V(0, 0, 0.5f), 9, NULL, &distance));
    EXPECT(inside && distance == -0.5f);
    OK(hs_contains_point(cube, V(0, 0, 5), NULL, &inside));
    OK(hs_signed_distance(cube, V(0, 0, 5), 1, NULL, &distance));
    EXPECT(!inside && isnan(distance));
}

static void sliding(const hs_collider *cube) {
    hs_character ball = {.size = sizeof ball, .radius = 0.25f, .skin = 0.0625f};
    hs_moved moved = {.size = sizeof moved};
    hs_hit contacts[4];
    OK(hs_move_and_slide(cube, &ball, V(0, -0.5f, 2), V(0.5f, 0, -2), NULL, contacts, 4, &moved));
    EXPECT(about(moved.position.x, 0.5f) && about(moved.position.z, 1.3125f) && !moved.ground.found);
    EXPECT(moved.contacts.count == 1 && !moved.contacts.more && contacts[0].primitive == 2);
    ball.up = V(0, 0, 1);
    OK(hs_move_and_slide(cube, &ball, V(0, -0.5f, 2), V(0, 0, -2), NULL, NULL, 0, &moved));
    EXPECT(moved.ground.found && moved.contacts.more && !moved.squeezed);
}

// Runs a query of its own, as a predicate may.
static bool is_below_the_top(void *cube, const hs_hit *hit) {
    return hit->point.z < drop(cube, 0, 0, NULL).point.z;
}

static void filters(hs_collider *cube) {
    EXPECT(drop(cube, 0, 0, &(hs_filter){.size = sizeof(hs_filter), .skip_mask = 2}).t == 6);
    EXPECT(!drop(cube, 0, 0, &(hs_filter){.size = sizeof(hs_filter), .skip_mask = UINT32_MAX}).found);
    hs_filter filter = {.size = sizeof filter, .predicate = is_below_the_top, .user = cube};
    EXPECT(drop(cube, 0, 0, &filter).t == 6);
    filter.flags = HS_FILTER_CULL_BACK_FACES;
    EXPECT(!drop(cube, 0, 0, &filter).found);
}

int main(void) {
    for (uint32_t layout = HS_LAYOUT_FAST; layout <= HS_LAYOUT_COMPACT; ++layout) {
        hs_collider *all[3] = {new_cube(layout)};
        const hs_part_desc part = {.size = sizeof part, .meshes = {all[0]}};
        hs_instance instance;
        OK(hs_model_build(&part, 1, NULL, 0, all + 1));
        OK(hs_scene_new(all + 2));
        OK(hs_scene_insert(all[2], all[1], NULL, &instance));
        OK(hs_commit(all[2]));
        for (int i = 0; i < 3; ++i) {
            rays(all[i]);
            batches(all[i]);
            sweeps(all[i]);
            sweep_batches(all[i]);
            overlaps(all[i]);
            distances(all[i]);
            sliding(all[i]);
            filters(all[i]);
            hs_free(all[i]);
        }
    }
    return EXIT_SUCCESS;
}
