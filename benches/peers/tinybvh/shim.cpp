// Rays at tinybvh's 8-wide layout for CPUs, behind a C interface.

#define TINYBVH_IMPLEMENTATION
#include <tiny_bvh.h>

#include <limits>
#include <vector>

using namespace tinybvh;

namespace {

// Mirrors `Ray` in src/lib.rs.
struct Line {
    float origin[3];
    float direction[3];

    Ray ray() const {
        return Ray({origin[0], origin[1], origin[2]}, {direction[0], direction[1], direction[2]});
    }
};

// The tree borrows the corners.
struct Mesh {
    std::vector<bvhvec4> corners;
    BVH8_CPU tree;
};

}  // namespace

extern "C" {

Mesh* tinybvh_mesh_new(const float (*corners)[3], uint32_t triangles) {
    auto* mesh = new Mesh;
    for (size_t i = 0; i < size_t{3} * triangles; i++) {
        mesh->corners.emplace_back(corners[i][0], corners[i][1], corners[i][2], 0.0f);
    }
    mesh->tree.Build(mesh->corners.data(), triangles);
    return mesh;
}

void tinybvh_mesh_free(Mesh* mesh) { delete mesh; }

void tinybvh_closest(const Mesh* mesh, const Line* lines, float* ts, size_t count) {
    for (size_t i = 0; i < count; i++) {
        Ray ray = lines[i].ray();
        mesh->tree.Intersect(ray);
        ts[i] = ray.hit.t < BVH_FAR ? ray.hit.t : std::numeric_limits<float>::infinity();
    }
}

void tinybvh_any(const Mesh* mesh, const Line* lines, bool* blocked, size_t count) {
    for (size_t i = 0; i < count; i++) blocked[i] = mesh->tree.IsOccluded(lines[i].ray());
}
}
