// Jolt's mesh queries behind a C interface.
//
// The parts of Jolt that they need are compiled as this one unit, which lets the compiler
// inline across them as link-time optimisation would.

#include <Jolt/Jolt.h>

#include <Jolt/AABBTree/AABBTreeBuilder.cpp>
#include <Jolt/Core/Color.cpp>
#include <Jolt/Core/Factory.cpp>
#include <Jolt/Core/IssueReporting.cpp>
#include <Jolt/Core/Memory.cpp>
#include <Jolt/Core/RTTI.cpp>
#include <Jolt/Core/StringTools.cpp>
#include <Jolt/Geometry/Indexify.cpp>
#include <Jolt/Geometry/OrientedBox.cpp>
#include <Jolt/Math/Vec3.cpp>
#include <Jolt/ObjectStream/SerializableObject.cpp>
#include <Jolt/Physics/Collision/CastConvexVsTriangles.cpp>
#include <Jolt/Physics/Collision/CastSphereVsTriangles.cpp>
#include <Jolt/Physics/Collision/CollideConvexVsTriangles.cpp>
#include <Jolt/Physics/Collision/CollideSphereVsTriangles.cpp>
#include <Jolt/Physics/Collision/CollisionDispatch.cpp>
#include <Jolt/Physics/Collision/PhysicsMaterial.cpp>
#include <Jolt/Physics/Collision/PhysicsMaterialSimple.cpp>
#include <Jolt/Physics/Collision/Shape/CapsuleShape.cpp>
#include <Jolt/Physics/Collision/Shape/ConvexShape.cpp>
#include <Jolt/Physics/Collision/Shape/MeshShape.cpp>
#include <Jolt/Physics/Collision/Shape/Shape.cpp>
#include <Jolt/Physics/Collision/Shape/SphereShape.cpp>
#include <Jolt/TriangleSplitter/TriangleSplitter.cpp>
#include <Jolt/TriangleSplitter/TriangleSplitterBinning.cpp>
#include <Jolt/TriangleSplitter/TriangleSplitterMean.cpp>

#include <Jolt/Physics/Collision/CollisionCollectorImpl.h>

#include <limits>

using namespace JPH;

namespace {

// Mirrors `Cast` in src/lib.rs.
struct Cast {
    Float3 origin;
    Float3 motion;
    float rotation[4];
};

constexpr float MISS = std::numeric_limits<float>::infinity();

void sweep(const Shape *mesh, const Shape &shape, const Cast *casts, size_t count, float *fractions) {
    ShapeCastSettings settings;
    settings.SetBackFaceMode(EBackFaceMode::CollideWithBackFaces);
    // The two fastest settings: normals are left as found, and a capsule is a segment and a radius.
    settings.mActiveEdgeMode = EActiveEdgeMode::CollideWithAll;
    settings.mUseShrunkenShapeAndConvexRadius = true;
    const ShapeFilter filter;
    for (size_t i = 0; i < count; ++i) {
        const float *q = casts[i].rotation;
        const Mat44 start = Mat44::sRotationTranslation(Quat(q[0], q[1], q[2], q[3]), Vec3(casts[i].origin));
        const ShapeCast cast(&shape, Vec3::sOne(), start, Vec3(casts[i].motion));
        ClosestHitCollisionCollector<CastShapeCollector> closest;
        CollisionDispatch::sCastShapeVsShapeLocalSpace(
            cast, settings, mesh, Vec3::sOne(), filter, Mat44::sIdentity(), {}, {}, closest);
        fractions[i] = closest.HadHit() ? closest.mHit.mFraction : MISS;
    }
}

} // namespace

extern "C" {

const Shape *jolt_mesh_new(const Float3 *vertices, size_t vertex_count, const uint32 *indices,
                           size_t triangle_count, uint32 triangles_per_leaf) {
    [[maybe_unused]] static const bool registered = [] {
        RegisterDefaultAllocator();
        CollisionDispatch::sInit();
        ConvexShape::sRegister();
        SphereShape::sRegister();
        CapsuleShape::sRegister();
        MeshShape::sRegister();
        return true;
    }();
    IndexedTriangleList triangles;
    for (size_t i = 0; i < triangle_count; ++i)
        triangles.emplace_back(indices[3 * i], indices[3 * i + 1], indices[3 * i + 2], 0);
    MeshShapeSettings settings(VertexList(vertices, vertices + vertex_count), std::move(triangles));
    settings.mMaxTrianglesPerLeaf = triangles_per_leaf;
    const Shape::ShapeResult result = settings.Create();
    if (result.HasError())
        return nullptr;
    result.Get()->AddRef();
    return result.Get();
}

void jolt_mesh_free(const Shape *mesh) { mesh->Release(); }

size_t jolt_mesh_bytes(const Shape *mesh) { return mesh->GetStats().mSizeBytes; }

void jolt_cast_rays(const Shape *mesh, const Cast *casts, size_t count, float *fractions) {
    for (size_t i = 0; i < count; ++i) {
        RayCastResult hit;
        const RayCast ray{Vec3(casts[i].origin), Vec3(casts[i].motion)};
        fractions[i] = mesh->CastRay(ray, {}, hit) ? hit.mFraction : MISS;
    }
}

void jolt_cast_spheres(const Shape *mesh, float radius, const Cast *casts, size_t count, float *fractions) {
    SphereShape sphere(radius);
    sphere.SetEmbedded();
    sweep(mesh, sphere, casts, count, fractions);
}

void jolt_cast_capsules(const Shape *mesh, float radius, float half_axis, const Cast *casts, size_t count,
                        float *fractions) {
    CapsuleShape capsule(half_axis, radius);
    capsule.SetEmbedded();
    sweep(mesh, capsule, casts, count, fractions);
}
}
