// FCL's queries between two meshes, behind a C interface.
//
// Its library holds only double precision, for any x86-64. In single precision the queries are
// compiled here, for this CPU. These are the steps of `fcl::collide` and `fcl::distance`, without
// their tables of every pair of shapes.

#include <cassert>

#include <fcl/geometry/bvh/BVH_model.h>
#include <fcl/narrowphase/detail/traversal/collision/mesh_collision_traversal_node.h>
#include <fcl/narrowphase/detail/traversal/collision_node.h>
#include <fcl/narrowphase/detail/traversal/distance/mesh_distance_traversal_node.h>

using namespace fcl;

namespace {

// Mirrors `Pose` in src/lib.rs.
struct Pose {
    float origin[3];
    float rotation[4];

    Transform3f transform() const { return Translation3f(Vector3f(origin)) * Quaternionf(rotation); }
};

// Each query gets the bounding volume that is made for it.
struct Mesh {
    BVHModel<OBBf> boxes;
    BVHModel<RSSf> rectangles;
};

} // namespace

extern "C" {

void *fcl_mesh_new(const float (*vertices)[3], size_t vertex_count, const uint32_t (*indices)[3],
                   size_t triangle_count) {
    std::vector<Vector3f> points;
    for (size_t i = 0; i < vertex_count; ++i)
        points.emplace_back(vertices[i]);
    std::vector<Triangle> triangles;
    for (size_t i = 0; i < triangle_count; ++i)
        triangles.emplace_back(indices[i][0], indices[i][1], indices[i][2]);
    const auto build = [&](auto &model) {
        return model.beginModel() == BVH_OK && model.addSubModel(points, triangles) == BVH_OK &&
               model.endModel() == BVH_OK;
    };
    auto mesh = std::make_unique<Mesh>();
    return build(mesh->boxes) && build(mesh->rectangles) ? mesh.release() : nullptr;
}

void fcl_mesh_free(Mesh *mesh) { delete mesh; }

bool fcl_touches(const Mesh *a, const Mesh *b, const Pose *pose) {
    CollisionResultf result;
    detail::MeshCollisionTraversalNodeOBB<float> node;
    detail::initialize(node, a->boxes, Transform3f::Identity(), b->boxes, pose->transform(), CollisionRequestf(),
                       result);
    detail::collide(&node);
    return result.isCollision();
}

float fcl_distance(const Mesh *a, const Mesh *b, const Pose *pose) {
    DistanceResultf result;
    detail::MeshDistanceTraversalNodeRSS<float> node;
    detail::initialize(node, a->rectangles, Transform3f::Identity(), b->rectangles, pose->transform(),
                       DistanceRequestf(/* nearest points */ true), result);
    detail::distance(&node);
    return result.min_distance;
}
}
