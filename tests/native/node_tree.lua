-- A tree of nodes from Lua, as in node_tree.cpp. It prints the sword's state at each step.
local fra = require("fra")

local function at(x)
    return { 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, x, 0, 0, 1 }
end

local tree = fra.NodeTree.new()
local hand = tree:Add(at(10))
local sword = tree:Add(at(1), hand)
local function show(it)
    local x, seen = (it:GetWorldTransform(sword) * fra.vec4(0, 0, 0, 1)).x, it:IsSeen(sword) and 1 or 0
    print(("%g %d %d %d"):format(x, seen, it:GetInheritedFlags(sword), #it:TakeChanges()))
end
show(tree)
tree:SetTransform(hand, at(20))
show(tree)
tree:SetVisible(hand, false)
tree:SetFlags(hand, 3)
show(tree)
assert(tree:IsVisible(sword) and tree:GetFlags(sword) == 255)
assert(tree:GetParent(sword) == hand and tree:GetFirstChild(hand) == sword and not tree:GetNextSibling(hand))

local before = tree:Clone()
tree:SetParent(sword, nil)
assert(not tree:GetParent(sword) and tree:GetNextSibling(hand) == sword)
tree:Remove(hand)
assert(tree:GetFirstChild() == sword)
show(tree)
show(before)
