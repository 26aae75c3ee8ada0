flat in vec4 colour;

// Lines thin out when the model is far, or they would swamp it.
uniform float strength;

out vec4 pixel;

void main() {
    pixel = vec4(colour.rgb, colour.a < 1.0 ? colour.a * strength : 1.0);
}
