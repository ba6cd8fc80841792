// The translucent fragments of a frame, as a linked list for each pixel.

SHARED struct Layer {
    float depth;
    uint id;
    uint next; // its index plus 1, or 0 at the end
};

layout(buffer_reference, scalar, buffer_reference_align = 4) buffer LayersPtr {
    uint count; // of those that asked for a place
    Layer items[];
};

// Sorts a list from near to far, in place, and returns its new head. It merges runs that double in length.
uint sort_layers(LayersPtr layers, uint head) {
    for (uint run = 1; head != 0; run *= 2) {
        uint left = head, tail = 0, merges = 0;
        for (; left != 0; merges++) {
            uint right = left, left_count = 0, right_count = run;
            for (; left_count < run && right != 0; left_count++) right = layers.items[right - 1].next;
            while (left_count > 0 || (right_count > 0 && right != 0)) {
                bool takes_left = right_count == 0 || right == 0;
                if (!takes_left && left_count > 0) takes_left = layers.items[left - 1].depth >= layers.items[right - 1].depth;
                uint taken = takes_left ? left : right, next = layers.items[taken - 1].next;
                if (takes_left) left = next, left_count--; else right = next, right_count--;
                if (tail == 0) head = taken; else layers.items[tail - 1].next = taken;
                tail = taken;
            }
            left = right;
        }
        layers.items[tail - 1].next = 0;
        if (merges == 1) break;
    }
    return head;
}
