in vec3 place;

// The normal and the level of the section plane.
uniform vec4 cut;

void cut_away() {
    if (dot(place, cut.xyz) > cut.w) discard;
}

