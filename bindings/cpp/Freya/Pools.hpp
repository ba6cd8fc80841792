// An engine's meshes, textures and materials. Any thread may call a pool, also while frames are being rendered.
#pragma once

#include "Object.hpp"

namespace fra {

class Model;

/// An axis-aligned box.
struct Bounds {
    glm::vec3 min{}, max{};
};

/// A corner of a mesh. An attribute that no vertex sets is left out of the mesh.
struct Vertex {
    glm::vec3 position{};
    /// Without normals, triangles are shaded flat.
    glm::vec3 normal{};
    /// (0, 0) is a texture's top left.
    glm::vec2 texCoord{};
    /// Multiplies the base colour.
    glm::vec4 color{1.0f};
    /// The last component is the bitangent's sign.
    glm::vec4 tangent{};
};

class MeshPool : public detail::Object<FraEngine> {
public:
    using Object::Object;

    /// Triangles, counter-clockwise from the front. Without indices, the vertices are taken in order.
    MeshHandle CreateMesh(Span<Vertex> vertices, Span<uint32_t> indices = {}) {
        const auto normals = Pack(vertices, &Vertex::normal), uvs = Pack(vertices, &Vertex::texCoord);
        const auto colors = Pack(vertices, &Vertex::color), tangents = Pack(vertices, &Vertex::tangent);
        const auto positions = Pack(vertices, &Vertex::position, true);
        const auto data = [](const std::vector<float>& values) { return values.empty() ? nullptr : values.data(); };
        return CreateMesh(MeshDesc{.vertexCount = static_cast<uint32_t>(vertices.size()),
                                   .indexCount = static_cast<uint32_t>(indices.size()),
                                   .positions = data(positions),
                                   .normals = data(normals),
                                   .tangents = data(tangents),
                                   .uvs0 = data(uvs),
                                   .colors = data(colors),
                                   .indices = indices.data()});
    }

    /// With an array for each attribute, and with skins, morph targets and levels of detail.
    template <std::same_as<MeshDesc> Desc = MeshDesc>
    MeshHandle CreateMesh(const Desc& desc) {
        return Ask<MeshHandle>(fra_engine_create_mesh, desc);
    }

    /// Loads a glTF file, and makes its meshes, textures and materials.
    inline Model CreateModelFromFile(const std::filesystem::path& path, const LoadDesc& desc = {});

    /// Replaces some of a dynamic mesh's vertices and indices.
    void UpdateMesh(MeshHandle mesh, const MeshUpdateDesc& desc) { Call(fra_engine_update_mesh, mesh, desc); }

    /// Around its vertices at rest, in object space.
    Bounds GetMeshBounds(MeshHandle mesh) const { return AskTwo<Bounds>(fra_engine_get_mesh_bounds, mesh); }

    /// Its instances draw nothing from then on.
    void DestroyMesh(MeshHandle mesh) { Call(fra_engine_destroy_mesh, mesh); }

private:
    template <class Vector>
    static std::vector<float> Pack(Span<Vertex> vertices, Vector Vertex::*attribute, bool required = false) {
        std::vector<float> values;
        const auto isSet = [&](const Vertex& vertex) { return vertex.*attribute != Vertex().*attribute; };
        if (!required && std::none_of(vertices.begin(), vertices.end(), isSet)) return values;
        values.reserve(vertices.size() * Vector::length());
        for (const Vertex& vertex : vertices)
            for (int axis = 0; axis < Vector::length(); axis++) values.push_back((vertex.*attribute)[axis]);
        return values;
    }
};

class TexturePool : public detail::Object<FraEngine> {
public:
    using Object::Object;

    /// From texels, the top row first. `byteCount` must be exactly what `desc` describes.
    TextureHandle CreateTexture(const TextureDesc& desc, const void* texels, size_t byteCount) {
        return Ask<TextureHandle>(fra_engine_create_texture, desc, texels, byteCount);
    }

    /// From a PNG, JPEG, WebP, KTX2 or DDS file. Normal and roughness maps are ColorSpace::Linear.
    TextureHandle CreateTextureFromFile(const std::filesystem::path& path, ColorSpace colorSpace = ColorSpace::Srgb) {
        return Ask<TextureHandle>(fra_engine_create_texture_from_file, path, colorSpace);
    }

    /// From the bytes of such a file.
    TextureHandle CreateTextureFromMemory(const void* bytes, size_t count, ColorSpace colorSpace = ColorSpace::Srgb) {
        return Ask<TextureHandle>(fra_engine_create_texture_from_memory, bytes, count, colorSpace);
    }

