// One triangle that covers the view.
in vec2 corner;

// From a corner to the ray through it, which is one unit deep.
uniform mat3 to_world;

out vec3 ray;

void main() {
    ray = to_world * vec3(corner, 1.0);
    gl_Position = vec4(corner, 0.0, 1.0);
}
