#version 330 core

uniform sampler2D values;  // real and imaginary parts
uniform sampler2D palette; // 256 x 1
uniform vec2 corner;       // the viewport's lower left corner, in pixels
uniform vec2 cornerCell;   // the same place, in cells
uniform vec2 cellsPerPixel;
uniform bool isLevel;      // in decibels
uniform bool isLinear;     // the real part; with neither, the colour stands for the phase in degrees
uniform bool keepsHighest; // whether the strongest cell has the highest real part, or the most power
uniform float gain;        // brings the levels that matter near an amplitude of 1
uniform float low;         // the value at the bottom of the palette, after the gain
uniform float range;

out vec4 colour;

ivec2 firstCell(vec2 pixel) {
    return ivec2(floor(cornerCell + pixel * cellsPerPixel + 0.5 * min(cellsPerPixel, 1.0)));
}

// Shows the strongest of the cells whose centres lie in this pixel, or else the cell under it.
void main() {
    vec2 pixel = floor(gl_FragCoord.xy) - corner;
    ivec2 limit = textureSize(values, 0) - 1;
    ivec2 first = clamp(firstCell(pixel), ivec2(0), limit);
    ivec2 last = clamp(firstCell(pixel + 1.0) - 1, first, limit);
    vec2 strongest = vec2(0.0);
    float most = keepsHighest ? -3e38 : 0.0;
    for (int y = first.y; y <= last.y; ++y) {
        for (int x = first.x; x <= last.x; ++x) {
            vec2 value = texelFetch(values, ivec2(x, y), 0).rg * gain;
            float strength = keepsHighest ? value.x : dot(value, value);
            if (strength > most) {
                most = strength;
                strongest = value;
            }
        }
    }
    float shown = strongest.x;
    if (isLevel) {
        shown = 3.0103 * log2(max(most, 1e-37));
    } else if (!isLinear) {
        shown = most > 0.0 ? degrees(atan(strongest.y, strongest.x)) : 0.0;
    }
    float place = (shown - low) / range;
    colour = vec4(texelFetch(palette, ivec2(clamp(place * 256.0, 0.0, 255.0), 0), 0).rgb, 1.0);
}
