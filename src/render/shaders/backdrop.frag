// The sky, and the ground with its grid and shadows. It has no depth, so cellars show through it.
in vec3 ray;

uniform float ground_level;
// Of the finest grid, in metres.
uniform float spacing;
// How far away the ground fades into the sky.
uniform float haze;

float grid(vec2 place, float pitch) {
    vec2 width = fwidth(place) / pitch;
    vec2 lines = 1.0 - min(abs(fract(place / pitch - 0.5) - 0.5) / max(width, 1e-6), 1.0);
    return max(lines.x, lines.y) * (1.0 - smoothstep(0.05, 0.25, max(width.x, width.y)));
}

void main() {
    vec3 way = normalize(ray);
    vec3 sky = mix(vec3(0.80, 0.82, 0.84), vec3(0.50, 0.62, 0.78), smoothstep(0.0, 0.5, way.y));
    float reach = (ground_level - eye.y) / way.y;
    vec3 place = eye + way * clamp(reach, 0.0, 8.0 * haze);
    float lines = max(0.09 * grid(place.xz, spacing), 0.2 * grid(place.xz, 10.0 * spacing));
    vec3 ground = mix(vec3(0.37, 0.39, 0.44), vec3(0.68, 0.68, 0.66), sunlight(place, vec3(0.0, 1.0, 0.0))) * (1.0 - lines);
    float seen = reach > 0.0 ? exp(-pow(reach / haze, 2.0)) : 0.0;
    pixel = vec4(to_srgb(mix(sky, ground, seen)), 1.0);
}
