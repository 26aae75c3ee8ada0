// The occlusion, blurred within each surface, as alpha.
uniform sampler2D occlusion_map;

out vec4 pixel;

const float STRENGTH = 0.62;

void main() {
    ivec2 spot = ivec2(gl_FragCoord.xy);
    float depth = depth_at(spot);
    pixel = vec4(0.0);
    if (depth == 1.0) return;
    // Depth is linear in the picture, so a plane is foretold by its slope. That is taken on the smoother side.
    vec2 onward = vec2(depth_at(spot + ivec2(1, 0)), depth_at(spot + ivec2(0, 1))) - depth;
    vec2 back = depth - vec2(depth_at(spot - ivec2(1, 0)), depth_at(spot - ivec2(0, 1)));
    vec2 slope = mix(back, onward, lessThan(abs(onward), abs(back)));
    float per_metre = 1e-5 / distance(point_at(spot, depth), point_at(spot, depth - 1e-5));
    float tolerance = 4.0 * pixel_at(spot) * per_metre + 3e-7;
    vec2 sum = vec2(0.0, 1e-6);
    for (int y = -1; y <= 2; y++) {
        for (int x = -1; x <= 2; x++) {
            ivec2 other = clamp(spot / 2 + ivec2(x, y), ivec2(0), textureSize(occlusion_map, 0) - 1);
            float off = abs(depth_at(2 * other) - depth - dot(slope, vec2(2 * other - spot))) / tolerance;
            sum += vec2(texelFetch(occlusion_map, other, 0).r, 1.0) / (1.0 + off * off * off * off);
        }
    }
    pixel = vec4(STRENGTH * sum.x / sum.y);
}
