// Places a vertex of one instance. Faces and lines share this shader. `opengl.rs` knows the attribute locations.
layout(location = 0) in vec3 own_position;
layout(location = 1) in vec3 own_normal;
// A face's UV and its rise. For a line, the normal of its second face.
layout(location = 2) in vec3 own_detail;
layout(location = 3) in vec4 row_x;
layout(location = 4) in vec4 row_y;
layout(location = 5) in vec4 row_z;
layout(location = 6) in vec4 instance_colour;
layout(location = 7) in vec4 instance_finish;
layout(location = 8) in float first_texel;

// Small meshes lie in a pool, as `mesh_pool.rs` packs them: a face's vertex in two texels, and the end of a line in one.
uniform isamplerBuffer pool;
// The texels for each vertex, or zero if the mesh has buffers of its own.
uniform int texels_each;

uniform mat4 to_clip;
uniform vec3 eye;
// The share of the way to the eye by which lines are lifted off their faces.
uniform float lift;

out vec3 place;
out vec3 facing;
flat out vec4 colour;
flat out vec4 finish;

#ifdef LINES
flat out vec3 other_facing;
#else
out vec2 texel;
#endif
#ifdef TEXTURED
// The metres in which the texture repeats, or zero if the UVs place it as they are.
uniform vec2 repeat;
#endif

vec3 face_normal(int bytes) {
    return vec3(ivec3(bytes, bytes << 8, bytes << 16) >> 24);
}

void main() {
    vec3 position = own_position, normal = own_normal, detail = own_detail;
    if (texels_each > 0) {
        int at = int(first_texel) + gl_VertexID * texels_each;
        ivec4 even = texelFetch(pool, at & ~1), odd = texelFetch(pool, at | 1);
        position = intBitsToFloat((at & 1) == 0 ? even.xyz : odd.xyz);
#ifdef LINES
        normal = face_normal(even.w);
        detail = face_normal(odd.w);
#else
        normal = vec3(ivec3(even.w, even.w << 16, odd.w) >> 16);
        detail = intBitsToFloat(odd.xyz);
#endif
    }
    vec4 point = vec4(position, 1.0);
    place = vec3(dot(row_x, point), dot(row_y, point), dot(row_z, point));
    // The cofactor matrix turns normals under any scale; a mirror reverses it.
    mat3 cofactors = mat3(cross(row_y.xyz, row_z.xyz), cross(row_z.xyz, row_x.xyz), cross(row_x.xyz, row_y.xyz));
    float determinant = dot(cofactors[0], row_x.xyz);
    facing = normalize(normal * cofactors) * sign(determinant);
#ifdef LINES
    other_facing = normalize(detail * cofactors) * sign(determinant);
#else
    texel = detail.xy;
#endif
#ifdef TEXTURED
    // Copies that differ only in scale and height share their UVs.
    vec2 metres = detail.xy * pow(abs(determinant), 1.0 / 3.0);
    if (repeat.x > 0.0) texel = metres / repeat + vec2(0.0, fract(detail.z * instance_finish.w / repeat.y));
#endif
    colour = instance_colour;
    finish = instance_finish;
    gl_Position = to_clip * vec4(mix(place, eye, lift), 1.0);
}
