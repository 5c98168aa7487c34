// One collider against another: a cube from -1 to 1, and one of half its size.

#include "scenery.h"

static hs_transform half_at(hs_vec3 place) { return hs_transform_new(place, UPRIGHT, V(0.5f, 0.5f, 0.5f)); }

// Whether they touch, overlap, and the first encloses the second, as the digits of a number.
static int relation(const hs_body *a, const hs_body *b) {
    bool touches, overlaps, encloses;
    OK(hs_body_touches(a, b, &touches));
    OK(hs_body_overlaps(a, b, &overlaps));
    OK(hs_body_encloses(a, b, &encloses));
    return 100 * touches + 10 * overlaps + encloses;
}

static uint32_t count_pair(void *count, const hs_pair_hit *hit) {
    EXPECT(hit->found);
    if (hit->has_segment)
        EXPECT(about(hit->segment[0].z, 1) && about(hit->segment[1].z, 1));
    *(size_t *)count += hit->has_segment;
    return HS_CONTINUE;
}

static uint32_t stop_at_once(void *count, const hs_pair_hit *hit) {
    *(size_t *)count += hit->found;
    return HS_STOP;
}

static void at_rest(const hs_collider *cube) {
    hs_transform place = half_at(V(0, 0, 4));
    const hs_body small = {.size = sizeof small, .collider = cube, .transform = &place};
    hs_body large = {.size = sizeof large, .collider = cube};
    hs_pair_hit hit, contacts[8];
    float distance;
    EXPECT(relation(&large, &small) == 0);
    OK(hs_body_distance(&small, &large, 9, &distance));
    EXPECT(distance == 2.5f);
    OK(hs_body_distance(&small, &large, 2, &distance));
    EXPECT(isnan(distance));
    OK(hs_body_closest(&small, &large, INFINITY, &hit));
    EXPECT(hit.t == 2.5f && hit.a.point.z == 3.5f && hit.b.point.z == 1 && same(hit.b.normal, V(0, 0, 1)));
    hs_surface surface = {.size = sizeof surface};
    OK(hs_get_surface(cube, &hit.b, &surface));
    EXPECT(surface.material == 11);

    const hs_ray down = hs_ray_new(V(0, 0, 0), V(0, 0, -5));
    OK(hs_body_cast(&small, &down, &large, &hit));
    EXPECT(hit.t == 0.5f && hit.b.point.z == 1);
    // With no lid, it falls to the bottom.
    large.filter = &(hs_filter){.size = sizeof(hs_filter), .skip_mask = 2};
    OK(hs_body_cast(&small, &down, &large, &hit));
    EXPECT(about(hit.t, 0.9f) && hit.b.primitive < 2);
    large.filter = NULL;

    place = half_at(V(0, 0, 0));
    EXPECT(relation(&large, &small) == 11 && relation(&small, &large) == 10);

    place = half_at(V(0.125f, 0.25f, 1.25f));
    EXPECT(relation(&large, &small) == 110);
    hs_written written;
    OK(hs_body_contacts(&small, &large, contacts, 8, &written));
    EXPECT(written.count >= 3 && contacts[0].depth == 0.25f);
    for (size_t i = 0; i < written.count; ++i)
        EXPECT(contacts[i].found && same(contacts[i].b.normal, V(0, 0, 1)) && contacts[i].b.point.z == 1);
    // Its eight side triangles cross the top, and two of them cross both of that face's triangles.
    size_t count = 0;
    OK(hs_body_each_pair(&small, &large, count_pair, &count));
    EXPECT(count == 10);
    count = 0;
    OK(hs_body_each_pair(&small, &large, stop_at_once, &count));
    EXPECT(count == 1);

    place = (hs_transform){0};
    FAILS(hs_body_distance(&small, &large, 9, &distance), HS_ERROR_GEOMETRY, "inverted");
    FAILS(hs_body_closest(&large, NULL, 9, &hit), HS_ERROR_NULL, "`b`");
    FAILS(hs_body_closest(&large, &(hs_body){.size = sizeof large}, 9, &hit), HS_ERROR_NULL, "`collider`");
}

static void in_motion(const hs_collider *cube) {
    const hs_transform start = half_at(V(0, 0, 4)), end = half_at(V(0, 0, -1));
    hs_body small = {.size = sizeof small, .collider = cube, .transform = &start, .end = &end};
    hs_body large = {.size = sizeof large, .collider = cube, .velocity = {0, 0, 5}};
    hs_pair_hit hit;
    hs_transform then;
    OK(hs_body_time_of_impact(&small, &large, 0.001f, &hit));
    OK(hs_body_transform_at(&small, hit.t, &then));
    EXPECT(hit.t == 0.25f && hit.b.point.z == 2.25f && same(then.translation, V(0, 0, 2.75f)));
    small.velocity.x = 1;
    FAILS(hs_body_time_of_impact(&small, &large, 0.001f, &hit), HS_ERROR_ARGUMENT, "both an `end` and");

    // The cube's edge is at cos + sin of the angle, so it reaches a ceiling of 1.366 at 30 of its 90 degrees.
    hs_collider *scene = new_scene();
    add(scene, hs_volume_aabb(V(-9, -9, 0), V(9, 9, 1)), at(1e9, 0, 1.3660254));
    const hs_filter far_off = {.size = sizeof far_off, .base = {1e9, 0, 0}};
    const hs_body ceiling = {.size = sizeof ceiling, .collider = scene, .filter = &far_off};
    large = (hs_body){.size = sizeof large, .collider = cube, .angular_velocity = {1.5707963f, 0, 0}};
    FAILS(hs_body_time_of_impact(&large, &ceiling, 0.001f, &hit), HS_ERROR_UNCOMMITTED, "hs_commit");
    OK(hs_commit(scene));
    OK(hs_body_time_of_impact(&large, &ceiling, 0.001f, &hit));
    EXPECT(hit.found && hit.t <= 0.33334f && hit.t > 0.331f);
    hs_free(scene);
}

static void self_intersections(const hs_collider *cube) {
    const float crossed[6][3] = {{0, 0, 1}, {4, 0, 1}, {0, 4, 1}, {1, 1, 0}, {2, 1, 0}, {1, 1, 2}};
    const hs_mesh_desc desc = {.size = sizeof desc, .vertices = crossed, .vertex_count = 6, .triangle_count = 2};
    hs_collider *mesh;
    size_t count = 0;
    OK(hs_each_self_intersection(cube, NULL, stop_at_once, &count));
    EXPECT(count == 0);
    OK(hs_mesh_build(&desc, &mesh));
    OK(hs_each_self_intersection(mesh, NULL, count_pair, &count));
    EXPECT(count == 1);
    hs_free(mesh);
}

int main(void) {
    hs_collider *cube = new_cube(HS_LAYOUT_FAST);
    at_rest(cube);
    in_motion(cube);
    self_intersections(cube);
    hs_free(cube);
    return EXIT_SUCCESS;
}
