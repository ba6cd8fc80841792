// The camera, as a value.
#pragma once

#include <Culling/Culler.hpp>

#include "Object.hpp"

namespace fra {

class Renderer;

/// A view matrix with perspective or orthographic parameters.
struct Camera {
    Projection projection = detail::Default<Projection>(&FraCamera::projection);
    /// World to view: the camera looks along -Z, with +Y up.
    glm::mat4 view = detail::Default<glm::mat4>(&FraCamera::view);
    /// A perspective camera's whole vertical angle, in radians. 60 degrees by default.
    float fovY = detail::Default<float>(&FraCamera::fov_y);
    /// Half of the height that an orthographic camera sees, in metres.
    float halfHeight = detail::Default<float>(&FraCamera::half_height);
    /// Width over height, or 0 to follow the target.
    float aspect = detail::Default<float>(&FraCamera::aspect);
    float zNear = detail::Default<float>(&FraCamera::z_near);
    /// 0 stands for the renderer's draw distance.
    float zFar = detail::Default<float>(&FraCamera::z_far);
    /// The diameter of the lens in metres. With 0, everything is sharp.
    float aperture = detail::Default<float>(&FraCamera::aperture);
    float focusDistance = detail::Default<float>(&FraCamera::focus_distance);

    inline Camera& LookAt(const glm::vec3& eye, const glm::vec3& target, const glm::vec3& up = {0, 1, 0});

    /// Places it, with its near and far planes, so that it sees all of a box on a target of that aspect.
    inline Camera& Frame(const glm::vec3& min, const glm::vec3& max, float targetAspect);

    inline glm::vec3 GetPosition() const;

    /// Makes it the renderer's camera.
    inline void Apply(Renderer& renderer) const;
    void Apply(const std::shared_ptr<Renderer>& renderer) const { Apply(*renderer); }

    /// Also begins a frame of `culler`, such as Sleak::CullingSystem::Get(), with what it sees.
    inline void Apply(Renderer& renderer, Sleak::Culler& culler) const;
};

template <>
struct detail::Mirror<Camera> {
    using C = FraCamera;
    static void Pair(auto& value, auto& c, auto copy) {
        copy(value.projection, c.projection);
        copy(value.view, c.view);
        copy(value.fovY, c.fov_y);
        copy(value.halfHeight, c.half_height);
        copy(value.aspect, c.aspect);
        copy(value.zNear, c.z_near);
        copy(value.zFar, c.z_far);
        copy(value.aperture, c.aperture);
        copy(value.focusDistance, c.focus_distance);
    }
};

Camera& Camera::LookAt(const glm::vec3& eye, const glm::vec3& target, const glm::vec3& up) {
    FraCamera c = detail::ToC(*this);
    detail::Call(fra_camera_look_at, &c, eye, target, up);
    detail::Read(*this, c);
    return *this;
}

Camera& Camera::Frame(const glm::vec3& min, const glm::vec3& max, float targetAspect) {
    FraCamera c = detail::ToC(*this);
    detail::Call(fra_camera_frame, &c, min, max, targetAspect);
    detail::Read(*this, c);
    return *this;
}

glm::vec3 Camera::GetPosition() const { return detail::Ask<glm::vec3>(fra_camera_get_position, *this); }

}  // namespace fra
