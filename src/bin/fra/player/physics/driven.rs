//! Bodies that go where the level says, and take what rests on them along.

use rapier3d::prelude::*;

/// What goes further in one step has been put there, and hits nothing on its way. In metres.
const LONGEST_MOVE: f32 = 2.0;

/// Has a body arrive in so many steps.
pub fn drive(body: &mut RigidBody, target: Pose, steps: u32) {
    if body.is_fixed() {
        body.set_body_type(RigidBodyType::KinematicPositionBased, true);
    }
    let next = if steps > 1 { body.position().lerp(&target, 1.0 / steps as f32) } else { target };
    match next.translation.distance(body.translation()) > LONGEST_MOVE {
        true => body.set_position(target, true),
        false => body.set_next_kinematic_position(next),
    }
}

/// Lets queries find a body where it has just been put, before the next step.
pub fn publish(world: &mut PhysicsWorld, body: RigidBodyHandle) {
    let body = &world.bodies[body];
    for handle in body.colliders() {
        let collider = &mut world.colliders[*handle];
        collider.set_position(*body.position() * collider.position_wrt_parent().copied().unwrap_or(Pose::IDENTITY));
        world.broad_phase.set_aabb(&world.integration_parameters, *handle, collider.compute_aabb());
    }
}
