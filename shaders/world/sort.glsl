// What sort.comp sorts: by X, then Y, then Z. W stays where it is.

SHARED const uint SORT_BLOCK = 256;

layout(buffer_reference, scalar, buffer_reference_align = 16) buffer SortKeysPtr { uvec4 items[]; };

// How many keys there must be for so many things.
uint sorted_count(uint count) {
    return count <= SORT_BLOCK ? SORT_BLOCK : 2u << findMSB(count - 1);
}
