// Scenes of primitives, for the tests of what moves.

#include "support.h"

static inline bool within(double a, double b, double tolerance) { return a - b < tolerance && b - a < tolerance; }

static inline hs_transform64 at(double x, double y, double z) {
    return (hs_transform64){moved_to(V(0, 0, 0)), {x, y, z}};
}

static inline hs_collider *new_scene(void) {
    hs_collider *scene;
    OK(hs_scene_new(&scene));
    return scene;
}

static inline hs_instance add(hs_collider *scene, hs_volume volume, hs_transform64 place) {
    hs_collider *primitive;
    hs_instance instance;
    OK(hs_primitive_new(&volume, &primitive));
    OK(hs_scene_insert(scene, primitive, NULL, &instance));
    OK(hs_scene_set_transform64(scene, instance, &place));
    hs_free(primitive);
    return instance;
}

static inline void move_to(hs_collider *scene, hs_instance instance, hs_transform64 end) {
    OK(hs_scene_move(scene, instance, NULL, &end));
}

static inline hs_instance_info instance_of(const hs_collider *scene, hs_instance instance) {
    hs_instance_info info = {.size = sizeof info};
    OK(hs_scene_get(scene, instance, &info));
    return info;
}
