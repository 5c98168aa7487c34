// PhysX's box sweeps and closest points on a mesh, behind a C interface.

#include "GuCooking.h"
#include "cooking/PxCooking.h"
#include "extensions/PxDefaultAllocator.h"
#include "foundation/PxErrorCallback.h"
#include "foundation/PxFoundation.h"
#include "foundation/PxPhysicsVersion.h"
#include "geometry/PxBoxGeometry.h"
#include "geometry/PxGeometryQuery.h"
#include "geometry/PxTriangleMesh.h"
#include "geometry/PxTriangleMeshGeometry.h"

#include <cstdio>
#include <limits>

using namespace physx;

namespace {

// Mirrors `Cast` in src/lib.rs.
struct Cast {
    PxQuat rotation;
    PxVec3 origin;
    PxVec3 direction;
    float length;
};

struct Errors final : PxErrorCallback {
    void reportError(PxErrorCode::Enum, const char *message, const char *, int) override {
        std::fprintf(stderr, "PhysX: %s\n", message);
    }
};

} // namespace

extern "C" {

PxTriangleMesh *physx_mesh_new(const PxVec3 *vertices, size_t vertex_count, const PxU32 *indices,
                               size_t triangle_count, bool tuned) {
    [[maybe_unused]] static PxFoundation *const foundation =
        PxCreateFoundation(PX_PHYSICS_VERSION, *new PxDefaultAllocator, *new Errors);
    PxCookingParams params{PxTolerancesScale()};
    params.midphaseDesc = PxMeshMidPhase::eBVH34;
    if (tuned) {
        params.midphaseDesc.mBVH34Desc.buildStrategy = PxBVH34BuildStrategy::eSAH;
        params.midphaseDesc.mBVH34Desc.quantized = false;
    }
    PxTriangleMeshDesc mesh;
    mesh.points.data = vertices;
    mesh.points.stride = sizeof(PxVec3);
    mesh.points.count = PxU32(vertex_count);
    mesh.triangles.data = indices;
    mesh.triangles.stride = 3 * sizeof(PxU32);
    mesh.triangles.count = PxU32(triangle_count);
    return immediateCooking::createTriangleMesh(params, mesh);
}

void physx_mesh_free(PxTriangleMesh *mesh) { mesh->release(); }

void physx_cast_boxes(PxTriangleMesh *mesh, const PxVec3 *half_size, const Cast *casts, size_t count,
                      float *distances) {
    const PxBoxGeometry box(*half_size);
    const PxTriangleMeshGeometry geometry(mesh);
    const PxHitFlags flags = PxHitFlag::eDEFAULT | PxHitFlag::eMESH_BOTH_SIDES;
    for (size_t i = 0; i < count; ++i) {
        PxGeomSweepHit hit;
        // No flags for the query, so that it does not save and restore the state of the FPU.
        const bool found = PxGeometryQuery::sweep(casts[i].direction, casts[i].length, box,
                                                  PxTransform(casts[i].origin, casts[i].rotation), geometry,
                                                  PxTransform(PxIdentity), hit, flags, 0.0f, PxGeometryQueryFlags());
        distances[i] = found ? hit.distance : std::numeric_limits<float>::infinity();
    }
}

void physx_distances(PxTriangleMesh *mesh, const PxVec3 *points, size_t count, float *distances) {
    const PxTriangleMeshGeometry geometry(mesh);
    for (size_t i = 0; i < count; ++i) {
        PxVec3 closest;
        PxU32 triangle;
        distances[i] = PxSqrt(PxGeometryQuery::pointDistance(points[i], geometry, PxTransform(PxIdentity), &closest,
                                                             &triangle, PxGeometryQueryFlags()));
    }
}
}
