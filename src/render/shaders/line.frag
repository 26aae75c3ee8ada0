flat in vec4 colour;

// Lines thin out when the model is far, or they would swamp it.
uniform float strength;
// One while the edges of triangles are drawn, whose colour is their paint's.
uniform float wires;

out vec4 pixel;

void main() {
    cut_away();
    pixel = wires > 0.5 ? vec4(0.1, 0.15, 0.25, 0.55) : vec4(colour.rgb, colour.a < 1.0 ? colour.a * strength : 1.0);
}
