// One triangle that covers the view.
in vec2 corner;

uniform mat3 to_world;

out vec3 ray;
flat out vec3 ahead;

void main() {
    ray = to_world * vec3(corner, -1.0);
    ahead = -to_world[2];
    gl_Position = vec4(corner, 0.0, 1.0);
}
