// The opaque surface, read back from its depth.
uniform sampler2D depth_map;
// The transform from clip space to the world, relative to the eye.
uniform mat4 from_clip;

float depth_at(ivec2 spot) {
    return texelFetch(depth_map, clamp(spot, ivec2(0), textureSize(depth_map, 0) - 1), 0).r;
}

vec3 point_at(ivec2 spot, float depth) {
    vec4 point = from_clip * (vec4((vec2(spot) + 0.5) / vec2(textureSize(depth_map, 0)), depth, 1.0) * 2.0 - 1.0);
    return point.xyz / point.w;
}

vec3 surface_at(ivec2 spot) {
    return point_at(spot, depth_at(spot));
}

// How wide a pixel is at a place, in metres.
float pixel_at(ivec2 spot) {
    float depth = depth_at(spot);
    return distance(point_at(spot, depth), point_at(spot + ivec2(16, 0), depth)) / 16.0;
}

