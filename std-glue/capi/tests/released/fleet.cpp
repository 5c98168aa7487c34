// Loads a mesh, makes a ship of parts from it, and fights over a scene of three.

#include <hitscan.h>

#include <iostream>
#include <memory>
#include <stdexcept>
#include <string_view>
#include <type_traits>
#include <vector>

namespace {

void check(hs_status status) {
    if (status != HS_OK)
        throw std::runtime_error(hs_last_error());
}

struct Free {
    void operator()(hs_collider *collider) const { hs_free(collider); }
    void operator()(hs_broad *broad) const { hs_broad_free(broad); }
};

// Calls a function whose last argument receives a new handle.
template <class Handle, class Make, class... Arguments>
std::unique_ptr<Handle, Free> make(Make function, Arguments... arguments) {
    Handle *handle;
    check(function(arguments..., &handle));
    return std::unique_ptr<Handle, Free>(handle);
}

// A struct that can grow, with every field at its default.
template <class Struct> Struct defaults() {
    Struct value{};
    value.size = sizeof value;
    return value;
}

hs_transform placed(hs_vec3 position, float scale = 1) {
    return hs_transform_new(position, {0, 0, 0, 1}, {scale, scale, scale});
}

constexpr std::string_view cube_obj =
    "v -1 -1 -1\nv 1 -1 -1\nv -1 1 -1\nv 1 1 -1\nv -1 -1 1\nv 1 -1 1\nv -1 1 1\nv 1 1 1\n"
    "f 1 3 4 2\nf 5 6 8 7\nf 1 2 6 5\nf 3 7 8 4\nf 1 5 7 3\nf 2 4 8 6\n";

// A later library may return a status that this header does not list.
static_assert(std::is_same_v<std::underlying_type_t<hs_status>, int32_t>);

enum Part : uint32_t { hull, turret, shield };

auto make_ship() {
    auto options = defaults<hs_load_options>();
    options.layout = HS_LAYOUT_COMPACT;
    const auto cube = make<hs_collider>(hs_load_bytes, cube_obj.data(), cube_obj.size(), &options);

    const hs_transform on_top = placed({0, 1.5f, 0}, 0.5f), all_round = placed({0, 0, 0}, 3);
    const auto part = [&](const char *name, const hs_transform *transform) {
        auto desc = defaults<hs_part_desc>();
        desc.name = name;
        desc.transform = transform;
        desc.meshes[0] = cube.get();
        return desc;
    };
    std::vector parts{part("hull", nullptr), part("turret", &on_top), part("shield", &all_round)};
    parts[turret].flags = HS_PART_CHILD;
    parts[turret].parent = hull;
    parts[shield].flags = HS_PART_SHIELD;
    // The model shares the mesh, so the cube's own handle can go.
    return make<hs_collider>(hs_model_build, parts.data(), parts.size(), nullptr, size_t{0});
}

void shoot(const hs_collider *scene, const hs_filter *filter) {
    const hs_ray shot = hs_ray_new({10, 20, 0}, {0, -1, 0});
    hs_hit hit;
    check(hs_cast_ray(scene, &shot, filter, &hit));
    if (!hit.found) {
        std::cout << "a miss\n";
        return;
    }
    hs_instance ship;
    const char *name;
    check(hs_scene_instance(scene, hit.instance, &ship));
    check(hs_part_name(scene, &ship, hit.part, &name));
    std::cout << "ship " << ship.index << " is hit in the " << name << " at t = " << hit.t << '\n';
}

void battle() {
    const auto model = make_ship();
    const auto scene = make<hs_collider>(hs_scene_new);
    std::vector<hs_instance> ships;
    for (const float x : {0.f, 10.f, 20.f}) {
        const hs_transform place = placed({x, 0, 0});
        check(hs_scene_insert(scene.get(), model.get(), &place, &ships.emplace_back()));
    }
    check(hs_commit(scene.get()));

    auto shields_up = defaults<hs_filter>();
    shields_up.flags = HS_FILTER_HULL_AND_SHIELD;
    shoot(scene.get(), &shields_up);
    shoot(scene.get(), nullptr);
    check(hs_part_set_state(scene.get(), &ships[1], turret, HS_STATE_DESTROYED));
    check(hs_commit(scene.get()));
    shoot(scene.get(), nullptr);
}

void debris() {
    const std::vector<hs_sphere> pieces{{{0, 0, 0}, 1}, {{9, 0, 0}, 1}, {{1.5f, 0, 0}, 1}};
    const auto broad = make<hs_broad>(hs_broad_new);
    check(hs_broad_rebuild_spheres(broad.get(), pieces.data(), nullptr, pieces.size()));

    // Kept from frame to frame, this buffer soon stops growing.
    std::vector<hs_pair> pairs;
    size_t found;
    hs_status status;
    while ((status = hs_broad_pairs(broad.get(), pairs.data(), pairs.size(), &found)) == HS_ERROR_ROOM)
        pairs.resize(2 * found);
    check(status);
    for (size_t i = 0; i < found; ++i)
        std::cout << "pieces " << pairs[i].first << " and " << pairs[i].second << " touch\n";
}

} // namespace

int main() try {
    battle();
    debris();
} catch (const std::exception &error) {
    std::cerr << "fleet: " << error.what() << '\n';
    return 1;
}
