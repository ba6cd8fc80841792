// A hierarchy that the host builds and changes.
#pragma once

#include "Model.hpp"

namespace fra {

/// Each node inherits its parent's transform, visibility and flags. It is plain data, and draws nothing.
class NodeTree : public detail::UniqueObject<FraNodeTree> {
public:
    /// No parent stands for the top of the tree.
    using Parent = std::optional<uint32_t>;

    using UniqueObject::UniqueObject;
    NodeTree() : UniqueObject(detail::Make(fra_node_tree_destroy, fra_node_tree_create)) {}
    NodeTree Clone() const { return NodeTree(detail::Make(fra_node_tree_destroy, fra_node_tree_clone, *this)); }

    uint32_t Add(const glm::mat4& local, Parent parent = {}) { return Ask<uint32_t>(fra_node_tree_add, local, Index(parent)); }

    /// Gives the index of the model's node 0. The others follow.
    uint32_t AddModel(const Model& model, Parent to = {}) { return Ask<uint32_t>(fra_node_tree_add_model, model, Index(to)); }

    /// With its descendants.
    void Remove(uint32_t node) { Call(fra_node_tree_remove, node); }

    Parent GetParent(uint32_t node) const { return Find(fra_node_tree_get_parent, node); }
    void SetParent(uint32_t node, Parent parent = {}) { Call(fra_node_tree_set_parent, node, Index(parent)); }
    std::optional<uint32_t> GetFirstChild(Parent of = {}) const { return Find(fra_node_tree_get_first_child, Index(of)); }
    std::optional<uint32_t> GetNextSibling(uint32_t node) const { return Find(fra_node_tree_get_next_sibling, node); }

    /// Node to parent.
    glm::mat4 GetTransform(uint32_t node) const { return Ask<glm::mat4>(fra_node_tree_get_transform, node); }
    void SetTransform(uint32_t node, const glm::mat4& transform) { Call(fra_node_tree_set_transform, node, transform); }
    glm::mat4 GetWorldTransform(uint32_t node) const { return Ask<glm::mat4>(fra_node_tree_get_world_transform, node); }

    bool IsVisible(uint32_t node) const { return Ask<bool>(fra_node_tree_get_visible, node); }
    void SetVisible(uint32_t node, bool visible) { Call(fra_node_tree_set_visible, node, visible); }

    /// Whether it and all its ancestors are visible.
    bool IsSeen(uint32_t node) const { return Ask<bool>(fra_node_tree_get_seen, node); }

    uint8_t GetFlags(uint32_t node) const { return Ask<uint8_t>(fra_node_tree_get_flags, node); }
    void SetFlags(uint32_t node, uint8_t flags) { Call(fra_node_tree_set_flags, node, flags); }
    uint8_t GetInheritedFlags(uint32_t node) const { return Ask<uint8_t>(fra_node_tree_get_inherited_flags, node); }

    /// The nodes that changes have reached since the last call. It is valid until the next, while the tree lives.
    std::span<const uint32_t> TakeChanges() & { return Borrow<uint32_t, uint32_t>(fra_node_tree_take_changes); }

private:
    /// An index too large for C stays one that no node has.
    static int32_t Index(Parent parent) {
        return !parent ? -1 : *parent > uint32_t{INT32_MAX} ? INT32_MAX : static_cast<int32_t>(*parent);
    }
};

}  // namespace fra
