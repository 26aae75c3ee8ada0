in vec3 facing;
flat in vec3 other_facing;
flat in vec4 colour;
// 1 in x for a crease of a mesh, and in y if that is textured.
flat in vec4 finish;

// Lines thin out when the model is far, or they would swamp it.
uniform float strength;
// One while the edges of triangles are drawn, whose colour is their paint's.
uniform float wires;
// The camera's position, which `from_clip` leaves out.
uniform vec3 camera;

out vec4 pixel;

// Whether the line lies in a flat surface that is none of its own faces, as a wall's top edge lies in a roof.
// A texture runs on over a joint, so there its own faces hide it too.
bool is_buried() {
    ivec2 spot = ivec2(gl_FragCoord.xy);
    vec3 middle = surface_at(spot);
    vec3 right = surface_at(spot + ivec2(2, 0)) - middle, up = surface_at(spot + ivec2(0, 2)) - middle;
    vec3 left = surface_at(spot - ivec2(2, 0)) - middle, down = surface_at(spot - ivec2(0, 2)) - middle;
    vec3 normal = normalize(cross(right, up));
    bool is_flat = dot(normal, normalize(cross(left, down))) > 0.995 && depth_at(spot) < 1.0;
    bool lies_in_it = abs(dot(place - camera - middle, normal)) < 2.0 * pixel_at(spot);
    bool is_own = max(dot(normal, facing), dot(normal, other_facing)) > 0.99;
    return is_flat && lies_in_it && (!is_own || finish.y > 0.5);
}

void main() {
    cut_away();
    if (wires < 0.5 && finish.x > 0.5 && is_buried()) discard;
    pixel = wires > 0.5 ? vec4(0.1, 0.15, 0.25, 0.55) : vec4(colour.rgb, colour.a < 1.0 ? colour.a * strength : 1.0);
}
