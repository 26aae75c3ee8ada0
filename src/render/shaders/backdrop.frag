// The sky, and the ground with its grid and shadows. It has no depth, so cellars show through it.
in vec3 ray;

uniform vec3 ahead;
uniform float shows_grid;
uniform float is_dark;
// The camera's distance in a parallel view, and otherwise zero.
uniform float parallel;
uniform float ground_level;
// The spacing of the finest grid, in metres.
uniform float spacing;
// How far away the ground fades into the sky.
uniform float haze;

float grid(vec2 place, float pitch) {
    vec2 width = fwidth(place) / pitch;
    vec2 lines = 1.0 - min(abs(fract(place / pitch - 0.5) - 0.5) / max(width, 1e-6), 1.0);
    return max(lines.x, lines.y) * (1.0 - smoothstep(0.05, 0.25, max(width.x, width.y)));
}

void main() {
    vec3 way = parallel > 0.0 ? ahead : normalize(ray);
    vec3 from = eye + (ray - ahead) * parallel;
    float reach = (ground_level - from.y) / (abs(way.y) < 1e-6 ? 1e-6 : way.y);
    vec3 place = from + way * (parallel > 0.0 ? reach : clamp(reach, 0.0, 8.0 * haze));
    // An elevation has its grid upright.
    bool is_level = parallel > 0.0 && abs(way.y) < 1e-3;
    vec2 paper = is_level ? vec2(abs(way.z) > 0.5 ? from.x : from.z, from.y - ground_level) : place.xz;
    float lines = max(0.09 * grid(paper, spacing), 0.2 * grid(paper, 10.0 * spacing));
    vec2 axes = 1.0 - min(abs(paper) / max(fwidth(paper), 1e-9), 1.0);
    lines = max(lines, parallel > 0.0 ? 0.5 * max(axes.x, axes.y) : 0.0);
    lines *= shows_grid;
    vec3 up = vec3(0.0, 1.0, 0.0);
    vec3 ground = is_level ? vec3(paper.y < 0.0 ? 0.62 : 0.8) : vec3(0.26, 0.28, 0.32) * (0.55 + 0.45 * openness(place, up)) + vec3(0.32, 0.29, 0.22) * sunlight(place, up);
    vec3 sky = heavens(way);
    // From below, as in a valley, the ground must not hide the sky.
    float seen = parallel > 0.0 ? 1.0 : reach > 0.0 && way.y < 0.0 ? exp(-pow(reach / haze, 2.0)) : 0.0;
    if (is_dark > 0.5) {
        // Under a plan the ground is darker, so that the walls that are cut stand out from it.
        ground = vec3(0.082, 0.087, 0.1) * ((parallel > 0.0 ? 0.42 : 1.25) * ground.g + 1.6 * lines);
        sky = mix(vec3(0.036, 0.04, 0.05), vec3(0.014, 0.017, 0.026), smoothstep(0.0, 0.5, way.y));
    } else {
        ground *= 1.0 - lines;
    }
    pixel = vec4(to_srgb(mix(sky, ground, seen)), 1.0);
}
