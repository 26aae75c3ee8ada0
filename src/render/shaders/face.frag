in vec3 place;
in vec3 facing;
flat in vec4 colour;
flat in vec4 finish;

uniform float mirrored;

// Blue from above and warm from the ground, and a little more on the sun's side so that shade keeps its form.
vec3 sky(vec3 way) {
    return mix(vec3(0.27, 0.24, 0.21), vec3(0.40, 0.45, 0.54), 0.5 + 0.5 * way.y) * (1.0 + 0.25 * dot(way, sun));
}

void main() {
    float emissive = finish.x, roughness = max(finish.y, 0.1), metallic = finish.z;
    vec3 normal = normalize(facing) * (gl_FrontFacing == (mirrored < 0.5) ? 1.0 : -1.0);
    vec3 view = normalize(eye - place);
    vec3 direct = vec3(0.92, 0.84, 0.72) * max(dot(normal, sun), 0.0) * sunlight(place, normal);

    float sharpness = 2.0 / pow(roughness, 4.0) - 1.5;
    float highlight = pow(max(dot(normal, normalize(view + sun)), 0.0001), sharpness) * min((sharpness + 8.0) / 8.0, 40.0);
    float grazing = pow(1.0 - clamp(dot(normal, view), 0.0, 1.0), 5.0) * (1.0 - roughness);
    vec3 mirror = mix(mix(vec3(0.04), colour.rgb, metallic), vec3(1.0), grazing);
    vec3 lit = colour.rgb * ((1.0 - metallic) * (sky(normal) + direct) + emissive)
        + mirror * (direct * highlight + mix(sky(reflect(-view, normal)), sky(normal), roughness) * (1.0 + metallic));

    // Bright colours roll off toward white instead of clipping.
    vec3 rolled = mix(lit, 1.0 - 0.3 * exp((0.7 - lit) / 0.3), step(0.7, lit));
    pixel = vec4(to_srgb(rolled), colour.a);
}
