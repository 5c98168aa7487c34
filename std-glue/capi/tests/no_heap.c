// A mesh in static memory, its queries and an error. CI has valgrind confirm that none allocates.

#include "support.h"

static char storage[8192], scratch[8192];

static void build_and_query(uint32_t layout, size_t offset) {
    const hs_mesh_desc desc = cube_desc(layout);
    size_t most, scratch_size, used, again;
    hs_collider *cube;
    OK(hs_mesh_sizes(&desc, &most, &scratch_size));
    EXPECT(most + offset < sizeof storage && scratch_size + offset < sizeof scratch);
    FAILS(hs_mesh_build_in(&desc, storage, most, scratch, scratch_size - 1, NULL, &cube), HS_ERROR_ROOM, "scratch");
    FAILS(hs_mesh_build_in(&desc, NULL, 0, scratch, scratch_size, &used, &cube), HS_ERROR_ROOM, "storage");
    EXPECT(!cube && used <= most);

    memset(storage, 'x', sizeof storage);
    memset(scratch, 'x', sizeof scratch);
    OK(hs_mesh_build_in(&desc, storage + offset, used, scratch + offset, scratch_size, &again, &cube));
    EXPECT(again == used && storage[offset + used] == 'x' && scratch[offset + scratch_size] == 'x');
    memset(scratch, 0, sizeof scratch);

    const hs_hit hit = drop(cube, 0.5f, -0.5f, NULL);
    hs_surface surface = {.size = sizeof surface};
    OK(hs_get_surface(cube, &hit, &surface));
    EXPECT(hit.t == 4 && surface.material == 11 && surface.polygon == 1 && surface.uv[0] == 0.75f);

    const hs_sweep ball = {.path = hs_ray_new(V(0, 0, 5), V(0, 0, -1)), .radius = 0.5f};
    hs_hit hits[4];
    hs_written written;
    OK(hs_ray_crossings(cube, &ball.path, NULL, hits, 4, &written));
    EXPECT(written.count == 2);
    OK(hs_cast_rays(cube, &ball.path, 1, NULL, hits));
    OK(hs_cast_sweep(cube, &ball, NULL, hits + 1));
    EXPECT(hits[0].t == 4 && hits[1].t == 3.5f);
    FAILS(hs_mesh_refit(cube, &desc), HS_ERROR_KIND, "on the heap");
    hs_free(cube);
}

int main(void) {
    for (size_t offset = 0; offset < 64; offset += 9) {
        build_and_query(HS_LAYOUT_FAST, offset);
        build_and_query(HS_LAYOUT_COMPACT, offset);
    }
    return EXIT_SUCCESS;
}
