// Boxes, hulls, solids, manifolds and winding numbers.

#include "support.h"

static const float ROOT_2 = 1.41421356f;
// An eighth of a turn about x.
static const hs_quat ON_EDGE = {0.38268343f, 0, 0, 0.92387953f};
static const hs_quat UPSIDE_DOWN = {1, 0, 0, 0};

// A base from -1 to 1 at z = 0, and a tip at z = 3.
static hs_collider *new_pyramid(float radius) {
    const hs_vec3 points[] = {{-1, -1, 0}, {1, -1, 0}, {1, 1, 0}, {-1, 1, 0}, {0, 0, 3}, {0, 0, 1}};
    const hs_hull_desc desc = {.size = sizeof desc, .points = points, .point_count = 6, .radius = radius};
    hs_collider *hull;
    OK(hs_hull_build(&desc, &hull));
    return hull;
}

static void hulls(const hs_collider *cube) {
    hs_collider *hull = through_a_file(new_pyramid(0)), *made;
    hs_hull_info info = {.size = sizeof info};
    OK(hs_hull_get_info(hull, &info));
    EXPECT(info_of(hull, NULL).kind == HS_KIND_HULL && info.corner_count == 5 && info.face_count == 5);
    EXPECT(info.volume == 4 && same(info.center_of_mass, V(0, 0, 0.75f)) && info.radius == 0);
    EXPECT(about(info.area, 4 + 4 * 3.1622777f) && about(info.inertia[2].z, 1.6f));
    hs_face faces[5];
    size_t found, bases = 0;
    FAILS(hs_hull_faces(hull, faces, 4, &found), HS_ERROR_ROOM, "5 results");
    OK(hs_hull_faces(hull, faces, 5, &found));
    for (const hs_face *face = faces; face < faces + found; ++face) {
        bases += face->corner_count == 4 && same(face->normal, V(0, 0, -1));
        for (size_t i = 0; i < face->corner_count; ++i) {
            const hs_vec3 p = info.corners[face->corners[i]], n = face->normal;
            EXPECT(about(p.x * n.x + p.y * n.y + p.z * n.z, face->offset));
        }
    }
    EXPECT(bases == 1 && about(drop(hull, 0.5f, 0, NULL).t, 3.5f));
    hs_free(hull);
    hull = new_pyramid(0.5f);
    EXPECT(about(drop(hull, 0, 0, NULL).t, 1.5f));
    hs_free(hull);

    hs_hull_desc desc = {.size = sizeof desc, .points = (const hs_vec3 *)cube_vertices, .point_count = 8, .max_corners = 6};
    OK(hs_hull_build(&desc, &hull));
    OK(hs_hull_get_info(hull, &info));
    EXPECT(info.corner_count <= 6 && info.volume > 8);
    hs_free(hull);
    desc.max_corners = 2;
    FAILS(hs_hull_build(&desc, &made), HS_ERROR_ARGUMENT, "corners");
    desc = (hs_hull_desc){.size = sizeof desc};
    FAILS(hs_hull_build(&desc, &made), HS_ERROR_GEOMETRY, "at least one point");
    FAILS(hs_hull_get_info(cube, &info), HS_ERROR_KIND, "not a hull");
}

static uint32_t count_hit(void *count, const hs_hit *hit) {
    *(size_t *)count += hit->found;
    return HS_CONTINUE;
}

