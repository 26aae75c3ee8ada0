// Places a vertex of one instance. Faces and lines share it. `buffers.rs` knows the locations.
layout(location = 0) in vec3 position;
layout(location = 1) in vec3 normal;
layout(location = 2) in vec2 uv;
layout(location = 3) in vec4 row_x;
layout(location = 4) in vec4 row_y;
layout(location = 5) in vec4 row_z;
layout(location = 6) in vec4 instance_colour;
layout(location = 7) in vec4 instance_finish;

uniform mat4 to_clip;
uniform vec3 eye;
// The share of the way to the eye by which lines are lifted off their faces.
uniform float lift;

out vec3 place;
out vec3 facing;
out vec2 texel;
flat out vec4 colour;
flat out vec4 finish;

void main() {
    vec4 point = vec4(position, 1.0);
    place = vec3(dot(row_x, point), dot(row_y, point), dot(row_z, point));
    // The cofactor matrix turns normals under any scale; a mirror reverses it.
    vec3 x = cross(row_y.xyz, row_z.xyz), y = cross(row_z.xyz, row_x.xyz), z = cross(row_x.xyz, row_y.xyz);
    facing = normalize(vec3(dot(x, normal), dot(y, normal), dot(z, normal))) * sign(dot(x, row_x.xyz));
    texel = uv;
    colour = instance_colour;
    finish = instance_finish;
    gl_Position = to_clip * vec4(mix(place, eye, lift), 1.0);
}