    TextureHandle CreateTextureFromMemory(Span<uint8_t> bytes, ColorSpace colorSpace = ColorSpace::Srgb) {
        return CreateTextureFromMemory(bytes.data(), bytes.size(), colorSpace);
    }

    /// From a .cube file, for RenderSettings::colorTable.
    TextureHandle CreateColorTableFromFile(const std::filesystem::path& path) {
        return Ask<TextureHandle>(fra_engine_create_color_table_from_file, path);
    }

    TextureHandle CreateColorTableFromMemory(const void* bytes, size_t count) {
        return Ask<TextureHandle>(fra_engine_create_color_table_from_memory, bytes, count);
    }

    /// Replaces a region, or with {} all, of an uncompressed texture with tightly packed texels.
    void UpdateTexture(TextureHandle texture, const TextureRegion& region, const void* texels, size_t byteCount) {
        Call(fra_engine_update_texture, texture, region, texels, byteCount);
    }

    /// Of its largest level, in texels.
    glm::uvec2 GetTextureSize(TextureHandle texture) const {
        return AskTwo<glm::uvec2>(fra_engine_get_texture_size, texture);
    }

    /// The most device memory that textures may take. 0 is what the device reports.
    void SetTextureBudget(uint64_t bytes) { Call(fra_engine_set_texture_budget, bytes); }

    /// Also takes it out of the materials that use it.
    void DestroyTexture(TextureHandle texture) { Call(fra_engine_destroy_texture, texture); }
};

class MaterialPool : public detail::Object<FraEngine> {
public:
    using Object::Object;

    MaterialHandle Create(const MaterialCreateInfo& info = {}) {
        return Ask<MaterialHandle>(fra_engine_create_material, info);
    }

    /// A copy, which Update puts back.
    const MaterialCreateInfo Get(MaterialHandle id) const {
        return Ask<MaterialCreateInfo>(fra_engine_get_material, id);
    }

    /// Replaces every field, for all of its instances.
    void Update(MaterialHandle id, const MaterialCreateInfo& info) { Call(fra_engine_update_material, id, info); }

    /// Its instances get the default material.
    void Destroy(MaterialHandle id) { Call(fra_engine_destroy_material, id); }

    /// A new one that is as this is now, with its parameters and textures.
    MaterialHandle Copy(MaterialHandle id) { return Ask<MaterialHandle>(fra_engine_copy_material, id); }

    /// From GLSL. An error calls it `name`, and gives the line.
    ShaderHandle CreateShader(const std::string& name, const std::string& source) {
        return Ask<ShaderHandle>(fra_engine_create_shader, name, source);
    }

    /// It is reloaded whenever the file is saved.
    ShaderHandle CreateShaderFromFile(const std::filesystem::path& path) {
        return Ask<ShaderHandle>(fra_engine_create_shader_from_file, path);
    }

    void UpdateShader(ShaderHandle shader, const std::string& source) { Call(fra_engine_update_shader, shader, source); }
    /// Throws the error of its file, if its last reload had one.
    void CheckShader(ShaderHandle shader) const { Call(fra_engine_check_shader, shader); }
    /// Whether frames have the newest version of every shader.
    bool PollShaders() { return Ask<bool>(fra_engine_poll_shaders); }
    void WaitForShaders() { Call(fra_engine_wait_for_shaders); }
    void DestroyShader(ShaderHandle shader) { Call(fra_engine_destroy_shader, shader); }

    /// Sets a uniform of its shader, with a float for each component.
    void SetParameter(MaterialHandle id, const std::string& name, Span<float> values) {
        Call(fra_engine_set_material_parameter, id, name, values);
    }

    template <class T>
        requires std::is_arithmetic_v<T>
    void SetParameter(MaterialHandle id, const std::string& name, T value) {
        SetParameter(id, name, Span<float>({static_cast<float>(value)}));
    }

    template <glm::length_t N>
    void SetParameter(MaterialHandle id, const std::string& name, const glm::vec<N, float>& value) {
        SetParameter(id, name, Span<float>(std::span(glm::value_ptr(value), N)));
    }

    /// With zeros after the uniform's own components.
    glm::vec4 GetParameter(MaterialHandle id, const std::string& name) const {
        return Ask<glm::vec4>(fra_engine_get_material_parameter, id, name);
    }

    /// Sets a sampler of its shader.
    template <std::same_as<TextureHandle> Texture>
    void SetTexture(MaterialHandle id, const std::string& name, Texture texture) {
        Call(fra_engine_set_material_texture, id, name, texture);
    }

    void SetTexture(MaterialHandle id, const std::string& name, const TextureRef& texture) {
        Call(fra_engine_set_material_texture_ref, id, name, texture);
    }
};

}  // namespace fra
