// How much of the sky nearby surfaces hide from each pixel, at half the picture's size.
// The least and the most pixels within which occluders are sought.
uniform vec2 reach;

out vec4 pixel;

// The radius of the occlusion in metres, which is about a deep reveal.
const float RADIUS = 0.6;
const int TAPS = 12;

// Of the steps to two opposite neighbours, the one that stays on the same surface.
vec3 step_along(ivec2 spot, vec3 middle, ivec2 by) {
    vec3 onward = surface_at(spot + by) - middle, back = middle - surface_at(spot - by);
    return dot(onward, onward) < dot(back, back) ? onward : back;
}

void main() {
    ivec2 own = ivec2(gl_FragCoord.xy), spot = 2 * own;
    pixel = vec4(0.0);
    if (depth_at(spot) == 1.0) return;
    vec3 middle = surface_at(spot);
    vec3 normal = normalize(cross(step_along(spot, middle, ivec2(1, 0)), step_along(spot, middle, ivec2(0, 1))));
    float metres = pixel_at(spot), pixels = clamp(RADIUS / metres, reach.x, reach.y);
    // Sixteen spirals in each four by four pixels, which `shade.frag` averages.
    int spiral = (own.x & 3) * 4 + (own.y & 3);
    float turn = 6.283 * float(spiral) / 16.0, start = fract(0.618 * float(spiral)), hidden = 0.0;
    for (int tap = 0; tap < TAPS; tap++) {
        float angle = 2.39996 * float(tap) + turn, share = (float(tap) + start) / float(TAPS);
        ivec2 other = spot + ivec2(vec2(cos(angle), sin(angle)) * (1.5 + pixels * share * sqrt(share)));
        vec3 toward = surface_at(other) - middle;
        float far = length(toward) / (pixels * metres);
        bool is_there = depth_at(other) < 1.0 && other == clamp(other, ivec2(0), textureSize(depth_map, 0) - 1);
        hidden += is_there ? max(dot(normalize(toward), normal) - 0.1, 0.0) * (1.0 - smoothstep(0.7, 2.0, far)) : 0.0;
    }
    pixel = vec4(min(2.0 * hidden / float(TAPS), 1.0));
}
