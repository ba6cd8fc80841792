// A tree of nodes from C++. node_tree.lua does the same. It prints the sword's state at each step.
#include <Freya/Freya.hpp>
#include <cassert>
#include <cstdio>

static glm::mat4 At(float x) { return glm::translate(glm::mat4(1), {x, 0, 0}); }

int main() {
    fra::NodeTree tree;
    const uint32_t hand = tree.Add(At(10)), sword = tree.Add(At(1), hand);
    const auto show = [&](fra::NodeTree& it) {
        const float x = it.GetWorldTransform(sword)[3].x;
        std::printf("%g %d %d %zu\n", x, it.IsSeen(sword), it.GetInheritedFlags(sword), it.TakeChanges().size());
    };
    show(tree);
    tree.SetTransform(hand, At(20));
    show(tree);
    tree.SetVisible(hand, false);
    tree.SetFlags(hand, 3);
    show(tree);
    assert(tree.IsVisible(sword) && tree.GetFlags(sword) == 255 && tree.GetTransform(sword) == At(1));
    assert(tree.GetParent(sword) == hand && tree.GetFirstChild(hand) == sword && !tree.GetNextSibling(hand));

    fra::NodeTree before = tree.Clone();
    tree.SetParent(sword);
    assert(!tree.GetParent(sword) && tree.GetNextSibling(hand) == sword);
    tree.Remove(hand);
    assert(tree.GetFirstChild() == sword);
    show(tree);
    show(before);
}