static void sweeps(const hs_collider *cube) {
    hs_collider *hull = new_pyramid(0);
    const hs_ray down = hs_ray_new(V(0, 0, 4), V(0, 0, -2));
    // Each is about z = 6, and the path starts it 4 higher. The cube's top is at z = 1.
    const struct {
        hs_volume volume;
        float reach;
    } cases[] = {
        {hs_volume_sphere(V(0, 0, 6), 0.5f), 0.5f},
        {hs_volume_capsule(V(0, 0, 7), V(0, 0, 4), 0.5f), 2.5f},
        {hs_volume_aabb(V(-0.5f, -0.5f, 5), V(0.5f, 0.5f, 9)), 1},
        {hs_volume_box(V(0, 0, 6), V(0.5f, 0.5f, 0.5f), ON_EDGE), 0.5f * ROOT_2},
        {hs_volume_hull(hull, V(0, 0, 6), UPSIDE_DOWN), 3},
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; ++i) {
        const hs_volume *volume = &cases[i].volume;
        const float gap = 5 - cases[i].reach;
        hs_hit hit, hits[12];
        OK(hs_cast_volume(cube, volume, &down, NULL, &hit));
        EXPECT(about(hit.t, (gap + 4) / 2) && near_to(hit.normal, V(0, 0, 1)) && about(hit.point.z, 1));

        hs_ray path = down;
        bool blocked;
        path.t_max = hit.t - 0.01f;
        OK(hs_blocks_volume(cube, volume, &path, NULL, &blocked));
        EXPECT(!blocked);
        path.t_max = hit.t + 0.01f;
        OK(hs_blocks_volume(cube, volume, &path, NULL, &blocked));
        EXPECT(blocked);

        // Each lands across the diagonal, on both triangles of the top.
        hs_written written;
        size_t count = 0;
        OK(hs_cast_volume_hits(cube, volume, &path, NULL, hits, 12, &written));
        OK(hs_each_volume_hit(cube, volume, &path, NULL, count_hit, &count));
        EXPECT(written.count == 2 && count == 2 && hits[0].primitive + hits[1].primitive == 5);

        OK(hs_closest_to(cube, volume, 9, NULL, &hit));
        EXPECT(about(hit.t, gap) && about(hit.point.z, 1));
        OK(hs_closest_to(cube, volume, gap - 0.01f, NULL, &hit));
        EXPECT(!hit.found);
    }

    hs_hit hit;
    hs_volume volume = hs_volume_hull(hull, V(0.5f, 0, 3.75f), UPSIDE_DOWN);
    OK(hs_deepest_overlap(cube, &volume, NULL, &hit));
    EXPECT(about(hit.depth, 0.25f) && near_to(hit.normal, V(0, 0, 1)));
    volume = hs_volume_hull(cube, V(0, 0, 0), UPRIGHT);
    FAILS(hs_cast_volume(cube, &volume, &down, NULL, &hit), HS_ERROR_KIND, "not a hull");
    volume = hs_volume_hull(NULL, V(0, 0, 0), UPRIGHT);
    FAILS(hs_closest_to(cube, &volume, 1, NULL, &hit), HS_ERROR_NULL, "`hull`");
    volume = hs_volume_plane(V(0, 0, 0), V(0, 0, 1));
    FAILS(hs_cast_volume(cube, &volume, &down, NULL, &hit), HS_ERROR_ARGUMENT, "box or hull");
    FAILS(hs_cast_volume(cube, &volume, NULL, NULL, &hit), HS_ERROR_NULL, "`path`");
    hs_free(hull);
}

static void manifolds(const hs_collider *cube) {
    const hs_volume sunk = hs_volume_box(V(0, 0, 1.375f), V(0.5f, 0.5f, 0.5f), UPRIGHT);
    const hs_volume slid = hs_volume_box(V(0.125f, 0, 1.5625f), V(0.5f, 0.5f, 0.5f), UPRIGHT);
    const hs_volume table = hs_volume_aabb(V(-1, -1, -1), V(1, 1, 1));
    hs_manifold found[3], later, pair;
    hs_written written;
    OK(hs_manifolds(cube, &sunk, 0, NULL, found, 3, &written));
    EXPECT(written.count == 1 && !written.more && same(found->normal, V(0, 0, 1)) && found->point_count == 4);
    OK(hs_manifolds(cube, &slid, 0.125f, NULL, &later, 1, &written));
    OK(hs_convex_manifold(&sunk, &table, 0, &pair));
    EXPECT(later.point_count == 4 && pair.point_count == 4 && same(pair.normal, V(0, 0, 1)));
    size_t kept = 0;
    for (size_t i = 0; i < 4; ++i) {
        const hs_manifold_point point = found->points[i];
        EXPECT(point.depth == 0.125f && point.point.z == 1 && point.point.x * point.point.x == 0.25f);
        EXPECT(point.primitive / 2 == 1 && later.points[i].depth == -0.0625f && pair.points[i].depth == 0.125f);
        for (size_t j = 0; j < 4; ++j)
            kept += later.points[j].id == point.id && later.points[j].point.x == point.point.x + 0.125f;
    }
    EXPECT(kept == 4);
    OK(hs_convex_manifold(&slid, &table, 0, &pair));
    EXPECT(pair.point_count == 0);

    // A ball in the crease between two planes.
    const hs_solid walls[] = {
        {.size = sizeof *walls, .volume = hs_volume_plane(V(0, 0, 0), V(0, 0, 1)), .part = 4},
        {.size = sizeof *walls, .volume = hs_volume_plane(V(0, 0, 0), V(1, 0, 0)), .part = 5},
    };
    hs_collider *crease;
    OK(hs_solids_build(walls, 2, NULL, 0, 0, &crease));
    hs_volume ball = hs_volume_sphere(V(0.75f, 0, 0.875f), 1);
    OK(hs_manifolds(crease, &ball, 0, NULL, found, 3, &written));
    EXPECT(written.count == 2 && found[0].part == 5 && found[0].points[0].depth == 0.25f);
    EXPECT(found[1].part == 4 && same(found[1].normal, V(0, 0, 1)) && found[1].points[0].depth == 0.125f);
    hs_free(crease);

    hs_hit hit;
    ball = hs_volume_sphere(V(0, 0, 4), 1);
    OK(hs_convex_closest(&ball, &table, 9, &hit));
    EXPECT(hit.t == 2 && same(hit.point, V(0, 0, 1)) && same(hit.normal, V(0, 0, 1)));
    OK(hs_convex_closest(&sunk, &table, 0, &hit));
    EXPECT(hit.found && hit.t == 0 && hit.depth == 0.125f);
    OK(hs_convex_time_of_impact(&ball, V(0, 0, -3), &table, V(0, 0, 1), 1, &hit));
    EXPECT(hit.t == 0.5f && same(hit.point, V(0, 0, 1.5f)));
    FAILS(hs_convex_closest(&ball, NULL, 9, &hit), HS_ERROR_NULL, "`b`");
}

