// Much of what GLSL has. With the first input black and the push constants zero, it gives (0.25, 0.5, 0.75, 1).
#version 450

layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 result;
layout(binding = 0) uniform sampler2D color;
layout(binding = 1) uniform usampler2D instance;
layout(constant_id = 0) const int COUNT = 3;
const int TWICE = COUNT * 2;

struct Lamp {
    vec2 position;
    float power;
};

layout(push_constant) uniform Push {
    mat3 turn;
    layout(row_major) mat2 shear;
    Lamp lamps[2];
    int index;
    uint bits;
} push;

const float WEIGHTS[4] = float[](0.0, 0.0, 0.0, 0.0);
float total = 0.0;

vec4 read_every_way(sampler2D image, vec2 point) {
    ivec2 size = textureSize(image, 0) * textureQueryLevels(image);
    return texture(image, point, 1.0) + textureLod(image, point, textureQueryLod(image, point).x) + textureGather(image, point, 1)
         + textureGrad(image, point, dFdx(point), dFdyFine(point)) + textureOffset(image, point, ivec2(1, -1))
         + texelFetchOffset(image, size / 2, 0, ivec2(1)) + textureProj(image, vec3(point, 2));
}

int branch_every_way(int value, out float count) {
    count = 0.0;
    switch (value) {
    case 1:
    case 2: count += 1.0;
    default: count += 2.0;
    case 5:
        if (count > 2.0) break;
        count -= 2.0;
        break;
    case 7: return 7;
    }
    for (int outer = 0; outer < TWICE && count < 9.0; outer++) {
        if (outer == 1) continue;
        int inner = outer;
        do {
            switch (inner) {
            case 0: continue;
            case 9: return inner;
            }
            if (inner > 3) break;
        } while (++inner < 3 || (value > 4 && inner < 5));
    }
    while (true) {
        if (value <= 0) return value; else return -value;
    }
}

void main() {
    if (gl_HelperInvocation && push.bits == 1u || !gl_FrontFacing && push.bits == 2u) discard;
    float count, whole, local[32];
    for (int index = 0; index < 32; index++) local[index] = 0.0;
    local[push.index] = 0.0;
    total += local[push.index] + WEIGHTS[push.index] + float(branch_every_way(int(push.bits), count)) + count;

    Lamp lamp = push.lamps[push.index];
    mat3 turn = transpose(push.turn) * push.turn * 2.0 + outerProduct(vec3(lamp.position, 0), vec3(1));
    vec3 point = turn * vec3(push.shear * uv, lamp.power) + vec3(0) * inverse(turn + mat3(1));
    point[push.index] += determinant(turn);
    point.zx += refract(point, vec3(0, 0, 1), 1.0).xy + cross(point, point.yzx).xy;

    uint carry, bits = uaddCarry(push.bits, bitfieldExtract(push.bits, 1, 2) / 3u, carry) << 2 ^ uint(bitCount(push.bits));
    bits |= packHalf2x16(unpackUnorm4x8(bits).xy) + floatBitsToUint(lamp.power) + (texelFetch(instance, ivec2(0), 0).x & carry);
    int exponent;
    precise float rest = modf(lamp.power, whole) + ldexp(frexp(whole, exponent), exponent) * fwidth(gl_FragCoord.x);
    vec3 chosen = mix(point, smoothstep(0.0, 1.0, point), lessThan(point, vec3(0.5)));
    total += any(isnan(chosen)) ? 1.0 : dot(chosen, vec3(1)) + float(bits) + mod(rest, 2.0);
    result = vec4(0.25, 0.5, 0.75, 1) + vec4(total + read_every_way(color, uv).rgb, 0);
}
