// How many rays a workgroup casts, where compute casts a list of them.
const uint RAY_GROUP = 128;