static void points(const hs_collider *cube) {
    const hs_filter lidless = {.size = sizeof lidless, .skip_mask = 2};
    float number;
    OK(hs_winding_number(cube, V(0, 0, 0), NULL, &number));
    EXPECT(number == 1);
    OK(hs_winding_number(cube, V(0, 0, 0), &lidless, &number));
    EXPECT(about(number, 5.0f / 6));

    hs_vec3 above[300];
    hs_hit hits[300];
    for (int i = 0; i < 300; ++i)
        above[i] = V(0.5f, 0.25f, 2 + (float)i);
    OK(hs_closest_points(cube, above, 300, 280, NULL, hits));
    for (int i = 0; i < 300; ++i)
        EXPECT(i < 280 ? hits[i].t == 1 + (float)i && same(hits[i].point, V(0.5f, 0.25f, 1)) : !hits[i].found);
}

static bool note_triangle(void *seen, uint32_t primitive, const hs_vec3 *corners) {
    EXPECT(!memcmp(corners + 2, cube_vertices[cube_indices[3 * primitive + 2]], sizeof *corners));
    *(uint32_t *)seen |= 1u << primitive;
    return true;
}

static void triangles(const hs_collider *cube) {
    uint32_t seen = 0;
    hs_ray ray = hs_ray_between(V(0, 0, 5), V(0, 0, 1.5f));
    OK(hs_mesh_each_triangle(cube, &ray, 0, note_triangle, &seen));
    EXPECT(seen == 0);
    OK(hs_mesh_each_triangle(cube, &ray, 0.75f, note_triangle, &seen));
    EXPECT((seen & 12) == 12);
    OK(hs_mesh_each_triangle(cube, NULL, 0, note_triangle, &seen));
    EXPECT(seen == 0xFFF);
}

static void primitives(void) {
    hs_collider *hull = new_pyramid(0), *spike, *square, *room;
    hs_volume volume = hs_volume_hull(hull, V(0, 0, 1), UPSIDE_DOWN);
    OK(hs_primitive_new(&volume, &spike));
    hs_free(hull);
    EXPECT(info_of(spike, NULL).kind == HS_KIND_PRIMITIVE && about(drop(spike, 0.5f, 0, NULL).t, 4));
    spike = through_a_file(spike);
    EXPECT(info_of(spike, NULL).kind == HS_KIND_SOLIDS && about(drop(spike, 0.5f, 0, NULL).t, 4));
    hs_free(spike);

    hs_vec3 corners[] = {{0, 0, 2}, {1, 0, 2}, {1, 1, 2}, {0, 1, 2}};
    volume = hs_volume_polygon(corners, 4);
    OK(hs_primitive_new(&volume, &square));
    corners[3].z = 9;
    EXPECT(drop(square, 0.25f, 0.75f, NULL).t == 3);
    hs_free(square);
    FAILS(hs_primitive_new(&volume, &square), HS_ERROR_GEOMETRY, "");

    volume = hs_volume_inverse_sphere(V(0, 0, 0), 10);
    OK(hs_primitive_new(&volume, &room));
    EXPECT(drop(room, 0, 0, NULL).t == 15);
    hs_free(room);
}

