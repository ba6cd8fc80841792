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