static bool has_tag(const hs_collider *set, uint32_t part, const char *key, bool inherit, const char *expected) {
    const char *value;
    size_t length;
    return hs_part_tag(set, NULL, part, key, inherit, &value, &length) == HS_OK && length == strlen(expected) &&
           !memcmp(value, expected, length);
}

static void hierarchies(void) {
    const hs_transform aside = moved_to(V(5, 0, 0)), up = moved_to(V(0, 0, 2));
    const hs_tag zone = {"zone", "yard"}, wood = {"material", "wood"};
    hs_node nodes[] = {
        {.size = sizeof *nodes, .name = "level", .tags = &zone, .tag_count = 1},
        {.size = sizeof *nodes, .name = "crate", .transform = &aside, .tags = &wood, .tag_count = 1},
        {.size = sizeof *nodes, .name = "ball", .transform = &up, .parent = 1, .mask = 2},
        {.size = sizeof *nodes, .name = "sign"},
    };
    const hs_vec3 corners[] = {{-9, 0, 3}, {-7, 0, 3}, {-9, 2, 3}};
    hs_solid solids[] = {
        {.size = sizeof *solids, .volume = hs_volume_sphere(V(0, 0, 0), 0.5f), .part = 2, .flags = HS_SOLID_ID, .id = 70},
        {.size = sizeof *solids, .volume = hs_volume_polygon(corners, 3), .part = 3},
        {.size = sizeof *solids, .volume = hs_volume_aabb(V(-1, -1, -1), V(1, 1, 1)), .part = 1, .mask = 1},
    };
    hs_collider *set;
    OK(hs_solids_build(solids, 3, nodes, 4, HS_SOLIDS_IGNORE_Z, &set));
    for (int round = 0; round < 2; ++round, set = through_a_file(set)) {
        hs_hit hit = drop(set, 5, 0, NULL);
        EXPECT(hit.t == 2.5f && hit.part == 2 && hit.primitive == 70);
        hit = drop(set, 5, 0, &(hs_filter){.size = sizeof(hs_filter), .skip_mask = 2});
        EXPECT(hit.t == 4 && hit.part == 1 && hit.primitive == 2);
        hit = drop(set, -8.5f, 0.5f, NULL);
        const char *name;
        OK(hs_part_name(set, NULL, hit.part, &name));
        EXPECT(hit.t == 2 && hit.primitive == 1 && !strcmp(name, "sign"));
        EXPECT(has_tag(set, 1, "material", false, "wood") && has_tag(set, 2, "zone", true, "yard"));
        EXPECT(!has_tag(set, 2, "zone", false, "yard") && strstr(hs_last_error(), "no tag"));
        hs_part_info info = {.size = sizeof info};
        OK(hs_part_get_info(set, NULL, 2, &info));
        EXPECT(info.parent == 1 && info.collides);
        OK(hs_part_get_info(set, NULL, 0, &info));
        EXPECT(info.parent == HS_NONE);
    }
    hs_free(set);

    FAILS(hs_solids_build(solids, 3, nodes, 3, 0, &set), HS_ERROR_NOT_FOUND, "solid 1: there is no node 3");
    FAILS(hs_solids_build(solids, 3, nodes, 4, 3, &set), HS_ERROR_ARGUMENT, "one HS_SOLIDS_ bit");
    const hs_transform squashed = hs_transform_new(V(0, 0, 0), UPRIGHT, V(1, 2, 1));
    nodes[2].transform = &squashed;
    FAILS(hs_solids_build(solids, 3, nodes, 4, 0, &set), HS_ERROR_GEOMETRY, "level/crate/ball");
    nodes[2].parent = 0;
    nodes[3].parent = 1;
    FAILS(hs_solids_build(solids, 3, nodes, 4, 0, &set), HS_ERROR_ARGUMENT, "depth-first");
    solids[0].flags = 0;
    FAILS(hs_solids_build(solids, 3, NULL, 0, 0, &set), HS_ERROR_ARGUMENT, "without HS_SOLID_ID");
}

int main(void) {
    for (uint32_t layout = HS_LAYOUT_FAST; layout <= HS_LAYOUT_COMPACT; ++layout) {
        hs_collider *cube = new_cube(layout);
        hulls(cube);
        sweeps(cube);
        manifolds(cube);
        points(cube);
        triangles(cube);
        hs_free(cube);
    }
    primitives();
    hierarchies();
    return EXIT_SUCCESS;
}
